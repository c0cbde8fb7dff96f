"""Whether a piece that jumps from cell to cell keeps to the cells of the grid in use."""

from collections import deque

FEWEST_STEPS, REMEMBERED_STEPS = 24, 120  # so that good steps outweigh a passing effect
STRAYED = 0.25  # of a cell's offset, which is 1.5 at its edge
STRAYING_SHARE = 0.3  # on a grid with a wrong count, about half of all steps stray


class DriftCheck:
    """A sprite may sit anywhere in its cell, but on the right grid it always sits there."""

    def __init__(self) -> None:
        self._offsets: deque[float] = deque(maxlen=REMEMBERED_STEPS)
        self.is_drifting = False

    def note(self, offset: float) -> None:
        self._offsets.append(offset)
        least = min(self._offsets)
        strays = sum(each > least + STRAYED for each in self._offsets)
        self.is_drifting = strays > STRAYING_SHARE * max(FEWEST_STEPS, len(self._offsets))
