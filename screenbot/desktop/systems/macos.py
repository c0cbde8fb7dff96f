"""macOS: its windows, its input, and two permissions that mss and pyautogui never ask about.

No run loop turns in this process. So each call through PyObjC has an autorelease pool of its own,
without which memory grows, and NSWorkspace is not asked what is in front, as it would never update.
"""

import ctypes
import time
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from importlib import import_module

from screenbot.core.geometry import Box
from screenbot.desktop.gestures import MAIN_BUTTON, OTHER_BUTTON
from screenbot.desktop.window_system import Untyped, Window

APPLICATION_SERVICES = (
    "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
)
ORDINARY_LAYER = 0  # menus, the Dock and overlays lie in others
SMALLEST_WINDOW = 100  # a browser's toolbars and link previews are windows too
LIST_LIFETIME = 0.02  # listing windows takes milliseconds, too long for every turn of the loop
CLOSING_CHECK_SECONDS = 0.5
IGNORING_OTHER_APPS = 2
KEY_CODES = range(128)
BUTTONS = {0: MAIN_BUTTON, 1: OTHER_BUTTON, 2: OTHER_BUTTON}
PERMISSIONS = {  # the function that checks each, and the one that asks for it
    "Screen Recording": ("CGPreflightScreenCaptureAccess", "CGRequestScreenCaptureAccess"),
    "Accessibility": ("AXIsProcessTrusted", "CGRequestPostEventAccess"),
}


def autorelease_pool() -> AbstractContextManager[object]:
    pool: AbstractContextManager[object] = import_module("objc").autorelease_pool()
    return pool


def application_services() -> Untyped:
    return ctypes.CDLL(APPLICATION_SERVICES)


class MacWindows:
    """The keys go to the front window of the active program, which need not be on top."""

    def __init__(self, quartz: Untyped, appkit: Untyped, services: Untyped) -> None:
        self._quartz, self._appkit, self._services = quartz, appkit, services
        self._listed: list[Window] = []
        self._open: set[int] = set()
        self._listed_at = self._open_at = float("-inf")

    def focused(self) -> Window | None:
        pid = self._active_pid()
        return next((w for w in self._front_to_back() if pid in (w.pid, None)), None)

    def window_at(self, x: int, y: int) -> int | None:
        return next((w.id for w in self._front_to_back() if w.box.contains(Box(x, y, 1, 1))), None)

    def is_open(self, window: int) -> bool:
        """It may be minimised, or in another Space."""
        if time.monotonic() - self._open_at > CLOSING_CHECK_SECONDS:
            self._open = {each.id for each in self._list(self._quartz.kCGWindowListOptionAll)}
            self._open_at = time.monotonic()
        return window in self._open

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._quartz)

    def activate(self, pids: Collection[int]) -> None:
        if window := next((w for w in self._front_to_back() if w.pid in pids), None):
            with autorelease_pool():
                programs = self._appkit.NSRunningApplication
                if program := programs.runningApplicationWithProcessIdentifier_(window.pid):
                    program.activateWithOptions_(IGNORING_OTHER_APPS)

    def close(self) -> None:
        """No connection is held."""

    def _active_pid(self) -> int | None:
        serial, pid = (ctypes.c_uint32 * 2)(), ctypes.c_int()
        self._services.GetFrontProcess(serial)
        self._services.GetProcessPID(serial, ctypes.pointer(pid))
        return pid.value if pid.value > 0 else None

    def _front_to_back(self) -> list[Window]:
        if time.monotonic() - self._listed_at > LIST_LIFETIME:
            self._listed = self._list(self._quartz.kCGWindowListOptionOnScreenOnly)
            self._listed_at = time.monotonic()
        return self._listed

    def _list(self, option: int) -> list[Window]:
        with autorelease_pool():
            found = self._quartz.CGWindowListCopyWindowInfo(option, self._quartz.kCGNullWindowID)
            windows = [_window(w) for w in found or () if w["kCGWindowLayer"] == ORDINARY_LAYER]
        return [w for w in windows if min(w.box.width, w.box.height) >= SMALLEST_WINDOW]


class MacInput:
    shortcut_keys = frozenset({0x36, 0x37, 0x3A, 0x3B, 0x3D, 0x3E})  # Command, Option, Control

    def __init__(self, quartz: Untyped) -> None:
        self._quartz = quartz

    def pressed(self) -> set[int]:
        quartz = self._quartz
        source = quartz.kCGEventSourceStateCombinedSessionState
        with autorelease_pool():
            keys = {code for code in KEY_CODES if quartz.CGEventSourceKeyState(source, code)}
            return keys | {
                code for n, code in BUTTONS.items() if quartz.CGEventSourceButtonState(source, n)
            }

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._quartz)


def send_keys(quartz: Untyped, codes: Iterable[int], down: bool) -> None:
    """An arrow sets the Fn flag and later keys inherit it, so that C would open Control Center."""
    unwanted = quartz.kCGEventFlagMaskSecondaryFn | quartz.kCGEventFlagMaskNumericPad
    with autorelease_pool():
        for code in codes:
            event = quartz.CGEventCreateKeyboardEvent(None, code, down)
            quartz.CGEventSetFlags(event, quartz.CGEventGetFlags(event) & ~unwanted)
            quartz.CGEventPost(quartz.kCGHIDEventTap, event)


def _pointer(quartz: Untyped) -> tuple[int, int]:
    with autorelease_pool():
        point = quartz.CGEventGetLocation(quartz.CGEventCreate(None))
        return int(point.x), int(point.y)


def _window(info: Untyped) -> Window:
    box = Box(*(info["kCGWindowBounds"][side] for side in ("X", "Y", "Width", "Height")))
    owner = str(info.get("kCGWindowOwnerName", ""))
    return Window(info["kCGWindowNumber"], box, info["kCGWindowOwnerPID"], owner)


def request_permissions(names: Iterable[str]) -> list[str]:
    """Returns the missing ones. Only a request puts the terminal on the list in System Settings."""
    services, missing = application_services(), []
    for name in names:
        check, request = (getattr(services, function) for function in PERMISSIONS[name])
        check.restype = ctypes.c_bool
        if not check():
            request()
            missing.append(name)
    return missing
