"""Counting the pieces played, and those that did not end where they were meant to."""

from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.well import Pose
from screenbot.tracking.odds import Odds

AS_AIMED, ASTRAY, FAILED_MOVE = 2.0, -1.5, -0.25  # evidence on the grid, as logs of odds
COUNTED_MOVES = 4  # for one piece
REVISABLE_LOCKS = 2
NOWHERE = -1


class Tally:
    """Judges each aimed piece by the tracker's word, which may be revised for a while."""

    def __init__(self) -> None:
        self.grid = Odds()
        """That the grid is right, since on a wrong one few pieces lock where they were aimed."""
        self._pieces = self._misplaced = self._failed_moves = 0
        self._targets: dict[int, int] = {}
        """By the number of the lock, as are the verdicts."""
        self._verdicts: dict[int, bool] = {}

    @property
    def counts(self) -> dict[str, int]:
        misplaced = self._misplaced + sum(self._verdicts.values())
        return {"pieces": self._pieces + len(self._verdicts), "misplaced": misplaced}

    def aimed(self, seen: TetrisEstimate, target: Pose) -> None:
        self._targets[seen.locks + 1] = seen.well.stamp(target) & seen.well.board
        self._targets[seen.locks + 2] = NOWHERE  # if the next one goes before it has a plan

    def steered(self, worked: bool) -> None:
        self._failed_moves += not worked

    def forget(self, seen: TetrisEstimate) -> None:
        """What becomes of the present piece is not the plan's doing."""
        self._targets = {n: cells for n, cells in self._targets.items() if n <= seen.locks}

    def watch(self, seen: TetrisEstimate) -> None:
        if seen.locks in self._targets:
            is_astray = seen.locked != self._targets[seen.locks]
            if seen.locks not in self._verdicts:
                failures, self._failed_moves = min(self._failed_moves, COUNTED_MOVES), 0
                self.grid.weigh(ASTRAY if is_astray else AS_AIMED / (1 + failures))
                self.grid.weigh(FAILED_MOVE * failures * is_astray)
            self._verdicts[seen.locks] = is_astray
        for number in [n for n in self._targets if n <= seen.locks - REVISABLE_LOCKS]:
            del self._targets[number]
            self._pieces += number in self._verdicts
            self._misplaced += self._verdicts.pop(number, False)
