"""pyautogui, loaded and set up so that it neither crashes, dawdles nor skips a key in silence."""

import importlib
import string
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.desktop.environment import uses_x11
from screenbot.desktop.gestures import MAIN_BUTTON, OwnPresses
from screenbot.desktop.systems import macos, win32
from screenbot.desktop.window_system import Untyped

# mouseinfo exits the process where tkinter is missing. The others would slow the watchdog down.
UNWANTED_IMPORTS = ("mouseinfo", "pyscreeze", "pymsgbox")
# Where a US keyboard has its letters: each row, and the X key code of its first key.
X11_LETTER_ROWS = {"qwertyuiop": 24, "asdfghjkl": 38, "zxcvbnm": 52}


class KeySender:
    """On Windows, make the screen first: pyautogui's import fixes a weaker DPI awareness."""

    def __init__(self) -> None:
        self.own = OwnPresses()
        self._gui = _load_pyautogui()
        self._gui.PAUSE = 0  # else 100 ms a call
        self._gui.DARWIN_CATCH_UP_TIME = 0  # else 10 ms a call
        # Its fail-safe raises before `keyUp` releases, so the guard watches the corners instead.
        self._gui.FAILSAFE = False
        self._codes = self._gui.platformModule.keyboardMapping
        self._user32 = win32.library("user32") if sys.platform == "win32" else None
        self._quartz = importlib.import_module("Quartz") if sys.platform == "darwin" else None
        for letter, code in _letter_positions().items():
            if not self._has(letter):  # Cyrillic and Greek layouts, which games read by position
                self._codes[letter] = code

    def require(self, key: str) -> None:
        if not self._has(key):
            raise BadInput(
                f"This keyboard layout has no {key!r} key. Switch layout, or choose another key."
            )

    def names_by_code(self, keys: Iterable[str]) -> dict[int, str]:
        return {self._pressed_for(key)[-1]: key for key in keys if self._has(key)}

    def send(self, key: str, down: bool) -> None:
        for code in self._pressed_for(key) if down else ():
            self.own.expect(code)
        if self._user32:
            win32.send_key(self._user32, self._codes, key, down)
        elif self._quartz:
            macos.send_keys(self._quartz, self._pressed_for(key), down)
        else:
            with _connection():
                (self._gui.keyDown if down else self._gui.keyUp)(key)

    def move_pointer(self, x: float, y: float) -> None:
        with _connection():
            self._gui.moveTo(round(x), round(y))

    def click(self, x: float, y: float) -> None:
        self.own.expect(MAIN_BUTTON)
        with _connection():
            self._gui.click(round(x), round(y))

    def scroll(self, x: float, y: float, notches: int) -> None:
        units = {"win32": 120, "darwin": 3}.get(sys.platform, 1)  # that pyautogui needs for a notch
        with _connection():
            self._gui.moveTo(round(x), round(y))
            self._gui.scroll(notches * units)

    def _pressed_for(self, key: str) -> list[int]:
        """The codes that go down for `key`: Shift's if it needs that, and then its own."""
        if self._user32:
            return win32.watched_codes(self._codes[key])
        shift = [self._codes["shift"]] if self._gui.isShiftCharacter(key) else []
        return [*shift, self._codes[key]]

    def _has(self, key: str) -> bool:
        """A missing key is 0 on X11 and -1 on Windows, but 0 is A on macOS."""
        code = self._codes.get(key)
        return code is not None and code >= (0 if sys.platform == "darwin" else 1)


def _letter_positions() -> dict[str, int]:
    if sys.platform == "win32":
        return {letter: ord(letter.upper()) for letter in string.ascii_lowercase}
    rows = X11_LETTER_ROWS if uses_x11() else {}
    return {letter: first + n for row, first in rows.items() for n, letter in enumerate(row)}


def _connection() -> AbstractContextManager[object]:
    if sys.platform == "darwin":
        return macos.autorelease_pool()
    if not uses_x11():
        return nullcontext()
    from screenbot.desktop.systems.x11 import while_connected

    return while_connected()


def _load_pyautogui() -> Untyped:
    for name in UNWANTED_IMPORTS:  # None makes an import fail, which pyautogui allows for
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    try:
        return _load_for_x11() if uses_x11() else importlib.import_module("pyautogui")
    except Exception as failure:
        raise ScreenbotError(
            f"Cannot load pyautogui, which presses the keys: {failure!r}. Run `screenbot doctor`."
        ) from failure


def _load_for_x11() -> Untyped:
    from screenbot.desktop.systems.xauthority import authority_for_xlib

    with authority_for_xlib():
        if loaded := sys.modules.get("pyautogui"):  # it would still type on the earlier display
            importlib.reload(loaded.platformModule)
        return importlib.import_module("pyautogui")
