"""Only one bot may type on a display. The system ends its claim however it dies."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.environment import uses_x11
from screenbot.desktop.platforms import PRIVATE_CURE

SELECTION = "_SCREENBOT_PLAYER"
LOCK_NAME = "screenbot-player.lock"


def sole_player() -> AbstractContextManager[None]:
    return _owning_selection() if uses_x11() else _locking_file()


def _refusal(pid: object) -> ScreenbotError:
    who = f"Another screenbot (process {pid})" if pid else "Another screenbot"
    return ScreenbotError(
        f"{who} is playing on this display, and their keys would mix. End it first, even if it is "
        f"only suspended{f', or {PRIVATE_CURE}' if uses_x11() else '.'}"
    )


@contextmanager
def _owning_selection() -> Iterator[None]:
    """The server keeps the claim, so it holds for every user and every name of the display."""
    from Xlib import X, Xatom, error

    from screenbot.desktop.systems.x11 import connect, disconnect, while_connected

    display = connect()
    try:
        with while_connected():
            selection, pid = display.get_atom(SELECTION), display.get_atom("_NET_WM_PID")
            window = display.screen().root.create_window(0, 0, 1, 1, 0, 0)
            window.change_property(pid, Xatom.CARDINAL, 32, [os.getpid()])
            display.grab_server()  # so that two which start together cannot both find it free
            if not (owner := display.get_selection_owner(selection)):
                window.set_selection_owner(selection, X.CurrentTime)
            display.ungrab_server()
            display.sync()
            if owner:
                found = None
                with suppress(error.XError):  # it ended as we asked
                    found = owner.get_full_property(pid, Xatom.CARDINAL)
                raise _refusal(found.value[0] if found else None)
        try:
            yield
        finally:
            with suppress(ScreenbotError), while_connected():
                window.destroy()  # the server may see the next bot before it sees us hang up
                display.sync()
    finally:
        disconnect(display)


@contextmanager
def _locking_file() -> Iterator[None]:
    """On Windows and macOS a user has one desktop, and a temporary folder of their own."""
    from filelock import FileLock, Timeout

    path = Path(tempfile.gettempdir()) / LOCK_NAME
    lock, note = FileLock(path, blocking=False), path.with_suffix(".pid")
    try:
        lock.acquire()
        note.write_text(str(os.getpid()))  # Windows lets nobody read the locked file itself
    except Timeout:
        pid = None
        with suppress(OSError, ValueError):
            pid = int(note.read_text())
        raise _refusal(pid) from None
    except OSError:
        pass  # a full or read-only folder is no reason not to play
    try:
        yield
    finally:
        lock.release()
