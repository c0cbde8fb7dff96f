"""The rules and limits of simulated games, as `bench`, `watch` and `train` are told them."""

import math
from dataclasses import dataclass, replace

from screenbot.errors import BadInput, suggestion
from screenbot.tetris.board import Board
from screenbot.tetris.game import Game, Seed
from screenbot.tetris.rules import CLASSIC, GUIDELINE, MOST_PREVIEWS, Action, Rules

RULE_SETS = {"classic": CLASSIC, "guideline": GUIDELINE}
USUAL_CAPS = {"classic": 10_000_000, "guideline": 5_000}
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

    def __post_init__(self) -> None:
        if self.name not in RULE_SETS:
            cure = suggestion(self.name, RULE_SETS)
            raise BadInput(f"There are no Tetris rules called {self.name!r}. {cure}")
        Board.empty(*self.grid)
        check_range("--max-pieces", self.max_pieces, 1)
        check_range("--garbage", self.garbage, 1)
        check_range("--previews", self.previews, 0, MOST_PREVIEWS)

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
        return Game(self.rules, Board.empty(*self.grid), seed, self.garbage)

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
        }


def check_range(option: str, value: int | None, least: int, most: float = math.inf) -> None:
    if value is not None and not least <= value <= most:
        cure = f"Give {least} or more." if most == math.inf else f"Give {least} to {most:,}."
        raise BadInput(f"{option} {value} is out of range. {cure}")
