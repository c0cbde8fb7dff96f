"""Brings back a board that the bot's own keys have scrolled off the screen."""

import math

from screenbot.geometry import Box
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.loop.scrolling_screen import ScrollingScreen

SCROLLED_SECONDS = 0.6  # within which a board that goes after a scroll went because of it
NOTCH_SECONDS = 0.3  # for the page to come to rest
MOST_NOTCHES = 16  # more than a whole screen


class ScrollBack:
    """Turns the mouse wheel, since the game takes the arrow keys and Page Up may go too far."""

    def __init__(self, screen: ScrollingScreen, keys: GuardedKeyboard) -> None:
        self._screen, self._keys = screen, keys
        self._shown_at = self._turned_at = -math.inf
        self._notches = self._way = 0

    @property
    def is_due(self) -> bool:
        """Whether the board went as the page scrolled."""
        return bool(self._notches) or self._screen.scrolled_at > self._shown_at - SCROLLED_SECONDS

    def act(self, board: Box, now: float, searched_at: float, *, is_shown: bool) -> None:
        """A page at rest is searched before the next notch, which might go past the board."""
        rested_at = max(self._turned_at, self._screen.scrolled_at) + NOTCH_SECONDS
        is_at_rest = (now if is_shown else searched_at) > rested_at
        if is_shown:
            self._shown_at, self._notches = now, 0 if is_at_rest else self._notches
        elif is_at_rest and self.is_due and self._notches < MOST_NOTCHES:
            self._way = self._way if self._notches else -self._screen.way
            self._turned_at, self._notches = now, self._notches + 1
            self._screen.watch(now, self._way)
            self._keys.scroll(self._way, board)
