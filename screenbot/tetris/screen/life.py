"""Counting lines, and telling play from a pause, a loss and a win."""

from screenbot.stages import NoBoard, Phase
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.well import PIECE_CELLS, Well

STILL_SECONDS = 2.5  # longer than a line-clear animation, or one row of the slowest gravity
HIDDEN_SECONDS = 1.0
CROWDED_ROWS = 4  # a stack this near the top can block a new piece
MOST_ROWS_A_PIECE = 4
MOST_UNSEEN_PIECES = 3
GOAL_STEP, LEAST_GOAL = 5, 10  # races end at a round number of lines


class Life:
    def __init__(self) -> None:
        self.phase = Phase.WAITING
        self.lines = 0
        self.note = "waiting for a piece"
        self._stack: int | None = None
        """As it was when the last piece came in."""
        self.pending = 0
        """Rows that the last drop should clear."""
        self._seen: TetrisSighting | None = None
        self._moved_at = 0.0

    @property
    def is_over(self) -> bool:
        return self.phase in (Phase.LOST, Phase.WON)

    def watch(self, seen: TetrisSighting | NoBoard, now: float) -> None:
        if isinstance(seen, TetrisSighting) and seen is not self._seen:
            before, self._seen = self._seen, seen
            if seen.poses and self._shows_play(before, seen):
                self._moved_at = now
                self._resume()
        still = now - self._moved_at
        if self.phase is Phase.PLAYING and self._seen:
            if isinstance(seen, NoBoard) and still > HIDDEN_SECONDS + STILL_SECONDS * (
                not self._crowded()
            ):
                self._halt(seen.reason)
            elif still > STILL_SECONDS:
                self._halt("the picture has stopped")

    def _shows_play(self, before: TetrisSighting | None, seen: TetrisSighting) -> bool:
        if before is None or self.phase is Phase.WAITING:
            return True
        if not self.is_over:
            return seen.poses != before.poses or seen.stack != before.stack
        moved = before.poses and seen.poses != before.poses and seen.stack == before.stack
        return bool(moved and seen.foreseen) or (not seen.stack and seen.poses != before.poses)

    def _resume(self) -> None:
        if self.is_over:
            self.lines, self._stack, self.pending = 0, None, 0
        self.phase, self.note = Phase.PLAYING, ""

    def _crowded(self) -> bool:
        seen = self._seen
        if seen is None or self._stack is None:
            return False
        well = seen.well
        grounded = seen.stack & ~well.floating(seen.stack)
        return well.top(self._stack | grounded) < min(CROWDED_ROWS, well.rows // 2)

    def _halt(self, reason: str) -> None:
        total = self.lines + self.pending
        if self.pending and total >= LEAST_GOAL and total % GOAL_STEP < self.pending:
            self.lines, self.phase, self.note = total, Phase.WON, "it ended on a line clear"
        elif self._crowded():
            self.phase, self.note = Phase.LOST, "the stack reached the top"
        else:
            self.phase, self.note = Phase.PAUSED, reason

    def dropping(self, rows: int) -> None:
        self.pending = rows

    def new_piece(self, well: Well, stack: int) -> bool:
        """Count the rows that went since the last piece, by the cells that did. True if any."""
        before, self._stack = self._stack, stack
        expected, self.pending = self.pending, 0
        if before is None or before == stack:
            return False
        gone = before.bit_count() - stack.bit_count()
        for pieces in range(1, MOST_UNSEEN_PIECES + 1):
            rows, rest = divmod(gone + pieces * PIECE_CELLS, well.cols)
            if (
                not rest
                and 0 <= rows <= MOST_ROWS_A_PIECE
                and (pieces == 1 or (stack and rows <= expected))
            ):
                self.lines += rows
                return rows > 0
        if (not stack and gone > well.cols) or gone > MOST_ROWS_A_PIECE * well.cols:
            self.phase, self.note = Phase.LOST, "the game started again"
        else:
            self.lines += expected
        return expected > 0
