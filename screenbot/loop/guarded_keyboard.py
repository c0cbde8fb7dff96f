"""The only way from a pilot to the keyboard: no key goes down without the guard's leave."""

import math
from collections.abc import Sequence

from screenbot.core.devices import Clock, Guard, Keyboard
from screenbot.core.geometry import Box
from screenbot.core.stages import KeyEvent
from screenbot.core.timing import Delays

GUARD_SECONDS = 0.03


class GuardedKeyboard:
    """Sends keys while the guard allows it, and times each reaction."""

    def __init__(self, keyboard: Keyboard, guard: Guard, clock: Clock, reactions: Delays) -> None:
        self.obstacle: str | None = None
        self.stop_requested = False
        self._keyboard, self._guard, self._clock = keyboard, guard, clock
        self._reactions = reactions
        self._held: set[str] = set()
        self._checked = -math.inf

    @property
    def blocked(self) -> bool:
        return self.stop_requested or self.obstacle is not None

    def keep_watch(self, board: Box) -> None:
        """Ask the guard now and then, since a held key repeats into whatever takes the focus."""
        if self._clock.now() - self._checked >= GUARD_SECONDS:
            self.obstacle = self._guard.obstacle(board)
            self.stop_requested = self.stop_requested or self._guard.stop_requested()
            self._checked = self._clock.now()

    def send(self, events: Sequence[KeyEvent], board: Box) -> tuple[KeyEvent, ...]:
        """Returns the events that were sent: all of them, or none."""
        if any(event.down for event in events):
            self.obstacle = self._guard.obstacle(board)
        if self.blocked:
            return ()
        for event in events:
            if event.down:
                self._held.add(event.key)
                self._keyboard.down(event.key)
            else:
                self._keyboard.up(event.key)
                self._held.discard(event.key)
            if event.cause is not None:
                self._reactions.add(self._clock.now() - event.cause)
        return tuple(events)

    def click(self, x: float, y: float, board: Box) -> None:
        self.obstacle = self._guard.obstacle(board) or self._guard.obstacle(Box(x, y, 0, 0))
        if not self.blocked:
            self._keyboard.click(x, y)

    def scroll(self, notches: int, board: Box) -> None:
        self.obstacle = self._guard.obstacle(board)
        if not self.blocked:
            self._keyboard.scroll(*board.centre, notches)

    def let_go(self) -> tuple[KeyEvent, ...]:
        released = tuple(KeyEvent(key, down=False) for key in sorted(self._held))
        if released:
            self._keyboard.release_all()
            self._held.clear()
        return released
