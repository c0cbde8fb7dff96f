"""Timing what the piece does by itself: how fast it falls, and how long it can rest."""

from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.profile import Timing
from screenbot.tetris.screen.well import Pose

QUICK, SLOWEST = 0.065, 10.0  # seconds a row


class GravityEstimator:
    """Times the rows that a piece falls with no key's help."""

    def __init__(self, timing: Timing) -> None:
        self.seconds = timing.gravity_ms / 1000 if timing.gravity_ms else None
        """Seconds a row."""
        self.lock_delay = (timing.lock_delay_ms or 0) / 1000
        self._stack = 0
        self._pose: Pose | None = None
        self._since = 0.0
        """When the piece came to its row."""
        self._first_fall: tuple[int, float] | None = None

    @property
    def is_quick(self) -> bool:
        """Whether a key would hardly bring a piece down sooner."""
        return self.seconds is not None and self.seconds < QUICK

    def watch(self, seen: TetrisEstimate, time: float, pushed: bool) -> None:
        """`pushed` says that a drop key may be acting."""
        before, pose, same_stack = (
            self._pose,
            seen.pose if seen.piece else None,
            seen.stack == self._stack,
        )
        self._pose, self._stack = pose, seen.stack
        if pose is None or before is None or not same_stack or pose.shape is not before.shape:
            self._since, self._first_fall = time, None
        elif pose.row != before.row:
            self._fell(pose, time, pushed or pose.row < before.row)
        elif pose != before:
            self._stayed(seen, before, min(time - self._since, SLOWEST))

    def _fell(self, pose: Pose, time: float, pushed: bool) -> None:
        self._since = time
        if pushed:
            self._first_fall = None
        elif self._first_fall is None:
            self._first_fall = pose.row, time
        else:
            row, began = self._first_fall
            self.seconds = min(max((time - began) / (pose.row - row), 0.001), SLOWEST)

    def _stayed(self, seen: TetrisEstimate, before: Pose, seconds: float) -> None:
        if not seen.well.fall(seen.well.stamp(before), seen.stack):
            self.lock_delay = max(self.lock_delay, seconds)
            self._first_fall = None
        elif self.seconds and seconds > 2 * self.seconds:  # as at the start of a new game
            self.seconds = seconds

    def taught(self, timing: Timing) -> Timing:
        gravity, lock = (round(1000 * (s or 0)) or None for s in (self.seconds, self.lock_delay))
        return timing.model_copy(update={"gravity_ms": gravity, "lock_delay_ms": lock})
