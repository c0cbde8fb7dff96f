"""Bringing a piece down with the soft drop key, which does something else in every game."""

from dataclasses import dataclass
from typing import Literal

from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.contest import Contest
from screenbot.tetris.screen.playing.gravity import GravityEstimator
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, PieceLocked, Routine
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.well import PIECE_CELLS, Pose

Way = Literal["tap", "hold"]


@dataclass(frozen=True)
class DescentParameters:
    """Limits of the soft drop."""

    most_in_flight: int = 4  # taps
    repeat_delay: float = 0.35  # seconds: the longest wait for a held key to repeat
    fair_trial: int = 5  # rows, over which a way down can be timed
    lock_taps: int = 5
    lock_seconds: float = 1.5
    blind_taps: int = 6  # with no piece in sight, after which no game may be running
    smoothing: float = 0.4  # of the speed of a held drop
    display_frame: float = 1 / 60  # seconds
    pushed_row: float = 0.3  # seconds: the most that a soft drop takes
    slowest_row: float = 1.5  # seconds


DESCENT = DescentParameters()


class Descent:
    """Lowers a piece by a row or all the way, and races tapping against holding."""

    def __init__(self, keypad: Keypad, gravity: GravityEstimator, rules: Rules) -> None:
        self.is_instant = rules.soft_drop == "instant"
        """Whether one tap lands the piece."""
        self._keypad, self._gravity = keypad, gravity
        known = None if rules.soft_drop == "instant" else rules.soft_drop
        self._ways = Contest[Way](("tap", "hold"), known)
        self._lock_taps = Contest((True, False), rules.tap_to_lock)

    @property
    def _can_step(self) -> bool:
        return self._keypad.has(Action.SOFT_DROP) and not (
            self.is_instant or self._gravity.is_quick
        )

    def taught(self, rules: Rules) -> Rules:
        way = "instant" if self.is_instant else self._ways.winner
        return rules.model_copy(update={"soft_drop": way, "tap_to_lock": self._lock_taps.winner})

    def reveal(
        self, view: Observation, expected: Piece | None = None
    ) -> Routine[tuple[Observation, Pose]]:
        """Lower the piece until its pose is known. An unexpected one must show whole."""
        silences = 0
        while (pose := view.seen.pose) is None or (
            expected not in (None, pose.shape.kind) and view.seen.piece.bit_count() < PIECE_CELLS
        ):
            poses = view.seen.poses
            if silences < DESCENT.blind_taps:
                view = yield from self.nudge(view)
            else:
                view = yield from self._keypad.until_moved(view, DESCENT.slowest_row)
            silences = silences + 1 if view.seen.poses == poses else 0
        return view, pose

    def nudge(self, view: Observation) -> Routine[Observation]:
        """One row down, by key or else by gravity."""
        keypad, poses, is_visible = self._keypad, view.seen.poses, view.seen.piece
        if not self._can_step:
            return (yield from keypad.until_moved(view, DESCENT.slowest_row))
        keypad.press(view, [Action.SOFT_DROP])
        pace = keypad.pace
        view = yield from keypad.until_moved(view, pace.patience if is_visible else pace.latency)
        if is_visible and view.seen.poses == poses:
            keypad.hold(view, Action.SOFT_DROP)
            view = yield from keypad.until_moved(view, DESCENT.repeat_delay)
            keypad.scheduler.stop()
            is_free = all(pose.row >= 0 and view.seen.fall(pose) for pose in poses)
            if view.seen.poses == poses and view.is_running and is_free:
                keypad.silent(Action.SOFT_DROP)
        return view

    def land(self, view: Observation, pose: Pose) -> Routine[Observation]:
        """Lower the piece until it rests, leaves its column or stops."""
        keypad, began, rows = self._keypad, view.now, view.seen.fall(pose)
        landing, way = pose.moved(0, rows), self._ways.choose() if self._can_step else None
        if way:
            view = yield from (self._glide if way == "hold" else self._patter)(view, landing)
        elif self.is_instant and rows:
            keypad.press_firmly(view, Action.SOFT_DROP)
        while (left := _rows_left(view.seen, landing)) > 0:
            view = yield from self.nudge(view)
            if _rows_left(view.seen, landing) == left:
                return view
        if way and rows >= DESCENT.fair_trial:
            self._ways.record(way, (view.now - began) / rows)
            if view.now - began < rows * DESCENT.pushed_row:
                keypad.map.worked(Action.SOFT_DROP)
        return view

    def _patter(self, view: Observation, landing: Pose) -> Routine[Observation]:
        """Tap, with never more taps on their way than rows to go."""
        keypad, aim = self._keypad, _rows_left(view.seen, landing)
        while (left := _rows_left(view.seen, landing)) > 0:
            aim = min(aim, left)
            if aim > 0 and left - aim < DESCENT.most_in_flight:
                aim -= 1
                keypad.repeat(Action.SOFT_DROP)
                view = yield from keypad.until(view, lambda s: _rows_left(s, landing) <= 0, 0)
                continue
            view = yield from keypad.until_moved(view, keypad.pace.patience)
            if _rows_left(view.seen, landing) == left:
                view = yield from self.nudge(view)
                if (aim := _rows_left(view.seen, landing)) == left:
                    break
        keypad.scheduler.stop()
        return view

    def _glide(self, view: Observation, landing: Pose) -> Routine[Observation]:
        """Hold the key, and let go early enough for the rows that are still to be drawn."""
        keypad, latency = self._keypad, self._keypad.pace.latency
        keypad.hold(view, Action.SOFT_DROP)
        last, last_at, speed = _rows_left(view.seen, landing), view.now, 0.0
        while (left := _rows_left(view.seen, landing)) > speed * latency:
            if left != last:
                lately = (last - left) / max(view.now - last_at, DESCENT.display_frame)
                last, last_at, speed = left, view.now, speed + DESCENT.smoothing * (lately - speed)
            if view.now - last_at >= DESCENT.repeat_delay:
                break
            view = yield
        keypad.scheduler.stop()
        view = yield from keypad.until(view, lambda seen: _rows_left(seen, landing) <= 0, latency)
        if _rows_left(view.seen, landing) > DESCENT.fair_trial:  # the key does not repeat
            view = yield from self._patter(view, landing)
        return view

    def await_lock(self, view: Observation, *, may_tap: bool) -> Routine[Observation]:
        """Taps may lock the piece and show the next, or put both off. Returns if it does not."""
        keypad, began, may_tap = self._keypad, view.now, may_tap and self._can_step
        is_tapping = may_tap and self._lock_taps.choose()

        try:
            for _ in range(DESCENT.lock_taps * is_tapping):  # singly, so the next gets one at most
                keypad.press_firmly(view, Action.SOFT_DROP)
                view = yield from keypad.wait(view, 1.5 * keypad.pace.latency)
            return (yield from keypad.wait(view, DESCENT.lock_seconds))
        except PieceLocked as locked:
            if may_tap and locked.view.seen.lines == view.seen.lines:
                self._lock_taps.record(is_tapping, locked.view.now - began)
            raise


def _rows_left(seen: TetrisEstimate, landing: Pose) -> int:
    """Below zero once the piece has left its column, or is out of sight."""
    pose = seen.pose_at(landing)
    return landing.row - pose.row if pose else -1
