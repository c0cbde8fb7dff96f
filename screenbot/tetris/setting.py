"""The rules and limits of simulated games, as `bench`, `watch` and `train` are told them."""

import math
from dataclasses import dataclass, replace

from screenbot.core.errors import BadInput, suggestion
from screenbot.tetris.board import Board
from screenbot.tetris.game import Game, Seed
from screenbot.tetris.modes import LAST_LEVEL, ConsoleGame, DigRace
from screenbot.tetris.rules import CLASSIC, CONSOLE, GUIDELINE, MOST_PREVIEWS, Action, Rules

RULE_SETS = {"classic": CLASSIC, "guideline": GUIDELINE, "console": CONSOLE}
USUAL_CAPS = {"classic": 10_000_000, "guideline": 5_000, "console": 5_000}
USUAL_LEVEL = 18
MOST_GAMES = 1_000_000


@dataclass(frozen=True, slots=True)
class Setting:
    """None leaves a rule as the rule set has it."""

    name: str
    grid: tuple[int, int]
    max_pieces: int | None = None
    hold: bool | None = None
    previews: int | None = None
    bag: bool | None = None
    garbage: int | None = None
    is_dig_race: bool = False
    level: int | None = None

    def __post_init__(self) -> None:
        if self.name not in RULE_SETS:
            cure = suggestion(self.name, RULE_SETS)
            raise BadInput(f"There are no Tetris rules called {self.name!r}. {cure}")
        Board.empty(*self.grid)
        check_range("--max-pieces", self.max_pieces, 1)
        check_range("--garbage", self.garbage, 1)
        check_range("--previews", self.previews, 0, MOST_PREVIEWS)
        check_range("--level", self.level, 0, LAST_LEVEL)
        if self.level is not None and not self.is_console:
            raise BadInput("Only console rules have levels. Add --rules console.")
        if self.is_console and self.grid[0] != Board.empty().width:
            raise BadInput("Console rules are for ten columns. Give a --grid such as 10x20.")
        if self.is_console + self.is_dig_race + bool(self.garbage) > 1:
            raise BadInput("--goal dig, --rules console and --garbage do not mix. Give one.")

    @property
    def is_console(self) -> bool:
        return self.name == "console"

    @property
    def first_level(self) -> int:
        return USUAL_LEVEL if self.level is None else self.level

    @property
    def rules(self) -> Rules:
        rules = RULE_SETS[self.name]
        if self.hold is not None:
            actions = rules.actions | {Action.HOLD} if self.hold else rules.actions - {Action.HOLD}
            rules = replace(rules, actions=actions)
        previews = rules.previews if self.previews is None else self.previews
        return replace(rules, previews=previews, bag=rules.bag if self.bag is None else self.bag)

    @property
    def cap(self) -> int:
        return self.max_pieces or USUAL_CAPS[self.name]

    def new_game(self, seed: Seed) -> Game:
        board = Board.empty(*self.grid)
        if self.is_dig_race:
            return DigRace(self.rules, board, seed)
        if self.is_console:
            return ConsoleGame(self.rules, board, seed, self.first_level)
        return Game(self.rules, board, seed, self.garbage)

    def as_json(self) -> dict[str, object]:
        rules = self.rules
        return {
            "rules": self.name,
            "grid": list(self.grid),
            "hold": Action.HOLD in rules.actions,
            "previews": rules.previews,
            "bag": rules.bag,
            "garbage": self.garbage,
            "max_pieces": self.cap,
            **({"goal": "dig"} if self.is_dig_race else {}),
            **({"level": self.first_level} if self.is_console else {}),
        }


def check_range(option: str, value: int | None, least: int, most: float = math.inf) -> None:
    if value is not None and not least <= value <= most:
        cure = f"Give {least} or more." if most == math.inf else f"Give {least} to {most:,}."
        raise BadInput(f"{option} {value} is out of range. {cure}")
