"""Opens the real screen, keyboard and guard together."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from screenbot.desktop.guard import FocusGuard, terminal_pids
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.keyboard import DryKeyboard, RealKeyboard
from screenbot.desktop.platforms import open_windows
from screenbot.desktop.screen import RealScreen
from screenbot.desktop.watchdog import start_watchdog
from screenbot.devices import Guard, Keyboard, Screen


@dataclass(frozen=True, slots=True)
class Desktop:
    screen: Screen
    keyboard: Keyboard
    guard: Guard


@contextmanager
def open_desktop(*, dry_run: bool) -> Iterator[Desktop]:
    """Use it from one thread. However it ends, no key stays down."""
    with ExitStack() as stack:
        windows = stack.enter_context(closing(open_windows()))
        screen = stack.enter_context(closing(RealScreen()))  # before pyautogui: see KeySender
        keyboard: Keyboard = DryKeyboard()
        if not dry_run:
            keyboard = RealKeyboard(KeySender(), stack.enter_context(start_watchdog()))
        stack.callback(keyboard.release_all)
        yield Desktop(screen, keyboard, FocusGuard(windows, screen.monitors, terminal_pids()))
