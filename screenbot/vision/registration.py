"""Where a board that sways or shakes lies in each frame."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from screenbot.core.devices import Frame
from screenbot.core.geometry import Grid

REACH = 1.6  # cells
LINES = 11  # read across the board for each profile. The emptiest leaves out the blocks
JUMP = 0.2  # cells either side of a whole one
LEAST_SHIFT = 0.4  # pixels

Profile = NDArray[np.int16]


class Registration:
    """Matches the board's walls, floor and lines with those of a frame that showed it at rest."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._reach = round(REACH * min(grid.cell_width, grid.cell_height))
        self._at_rest: list[Profile] = []
        self._ground, self._was_moved = 0, False

    def rests(self, frame: Frame) -> None:
        """The board is in its own place in this frame."""
        green = frame.cropped(self._grid.box).image[..., 1]
        self._ground = int(np.median(green[: len(green) // 2 + 1 : 7, ::7]))
        self._at_rest = self._profiles(frame)

    def locate(self, frame: Frame) -> Grid:
        grid, profiles = self._grid, self._profiles(frame) if self._at_rest else []
        if not profiles or list(map(len, profiles)) != list(map(len, self._at_rest)):
            return grid
        right, down = map(self._shift, self._at_rest, profiles)
        # A stack that sinks or rises by a row is far likelier than a board that jumps by one.
        is_jump = abs(abs(down) / grid.cell_height - 1) < JUMP and not self._was_moved
        down *= not is_jump
        self._was_moved = bool(down)
        box = replace(grid.box, left=grid.box.left + right, top=grid.box.top + down)
        return Grid(box, grid.cols, grid.rows)

    def _profiles(self, frame: Frame) -> list[Profile]:
        """The steps in brightness across the board and down it, from a little outside."""
        reach = self._reach
        green = frame.cropped(self._grid.box.grown(reach)).image[..., 1]
        if min(green.shape) <= 2 * reach + LINES:
            return []
        profiles = []
        for view in (green, green.T):
            places = np.linspace(reach, len(view) - reach, 2 * LINES + 1)[1::2].astype(int)
            lines = view[places].astype(np.int16)
            levels = np.take_along_axis(lines, np.abs(lines - self._ground).argmin(0)[None], 0)[0]
            profiles.append(levels[2:] - levels[:-2])
        return profiles

    def _shift(self, at_rest: Profile, now: Profile) -> float:
        if np.array_equal(at_rest, now):
            return 0
        reach = self._reach
        shifted = sliding_window_view(np.pad(now, reach), len(now))
        # Only the edges of the board at rest count, since effects add their own.
        mismatch = (np.abs(shifted - at_rest) - np.abs(shifted)).sum(axis=1)
        best = int(mismatch.argmin())
        if mismatch[best] == mismatch[reach] or best in (0, 2 * reach):
            best = reach
        before, least, after = mismatch[best - 1 : best + 2].tolist()
        shift = best - reach + (before - after) / (2 * max(before - least, after - least, 1))
        return float(shift) if abs(shift) >= LEAST_SHIFT else 0
