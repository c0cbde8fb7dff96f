"""Starts the next game with the profile's click and keys."""

from screenbot.devices import Clock, Guard
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.profile import Profile
from screenbot.stages import KeyEvent

FIRST_TRY_SECONDS = 1.0  # games ignore keys during their game-over animation
RETRY_SECONDS = 4.0  # longer than a countdown, which a second try would start again
TRIES = 3
TAP_SECONDS = 0.04
GAP_SECONDS = 0.15


class Restarter:
    """The one case of input without a board in sight, since a game-over screen may hide it.

    So it acts only after a life was seen to end, only in the window that had the focus during
    that life, and only a few times.
    """

    def __init__(self, keys: GuardedKeyboard, guard: Guard, clock: Clock) -> None:
        self._keys, self._guard, self._clock = keys, guard, clock
        self._window: int | None = None
        self._tries: list[float] = []

    def life_began(self) -> None:
        self._window, self._tries = self._guard.focused_window(), []

    def life_ended(self) -> None:
        first = self._clock.now() + FIRST_TRY_SECONDS
        self._tries = [first + n * RETRY_SECONDS for n in range(TRIES)]

    def act(self, profile: Profile) -> tuple[KeyEvent, ...]:
        """Make the next try if it is due. Returns the keys sent."""
        if not self._tries or self._clock.now() < self._tries[0]:
            return ()
        del self._tries[0]
        restart, board = profile.restart, profile.grid.box
        sent: tuple[KeyEvent, ...] = ()
        if restart.click is not None and self._same_window():
            self._keys.click(*restart.click, board)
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

    def _same_window(self) -> bool:
        return self._guard.focused_window() == self._window
