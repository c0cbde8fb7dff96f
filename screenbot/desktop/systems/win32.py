"""Microsoft Windows: its windows, and keys with the scan codes that pyautogui leaves out."""

import ctypes
from collections.abc import Collection, Mapping
from ctypes import wintypes

from screenbot.core.geometry import Box
from screenbot.desktop.gestures import MAIN_BUTTON, OTHER_BUTTON
from screenbot.desktop.window_system import Untyped, Window

GA_ROOT, GA_ROOTOWNER = 2, 3
KEYEVENTF_EXTENDEDKEY, KEYEVENTF_KEYUP = 1, 2
MAPVK_VK_TO_VSC = 0
VK_LBUTTON, VK_RBUTTON, VK_MBUTTON = 1, 2, 4
VK_SHIFT, VK_CONTROL, VK_MENU, VK_LWIN, VK_RWIN = 0x10, 0x11, 0x12, 0x5B, 0x5C
# A left or right modifier also shows as the plain one, which is the one that we watch.
PLAIN_MODIFIERS = {0xA0 + n: VK_SHIFT + n // 2 for n in range(6)}
WATCHED_KEYS = tuple(code for code in range(0x08, 0xE3) if code not in PLAIN_MODIFIERS)
DOWN_OR_TAPPED = 0x8001
SM_SWAPBUTTON = 23
NEEDS_SHIFT = 0x100
LONGEST_CLASS_NAME = 256
# Without the extended flag these are the number pad's keys, or the left-hand modifiers.
EXTENDED_KEYS = frozenset(
    {"up", "down", "left", "right", "insert", "delete", "home", "end", "pageup", "pagedown"}
    | {"divide", "ctrlright", "altright"}
)


def library(name: str) -> Untyped:
    """A copy of our own, so that the types we declare do not disturb mss or pyautogui."""
    return vars(ctypes)["WinDLL"](name)


class Win32Windows:
    def __init__(self, user32: Untyped, kernel32: Untyped) -> None:
        self._user32 = user32
        user32.WindowFromPoint.argtypes = [wintypes.POINT]
        # Windows Terminal owns a hidden console window; the old console is its own owner.
        self._console = user32.GetAncestor(kernel32.GetConsoleWindow(), GA_ROOTOWNER)

    def focused(self) -> Window | None:
        handle, rect = self._user32.GetForegroundWindow(), wintypes.RECT()
        if not handle or not self._user32.GetWindowRect(handle, ctypes.pointer(rect)):
            return None
        kind = ctypes.create_unicode_buffer(LONGEST_CLASS_NAME)
        self._user32.GetClassNameW(handle, kind, LONGEST_CLASS_NAME)
        box = Box(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)
        return Window(handle, box, self._owner(handle), kind.value, handle == self._console)

    def window_at(self, x: int, y: int) -> int | None:
        child = self._user32.WindowFromPoint(wintypes.POINT(x, y))
        return self._user32.GetAncestor(child, GA_ROOT) or None

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._user32)

    def activate(self, pids: Collection[int]) -> None:
        handle = 0
        while handle := self._user32.FindWindowExW(0, handle, None, None):
            if self._user32.IsWindowVisible(handle) and self._owner(handle) in pids:
                self._user32.SetForegroundWindow(handle)
                return

    def close(self) -> None:
        """No connection is held."""

    def _owner(self, handle: int) -> int:
        pid = wintypes.DWORD()
        self._user32.GetWindowThreadProcessId(handle, ctypes.pointer(pid))
        return pid.value


class Win32Input:
    shortcut_keys = frozenset({VK_CONTROL, VK_MENU, VK_LWIN, VK_RWIN})

    def __init__(self, user32: Untyped) -> None:
        self._user32 = user32
        # Buttons are reported by their place, even on a left-handed mouse.
        main = VK_RBUTTON if user32.GetSystemMetrics(SM_SWAPBUTTON) else VK_LBUTTON
        buttons = dict.fromkeys((VK_LBUTTON, VK_RBUTTON, VK_MBUTTON), OTHER_BUTTON)
        self._codes = {key: key for key in WATCHED_KEYS} | buttons | {main: MAIN_BUTTON}

    def pressed(self) -> set[int]:
        state = self._user32.GetAsyncKeyState
        return {code for key, code in self._codes.items() if state(key) & DOWN_OR_TAPPED}

    def pointer(self) -> tuple[int, int]:
        return _pointer(self._user32)


def _pointer(user32: Untyped) -> tuple[int, int]:
    point = wintypes.POINT()
    user32.GetCursorPos(ctypes.pointer(point))
    return point.x, point.y


def watched_codes(code: int) -> list[int]:
    """What `Win32Input` sees go down when `send_key` presses pyautogui's `code`."""
    key = code & 0xFF
    return [*([VK_SHIFT] if code & NEEDS_SHIFT else []), PLAIN_MODIFIERS.get(key, key)]


def send_key(user32: Untyped, codes: Mapping[str, int], key: str, down: bool) -> None:
    """Browsers take `event.code` from the scan code, so a key without one means nothing to many."""

    def send(code: int, flags: int) -> None:
        user32.keybd_event(code, user32.MapVirtualKeyW(code, MAPVK_VK_TO_VSC), flags, 0)

    shifted = down and codes[key] & NEEDS_SHIFT
    extended = KEYEVENTF_EXTENDEDKEY if key in EXTENDED_KEYS else 0
    if shifted:
        send(VK_SHIFT, 0)
    send(codes[key] & 0xFF, extended | (0 if down else KEYEVENTF_KEYUP))
    if shifted:
        send(VK_SHIFT, KEYEVENTF_KEYUP)
