"""Learns on which tick a key takes effect.

A key sent `wait` seconds after a step shows is in time for the next step only if
`wait + lag * period + latency < period`. The lag is 0 in most games, 1 in those that draw before
they move, and any fraction in those that slide. Each turn that lands is evidence on both.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LAGS, LATENCIES = (
    axis.ravel() for axis in np.meshgrid(np.arange(-8, 26) / 10, [0.005, 0.015, 0.03, 0.05, 0.08])
)
LEADS = np.arange(-1, 5)
WAITS = np.arange(10) / 10  # ticks
LATEST_WAIT = 0.7  # after a step that jumps. Any later, and the next could show first


@dataclass(frozen=True)
class LatencyParameters:
    """How keys are delayed, and how much certainty is worth waiting or probing for."""

    jitter: float = 0.004  # seconds, of a step that jumps
    sliding_jitter: float = 0.01  # seconds, of a step that slides
    sliding_margin: float = 0.14  # ticks: the jitter assumed in aiming, which centres the key
    sliding_bias: float = 0.09  # ticks before that centre, since delays only ever add
    late: float = 0.04  # chance that a busy machine makes a key one tick late
    lost: float = 0.03  # chance that a key has no effect
    freak: float = 0.005  # chance of any other lead
    expected: float = 0.8  # chances above it count alike, or keys that land well would drift
    doubt: float = 12.0  # the most that evidence can count against a delay, as a log of odds
    wait_cost: float = 0.12  # chance that waiting must gain, as it leaves less time to mend
    known_within: float = 0.13  # ticks of standard deviation at which probing ends
    probes: tuple[int, int] = (10, 14)  # fewest, as each is timed only to a frame, and most


LATENCY = LatencyParameters()


@dataclass(frozen=True, slots=True)
class Aim:
    """When to send a key, and which step it will then decide."""

    wait: float
    """Ticks after a step shows."""
    lead: int
    """The further steps that will show before the one that the key decides."""


class LatencyEstimator:
    """A posterior over a game's lag in ticks and its latency in seconds."""

    def __init__(self, lag: float | None = None, latency: float | None = None) -> None:
        self._evidence = np.zeros(len(LAGS))
        self._turns = 0
        self._is_given = lag is not None
        if lag is not None:
            apart = np.abs(LAGS - lag) / 0.05 + np.abs(LATENCIES - (latency or 0.015)) / 0.02
            self._evidence = -np.minimum(apart, LATENCY.doubt / 2)

    def likeliest(self, sliding: bool) -> tuple[float, float]:
        best = self._belief(sliding).argmax()
        return float(LAGS[best]), float(LATENCIES[best])

    def landed(
        self, wait: float, period: float, lead: int, sliding: bool, first_lead: int | None = None
    ) -> None:
        """A key sent after `wait` ticks took effect with this lead.

        If it was sent a second time, either was the cause. The first then had `first_lead`.
        """
        if lead in LEADS:
            jitter = LATENCY.sliding_jitter if sliding else LATENCY.jitter
            by_lead = _chances(np.array([wait]), period, jitter / period)[0]
            chances = by_lead[lead - LEADS[0]]
            if first_lead is not None and first_lead in LEADS:
                chances = by_lead[first_lead - LEADS[0]] + LATENCY.lost * chances
            evidence = self._evidence + np.log(np.minimum(chances, LATENCY.expected))
            self._evidence = np.maximum(evidence - evidence.max(), -LATENCY.doubt)
            self._turns += 1

    def aim(self, period: float, sliding: bool) -> Aim:
        """The surest moment in each tick for a key."""
        jitter = LATENCY.sliding_margin if sliding else LATENCY.jitter / period
        waits = WAITS + LATENCY.sliding_bias * sliding
        chances = (_chances(waits, period, jitter) @ self._belief(sliding))[:, LEADS >= 0]
        if not sliding:
            chances[1:] -= LATENCY.wait_cost + WAITS[1:, None] / 10
            chances[WAITS > LATEST_WAIT] = 0
        wait, lead = np.unravel_index(chances.argmax(), chances.shape)
        return Aim(float(WAITS[wait]), int(lead))

    def probe(self, period: float, sliding: bool) -> float | None:
        """The wait whose outcome would say most, or None if the delay is known well enough."""
        if not self._turns and not self._is_given:
            return 0.0
        if not sliding or self._turns >= LATENCY.probes[1]:
            return None
        delays = LAGS + LATENCIES / period
        order = np.argsort(delays)
        shares = self._belief(sliding)[order].cumsum()
        low, middle, high = delays[order][np.searchsorted(shares, [0.1, 0.5, 0.9])]
        is_known = high - low <= 2.5 * LATENCY.known_within
        is_checked = self._is_given or self._turns >= LATENCY.probes[0]
        return None if is_known and is_checked else float(-middle % 1)

    def _belief(self, sliding: bool) -> Floats:
        jumping = np.select([LAGS == 0, LAGS == 1, LAGS == 2], [12, 3, 0.3], 0.03)
        prior = np.exp(-(((LAGS - 0.4) / 0.7) ** 2)) + 0.02 if sliding else jumping
        belief = prior * np.exp(self._evidence - LATENCIES / 0.03)
        return np.asarray(belief / belief.sum())


def _chances(waits: Floats, period: float, jitter: float) -> Floats:
    """Waits x leads x delays: the chance of each lead. Waits and jitter are in ticks."""
    arrival = waits[:, None, None] + LAGS + LATENCIES / period
    in_time = 0.5 + 0.5 * np.tanh((LEADS[:, None] + 1 - arrival) / (1.2 * jitter))
    exact = np.diff(in_time, axis=1, prepend=0)
    chances = (1 - LATENCY.late) * exact + LATENCY.freak
    chances[:, 1:] += LATENCY.late * exact[:, :-1]
    return np.asarray(chances)
