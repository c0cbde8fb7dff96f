"""Bringing a piece down with the soft drop key, which does something else in every game."""

from collections.abc import Callable
from typing import Literal

from screenbot.tetris import Action
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.well import Pose

Way = Literal["tap", "hold", "instant"]

MOST_IN_FLIGHT = 4
INSTANT_ROWS = 6  # one tap that goes this far, and all the way, will always land the piece
HOLD_DELAY = 0.35  # the longest wait for a held key to repeat
FAIR_TRIAL_ROWS = 5
RETRY_EVERY = 60  # descents, since levels and the pace of taps change
LOCK_TAPS = 3
LOCK_SECONDS = 1.5
BLIND_TAPS = 12
SMOOTHING = 0.4
SLOWEST_ROW = 1.5  # seconds


class Descent:
    def __init__(self, seat: Seat, way: Way | None) -> None:
        self.way = way
        self._seat = seat
        self._row_seconds: dict[Way, float] = {}
        self._descents = 0
        self._taps_work = True

    @property
    def can_push(self) -> bool:
        return Action.SOFT_DROP in self._seat.keys

    def reveal(self) -> Routine[Pose | None]:
        """The piece's pose, lowering it into view if need be. None once the stack changes."""
        seat, silences = self._seat, 0
        while seat.same_piece and seat.pose is None:
            silences = 0 if (yield from self.nudge()) else silences + 1
            if silences > BLIND_TAPS:  # perhaps no game is running
                yield from seat.change(SLOWEST_ROW)
        return seat.pose if seat.same_piece else None

    def outwait(self, landing: Pose) -> Routine[None]:
        """After a drop, the next piece may be waiting above the board with nothing to show."""
        seat, began = self._seat, self._seat.now
        hidden = seat.mechanics.spawns_hidden and self.can_push and self.way != "instant"
        while seat.same_piece and seat.pose in (landing, None) and seat.now - began < LOCK_SECONDS:
            if not (yield from seat.change(seat.pace.latency)) and hidden:
                seat.press([Action.SOFT_DROP])

    def nudge(self) -> Routine[bool]:
        """One row down, by key or else by gravity. True if the picture changed."""
        seat, before = self._seat, self._seat.seen

        if not self.can_push or self.way == "instant":
            return (yield from seat.change(SLOWEST_ROW))
        if self._taps_work or not before.piece:
            seat.press([Action.SOFT_DROP])
            moved = yield from seat.change(
                seat.pace.patience if before.piece else seat.pace.latency
            )
            if moved or not before.piece:
                self._note_leap(before.poses)
                return moved
        self._taps_work = self.way != "hold"
        seat.hold(Action.SOFT_DROP)
        seat.pushing()
        moved = yield from seat.change(HOLD_DELAY)
        seat.fingers.stop()
        return moved

    def _note_leap(self, before: tuple[Pose, ...]) -> None:
        pose = self._seat.pose
        far = before and pose and pose.row - before[0].row >= INSTANT_ROWS
        if pose and far and self._seat.same_piece and not self._seat.fall(pose):
            self.way = "instant"

    def land(self, pose: Pose) -> Routine[bool]:
        """Lower the piece until it rests. False if it locked or left its column on the way."""
        seat, began, rows = self._seat, self._seat.now, self._seat.fall(pose)
        landing, way = pose.moved(0, rows), self._choose()

        def to_go() -> int:
            """Rows left, or -1 once this is no longer the same descent."""
            here = [p for p in seat.poses if p.place == pose.place]
            if not seat.same_piece or (seat.poses and not here):
                return -1
            return landing.row - (here[0] if here else pose).row

        if self.can_push and way == "hold":
            yield from self._glide(to_go)
        if self.can_push and way != "hold":
            yield from self._patter(
                to_go, 1 if way == "instant" or not self._descents else MOST_IN_FLIGHT
            )
        while to_go() > 0:
            if not (yield from self.nudge()):
                return False
        if rows >= FAIR_TRIAL_ROWS and self.way != "instant":
            self._record(way, (seat.now - began) / rows)
        return to_go() == 0

    def _patter(self, to_go: Callable[[], int], most_in_flight: int) -> Routine[None]:
        """Tap, with never more taps on their way than rows to go."""
        seat = self._seat
        aim = to_go()
        while (left := to_go()) > 0:
            aim, before = min(aim, left), seat.seen.poses
            if aim > 0 and left - aim < most_in_flight:
                aim -= 1
                seat.press([Action.SOFT_DROP])
                yield from seat.until(lambda: not seat.fingers.sending or to_go() <= 0, 0)
            elif (yield from seat.change(seat.pace.patience)):
                if most_in_flight == 1:
                    self._note_leap(before)
            else:
                if self._taps_work and left - aim > 1:
                    seat.pace.fell_short()
                if not (yield from self.nudge()):
                    break
                aim = to_go()
        seat.fingers.stop()

    def _glide(self, to_go: Callable[[], int]) -> Routine[None]:
        """Hold the key, and let go early enough for the rows still to be drawn."""
        seat = self._seat
        seat.hold(Action.SOFT_DROP)
        last, last_at, speed = to_go(), seat.now, 0.0
        while (left := to_go()) > speed * seat.pace.latency and seat.now - last_at < HOLD_DELAY:
            if left != last:
                speed += SMOOTHING * ((last - left) / max(seat.now - last_at, 0.016) - speed)
                last, last_at = left, seat.now
            seat.pushing()
            yield
        seat.fingers.stop()
        yield from seat.until(lambda: to_go() <= 0, seat.pace.latency)
        if to_go() > FAIR_TRIAL_ROWS:  # the key does not repeat
            yield from self._patter(to_go, MOST_IN_FLIGHT)

    def settle(self, pose: Pose) -> Routine[None]:
        """Lock a piece that rests. One tap at a time, so that the next piece gets one at most."""
        seat = self._seat
        for _ in range(LOCK_TAPS if self.can_push and self.way != "instant" else 0):
            if not seat.same_piece or seat.pose != pose:
                return
            seat.press_firmly(Action.SOFT_DROP)
            yield from seat.until(lambda: not seat.same_piece, seat.pace.patience)

    def _choose(self) -> Way:
        if self.way == "instant":
            return self.way
        if self.way is None or self._descents % RETRY_EVERY == RETRY_EVERY - 1:
            tried = self.way or ("tap" if "tap" in self._row_seconds else "hold")
            return "hold" if tried == "tap" else "tap"
        return self.way

    def _record(self, way: Way, row_seconds: float) -> None:
        self._descents += 1
        self._row_seconds[way] = row_seconds
        if len(self._row_seconds) > 1:
            self.way = min(self._row_seconds, key=self._row_seconds.__getitem__)
