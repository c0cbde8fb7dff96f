"""Opens a page in a browser window of its own, with a new profile and the keyboard focus."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.desktop.environment import uses_x11
from screenbot.desktop.platforms import open_windows
from screenbot.desktop.programs.installed_browser import find_browser
from screenbot.desktop.programs.processes import (
    focus_process,
    removed_afterwards,
    running,
    scratch_folder,
)
from screenbot.desktop.programs.watchdog import start_watchdog
from screenbot.desktop.screen import window_place
from screenbot.desktop.systems.macos import MacWindows
from screenbot.desktop.window_system import WindowSystem

WINDOW_SIZE = (1280, 900)
START_SECONDS = 30
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
QUIET_FLAGS = (
    *("--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen"),
    *("--disable-sync", "--disable-background-networking", "--disable-component-update"),
    *("--disable-extensions", "--password-store=basic", "--use-mock-keychain"),
    "--force-color-profile=srgb",  # else the monitor's profile shifts the game's colours
    "--test-type",  # no bar of warnings, which would push the page down as it slides in
)
# On Windows, Chrome as administrator and Edge start themselves again, and our process would end.
NO_RELAUNCH_FLAGS = ("--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
LOOPBACK_ONLY_FLAGS = (
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
)


@dataclass(frozen=True, slots=True)
class Browser:
    process: "subprocess.Popen[bytes]"
    has_window: Callable[[], bool] = lambda: True

    @property
    def closed(self) -> bool:
        return self.process.poll() is not None or not self.has_window()


def page_address(text: str) -> str:
    """A URL from what a person typed: a URL, a site's name or a file's path."""
    if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a long URL)
        return Path(text).resolve().as_uri()
    with suppress(ValueError):
        if "://" not in text and text[:1].isalnum():
            local = urlsplit(f"//{text}").hostname in LOOPBACK_HOSTS
            text = f"{'http' if local else 'https'}://{text}"
        parts = urlsplit(text)
        if parts.scheme == "file" or (parts.scheme in ("http", "https") and parts.hostname):
            return text
    raise BadInput(f"{text!r} is not a web address or a file. Write it like https://example.com/.")


@contextmanager
def open_browser(url: str, *, bundled: bool = False) -> Iterator[Browser]:
    """Returns once the window has the focus, which may be before the page has loaded.

    A `bundled` page is our own. It can reach only loopback, and so may do without the browser's
    sandbox where that cannot start, as in most containers.
    """
    address, program = page_address(url), find_browser()
    with ExitStack() as stack:
        windows = stack.enter_context(closing(open_windows()))
        watchdog = stack.enter_context(start_watchdog())
        profile = stack.enter_context(scratch_folder(watchdog))
        command = [program, *_flags(profile, bundled), f"--app={address}"]
        for sandbox in _sandbox_choices(bundled):
            process = stack.enter_context(running([*command, *sandbox], watchdog))
            has_focus = focus_process(process, windows, START_SECONDS)  # else the guard will ask
            browser = _browser(process, windows, has_focus)
            if folder := _socket_folder(profile):
                stack.enter_context(removed_afterwards(folder, watchdog))
            if not browser.closed:
                yield browser
                return
    raise ScreenbotError(
        f"{program} closed as soon as it started. Run it by hand to see why, "
        "or set SCREENBOT_BROWSER to another browser."
    )


def _browser(process: "subprocess.Popen[bytes]", windows: WindowSystem, has_focus: bool) -> Browser:
    """On macOS a browser outlives its last window, so the window itself is watched."""
    if has_focus and isinstance(windows, MacWindows) and (window := windows.focused()):
        return Browser(process, partial(windows.is_open, window.id))
    return Browser(process)


def _flags(profile: Path, bundled: bool) -> list[str]:
    (profile / "Default").mkdir()
    (profile / "Default/Preferences").write_text(json.dumps({"translate": {"enabled": False}}))
    left, top, width, height = window_place(WINDOW_SIZE)
    return [
        *QUIET_FLAGS,
        *NO_RELAUNCH_FLAGS,
        *(LOOPBACK_ONLY_FLAGS if bundled else ()),
        # A container's /dev/shm is often too small for Chromium.
        *(("--ozone-platform=x11", "--disable-dev-shm-usage") if uses_x11() else ()),
        # With no graphics card, emulating one costs several times the CPU of plain drawing.
        *(("--disable-gpu",) if uses_x11() and not Path("/dev/dri").exists() else ()),
        f"--user-data-dir={profile}",
        f"--window-position={left},{top}",
        f"--window-size={width},{height}",
    ]


def _socket_folder(profile: Path) -> Path | None:
    """The temporary folder that Chromium leaves behind, unless a person quits it."""
    folder = (profile / "SingletonSocket").resolve().parent
    names = {path.name for path in folder.glob("*")}
    return folder if names == {"SingletonSocket", "SingletonCookie"} else None


def _sandbox_choices(bundled: bool) -> list[list[str]]:
    if uses_x11() and os.geteuid() == 0:
        return [["--no-sandbox"]]  # Chromium refuses to start as root otherwise
    return [[], ["--no-sandbox"]] if bundled else [[]]
