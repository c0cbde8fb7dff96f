"""macOS: its windows, its input, and two permissions that mss and pyautogui never ask about."""

import ctypes
import time
from collections.abc import Collection

from screenbot.desktop.gestures import MAIN_BUTTON, OTHER_BUTTON
from screenbot.desktop.window_system import Untyped, Window
from screenbot.geometry import Box

APPLICATION_SERVICES = (
    "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
)
ORDINARY_LAYER = 0  # menus, the Dock and overlays lie in others
SMALLEST_WINDOW = 100  # a browser's toolbars and link previews are windows too
LIST_LIFETIME = 0.02  # listing windows takes milliseconds, too long for every turn of the loop
IGNORING_OTHER_APPS = 2
KEY_CODES = range(128)
BUTTONS = {0: MAIN_BUTTON, 1: OTHER_BUTTON, 2: OTHER_BUTTON}
PERMISSIONS = {
    "CGPreflightScreenCaptureAccess": "Screen Recording",
    "AXIsProcessTrusted": "Accessibility",
}


class MacWindows:
    """The frontmost ordinary window has the keyboard focus."""

    def __init__(self, quartz: Untyped, appkit: Untyped) -> None:
        self._quartz, self._appkit = quartz, appkit
        self._listed: list[Window] = []
        self._listed_at = float("-inf")

    def focused(self) -> Window | None:
        return next(iter(self._front_to_back()), None)

    def window_at(self, x: int, y: int) -> int | None:
        return next((w.id for w in self._front_to_back() if w.box.contains(Box(x, y, 1, 1))), None)

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._quartz)

    def activate(self, pids: Collection[int]) -> None:
        if window := next((w for w in self._front_to_back() if w.pid in pids), None):
            programs = self._appkit.NSRunningApplication
            if program := programs.runningApplicationWithProcessIdentifier_(window.pid):
                program.activateWithOptions_(IGNORING_OTHER_APPS)

    def close(self) -> None:
        """No connection is held."""

    def _front_to_back(self) -> list[Window]:
        if time.monotonic() - self._listed_at > LIST_LIFETIME:
            quartz = self._quartz
            shown = quartz.CGWindowListCopyWindowInfo(
                quartz.kCGWindowListOptionOnScreenOnly, quartz.kCGNullWindowID
            )
            windows = [_window(w) for w in shown or () if w["kCGWindowLayer"] == ORDINARY_LAYER]
            self._listed = [w for w in windows if min(w.box.width, w.box.height) >= SMALLEST_WINDOW]
            self._listed_at = time.monotonic()
        return self._listed


class MacInput:
    shortcut_keys = frozenset({0x36, 0x37, 0x3A, 0x3B, 0x3D, 0x3E})  # Command, Option, Control

    def __init__(self, quartz: Untyped) -> None:
        self._quartz = quartz

    def pressed(self) -> set[int]:
        quartz = self._quartz
        source = quartz.kCGEventSourceStateCombinedSessionState
        keys = {code for code in KEY_CODES if quartz.CGEventSourceKeyState(source, code)}
        return keys | {
            code for n, code in BUTTONS.items() if quartz.CGEventSourceButtonState(source, n)
        }

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._quartz)


def _pointer(quartz: Untyped) -> tuple[int, int]:
    point = quartz.CGEventGetLocation(quartz.CGEventCreate(None))
    return int(point.x), int(point.y)


def _window(info: Untyped) -> Window:
    box = Box(*(info["kCGWindowBounds"][side] for side in ("X", "Y", "Width", "Height")))
    owner = info.get("kCGWindowOwnerName", "")
    return Window(info["kCGWindowNumber"], box, info["kCGWindowOwnerPID"], owner)


def missing_permissions() -> list[str]:
    services, missing = ctypes.CDLL(APPLICATION_SERVICES), []
    for function, permission in PERMISSIONS.items():
        if granted := getattr(services, function, None):  # before 10.15 capture needed none
            granted.restype = ctypes.c_bool
            if not granted():
                missing.append(permission)
    return missing
