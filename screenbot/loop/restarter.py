"""Starts the next game with the profile's click and keys, or with those that a person used."""

import math
from collections.abc import Sequence

from screenbot.core.devices import Clock, Frame, Gesture, Guard, Screen
from screenbot.core.geometry import Box
from screenbot.core.keynames import ARROWS
from screenbot.core.profile import Restart
from screenbot.core.stages import KeyEvent, Status
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.vision.frames import same_pixels

FIRST_TRY_SECONDS = 1.0  # games ignore keys during their game-over animation
RETRY_SECONDS = 4.0  # longer than a countdown, which a second try would start again
TRIES = 3
TAP_SECONDS = 0.04
GAP_SECONDS = 0.15
BUTTON_PIXELS = 24  # around a click, that must look the same for it to be made again
LESSON_SECONDS = 8.0  # from a person's first gesture of a restart until play
MOST_KEYS = 3


class Restarter:
    """The one case of input without a board in sight, since a game-over screen may hide it.

    So it acts only after a life was seen to end, only while the keys can be trusted to reach the
    game, and only a few times.
    """

    def __init__(self, keys: GuardedKeyboard, guard: Guard, screen: Screen, clock: Clock) -> None:
        self._keys, self._guard, self._screen, self._clock = keys, guard, screen, clock
        self._window: int | None = None
        self._tries: list[float] = []
        self._button: Frame | None = None
        self._gesture_at = -math.inf
        self._lesson: list[Gesture] | None = None
        """What the person has done in the game's window since a life was seen to end."""

    def note(self, gestures: Sequence[Gesture]) -> None:
        for gesture in gestures:  # it may have moved the focus, or started the game already
            self._gesture_at, self._tries = gesture.time, []
            if self._lesson is not None and self._same_window():
                self._lesson = [*self._lesson[-2 * MOST_KEYS :], gesture]

    def life_began(self, known: Restart) -> Restart | None:
        """Returns the way to restart, if the person has just shown it."""
        lesson, self._lesson = self._lesson or [], None
        self._window, self._tries = self._guard.focused_window(), []
        recent = [each for each in lesson if self._clock.now() - each.time < LESSON_SECONDS]
        shown = _restart_in(recent)
        return shown if known == Restart() != shown else None

    def life_ended(self, status: Status) -> None:
        first, self._lesson, self._button = self._clock.now() + FIRST_TRY_SECONDS, [], None
        if not status.is_deaf and self._gesture_at <= status.answered_at:
            self._tries = [first + n * RETRY_SECONDS for n in range(TRIES)]

    def act(self, restart: Restart, board: Box) -> tuple[KeyEvent, ...]:
        """Make the next try if it is due. Returns the keys sent."""
        if not self._tries or self._clock.now() < self._tries[0]:
            return ()
        del self._tries[0]
        sent: tuple[KeyEvent, ...] = ()
        click = restart.click
        if click is not None and self._same_window() and self._shows_button(click):
            self._keys.click(*click, board)
            self._clock.sleep(GAP_SECONDS)
        for index, key in enumerate(restart.keys):
            self._clock.sleep(GAP_SECONDS if index else 0)
            if not self._same_window() or not (
                down := self._keys.send([KeyEvent(key, True)], board)
            ):
                break
            self._clock.sleep(TAP_SECONDS)
            sent += down + self._keys.let_go()
        return sent

    def _shows_button(self, click: tuple[float, float]) -> bool:
        """Whether it is as it was before the first try. Play may have turned into Pause."""
        box = Box(*click, 0, 0).grown(BUTTON_PIXELS).clipped(self._screen.bounds)
        if not (box.width and box.height):
            return False
        now = self._screen.grab(box)
        self._button = self._button or now
        return same_pixels(self._button, now)

    def _same_window(self) -> bool:
        return self._guard.focused_window() == self._window


def _restart_in(gestures: Sequence[Gesture]) -> Restart:
    """The last click and the keys after it. Other typing, such as a name, cannot be repeated."""
    click, keys = None, list[str]()
    for gesture in gestures:
        if gesture.click:
            click, keys = gesture.click, []
        elif gesture.key is None:
            return Restart()
        elif gesture.key not in keys and not (gesture.key in ARROWS and (click or keys)):
            keys.append(gesture.key)
    return Restart(click=click, keys=tuple(keys)) if len(keys) <= MOST_KEYS else Restart()
