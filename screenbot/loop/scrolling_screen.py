"""Many pages let the arrow keys scroll them as well as play the game."""

import math
from dataclasses import replace

from screenbot.devices import Frame, Screen
from screenbot.geometry import Box
from screenbot.vision.scroll import scroll_between

SCROLLING_KEYS = frozenset({"up", "down"})
SCROLL_SECONDS = 0.5  # for which a page may glide after a key


class ScrollingScreen:
    """The screen as it would be had the page not scrolled, so that a board keeps its place."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._scroll = 0
        self._watch_until = -math.inf
        self._last: Frame | None = None

    @property
    def bounds(self) -> Box:
        return _lowered(self._screen.bounds, -self._scroll)

    def pressed(self, key: str, now: float) -> None:
        if key in SCROLLING_KEYS:
            self._watch_until = now + SCROLL_SECONDS

    def grab(self, box: Box) -> Frame:
        """The part of `box` that is on the screen."""
        last, frame = self._last, self._grab(box)
        is_watching = (frame.time or 0) < self._watch_until
        is_comparable = last and last.image is not frame.image and last.box == frame.box
        if last and is_watching and is_comparable:
            moved = scroll_between(last.image, frame.image)
            self._scroll += moved
            frame = self._grab(box) if moved else frame
        self._last = frame
        return frame

    def _grab(self, box: Box) -> Frame:
        frame = self._screen.grab(_lowered(box, self._scroll).clipped(self._screen.bounds))
        return replace(frame, origin=(frame.origin[0], frame.origin[1] - self._scroll))


def _lowered(box: Box, pixels: int) -> Box:
    return Box(box.left, box.top + pixels, box.width, box.height)
