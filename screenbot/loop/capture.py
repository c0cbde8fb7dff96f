"""Watches the game's part of the live screen, and reads it when it changes."""

import math
from collections.abc import Iterable
from typing import Generic

from screenbot.core.devices import Clock, Frame
from screenbot.core.stages import EstimateT, KeyEvent, NoBoard, ProfileT
from screenbot.loop.reader import Reader, holds_board
from screenbot.loop.scrolling_screen import ScrollingScreen
from screenbot.vision.frames import same_pixels

REFRESH_SECONDS = 1.0
SEARCH_AFTER_SECONDS = 0.5  # longer than a line-clear flash or a page reload
SEARCH_EVERY_SECONDS = 0.3
SEARCH_REST = 2.0  # times the cost of a search, so that waiting stays under half a core


class BoardCapture(Generic[ProfileT, EstimateT]):
    """Keeps the estimate for the newest pixels, and searches for a board that has gone."""

    def __init__(
        self, reader: Reader[ProfileT, EstimateT], screen: ScrollingScreen, clock: Clock
    ) -> None:
        self.seen: EstimateT | NoBoard = NoBoard("nothing has been captured yet")
        self.captured = clock.now()
        """When the pixels behind `seen` first showed."""
        self._reader, self._screen, self._clock = reader, screen, clock
        self._view = reader.profile.view
        self._previous: Frame | None = None
        self.searched_at = self._refresh_at = self._search_at = -math.inf
        self._pressed: list[str] = []
        self._grid, self._was_adrift, self._misses = reader.profile.grid, False, 0

    def note_keys(self, events: Iterable[KeyEvent]) -> None:
        """The tracker is told of these keys with the next frame."""
        for key in (event.key for event in events if event.down):
            self._pressed.append(key)
            self._screen.pressed(key, self._clock.now())

    def look(self) -> Frame | None:
        """Bring `seen` up to date. Returns the frame, or None if its pixels are not new."""
        now = self._clock.now()
        reader = self._reader
        if reader.is_adrift and not self._was_adrift:  # every moment counts, for a snake
            self._search_at, self._misses = now, 0
        self._was_adrift = reader.is_adrift
        if not (reader.is_adrift or isinstance(self.seen, NoBoard)):
            self._search_at, self._misses = now + SEARCH_AFTER_SECONDS, 0
        elif self._previous is not None and now >= self._search_at:
            self._search()
        if reader.profile.grid != self._grid:
            self._grid, self._refresh_at = reader.profile.grid, now
        if now >= self._refresh_at:
            self._view = self._reader.refresh().view
            self._refresh_at = now + REFRESH_SECONDS
        return self._capture()

    def _capture(self) -> Frame | None:
        on_screen = holds_board(self._screen.bounds, self._reader.profile)
        frame = self._screen.grab(
            self._view if on_screen else self._screen.bounds, self._reader.profile.grid.box
        )
        previous, self._previous = self._previous, frame
        if previous is not None and same_pixels(previous, frame):
            return None
        self.captured = self._clock.now() if frame.time is None else frame.time
        self.seen, self._pressed = self._reader.read(frame, self._pressed), []
        return frame if on_screen else None  # the rest of the screen is never recorded

    def _search(self) -> None:
        self.searched_at = began = self._clock.now()
        if self._reader.search(
            self._screen.grab(self._screen.bounds, self._reader.profile.grid.box)
        ):
            self._previous, self._refresh_at = None, began
        ended = self._clock.now()
        # A board that is still being read may only have lost a side for good.
        self._misses += not isinstance(self.seen, NoBoard)
        rest = SEARCH_EVERY_SECONDS * (1 + self._misses**2)
        self._search_at = ended + max(rest, SEARCH_REST * (ended - began))
