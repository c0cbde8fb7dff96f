"""Where a board that sways or shakes lies in each frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from screenbot.devices import Frame
from screenbot.geometry import Box, Grid

REACH = 0.45  # cells. Any further, and the grid's lines would match their neighbours
LINES = 11  # read across the board for each profile. Their median leaves out the pieces
MOST_MISMATCH = 40  # levels of 255 that one pixel can count for
LEAST_GAIN = 0.8  # share of the mismatch at rest that a shift must come under

Profile = NDArray[np.int16]


class Registration:
    """Matches the board's walls, floor and lines with those of a frame that showed it at rest."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._reach = round(REACH * min(grid.cell_width, grid.cell_height))
        self._at_rest: list[Profile] = []

    def rests(self, frame: Frame) -> None:
        """The board is in its own place in this frame."""
        self._at_rest = self._profiles(frame)

    def locate(self, frame: Frame) -> Grid:
        profiles = self._profiles(frame) if self._at_rest else []
        if not profiles or list(map(len, profiles)) != list(map(len, self._at_rest)):
            return self._grid
        right, down = map(self._shift, self._at_rest, profiles)
        grid, box = self._grid, self._grid.box
        return Grid(
            Box(box.left + right, box.top + down, box.width, box.height), grid.cols, grid.rows
        )

    def _profiles(self, frame: Frame) -> list[Profile]:
        """The brightness across the board and down it, from a little outside."""
        image = frame.cropped(self._grid.box.grown(2 * self._reach)).image
        if min(image.shape[:2]) <= 4 * self._reach + LINES:
            return []
        profiles = []
        for view in (image, image.swapaxes(0, 1)):
            places = np.linspace(2 * self._reach, len(view) - 2 * self._reach, 2 * LINES + 1)[1::2]
            lines = view[places.astype(int)].max(axis=2)
            profiles.append(np.sort(lines, axis=0)[LINES // 2].astype(np.int16))
        return profiles

    def _shift(self, at_rest: Profile, now: Profile) -> float:
        reach = self._reach
        inner = at_rest[reach : len(at_rest) - reach]
        gaps = np.abs(sliding_window_view(now, len(inner)) - inner)
        mismatch = np.minimum(gaps, MOST_MISMATCH).sum(axis=1)
        best = int(mismatch.argmin())
        if mismatch[best] >= LEAST_GAIN * mismatch[reach] or best in (0, 2 * reach):
            return 0
        before, least, after = mismatch[best - 1 : best + 2].tolist()
        return float(best - reach + (before - after) / (2 * (max(before, after) - least) or 1))
