"""Saving a board from pictures in which nothing moves, whose looks are left to play."""

from collections.abc import Sequence

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Grid
from screenbot.core.profile import MAX_CELLS_PER_SIDE, Profile
from screenbot.snake.screen.reading.learn import SMALLEST_SIDE
from screenbot.tetris.board import MAX_COLUMNS, MAX_ROWS, MIN_COLUMNS, MIN_ROWS
from screenbot.vision.frames import same_pixels

PLAYABLE = {
    "snake": (range(SMALLEST_SIDE, MAX_CELLS_PER_SIDE + 1),) * 2,
    "tetris": (range(MIN_COLUMNS, MAX_COLUMNS + 1), range(MIN_ROWS, MAX_ROWS + 1)),
}
"""The columns and rows of each game whose tracker can start with no looks."""


def are_still(frames: Sequence[Frame], grid: Grid) -> bool:
    """A cursor or a clock may change beside the board. More may be the game, outside the box."""
    first, cell = frames[0], grid.cell_width * grid.cell_height
    return all(
        same_pixels(first.cropped(grid.box), frame.cropped(grid.box))
        and np.count_nonzero((first.image != frame.image).any(axis=2)) < cell
        for frame in frames[1:]
    )


def without_looks(profile: Profile) -> Profile | None:
    """None if the game cannot learn its looks in play, or has no boards of this size."""
    columns, rows = PLAYABLE.get(profile.game, (range(0), range(0)))
    if profile.grid.cols not in columns or profile.grid.rows not in rows:
        return None
    return profile.model_validate(profile.model_dump(exclude={"looks", "edges"}))
