"""An X display of our own, which leaves the user's keyboard free and also works under Wayland."""

import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.environment import changed_environment, has_display, uses_x11
from screenbot.desktop.programs.processes import running, scratch_folder, wait_until
from screenbot.desktop.programs.watchdog import Watchdog, start_watchdog
from screenbot.desktop.screen import window_place
from screenbot.desktop.systems import xauthority

SIZE = (1280, 900)
DESKTOP_MARGIN = 100  # for its title bar, and the desktop's panels
WINDOW_MANAGERS = ("openbox", "fluxbox", "icewm", "jwm")
MANAGER_START_SECONDS = 10
COOKIE_BYTES = 16


@dataclass(frozen=True, slots=True)
class PrivateDisplay:
    name: str
    visible: bool
    """Whether it shows in a window on the user's desktop."""


@contextmanager
def private_display(
    size: tuple[int, int] = SIZE, *, hidden: bool = False, window_manager: bool = True
) -> Iterator[PrivateDisplay]:
    """Start a display, and point this process and its children at it meanwhile."""
    if not uses_x11():
        raise ScreenbotError("A private display needs Linux. Leave out --private.")
    with ExitStack() as stack:
        watchdog = stack.enter_context(start_watchdog())
        authority = _new_authority(stack.enter_context(scratch_folder(watchdog)))
        display = _start_server(stack, watchdog, _servers(size, hidden), authority)
        stack.enter_context(
            changed_environment(
                DISPLAY=display.name,
                XAUTHORITY=str(authority),
                XDG_SESSION_TYPE="x11",
                WAYLAND_DISPLAY=None,
                WINDOWID=None,  # our terminal's number may belong to another window here
            )
        )
        if window_manager:
            _start_manager(stack, watchdog)
        yield display


def _new_authority(folder: Path) -> Path:
    """A cookie, so that the machine's other users can neither watch nor type."""
    cookie = secrets.token_bytes(COOKIE_BYTES)
    entry = xauthority.Entry(xauthority.FAMILY_ANY, b"", b"", xauthority.MAGIC_COOKIE, cookie)
    path = folder / "Xauthority"
    path.write_bytes(xauthority.pack([entry]))
    return path


def _servers(size: tuple[int, int], hidden: bool) -> list[list[str]]:
    """The commands that could work here, best first."""
    commands = [["Xvfb", "-screen", "0", "{}x{}x24".format(*size)]]
    if has_display() and not hidden:
        with suppress(ScreenbotError):  # DISPLAY names a desktop that is gone
            screen = "{2}x{3}x24".format(*window_place(size, DESKTOP_MARGIN))
            commands.insert(
                0, ["Xephyr", "-screen", screen, "-title", "screenbot", "-no-host-grab"]
            )
    return [command for command in commands if shutil.which(command[0])]


def _start_server(
    stack: ExitStack, watchdog: Watchdog, commands: list[list[str]], authority: Path
) -> PrivateDisplay:
    options = ["-displayfd", "1", "-auth", str(authority), "-nolisten", "tcp", "-noreset"]
    for command in commands:
        server = stack.enter_context(running([*command, *options], watchdog, subprocess.PIPE))
        assert server.stdout
        if number := server.stdout.readline().strip().decode():
            return PrivateDisplay(f":{number}", visible=command[0] == "Xephyr")
    cause = f"{commands[-1][0]} would not start" if commands else "Xvfb is not installed"
    raise ScreenbotError(
        f"Cannot make a private display: {cause}. On Debian or Ubuntu, run "
        "`sudo apt install xvfb xserver-xephyr openbox`, and check that /tmp is writable."
    )


def _start_manager(stack: ExitStack, watchdog: Watchdog) -> None:
    """With none installed we do without, and give out the focus ourselves."""
    from screenbot.desktop.systems.x11 import connect, while_connected

    if not (program := next(filter(shutil.which, WINDOW_MANAGERS), None)):
        return
    stack.enter_context(running([program], watchdog))
    # A manager announces itself before it listens, and can then leave a window unshown for good.
    with while_connected(), closing(connect()) as display:
        root = display.screen().root
        window = root.create_window(0, 0, 1, 1, 0, 0)

        def is_managed() -> bool:
            window.map()
            return bool(window.query_tree().parent != root)

        wait_until(is_managed, MANAGER_START_SECONDS)
