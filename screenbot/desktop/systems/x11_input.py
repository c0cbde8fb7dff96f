"""Watches keys and buttons on an X server, through its RECORD extension."""

import socket
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from Xlib import X
from Xlib.ext import record

from screenbot.desktop.gestures import MAIN_BUTTON, OTHER_BUTTON, GestureLog
from screenbot.desktop.systems.x11 import connect
from screenbot.desktop.window_system import Untyped

EVENT = struct.Struct("=BB2xI12xhh4xH2x")  # kind, detail, time, root x and y, modifiers
SHORTCUT_MASK = X.ControlMask | X.Mod1Mask | X.Mod4Mask
WHEEL_BUTTONS = range(4, 8)
OWN_PRESS_SECONDS = 1.0  # a busy server can take this long over a press of ours
PATIENCE_SECONDS = 2
SERVER_CLOCK_WRAP = 2**32
UNWANTED = ("core_requests", "core_replies", "delivered_events", "errors")
PRESSES = {
    **dict.fromkeys(UNWANTED, (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
    "device_events": (X.KeyPress, X.ButtonPress),  # KeyRelease lies between them
}


class _Listener:
    def __init__(self, log: GestureLog) -> None:
        self.started = threading.Event()
        self._log = log
        self._down: set[int] = set()
        self._anchor = (0, 0.0)
        """One instant, in the server's milliseconds and on our clock."""

    def listen(self, display: Untyped) -> None:
        with suppress(Exception):  # Xlib reports a closed connection in several ways
            context = display.record_create_context(0, [record.AllClients], [PRESSES])
            display.record_enable_context(context, self._hear)
        self.started.set()

    def _hear(self, reply: Untyped) -> None:
        if reply.category == record.StartOfData:
            self._anchor = reply.server_time, time.perf_counter()
            self.started.set()
        elif reply.category == record.FromServer:
            for kind, detail, stamp, x, y, modifiers in EVENT.iter_unpack(reply.data):
                self._take(kind, detail, self._on_our_clock(stamp), (x, y), modifiers)

    def _take(
        self, kind: int, detail: int, when: float, place: tuple[int, int], modifiers: int
    ) -> None:
        since = when - OWN_PRESS_SECONDS
        if kind == X.KeyRelease:
            self._down.discard(detail)
        elif kind == X.KeyPress and detail not in self._down:  # else it is auto-repeat
            self._down.add(detail)
            self._log.key(detail, when, shortcut=bool(modifiers & SHORTCUT_MASK), own_since=since)
        elif kind == X.ButtonPress and detail not in WHEEL_BUTTONS:
            button = MAIN_BUTTON if detail == X.Button1 else OTHER_BUTTON
            self._log.button(button, when, place, own_since=since)

    def _on_our_clock(self, stamp: int) -> float:
        """Events wait while we are stopped, so the time of arrival would make old ones look new."""
        half = SERVER_CLOCK_WRAP // 2
        passed = (stamp - self._anchor[0] + half) % SERVER_CLOCK_WRAP - half
        self._anchor = stamp, min(time.perf_counter(), self._anchor[1] + passed / 1000)
        return self._anchor[1]


@contextmanager
def recording_input(log: GestureLog) -> Iterator[None]:
    """A connection that records can do nothing else, so it has a thread to itself."""
    display, listener = connect(), _Listener(log)
    connection = display.display.socket
    thread = threading.Thread(target=listener.listen, args=(display,), daemon=True)
    thread.start()
    try:
        listener.started.wait(PATIENCE_SECONDS)
        yield
    finally:
        with suppress(OSError):  # this wakes the thread, and the server drops the context
            connection.shutdown(socket.SHUT_RDWR)
        thread.join(PATIENCE_SECONDS)
        connection.close()
