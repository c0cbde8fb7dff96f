"""Opens the real screen, keyboard and guard together, and watches the person."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field

from screenbot.core.devices import Guard, Keyboard, Nobody, Person, Screen
from screenbot.desktop.guard import FocusGuard, terminal_pids
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.keyboard import DryKeyboard, RealKeyboard
from screenbot.desktop.person import watch_person
from screenbot.desktop.platforms import open_windows
from screenbot.desktop.programs.watchdog import start_watchdog
from screenbot.desktop.screen import RealScreen
from screenbot.desktop.sole_player import sole_player
from screenbot.desktop.suspension import releasing_when_stopped


@dataclass(frozen=True, slots=True)
class Desktop:
    screen: Screen
    keyboard: Keyboard
    guard: Guard
    person: Person = field(default_factory=Nobody)


@contextmanager
def open_desktop(*, dry_run: bool) -> Iterator[Desktop]:
    """Use it from one thread. However it ends, no key stays down.

    Unless it is a dry run, it refuses a display on which another bot is playing.
    """
    with ExitStack() as stack:
        windows = stack.enter_context(closing(open_windows()))
        screen = stack.enter_context(closing(RealScreen()))  # before pyautogui: see KeySender
        keyboard: Keyboard = DryKeyboard()
        person: Person = Nobody()
        if not dry_run:
            stack.enter_context(sole_player())
            sender = KeySender()
            keyboard = RealKeyboard(sender, stack.enter_context(start_watchdog()))
            stack.enter_context(releasing_when_stopped(keyboard))
            person = stack.enter_context(watch_person(sender))
        stack.callback(keyboard.release_all)
        guard = FocusGuard(windows, screen.monitors, terminal_pids())
        yield Desktop(screen, keyboard, guard, person)
