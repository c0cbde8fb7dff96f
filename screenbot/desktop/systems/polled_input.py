"""Watches keys and buttons by asking which are down, as Windows and macOS allow."""

import threading
import time
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from typing import Protocol

from screenbot.desktop.gestures import MAIN_BUTTON, OTHER_BUTTON, GestureLog

POLL_SECONDS = 0.015
OWN_PRESS_SECONDS = 0.15  # short, since a tap of ours can fall between polls and never be claimed


class InputState(Protocol):
    @property
    def shortcut_keys(self) -> Set[int]:
        """The codes of Ctrl, Alt and Super."""

    def pressed(self) -> set[int]:
        """The codes of the keys and buttons that are down."""

    def pointer(self) -> tuple[int, int]: ...


class Poller:
    def __init__(self, state: InputState, log: GestureLog) -> None:
        self._state, self._log = state, log
        self._asked = time.perf_counter()
        self._down = state.pressed()

    def poll(self) -> None:
        since, now = self._asked - OWN_PRESS_SECONDS, time.perf_counter()
        down = self._state.pressed()
        shortcut = not down.isdisjoint(self._state.shortcut_keys)
        for code in sorted(down - self._down):
            if code in (MAIN_BUTTON, OTHER_BUTTON):
                self._log.button(code, now, self._state.pointer(), own_since=since)
            else:
                self._log.key(code, now, shortcut=shortcut, own_since=since)
        self._asked, self._down = now, down


@contextmanager
def polling_input(state: InputState, log: GestureLog) -> Iterator[None]:
    poller, done = Poller(state, log), threading.Event()

    def work() -> None:
        with suppress(Exception):  # play can do without
            while not done.wait(POLL_SECONDS):
                poller.poll()

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
