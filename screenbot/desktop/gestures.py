"""Tells the person's presses from ours, and forgets all that play has no use for."""

import threading
import time
from collections import deque
from collections.abc import Mapping

from screenbot.core.devices import Gesture
from screenbot.core.keynames import ARROWS

# Only keys that start, restart or pause games have names, so that typed text cannot be read back.
TELLING_KEYS = ("enter", "space", "esc", "pause", "f2", "r", "n", "p", "s", "y", *ARROWS)
MAIN_BUTTON, OTHER_BUTTON = -1, -2
"""Codes for the mouse. A key's code is the platform's own, and never negative."""
GESTURES_KEPT = 32
OWN_PRESSES_KEPT = 256


class OwnPresses:
    """What we have sent and not yet seen come back. Two threads use it."""

    def __init__(self) -> None:
        self._sent: deque[tuple[int, float]] = deque(maxlen=OWN_PRESSES_KEPT)
        self._lock = threading.Lock()

    def expect(self, code: int) -> None:
        """Call it before sending, or the press could be seen first."""
        with self._lock:
            self._sent.append((code, time.perf_counter()))

    def claim(self, code: int, since: float) -> bool:
        """Whether we sent such a press after `since`. Each one is claimed once."""
        with self._lock:
            for press in self._sent:
                if press[0] == code and press[1] >= since:
                    self._sent.remove(press)
                    return True
        return False


class GestureLog:
    """A `Person`. A watching thread tells it of every press, ours among them."""

    def __init__(self, own: OwnPresses, names: Mapping[int, str]) -> None:
        self._own = own
        self._names = {code: name for code, name in names.items() if name in TELLING_KEYS}
        self._gestures: deque[Gesture] = deque(maxlen=GESTURES_KEPT)

    def key(self, code: int, when: float, *, shortcut: bool, own_since: float) -> None:
        """A `shortcut` came with Ctrl, Alt or Super."""
        if not self._own.claim(code, own_since):
            self._gestures.append(Gesture(when, None if shortcut else self._names.get(code)))

    def button(self, code: int, when: float, place: tuple[int, int], *, own_since: float) -> None:
        """Only the main button gives a click, since it is the only one that we could repeat."""
        if not self._own.claim(code, own_since):
            self._gestures.append(Gesture(when, click=place if code == MAIN_BUTTON else None))

    def gestures(self) -> list[Gesture]:
        return [self._gestures.popleft() for _ in range(len(self._gestures))]
