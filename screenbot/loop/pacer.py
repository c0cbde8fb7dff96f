"""When the loop next wakes, and whether to look at the screen or only to send a key."""

import math

from screenbot.core.stages import Moment, NoBoard

SHORTEST_REST, LONGEST_REST = 0.002, 0.008
HURRIED_REST = 0.001
REST_PER_WORK = 2.0  # so that the loop takes about a third of a core
SMOOTHING = 0.05


class LoopPacer:
    """Trades the delay of a reaction against the load on the processor."""

    def __init__(self) -> None:
        self.looking = True
        """Whether the next turn captures. One that is for a key does not, so as to be on time."""
        self._look_at = -math.inf
        self._work = 0.0
        """How long a turn that captures usually takes."""

    def rest(self, moment: Moment, began: float, now: float) -> float:
        """How long to sleep after the turn that ran from `began` until `now`."""
        if self.looking:
            self._work += SMOOTHING * (min(now - began, LONGEST_REST) - self._work)
            self._look_at = now + self._between_looks(moment)
        due = moment.status.key_due
        self.looking = not began < due < self._look_at + self._work
        return max(0.0, (self._look_at if self.looking else due) - now)

    def _between_looks(self, moment: Moment) -> float:
        if moment.obstacle is not None or isinstance(moment.seen, NoBoard):
            return LONGEST_REST
        if moment.status.is_hurried:
            return HURRIED_REST
        return min(max(REST_PER_WORK * self._work, SHORTEST_REST), LONGEST_REST)
