"""Turns a list of keys into presses and releases that a game has time to notice."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from screenbot.core.stages import KeyEvent


class KeyScheduler:
    """Keys in one lane go one after another. Lanes run side by side."""

    def __init__(self) -> None:
        self.last_press = -math.inf
        self.began: float | None = None
        """When the first of the keys last asked for went down."""
        self._lanes: list[deque[str]] = []
        self._tap = 0.0
        self._cause: float | None = None
        self._down: dict[str, tuple[float, deque[str]]] = {}
        """Each held key's time to come up, and its lane."""
        self._rested: dict[str, float] = {}
        self._gap = 0.0
        self._slot: Callable[[float], float] = float

    @property
    def sending(self) -> bool:
        return any(self._lanes)

    @property
    def next_keys(self) -> list[str]:
        return [lane[0] for lane in self._lanes if lane]

    @property
    def due(self) -> float:
        """When the next key comes up, or one that is waiting has rested enough to go down."""
        rested = (self._rested.get(lane[0], -math.inf) for lane in self._free_lanes())
        return min((*(until for until, _ in self._down.values()), *rested), default=math.inf)

    @property
    def is_holding(self) -> bool:
        return any(until == math.inf for until, _ in self._down.values())

    def is_down(self, key: str | None) -> bool:
        return key in self._down

    def tap(
        self,
        lanes: Sequence[Sequence[str]],
        seconds: float,
        cause: float | None,
        slot: Callable[[float], float] = float,
    ) -> None:
        """`slot` moves the end of each tap and rest to the nearest time that suits the game."""
        self._lanes = [deque(lane) for lane in lanes]
        self._tap = self._gap = seconds
        self._slot = slot
        self._cause, self.began = cause, None

    def hold(self, key: str, cause: float | None) -> None:
        """Keep `key` down until `stop`."""
        self._lanes, self._tap, self._cause = [deque([key])], math.inf, cause
        self._slot = float

    def stop(self) -> None:
        """Send no more. Taps under way finish, and a held key comes up."""
        self._lanes = []
        for key, (until, lane) in self._down.items():
            if until == math.inf:
                self._down[key] = -math.inf, lane

    def forget(self) -> None:
        """Every key has been released by other means."""
        self._lanes = []
        self._down.clear()

    def events(self, now: float, may_press: Callable[[str], bool] = bool) -> list[KeyEvent]:
        """A key waits in its lane until it `may_press`."""
        events = []
        for key in [key for key, (until, _) in self._down.items() if now >= until]:
            del self._down[key]
            self._rested[key] = self._slot(now + self._gap)
            events.append(KeyEvent(key, down=False))
        for lane in self._free_lanes():
            if now >= self._rested.get(lane[0], now) and may_press(lane[0]):
                key = lane.popleft()
                self._down[key], self.last_press = (self._slot(now + self._tap), lane), now
                events.append(KeyEvent(key, down=True, cause=self._cause))
                self._cause, self.began = None, self.began or now
        return events

    def _free_lanes(self) -> Iterator[deque[str]]:
        for lane in filter(None, self._lanes):
            busy = any(lane is other for _, other in self._down.values())
            if not busy and lane[0] not in self._down:
                yield lane
