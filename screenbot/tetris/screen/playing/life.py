"""Telling play from a pause, a loss and a win."""

from dataclasses import dataclass

from screenbot.core.goals import DIG
from screenbot.core.stages import NoBoard, Phase
from screenbot.tetris.screen.estimate import TetrisEstimate


@dataclass(frozen=True)
class EndingParameters:
    """How a game that has stopped is judged."""

    still: float = 2.5  # seconds: longer than a line clear, or one row of the slowest gravity
    covered: float = 1.0  # seconds, for a crowded board that is hidden
    odd_goal: float = 6.0  # seconds, for a race that ends at no round number of lines
    crowded: int = 4  # rows from the top, within which a stack can block a new piece
    entry_rows: int = 4  # from the top, below which a first piece must be seen to fall
    goal_step: int = 5  # lines. Most races end at a multiple of it
    flourish: float = 0.2  # seconds after a clear, in which changes may be those of an ending
    glimpses: int = 1  # later changes, as some games show one more piece


ENDING = EndingParameters()


class LifeJudge:
    """The phase and the lines of the present life."""

    def __init__(self, goal: str) -> None:
        self._goal_step = 1 if goal == DIG else ENDING.goal_step  # a dig ends on any count
        self.phase, self.note, self.lines = Phase.WAITING, "waiting for a piece", 0
        self.moved_at = self._cleared_at = 0.0
        self._last: TetrisEstimate | None = None
        """The latest estimate with a piece."""
        self._seen: TetrisEstimate | None = None
        self.has_topped_out = False
        """Whether the last ending came with the stack at the top."""
        self._first_lock = self._lines_before = self._cleared = self._moves_since_clear = 0

    @property
    def number(self) -> int:
        """Tells the present life from others."""
        return self._first_lock

    @property
    def is_over(self) -> bool:
        return self.phase in (Phase.LOST, Phase.WON)

    def watch(self, seen: TetrisEstimate | NoBoard, now: float, pending: int) -> None:
        """`pending` rows should have been cleared by a drop whose end has not shown."""
        last = self._last
        if self._is_round(0) and not self._is_round(pending):  # that drop came after the end
            pending = 0
        if isinstance(seen, TetrisEstimate):
            if last and seen.life != last.life and not self.is_over:
                if last.locks > self._first_lock + 1:  # or it was a demo, or a false start
                    self._end(pending, is_wiped=True)
                    return
                self._first_lock, self._lines_before, self._last = seen.locks, 0, seen
            if not self.is_over and seen.is_sound:
                self._count(seen, now)
            if seen.poses and seen is not last:
                self._last = seen
                if self._shows_play(last, seen):
                    self._resume(seen, now)
        if self.phase in (Phase.PLAYING, Phase.PAUSED):
            self._judge(seen, now - self.moved_at, pending)

    def _count(self, seen: TetrisEstimate, now: float) -> None:
        lines, self._seen = max(0, seen.lines - self._lines_before), seen
        if lines > self.lines:
            self._cleared, self._moves_since_clear = lines - self.lines, 0
            self._cleared_at = now
        self.lines = lines

    def _shows_play(self, last: TetrisEstimate | None, seen: TetrisEstimate) -> bool:
        is_fresh = seen.is_clean and all(pose.row <= ENDING.entry_rows for pose in seen.poses)
        if last is None:
            return is_fresh
        has_moved = seen.poses != last.poses
        if self.phase is Phase.WAITING or self.is_over:  # a word on the board can pass for a piece
            lower = last.pose and seen.pose_at(last.pose)
            if not (is_fresh or (last.pose and lower and lower.row > last.pose.row)):
                return False
        if self.phase is Phase.WAITING:
            return True
        if not self.is_over:
            return has_moved or seen.locks != last.locks
        ended = self._seen or last
        is_new_game = seen.life != ended.life or (has_moved and not seen.stack)
        return is_new_game or (has_moved and seen.stack == last.stack)

    def _resume(self, seen: TetrisEstimate, now: float) -> None:
        if self.is_over:
            ended = self._seen or seen
            if not seen.stack or (seen.life, seen.stack) != (ended.life, ended.stack):
                self._first_lock, self._lines_before, self.lines = seen.locks, seen.lines, 0
            self._cleared = 0
            self._count(seen, now)
        self.phase, self.note, self.moved_at = Phase.PLAYING, "", now
        self._moves_since_clear += now - self._cleared_at > ENDING.flourish

    def _judge(self, seen: TetrisEstimate | NoBoard, still: float, pending: int) -> None:
        is_hidden = isinstance(seen, NoBoard)
        if still < (ENDING.covered if is_hidden else ENDING.still):
            return
        rows = self._last_rows(pending)
        is_won = rows and still > (ENDING.still if self._is_round(pending) else ENDING.odd_goal)
        if self._is_crowded() or is_won:
            self._end(pending, is_wiped=False)
        elif still > ENDING.still:
            self.phase = Phase.PAUSED
            self.note = seen.reason if isinstance(seen, NoBoard) else "the picture has stopped"

    def _end(self, pending: int, *, is_wiped: bool) -> None:
        self.has_topped_out = self._is_crowded()
        if self.has_topped_out:
            self.phase, self.note = Phase.LOST, "the stack reached the top"
        elif is_wiped and not self._is_round(pending):
            self.phase, self.note = Phase.LOST, "the game started again"
        else:
            self.phase, self.note = Phase.WON, "it ended on a line clear"
            self.lines += pending

    def _last_rows(self, pending: int) -> int:
        """The rows that were cleared by the last thing that happened."""
        return pending or self._cleared * (self._moves_since_clear <= ENDING.glimpses)

    def _is_round(self, pending: int) -> bool:
        """Whether those took the lines to a round number, or past it."""
        return (self.lines + pending) % self._goal_step < self._last_rows(pending)

    def _is_crowded(self) -> bool:
        if (seen := self._seen) is None:
            return False
        well = seen.well
        spare = max(0, well.rows - 2 * well.cols)  # an open top may add rows above the well
        landed = [well.dropped(seen.piece, seen.stack)] if len(seen.poses) == 1 else []
        top = well.top(well.cleared(seen.stack | sum(landed)))
        return top < min(ENDING.crowded + spare, well.rows // 2)
