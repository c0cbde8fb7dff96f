"""The guess that a game whose plain turns are those of SRS has its kicks too."""

from collections.abc import Iterator, Mapping, Sequence

from screenbot.tetris import SRS, Action
from screenbot.tetris.pieces import Shape as Cells
from screenbot.tetris.screen.keys import QUARTERS
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.shapes import FAMILIES, SHAPES, Shape
from screenbot.tracking.odds import Odds

Turn = tuple[Shape, Action]
Offset = tuple[int, int]
"""How far right and down a piece's bounding box goes."""
Kick = tuple[Turn, Offset]

PRIOR = 2.5  # log odds, so that a second failure with no success ends the guess
EVIDENCE = -1.5, 2.0  # a kick that failed, and one that worked
AGREEING_SHARE = 0.75  # of the measured turns. Many games turn the I in a way of their own


def _top_left(cells: Cells) -> Offset:
    return min(x for x, _ in cells), min(y for _, y in cells)


def _standard() -> Iterator[tuple[Turn, list[Offset]]]:
    """An upright I, S or Z is left out, as pixels do not show which of two states it is in."""
    for kind, family in FAMILIES.items():
        turns = SRS[kind]
        for shape in family[: {1: 0, 2: 1, 4: 4}[len(family)]]:
            for action, kicks in zip(QUARTERS, (turns.cw, turns.ccw), strict=True):
                x, y = _top_left(turns.shapes[shape.turns])
                to_x, to_y = _top_left(turns.shapes[(shape.turns + QUARTERS[action]) % 4])
                tries = [(to_x - x + right, to_y - y + down) for right, down in kicks[shape.turns]]
                yield (shape, action), tries


STANDARD = dict(_standard())


class StandardKicks:
    """The tries of each turn that is taken to be standard, less the kicks that have failed."""

    def __init__(self, rules: Rules) -> None:
        self.odds = Odds(PRIOR, rules.kicks)
        self.tries: dict[Turn, list[Offset]] = {}
        self._agreeing: list[Turn] = []
        self._missing = {_kick(text) for text in rules.missing_kicks}

    def compare(self, measured: Mapping[Turn, Sequence[Offset]]) -> None:
        """Only columns are compared, since a piece may fall as it is measured."""
        known = [turn for turn in measured if turn in STANDARD]
        differing = {turn for turn in known if measured[turn][0][0] != STANDARD[turn][0][0]}
        telling = {action for shape, action in known if shape.turned(2) is not shape}
        is_alike = len(known) - len(differing) >= max(2, AGREEING_SHARE * len(known))
        self._agreeing = [
            turn for turn in STANDARD if is_alike and turn[1] in telling and turn not in differing
        ]
        self._list_tries()

    def worked(self) -> None:
        self.odds.weigh(EVIDENCE[True])

    def failed(self, kick: Kick) -> None:
        self._missing.add(kick)
        self.odds.weigh(EVIDENCE[False])
        self._list_tries()

    def _list_tries(self) -> None:
        count = None if self.odds.value > 0 else 1
        self.tries = {
            turn: [each for each in STANDARD[turn][:count] if (turn, each) not in self._missing]
            for turn in self._agreeing
        }

    def taught(self, rules: Rules) -> Rules:
        missing = [f"{shape.name} {key} {x} {y}" for (shape, key), (x, y) in self._missing]
        verdict = self.odds.verdict if self.odds.value > 0 else False
        return rules.model_copy(update={"kicks": verdict, "missing_kicks": tuple(sorted(missing))})


def _kick(text: str) -> Kick:
    name, action, right, down = text.split()
    return (SHAPES[name], Action(action)), (int(right), int(down))
