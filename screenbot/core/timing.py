"""The real clocks, and percentiles of delays in constant memory."""

import math
import sys
import time
from collections import Counter

BUCKETS_PER_E_FOLD = 100  # so a percentile is right to 1%
SHORTEST_MS = 1e-4


def work_time() -> float:
    """This thread's CPU seconds, so that a busy machine does not count against a solver.

    On Windows those move in steps of 15.6 ms, longer than most moves, so it is the wall's time.
    """
    return time.perf_counter() if sys.platform == "win32" else time.thread_time()


class SystemClock:
    def now(self) -> float:
        return time.perf_counter()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))


class Delays:
    """A histogram of durations, so that an endless run takes no more memory than a short one."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def add(self, seconds: float) -> None:
        self._counts[round(math.log(max(seconds * 1000, SHORTEST_MS)) * BUCKETS_PER_E_FOLD)] += 1

    def merge(self, other: "Delays") -> None:
        self._counts.update(other._counts)

    def percentile_ms(self, percent: float) -> float | None:
        remaining = self._counts.total() * percent / 100
        for bucket in sorted(self._counts):
            remaining -= self._counts[bucket]
            if remaining <= 0:
                return float(f"{math.exp(bucket / BUCKETS_PER_E_FOLD):.3g}")
        return None
