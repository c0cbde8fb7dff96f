"""Learns on which tick a key takes effect.

A key sent `wait` seconds after a step shows is in time for the next step only if
`wait + lag * period + latency < period`. The lag is 0 in most games, 1 in those that draw before
they move, and a fraction in those that slide. Each turn that lands is evidence on lag and latency.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LAGS, LATENCIES = (
    axis.ravel()
    for axis in np.meshgrid(np.arange(-0.75, 2.6, 0.25), [0.005, 0.015, 0.03, 0.05, 0.08])
)
LEADS = np.arange(-1, 5)
JITTER = 0.004  # seconds
LATE = 0.06  # the chance that a busy machine makes a key one tick late
FREAK = 0.005
MEMORY = 0.97
WAITS = (0.0, 0.25, 0.5, 0.75)  # in ticks
WAIT_COST = 0.12  # waiting must make the outcome this much surer, as it leaves less time to mend
SURE = 0.8


@dataclass(frozen=True, slots=True)
class Aim:
    wait: float
    """Seconds after the step showed at which to send the key."""
    lead: int
    """The further steps that will show before the one that the key decides."""
    chance: float


class Lag:
    def __init__(self, lag: float | None = None, latency: float | None = None) -> None:
        usual = np.where(LAGS == 0, 12, np.where((LAGS > 0) & (LAGS <= 1), 2, 0.3))
        self._prior = usual * np.exp(-LATENCIES / 0.03)
        self._prior /= self._prior.sum()
        self._belief = self._prior
        self.turns_seen = 0
        self._is_given = lag is not None
        if lag is not None:
            apart = np.abs(LAGS - lag) / 0.05 + np.abs(LATENCIES - (latency or 0.015)) / 0.01
            self._weigh(np.exp(-apart) / self._prior)

    @property
    def likeliest(self) -> tuple[float, float]:
        """The lag in ticks, and the latency in seconds."""
        best = self._belief.argmax()
        return float(LAGS[best]), float(LATENCIES[best])

    def landed(self, wait: float, period: float, lead: int) -> None:
        """A key sent after `wait` took effect with this lead."""
        if lead in LEADS:
            self._weigh(_chances(wait, period)[lead - LEADS[0]])
            self.turns_seen += 1

    def lead(self, waited: float, period: float) -> int:
        """The lead of a key that is sent now."""
        return self._aim_at(waited, period).lead

    def aim(self, waited: float, period: float) -> Aim:
        """When to send the next key, now that `waited` has passed since the step showed."""
        waits = [waited, *(share * period for share in WAITS if share * period > waited)]
        aims = []
        for wait in waits:
            aims.append(self._aim_at(wait, period))
            if aims[0].chance >= SURE or not (self.turns_seen or self._is_given):
                break
        return max(aims, key=lambda aim: aim.chance - WAIT_COST * (aim.wait > waited))

    def _aim_at(self, wait: float, period: float) -> Aim:
        chances = (_chances(wait, period) @ self._belief)[LEADS >= 0]
        return Aim(wait, int(chances.argmax()), float(chances.max()))

    def _weigh(self, likelihood: NDArray[np.float64]) -> None:
        belief = self._belief**MEMORY * self._prior ** (1 - MEMORY) * likelihood
        self._belief = belief / belief.sum() + 1e-4 * self._prior


def _chances(wait: float, period: float) -> NDArray[np.float64]:
    """The chance of each lead, under each pair of lag and latency."""
    arrival = wait + LAGS * period + LATENCIES
    in_time = 0.5 + 0.5 * np.tanh(((LEADS[:, None] + 1) * period - arrival) / (2 * JITTER))
    exact = np.diff(in_time, axis=0, prepend=0)
    chances = (1 - LATE) * exact + FREAK
    chances[1:] += LATE * exact[:-1]
    return np.asarray(chances)
