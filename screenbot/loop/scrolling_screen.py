"""Many pages let the arrow keys and Space scroll them as well as play the game."""

import math
from collections import deque
from dataclasses import replace

from screenbot.devices import Frame, Screen
from screenbot.geometry import Box
from screenbot.vision.scroll import scroll_between

SCROLLING_KEYS = frozenset({"up", "down", "space"})
SCROLL_SECONDS = 0.5  # for which a page may glide after a key


class ScrollingScreen:
    """The screen as it would be had the page not scrolled, so that a board keeps its place."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._scroll = 0
        self.scrolled_at, self.way = -math.inf, 0
        """When the page last moved: down for 1, and up for -1."""
        self._watch_until = -math.inf
        self._earlier: deque[Frame] = deque(maxlen=2)

    @property
    def bounds(self) -> Box:
        return _lowered(self._screen.bounds, -self._scroll)

    def pressed(self, key: str, now: float) -> None:
        if key in SCROLLING_KEYS:
            self.watch(now)

    def watch(self, now: float) -> None:
        self._watch_until = now + SCROLL_SECONDS

    def grab(self, box: Box, board: Box | None = None) -> Frame:
        """The part of `box` that is on the screen. A scroll is measured in line with `board`."""
        frame = self._grab(box)
        if (frame.time or 0) < self._watch_until:
            # The last frame may be torn, so the one before it has a say too.
            moves = (
                _scroll_since(earlier, frame, board or box) for earlier in reversed(self._earlier)
            )
            if moved := next(filter(None, moves), 0):
                self._scroll += moved
                self.scrolled_at, self.way = frame.time or 0, 1 if moved > 0 else -1
                frame = replace(frame, origin=(frame.origin[0], frame.origin[1] - moved))
                self._earlier.clear()
        if not self._earlier or self._earlier[-1].image is not frame.image:
            self._earlier.append(frame)
        return frame

    def _grab(self, box: Box) -> Frame:
        frame = self._screen.grab(_lowered(box, self._scroll).clipped(self._screen.bounds))
        return replace(frame, origin=(frame.origin[0], frame.origin[1] - self._scroll))


def _scroll_since(earlier: Frame, frame: Frame, board: Box) -> int:
    shared = replace(frame.box, left=board.left, width=board.width).clipped(earlier.box)
    before, after = earlier.cropped(shared).image, frame.cropped(shared).image
    return scroll_between(before, after) if after.size and before.shape == after.shape else 0


def _lowered(box: Box, pixels: int) -> Box:
    return Box(box.left, box.top + pixels, box.width, box.height)
