"""Bringing a piece down with the soft drop key, which does something else in every game."""

from collections.abc import Callable
from typing import Literal

from screenbot.tetris import Action
from screenbot.tetris.screen.contest import Contest
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.well import Pose

Way = Literal["tap", "hold", "instant"]
RowsLeft = Callable[[], int]
"""Below zero once the piece has locked or left its column."""

MOST_IN_FLIGHT = 4
LEAP_ROWS = 8  # a tap that goes this far, and all the way, may be one that always does
LEAPS_TO_BELIEVE = 2
HOLD_DELAY = 0.35  # the longest wait for a held key to repeat
FAIR_TRIAL_ROWS = 5
LOCK_TAPS = 5
LOCK_SECONDS = 1.5
BLIND_TAPS = 12
SMOOTHING = 0.4
DISPLAY_FRAME = 1 / 60
SLOWEST_ROW = 1.5  # seconds


class Descent:
    def __init__(self, seat: Seat, rules: Rules) -> None:
        self._seat = seat
        self._ways = Contest[Way](("tap", "hold"), rules.soft_drop)
        self._lock_taps = Contest((True, False), rules.tap_to_lock)
        self._leaps = LEAPS_TO_BELIEVE * (rules.soft_drop == "instant")
        self._tap_seen = False
        """Whether one tap is known to go one row."""

    @property
    def way(self) -> Way | None:
        return "instant" if self._leaps >= LEAPS_TO_BELIEVE else self._ways.winner

    @property
    def can_push(self) -> bool:
        return Action.SOFT_DROP in self._seat.keys

    @property
    def _can_step(self) -> bool:
        return self.can_push and self.way != "instant"

    def taught(self, rules: Rules) -> Rules:
        learnt = {"soft_drop": self.way, "tap_to_lock": self._lock_taps.winner}
        return rules.model_copy(update=learnt)

    def reveal(self) -> Routine[Pose | None]:
        """The piece's pose, lowering it into view if need be. None once the stack changes."""
        seat, silences = self._seat, 0
        while seat.same_piece and seat.pose is None:
            silences = 0 if (yield from self.nudge()) else silences + 1
            if silences > BLIND_TAPS:  # perhaps no game is running
                yield from seat.change(SLOWEST_ROW)
        return seat.pose if seat.same_piece else None

    def nudge(self) -> Routine[bool]:
        """One row down, by key or else by gravity. True if the picture changed."""
        seat, visible = self._seat, self._seat.seen.piece
        if not self._can_step:
            return (yield from seat.change(SLOWEST_ROW))
        if self._tap_seen or not visible or self.way != "hold":
            moved = yield from self._tap(seat.pace.patience if visible else seat.pace.latency)
            if moved or not visible:
                return moved
        seat.hold(Action.SOFT_DROP)
        seat.pushing()
        moved = yield from seat.change(HOLD_DELAY)
        seat.fingers.stop()
        return moved

    def _tap(self, seconds: float) -> Routine[bool]:
        """One tap, watched to see how far it goes."""
        seat, before = self._seat, self._seat.poses
        seat.press([Action.SOFT_DROP])
        moved = yield from seat.change(seconds)
        if before and min(map(seat.fall, before)) >= LEAP_ROWS:
            landed = not seat.same_piece or (seat.pose is not None and not seat.fall(seat.pose))
            self._leaps = self._leaps + 1 if landed else 0 if moved else self._leaps
            self._tap_seen = moved and not landed
        return moved

    def land(self, pose: Pose) -> Routine[bool]:
        """Lower the piece until it rests. False if it locked or left its column on the way."""
        seat, began, rows = self._seat, self._seat.now, self._seat.fall(pose)
        way = self._ways.choose() if self._can_step else self.way

        def to_go() -> int:
            here = [each for each in seat.poses if each.place == pose.place]
            if not seat.same_piece or (seat.poses and not here):
                return -1
            return pose.row + rows - (here or [pose])[0].row

        if self.can_push and rows and way != "hold" and not self._tap_seen:
            yield from self._tap(seat.pace.patience)
        if self._can_step:
            yield from (self._glide if way == "hold" else self._patter)(to_go)
        while to_go() > 0:
            if not (yield from self.nudge()):
                return False
        if way and way != "instant" and rows >= FAIR_TRIAL_ROWS and self._can_step:
            self._ways.record(way, (seat.now - began) / rows)
        return to_go() == 0

    def _patter(self, to_go: RowsLeft) -> Routine[None]:
        """Tap, with never more taps on their way than rows to go."""
        seat, aim = self._seat, to_go()
        while (left := to_go()) > 0:
            aim = min(aim, left)
            if aim > 0 and left - aim < MOST_IN_FLIGHT:
                aim -= 1
                seat.press([Action.SOFT_DROP])
                yield from seat.until(lambda: not seat.fingers.sending or to_go() <= 0, 0)
            elif not (yield from seat.change(seat.pace.patience)):
                if not (yield from self.nudge()):
                    break
                aim = to_go()
        seat.fingers.stop()

    def _glide(self, to_go: RowsLeft) -> Routine[None]:
        """Hold the key, and let go early enough for the rows that are still to be drawn."""
        seat = self._seat
        seat.hold(Action.SOFT_DROP)
        last, last_at, speed = to_go(), seat.now, 0.0
        while (left := to_go()) > speed * seat.pace.latency and seat.now - last_at < HOLD_DELAY:
            if left != last:
                lately = (last - left) / max(seat.now - last_at, DISPLAY_FRAME)
                last, last_at, speed = left, seat.now, speed + SMOOTHING * (lately - speed)
            seat.pushing()
            yield
        seat.fingers.stop()
        yield from seat.until(lambda: to_go() <= 0, seat.pace.latency)
        if to_go() > FAIR_TRIAL_ROWS:  # the key does not repeat
            yield from self._patter(to_go)

    def see_off(self, landing: Pose, clears: bool) -> Routine[None]:
        """Wait for the next piece. Taps may lock this one and show the next, or put both off."""
        seat, began = self._seat, self._seat.now

        def gone() -> bool:
            return not seat.same_piece or seat.pose not in (landing, None)

        useful = Action.HARD_DROP not in seat.keys or seat.mechanics.spawns_hidden
        contested = useful and self._can_step and not gone()
        tapping = contested and self._lock_taps.choose()
        for _ in range(LOCK_TAPS * tapping):  # one at a time, so the next piece gets one at most
            seat.press_firmly(Action.SOFT_DROP)
            if (yield from seat.until(gone, 1.5 * seat.pace.latency)):
                break
        seat.fingers.stop()
        yield from seat.until(gone, LOCK_SECONDS)
        if contested and not clears:
            self._lock_taps.record(tapping, seat.now - began)
