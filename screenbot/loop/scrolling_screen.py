"""Many pages let the arrow keys and Space scroll them as well as play the game."""

import math
from collections import deque
from dataclasses import replace

from screenbot.core.devices import Frame, Screen
from screenbot.core.geometry import Box
from screenbot.vision.scroll import FARTHEST, mismatch, scroll_between

SCROLLING_KEYS = {"up": 1, "down": -1, "space": -1, "pageup": 1}  # how each moves the page
NOTCH_PIXELS = 160  # more than one notch of the wheel, which may pass between two frames
SCROLL_SECONDS = 0.5  # for which a page may glide after a key


class ScrollingScreen:
    """The screen as it would be had the page not scrolled, so that a board keeps its place."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._scroll = self._expected = 0
        self._is_scrolling = False
        self.scrolled_at, self.key = -math.inf, "down"
        """When the page last moved, and the key that last moved it."""
        self.spaced_at, self._scroll_at_space, self._pressed = -math.inf, 0, self.key
        self._watch_until = -math.inf
        self._earlier: deque[Frame] = deque(maxlen=2)

    @property
    def bounds(self) -> Box:
        return _lowered(self._screen.bounds, -self._scroll)

    @property
    def scroll(self) -> int:
        """The pixels by which the page has moved down."""
        return self._scroll

    @property
    def way(self) -> int:
        """How that key moved it: down for 1, and up for -1."""
        return SCROLLING_KEYS[self.key]

    def really_at(self, box: Box) -> Box:
        return _lowered(box, self._scroll)

    def paged_back(self) -> None:
        """Page Up has undone Space, or has gone further if the page's end had cut that short."""
        self._scroll, self.key, self._watch_until = self._scroll_at_space, "pageup", -math.inf
        self._earlier.clear()

    def pressed(self, key: str, now: float) -> None:
        if key == "space":
            self.spaced_at, self._scroll_at_space = now, self._scroll
        if key in SCROLLING_KEYS:
            self.watch(now, SCROLLING_KEYS[key])
            self._pressed = key
            self._is_scrolling = now - self.scrolled_at < SCROLL_SECONDS

    def watch(self, now: float, way: int) -> None:
        """A scroll the other way is a stack that sinks or rises."""
        self._watch_until, self._expected = now + SCROLL_SECONDS, way
        self._is_scrolling, self._pressed = True, self.key

    def grab(self, box: Box, board: Box | None = None) -> Frame:
        """The part of `box` that is on the screen. A scroll is measured in line with `board`."""
        frame = self._grab(box)
        if self._earlier and self._earlier[-1].image is frame.image:
            return frame
        if (frame.time or 0) < self._watch_until:
            # The last frame may be torn, so the one before it has a say too.
            moves = (
                _scroll_since(earlier, frame, board or box, self._is_scrolling)
                for earlier in reversed(self._earlier)
            )
            if moved := next((n for n in moves if n * self._expected > 0), 0):
                self._scroll += moved
                self._is_scrolling = True
                self.scrolled_at, self.key = frame.time or 0, self._pressed
                frame = replace(frame, origin=(frame.origin[0], frame.origin[1] - moved))
                self._earlier.clear()
        self._earlier.append(frame)
        return frame

    def _grab(self, box: Box) -> Frame:
        frame = self._screen.grab(_lowered(box, self._scroll).clipped(self._screen.bounds))
        return replace(frame, origin=(frame.origin[0], frame.origin[1] - self._scroll))


def _scroll_since(earlier: Frame, frame: Frame, board: Box, is_scrolling: bool) -> int:
    shared = earlier.box.clipped(frame.box)
    band = replace(shared, left=board.left, width=board.width).clipped(shared)
    farthest = NOTCH_PIXELS if is_scrolling else FARTHEST
    before, after = earlier.cropped(band).image, frame.cropped(band).image
    if (
        not after.size
        or before.shape != after.shape
        or not (moved := scroll_between(before, after, farthest))
    ):
        return 0
    if is_scrolling:  # a fixed backdrop may have come into view
        return moved
    # What lies beside the board must have moved with it.
    left = replace(shared, width=band.left - shared.left)
    right = replace(shared, left=band.right, width=shared.right - band.right)
    sides = [(earlier.cropped(side).image, frame.cropped(side).image) for side in (left, right)]
    shifted, still = (sum(mismatch(*pair, n) for pair in sides) for n in (moved, 0))
    return moved if shifted <= still else 0


def _lowered(box: Box, pixels: int) -> Box:
    return Box(box.left, box.top + pixels, box.width, box.height)
