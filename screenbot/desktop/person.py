"""Picks this platform's way to see what the person presses."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib import import_module

from screenbot.core.devices import Nobody, Person
from screenbot.desktop.gestures import TELLING_KEYS, GestureLog
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.systems import macos, win32
from screenbot.desktop.systems.polled_input import polling_input


@contextmanager
def watch_person(sender: KeySender) -> Iterator[Person]:
    """Leaves out what `sender` sends. Where input cannot be watched, it reports nothing."""
    with ExitStack() as stack:
        person: Person = Nobody()
        with suppress(Exception):  # each platform fails in its own way, and play can do without
            log = GestureLog(sender.own, sender.names_by_code(TELLING_KEYS))
            stack.enter_context(_watching(log))
            person = log
        yield person


def _watching(log: GestureLog) -> AbstractContextManager[None]:
    platform: str = sys.platform  # as a plain string, so that mypy checks every branch
    if platform == "win32":
        return polling_input(win32.Win32Input(win32.library("user32")), log)
    if platform == "darwin":
        return polling_input(macos.MacInput(import_module("Quartz")), log)
    from screenbot.desktop.systems.x11_input import recording_input

    return recording_input(log)
