"""Requests of the Battlesnake API, and their translation. On the wire, y counts from the bottom."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.versus.rules import FULL_HEALTH, HAZARD_DAMAGE, Board, Rules, Snake

MAX_SIDE = 100
USUAL_TIMEOUT_MS = 500
STRICT_RULESETS = {"standard", "solo", "royale", "constrictor", "wrapped", "wrapped_constrictor"}
"""In others, such as squads, bodies may cross or wrap for reasons that we do not know."""


class _Wire(BaseModel):
    """Unknown fields are ignored, and null means absent."""

    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: object) -> object:
        if isinstance(fields, dict):
            return {name: value for name, value in fields.items() if value is not None}
        return fields


class _Point(BaseModel):
    x: int
    y: int


class _Snake(_Wire):
    id: str
    health: Annotated[int, Field(ge=0)]
    body: Annotated[list[_Point], Field(min_length=1)]
    latency: Any = 0


class _Board(_Wire):
    width: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    height: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    snakes: list[_Snake]
    food: list[_Point] = []
    hazards: list[_Point] = []


class _Settings(_Wire):
    hazard_damage: int = Field(HAZARD_DAMAGE, alias="hazardDamagePerTurn")


class _Ruleset(_Wire):
    name: str = "standard"
    settings: _Settings = _Settings.model_validate({})


class _Game(_Wire):
    id: str = ""
    ruleset: _Ruleset = _Ruleset()
    timeout: Annotated[float, Field(gt=0)] = USUAL_TIMEOUT_MS


class Request(_Wire):
    """The body of /start, /move and /end."""

    game: _Game = _Game()
    turn: int = 0
    board: _Board
    you: _Snake


@dataclass(frozen=True, slots=True)
class Turn:
    """A request for a move, with our snake first on the board."""

    player: tuple[str, str]
    """The ids of the game and of our snake. One server may play several snakes in a game."""
    number: int
    rules: Rules
    board: Board
    timeout: float
    latency: float
    """The seconds that our last reply took, by the engine's clock. 0 if it does not say."""


def parse(body: bytes) -> Request:
    try:
        return Request.model_validate_json(body)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"])) or "The body"
        raise BadInput(f"{place}: {first['msg']}.") from None


def turn_of(request: Request) -> Turn:
    """Raises `BadInput` for a board that no game can reach."""
    wire, ruleset = request.board, request.game.ruleset
    wrap, constrictor = "wrapped" in ruleset.name, "constrictor" in ruleset.name
    rules = Rules(wire.width, wire.height, wrap, constrictor, ruleset.settings.hazard_damage)

    def cells(points: list[_Point]) -> list[Cell]:
        return [(point.x, rules.rows - 1 - point.y) for point in points]

    for owner, points in [("Food", wire.food), *((f"Snake {s.id!r}", s.body) for s in wire.snakes)]:
        if stray := next((p for p in points if not rules.holds((p.x, p.y))), None):
            raise BadInput(f"{owner} is at ({stray}), off the {rules.cols}x{rules.rows} board.")
    snakes = (Snake(s.id, tuple(cells(s.body)), min(s.health, FULL_HEALTH)) for s in wire.snakes)
    # Some maps keep their own notes as hazards beyond the edge.
    hazards = Counter(filter(rules.holds, cells(wire.hazards)))
    board = Board(tuple(s for s in snakes if s.health), frozenset(cells(wire.food)), dict(hazards))
    _check_names(board, request.you.id)
    if ruleset.name in STRICT_RULESETS:
        _check_bodies(rules, board)
    elif not all(_is_joined(rules, snake) for snake in board.snakes):
        rules = replace(rules, wrap=True)
    player, timeout = (request.game.id, request.you.id), request.game.timeout / 1000
    latency = _seconds(request.you.latency)
    return Turn(player, request.turn, rules, board.seen_by(request.you.id), timeout, latency)


def _check_names(board: Board, us: str) -> None:
    if not board.has(us):
        raise BadInput(f"you.id {us!r} is not among the living snakes in board.snakes.")
    name, count = Counter(snake.name for snake in board.snakes).most_common(1)[0]
    if count > 1:
        raise BadInput(f"{count} snakes have the id {name!r}.")


def _check_bodies(rules: Rules, board: Board) -> None:
    owners: dict[Cell, str] = {}
    for snake in board.snakes:
        if not _is_joined(rules, snake):
            raise BadInput(f"The body of snake {snake.name!r} has a gap.")
        for cell, _ in groupby(snake.body):
            if cell in owners:
                place = f"x={cell[0]} y={rules.rows - 1 - cell[1]}"
                raise BadInput(f"Snake {snake.name!r} overlaps {owners[cell]!r} at ({place}).")
            owners[cell] = snake.name


def _is_joined(rules: Rules, snake: Snake) -> bool:
    return all(rules.distance(*pair) <= 1 for pair in pairwise(snake.body))


def _seconds(latency: Any) -> float:  # noqa: ANN401
    """Engines send milliseconds as a string, which may be empty."""
    try:
        seconds = float(latency) / 1000
    except (TypeError, ValueError, OverflowError):
        return 0.0
    return seconds if 0 <= seconds < math.inf else 0.0
