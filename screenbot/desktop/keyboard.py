"""The real keyboard, which never leaves a key down, and one that sends nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.programs.watchdog import Chore, Watchdog


class RealKeyboard:
    def __init__(self, sender: KeySender, watchdog: Watchdog) -> None:
        self._sender, self._watchdog = sender, watchdog
        self._held: set[str] = set()
        self._noted: set[str] = set()
        """Keys stay noted between taps, since waking the watchdog would delay each one."""
        self._busy = False
        self._put_off: list[Callable[[], None]] = []

    def down(self, key: str) -> None:
        self._sender.require(key)
        with self._working():
            # Noted first, so that there is no instant at which a key is down and nobody knows.
            if key not in self._noted:
                self._watchdog.note(Chore.RELEASE_KEY, key)
                self._noted.add(key)
            self._held.add(key)
            self._sender.send(key, down=True)

    def up(self, key: str) -> None:
        with self._working():
            self._let_go(key)

    def click(self, x: float, y: float) -> None:
        with self._working():
            self._sender.click(x, y)

    def scroll(self, x: float, y: float, notches: int) -> None:
        with self._working():
            self._sender.scroll(x, y, notches)

    def release_all(self) -> None:
        with self._working():
            for key in tuple(self._noted):
                with suppress(ScreenbotError):  # a display that has closed holds no keys
                    self._let_go(key)
                    self._watchdog.forget(Chore.RELEASE_KEY, key)
                    self._noted.discard(key)

    def when_idle(self, action: Callable[[], None]) -> None:
        """For signal handlers, which can run in the middle of a request to the display."""
        if self._busy:
            self._put_off.append(action)
        else:
            action()

    def _let_go(self, key: str) -> None:
        if key in self._held:
            self._sender.send(key, down=False)
            self._held.discard(key)

    @contextmanager
    def _working(self) -> Iterator[None]:
        self._busy = True
        try:
            yield
        finally:
            self._busy = False
            actions, self._put_off = self._put_off, []
            for action in actions:
                action()


class DryKeyboard:
    """For `--dry-run`. pyautogui is not even loaded."""

    def down(self, key: str) -> None: ...

    def up(self, key: str) -> None: ...

    def click(self, x: float, y: float) -> None: ...

    def scroll(self, x: float, y: float, notches: int) -> None: ...

    def release_all(self) -> None: ...
