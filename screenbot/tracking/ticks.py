"""The period and phase of a game's tick, from the times at which its steps show."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from statistics import median

REMEMBERED_STEPS = 6  # few, since some games speed up at every meal
REMEMBERED_SLIDING_STEPS = 10
USUAL_PERIOD, SLOWEST_PERIOD = 0.15, 1.3  # seconds
STILL_TICKS, STILL_SECONDS = 3.5, 0.6  # a game that has not stepped for both has stopped


@dataclass(frozen=True, slots=True)
class Ticks:
    """When the latest step showed, and how long a step takes."""

    latest: float = 0.0
    period: float = USUAL_PERIOD
    is_measured: bool = False

    @property
    def longest_step(self) -> float:
        """How long a game that is under way can seem to stand still."""
        return max(STILL_SECONDS, STILL_TICKS * self.period) if self.is_measured else SLOWEST_PERIOD


class TickEstimator:
    """Fits a steady beat to the latest steps, with medians so that one stall changes nothing."""

    def __init__(self, period: float | None = None) -> None:
        self.ticks = Ticks(0.0, period, True) if period else Ticks()
        self._shown: list[tuple[int, float]] = []

    def restart(self) -> None:
        """A new game may have another speed."""
        self.ticks, self._shown = Ticks(self.ticks.latest, self.ticks.period), []

    def bring_forward(self, time: float) -> None:
        """A key has made the game take a step at once, and its beat goes on from there."""
        shift = time - self.ticks.latest
        self._shown = [(n + 1, t + shift) for n, t in self._shown]
        self.ticks = replace(self.ticks, latest=time)

    def note(self, step: int, time: float, *, sliding: bool = False) -> None:
        """Step number `step` showed at `time`. It replaces any that were counted from there on."""
        ticks, shown = self.ticks, [(n, t) for n, t in self._shown if n < step and t < time]
        if shown and time - shown[-1][1] > max(SLOWEST_PERIOD, ticks.longest_step):
            shown = []
        shown = [*shown, (step, time)][
            -(REMEMBERED_SLIDING_STEPS if sliding else REMEMBERED_STEPS) :
        ]
        self._shown, period = shown, ticks.period
        if len(shown) > 1 + ticks.is_measured:
            pairs = combinations(shown, 2) if sliding else pairwise(shown)
            period = median([(t - s) / (n - m) for (m, s), (n, t) in pairs])
        if sliding:  # a sliding head crosses into a cell at no exact moment
            time = median([t + (step - n) * period for n, t in shown[-REMEMBERED_STEPS + 1 :]])
        self.ticks = Ticks(time, period, ticks.is_measured or len(shown) > 1)
