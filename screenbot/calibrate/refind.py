"""Finding a known board again after its window moved or its page was zoomed."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Generic

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.stages import Game, NoBoard, ProfileT
from screenbot.vision.locate import (
    Blob,
    Evidence,
    Sizes,
    changes_between,
    find_boards,
    is_in_place,
    place_of,
)

MOST_CHANGES = 6  # older ones may be from before the move
MOST_STRETCH = 0.03  # by which zooming may change a board's shape, through rounding
ZOOMS = 25  # tried around that of a board whose cells are hard to place
SURROUNDING_CELLS = 2  # in the picture that is sought
SAME_PIXELS = 1.5
LEAST_SUPPORT = 6.0  # less than a new board needs, since the size and the looks are known


class Refinder(Generic[ProfileT]):
    """Looks for the board of `profile` in the full-screen frames that it is given."""

    def __init__(
        self, game: Game[ProfileT, Any], profile: ProfileT, last_seen: Frame | None = None
    ) -> None:
        self._game, self._profile, grid = game, profile, profile.grid
        self._last_seen = last_seen and last_seen.cropped(
            grid.box.grown(SURROUNDING_CELLS * grid.cell_height)
        )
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
        places = list(self._places(frame))
        if any(_is_near(box, self._profile.grid.box) for box in places):
            return None
        for box in places:
            moved = self._profile.moved_to(box)
            if not isinstance(self._game.tracker(moved).read(frame), NoBoard):
                return moved
        return None

    def _places(self, frame: Frame) -> Iterator[Box]:
        """First where the last picture of the board has gone, then any board of its shape."""
        grid = self._profile.grid
        old = grid.box
        if moved := self._matched(frame, [1]):
            yield moved
            return
        sizes = Sizes(told=(grid.cols, grid.rows))
        is_unseen = self._last_seen is None and not self._changes
        evidence = Evidence.of_tiles(frame) if is_unseen else Evidence([frame], self._changes)
        for board in find_boards(evidence, sizes):
            box = board.grid.box
            stretch = box.width / box.height * old.height / old.width - 1
            if board.support < LEAST_SUPPORT or board.open_sides or abs(stretch) > MOST_STRETCH:
                continue
            if board.rival is None and self._last_seen is None:
                yield box
            else:
                zooms = box.width / old.width * (1 + MOST_STRETCH * np.linspace(-1, 1, ZOOMS))
                around = frame.cropped(self._profile.moved_to(box).view.grown(box.width / 3))
                if zoomed := self._matched(around, zooms):
                    yield zoomed

    def _matched(self, frame: Frame, zooms: Iterable[float]) -> Box | None:
        """The board's box where its last picture matches."""
        if self._last_seen is None or (new := place_of(self._last_seen, frame, zooms)) is None:
            return None
        old, board = self._last_seen.box, self._profile.grid.box
        across, down = new.width / old.width, new.height / old.height
        left, top = (board.left - old.left) * across, (board.top - old.top) * down
        return Box(new.left + left, new.top + top, board.width * across, board.height * down)


def _is_near(one: Box, other: Box) -> bool:
    return one.grown(SAME_PIXELS).contains(other) and other.grown(SAME_PIXELS).contains(one)
