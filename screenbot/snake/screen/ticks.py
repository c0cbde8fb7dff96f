"""Locks on to a game's tick, from the times at which its steps show."""

from collections import deque
from statistics import median

REMEMBERED_TICKS = 5  # few, since some games speed up at every meal
USUAL_PERIOD = 0.15
SLOWEST_PERIOD = 1.2
STILL_TICKS = 3.5  # a snake that has not moved for so many ticks,
STILL_SECONDS = 0.6  # and for so long, has stopped


class TickLock:
    def __init__(self, period: float | None = None) -> None:
        self._periods: deque[float] = deque([period] if period else [], REMEMBERED_TICKS)
        self.count = 0
        """The ticks seen so far."""
        self.latest: float | None = None
        """When the last of them showed, or would have shown had anyone been looking."""

    @property
    def is_locked(self) -> bool:
        return bool(self._periods)

    @property
    def period(self) -> float:
        return median(self._periods) if self._periods else USUAL_PERIOD

    @property
    def longest_step(self) -> float:
        """How long a snake that is under way can seem to stand still."""
        return max(STILL_SECONDS, STILL_TICKS * self.period) if self.is_locked else SLOWEST_PERIOD

    def tick(self, steps: int, captured: float, looked_before: float) -> None:
        """A capture showed `steps` ticks that the capture at `looked_before` did not."""
        shown = captured
        if self.latest is not None:
            if self.is_locked:
                shown = min(captured, max(looked_before, self.latest + steps * self.period))
            if captured > self.latest:
                self._periods.append((captured - self.latest) / steps)
        self.count += steps
        self.latest = shown

    def release(self) -> None:
        """The game has stopped, so the time until its next step is no measure of a tick."""
        self.latest = None
