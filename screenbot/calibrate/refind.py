"""Finding a known board again after its window moved or its page was zoomed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Generic

import numpy as np

from screenbot.devices import Frame
from screenbot.geometry import Box
from screenbot.stages import Game, NoBoard, ProfileT
from screenbot.vision.locate import (
    Blob,
    Evidence,
    Sizes,
    changes_between,
    find_boards,
    is_in_place,
    shift_of,
)

MOST_CHANGES = 6  # older ones may be from before the move
MOST_STRETCH = 0.03  # by which zooming may change a board's shape, through rounding
SAME_PIXELS = 1.5
LEAST_SUPPORT = 6.0  # less than a new board needs, since the size and the looks are known


class Refinder(Generic[ProfileT]):
    """Looks for the board of `profile` in the full-screen frames that it is given."""

    def __init__(
        self, game: Game[ProfileT, Any], profile: ProfileT, last_seen: Frame | None = None
    ) -> None:
        self._game, self._profile = game, profile
        self._last_seen = last_seen and last_seen.cropped(profile.view)
        self._previous: Frame | None = None
        self._changes: deque[list[Blob]] = deque(maxlen=MOST_CHANGES)

    def look(self, frame: Frame) -> ProfileT | None:
        """The profile at the board's new place, or None while there is no other place."""
        previous, self._previous = self._previous, frame
        if previous is not None and previous.box == frame.box:
            if np.array_equal(previous.image, frame.image):
                return None
            self._changes.append(changes_between(previous.image, frame.image))
        else:
            self._changes.clear()
        if self._last_seen and is_in_place(self._last_seen, frame):
            return None  # a banner or a pause hides the game, which has not moved
        for box in self._places(frame):
            if _is_near(box, self._profile.grid.box):
                return None
            moved = self._profile.moved_to(box)
            if not isinstance(self._game.tracker(moved).read(frame), NoBoard):
                return moved
        return None

    def _places(self, frame: Frame) -> Iterator[Box]:
        """First where the last picture of the board has gone, then any board of its shape."""
        grid = self._profile.grid
        old = grid.box
        if self._last_seen and (shift := shift_of(self._last_seen, frame)):
            yield replace(old, left=old.left + shift[0], top=old.top + shift[1])
        sizes = Sizes(told=(grid.cols, grid.rows))
        for board in find_boards(Evidence([frame], self._changes), sizes):
            box = board.grid.box
            stretch = box.width / box.height * old.height / old.width - 1
            plain = board.support >= LEAST_SUPPORT and not board.open_sides
            if plain and abs(stretch) <= MOST_STRETCH:
                yield box


def _is_near(one: Box, other: Box) -> bool:
    return one.grown(SAME_PIXELS).contains(other) and other.grown(SAME_PIXELS).contains(one)
