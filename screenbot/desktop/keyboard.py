"""The real keyboard, which never leaves a key down, and one that sends nothing."""

from contextlib import suppress

from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.watchdog import Chore, Watchdog
from screenbot.errors import ScreenbotError


class RealKeyboard:
    def __init__(self, sender: KeySender, watchdog: Watchdog) -> None:
        self._sender, self._watchdog = sender, watchdog
        self._held: set[str] = set()
        self._noted: set[str] = set()
        """Keys stay noted between taps, since waking the watchdog would delay each one."""

    def down(self, key: str) -> None:
        self._sender.require(key)
        # Noted first, so that there is no instant at which a key is down and nobody knows.
        if key not in self._noted:
            self._watchdog.note(Chore.RELEASE_KEY, key)
            self._noted.add(key)
        self._held.add(key)
        self._sender.send(key, down=True)

    def up(self, key: str) -> None:
        if key in self._held:
            self._sender.send(key, down=False)
            self._held.discard(key)

    def click(self, x: float, y: float) -> None:
        self._sender.click(x, y)

    def scroll(self, x: float, y: float, notches: int) -> None:
        self._sender.scroll(x, y, notches)

    def release_all(self) -> None:
        for key in tuple(self._noted):
            with suppress(ScreenbotError):  # a display that has closed holds no keys
                self.up(key)
                self._watchdog.forget(Chore.RELEASE_KEY, key)
                self._noted.discard(key)


class DryKeyboard:
    """For `--dry-run`. pyautogui is not even loaded."""

    def down(self, key: str) -> None: ...

    def up(self, key: str) -> None: ...

    def click(self, x: float, y: float) -> None: ...

    def scroll(self, x: float, y: float, notches: int) -> None: ...

    def release_all(self) -> None: ...
