"""Finding by trial the quicker of two ways to do something."""

import math
from typing import Generic, TypeVar

Way = TypeVar("Way")

RETRY_EVERY = 40  # uses, since levels and the pace of keys change
TRIALS = 2  # one can be spoilt by a stall


class Contest(Generic[Way]):
    """Times both ways, and then keeps to the quicker but for a retrial now and then."""

    def __init__(self, ways: tuple[Way, Way], known: Way | None = None) -> None:
        self._ways, self._known = ways, known if known in ways else None
        self._times: dict[Way, list[float]] = {way: [] for way in ways}
        self._uses = 0

    @property
    def winner(self) -> Way | None:
        if not all(self._times.values()):
            return self._known
        return min(self._ways, key=lambda way: min(self._times[way], default=math.inf))

    def choose(self) -> Way:
        winner = self.winner
        if winner is None or (self._known is None and self._uses < 2 * TRIALS):
            return self._ways[self._uses % 2]
        retry = self._uses % RETRY_EVERY == RETRY_EVERY - 1
        return self._ways[(self._ways.index(winner) + retry) % 2]

    def record(self, way: Way, seconds: float) -> None:
        self._uses += 1
        self._times[way] = [*self._times[way], seconds][-TRIALS:]
