"""Counting lines, and telling play from a pause, a loss and a win."""

from screenbot.stages import NoBoard, Phase
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.well import PIECE_CELLS, Well

STILL_SECONDS = 2.5  # longer than a line-clear animation, or one row of the slowest gravity
CURTAIN_SECONDS = 1.0
BANNER_SECONDS = 0.5
ODD_GOAL_SECONDS = 6.0
GLIMPSE_SECONDS = 0.1  # some games show one more piece as they end
CROWDED_ROWS = 4  # a stack this near the top can block a new piece
MOST_ROWS_A_PIECE = 4
MOST_UNSEEN_PIECES = 3
GOAL_STEP = 5  # most races end at a round number of lines


class Life:
    def __init__(self) -> None:
        self.phase = Phase.WAITING
        self.lines = 0
        self.note = "waiting for a piece"
        self.pending = 0
        """Rows that the last drop should clear."""
        self._stack: int | None = None
        """As it was when the last piece came in."""
        self._seen: TetrisSighting | None = None
        self._moved_at = 0.0
        self._bannered = False
        self._cleared, self._cleared_at = 0, 0.0
        """The rows that went just before the last piece came in, and when."""

    @property
    def is_over(self) -> bool:
        return self.phase in (Phase.LOST, Phase.WON)

    def watch(self, seen: TetrisSighting | NoBoard, now: float) -> None:
        if isinstance(seen, TetrisSighting) and seen is not self._seen:
            before, self._seen = self._seen, seen
            if seen.poses and self._shows_play(before, seen):
                self._moved_at = now
                self._resume()
        if self.phase in (Phase.PLAYING, Phase.PAUSED):
            self._judge(seen, still=now - self._moved_at)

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

    def _judge(self, seen: TetrisSighting | NoBoard, still: float) -> None:
        hidden = isinstance(seen, NoBoard)
        self._bannered |= hidden and still > BANNER_SECONDS
        if still < (CURTAIN_SECONDS if hidden else STILL_SECONDS):
            return
        glimpsed = self._moved_at - self._cleared_at < GLIMPSE_SECONDS
        round_goal = (self.pending or glimpsed) and self._passed_round_number()
        if self._crowded():
            self.phase, self.note = Phase.LOST, "the stack reached the top"
        elif (round_goal and still > STILL_SECONDS) or (self.pending and still > ODD_GOAL_SECONDS):
            self._win()
        elif still > STILL_SECONDS:
            self.phase = Phase.PAUSED
            self.note = seen.reason if isinstance(seen, NoBoard) else "the picture has stopped"

    def _passed_round_number(self) -> bool:
        """Whether the last piece to lock took the lines to one, or past it."""
        return (self.lines + self.pending) % GOAL_STEP < (self.pending or self._cleared)

    def _crowded(self) -> bool:
        if self._seen is None or self._stack is None:
            return False
        well, stack = self._seen.well, self._seen.stack
        grounded = 0 if self.pending else stack & ~well.floating(stack)
        return _near_top(well, self._stack | grounded)

    def _win(self) -> None:
        self.lines, self.pending = self.lines + self.pending, 0
        self.phase, self.note = Phase.WON, "it ended on a line clear"

    def new_piece(self, well: Well, stack: int) -> bool:
        """Count the rows that went since the last piece, by the cells that did. True if any."""
        before, self._stack = self._stack, stack
        bannered, self._bannered = self._bannered, False
        rows = 0 if before in (None, stack) else self._rows_gone(well, before or 0, stack)
        gone = (before or 0).bit_count() - stack.bit_count()
        announced = bannered and before and not stack and (not self.pending or rows != self.pending)
        if announced or (rows is None and gone > well.cols * (MOST_ROWS_A_PIECE if stack else 1)):
            raced = self._passed_round_number() and not _near_top(well, before or 0)
            if raced or (announced and self.pending):
                self._win()
            else:
                self.phase, self.note = Phase.LOST, "the game started again"
        else:
            rows = self.pending if rows is None else rows
            self.lines += rows
        self.pending, self._cleared, self._cleared_at = 0, rows or 0, self._moved_at
        return bool(rows)

    def _rows_gone(self, well: Well, before: int, stack: int) -> int | None:
        gone = before.bit_count() - stack.bit_count()
        for pieces in range(1, MOST_UNSEEN_PIECES + 1 if stack else 2):
            rows, rest = divmod(gone + pieces * PIECE_CELLS, well.cols)
            if not rest and 0 <= rows <= (MOST_ROWS_A_PIECE if pieces == 1 else self.pending):
                return rows
        return None


def _near_top(well: Well, stack: int) -> bool:
    return well.top(stack) < min(CROWDED_ROWS, well.rows // 2)
