"""Counting the pieces played, their clears, and those that did not end where they were meant to."""

from collections import Counter
from typing import NamedTuple

from screenbot.tetris import Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tracking.odds import Odds

AS_AIMED, ASTRAY, FAILED_MOVE = 2.0, -1.5, -0.25  # evidence on the grid, as logs of odds
COUNTED_MOVES = 4  # for one piece
REVISABLE_LOCKS = 2
NOWHERE = -1
LONGEST_PIECE_SECONDS = 10.0  # beyond which the game was paused
COUNTS = "pieces", "misplaced", "tetrises", "t_spins", "back_to_backs"


class Lock(NamedTuple):
    is_astray: bool
    rows: int
    is_spin: bool
    """Whether a T was turned into its place with three corners blocked, as planned."""


class Totals(NamedTuple):
    counts: Counter[str]
    back_to_back: bool = False
    """Whether the last clear was a tetris or a T-spin."""

    def after(self, lock: Lock) -> "Totals":
        is_tetris, is_spin = lock.rows == 4, lock.is_spin and lock.rows > 0
        is_hard = is_tetris or is_spin
        added = 1, lock.is_astray, is_tetris, is_spin, is_hard and self.back_to_back
        counts = Counter(
            {name: self.counts[name] + n for name, n in zip(COUNTS, added, strict=True)}
        )
        return Totals(counts, is_hard if lock.rows else self.back_to_back)


class Tally:
    """Judges each aimed piece by the tracker's word, which may be revised for a while."""

    def __init__(self) -> None:
        self.grid = Odds()
        """That the grid is right, since on a wrong one few pieces lock where they were aimed."""
        self.totals = self._settled = Totals(Counter(dict.fromkeys(COUNTS, 0)))
        self._targets: dict[int, tuple[int, bool]] = {}
        """Cells, and whether by a spin. By the number of the lock, as are the verdicts."""
        self._verdicts: dict[int, Lock] = {}
        self._lines: dict[int, int] = {}
        self._failed_moves = self._timed_pieces = 0
        self._seconds = self._locked_at = 0.0

    @property
    def counts(self) -> dict[str, int]:
        return dict(self.totals.counts)

    def details(
        self, coming: tuple[Piece, ...] = (), held: Piece | None = None
    ) -> dict[str, object]:
        """For the panel."""
        pace = self._timed_pieces / self._seconds if self._seconds else 0.0
        return {"next": list(coming), "hold": held, "pieces_per_s": round(pace, 2)}

    def aimed(self, lock: int, cells: int, is_spin: bool = False) -> None:
        self._targets[lock] = cells, is_spin
        self._targets[lock + 1] = NOWHERE, False  # if the next one goes before it has a plan

    def steered(self, worked: bool) -> None:
        self._failed_moves += not worked

    def forget(self, seen: TetrisEstimate) -> None:
        """What becomes of the present piece is not the plan's doing."""
        self._targets = {n: aim for n, aim in self._targets.items() if n <= seen.locks}

    def watch(self, seen: TetrisEstimate, time: float) -> None:
        number = seen.locks
        lines_before = self._lines.get(number - 1, self._lines.get(number - 2, seen.lines))
        self._lines = {number - 1: lines_before, number: seen.lines}
        if number - 1 in self._targets and number - 1 not in self._verdicts:  # two locked at once
            is_missing = self._targets[number - 1][0] & ~seen.stack and seen.lines == lines_before
            self._verdicts[number - 1] = Lock(bool(is_missing), 0, False)
        if number in self._targets:
            cells, is_spin = self._targets[number]
            is_astray = seen.locked != cells
            if number not in self._verdicts:
                self._weigh_grid(is_astray)
                self._time_piece(time)
            rows = max(0, seen.lines - lines_before)
            self._verdicts[number] = Lock(is_astray, rows, is_spin and not is_astray)
        for old in sorted(n for n in self._targets if n <= number - REVISABLE_LOCKS):
            del self._targets[old]
            if old in self._verdicts:
                self._settled = self._settled.after(self._verdicts.pop(old))
        self.totals = self._settled
        for _, lock in sorted(self._verdicts.items()):
            self.totals = self.totals.after(lock)

    def _weigh_grid(self, is_astray: bool) -> None:
        failures, self._failed_moves = min(self._failed_moves, COUNTED_MOVES), 0
        self.grid.weigh(ASTRAY if is_astray else AS_AIMED / (1 + failures))
        self.grid.weigh(FAILED_MOVE * failures * is_astray)

    def _time_piece(self, time: float) -> None:
        seconds, self._locked_at = time - self._locked_at, time
        if self.totals.counts["pieces"] and seconds < LONGEST_PIECE_SECONDS:
            self._seconds, self._timed_pieces = self._seconds + seconds, self._timed_pieces + 1
