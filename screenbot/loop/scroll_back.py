"""Brings back a board that the bot's own keys have scrolled off the screen."""

import math

from screenbot.core.geometry import Box
from screenbot.core.stages import KeyEvent
from screenbot.loop.guarded_keyboard import GuardedKeyboard
from screenbot.loop.scrolling_screen import SCROLL_SECONDS, ScrollingScreen

SCROLLED_SECONDS = 0.6  # within which a board that goes after a scroll went because of it
NOTCH_SECONDS = 0.3  # for the page to come to rest
MOST_NOTCHES = 16  # more than a whole screen
PAGE_UP = KeyEvent("pageup", down=True), KeyEvent("pageup", down=False)


class ScrollBack:
    """Undoes Space with Page Up, and does the rest with the wheel, as the game takes the arrows."""

    def __init__(self, screen: ScrollingScreen, keys: GuardedKeyboard) -> None:
        self._screen, self._keys = screen, keys
        self._shown_at = self._turned_at = self._gliding_until = -math.inf
        self._notches = 0

    @property
    def is_due(self) -> bool:
        """Whether the board went as the page scrolled."""
        return bool(self._notches) or self._screen.scrolled_at > self._shown_at - SCROLLED_SECONDS

    def is_gliding(self, now: float) -> bool:
        """A board that was found meanwhile would not stay where it was found."""
        return now < self._gliding_until

    def act(self, board: Box, now: float, searched_at: float, *, is_shown: bool) -> None:
        """A page at rest is searched before the next notch, which might go past the board."""
        screen = self._screen
        rested_at = max(self._turned_at, screen.scrolled_at) + NOTCH_SECONDS
        is_at_rest = (now if is_shown else searched_at) > rested_at
        if is_shown:
            self._shown_at, self._notches = now, 0 if is_at_rest else self._notches
        elif self.is_due and screen.key == "space":
            self._gliding_until = screen.spaced_at + SCROLL_SECONDS
            # In mid-glide, a browser would go a whole page up from where it has got to.
            if now >= self._gliding_until and self._keys.send(PAGE_UP, board):
                screen.paged_back()
                self._gliding_until, self._turned_at = now + NOTCH_SECONDS, now
        elif is_at_rest and self.is_due and self._notches < MOST_NOTCHES:
            self._turned_at, self._notches = now, self._notches + 1
            screen.watch(now, -screen.way)
            self._keys.scroll(-screen.way, board)
