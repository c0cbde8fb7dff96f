"""Where a board that sways or shakes lies in each frame."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Grid

REACH = 1.6  # cells
LINES = 11  # read across the board for each profile. The emptiest leaves out the blocks
OUTSIDE_LINES = 2  # that may pass above the walls of an open top, and so are emptier still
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

    @property
    def knows_rest(self) -> bool:
        return bool(self._at_rest)

    def rests(self, frame: Frame) -> None:
        """The board is in its own place in this frame."""
        green = frame.cropped(self._grid.box).image[..., 1]
        self._ground = int(np.median(green[: len(green) // 2 + 1 : 7, ::7]))
        green = self._surroundings(frame)
        if min(green.shape) > 2 * self._reach + LINES:
            self._at_rest = [self._across(green), self._down(green, 0)]

    def locate(self, frame: Frame, *, may_jump: bool = False) -> Grid:
        """`may_jump` is for a caller that has another way to tell the board from its stack."""
        grid, green = self._grid, self._surroundings(frame)
        if [len(profile) + 2 for profile in reversed(self._at_rest)] != list(green.shape):
            return grid
        right = self._shift(self._at_rest[0], self._across(green))
        down = self._shift(self._at_rest[1], self._down(green, round(right)))
        # A stack that sinks or rises by a row is far likelier than a board that jumps by one.
        is_jump = abs(abs(down) / grid.cell_height - 1) < JUMP and not self._was_moved
        down *= may_jump or not is_jump
        self._was_moved = bool(down)
        box = replace(grid.box, left=grid.box.left + right, top=grid.box.top + down)
        return Grid(box, grid.cols, grid.rows)

    def _surroundings(self, frame: Frame) -> Image:
        return frame.cropped(self._grid.box.grown(self._reach)).image[..., 1]

    def _across(self, green: Image) -> Profile:
        return self._profile(green, 0, OUTSIDE_LINES)

    def _down(self, green: Image, right: int) -> Profile:
        """Its lines move with the board, since one beside it would miss the floor."""
        return self._profile(green.T, right, 0)

    def _profile(self, view: Image, offset: int, rank: int) -> Profile:
        """The steps in brightness along the line that is `rank` from the emptiest at each pixel."""
        reach = self._reach
        places = np.linspace(reach, len(view) - reach, 2 * LINES + 1)[1::2].astype(int)
        lines = view[places + offset].astype(np.int16)
        order = np.abs(lines - self._ground).argsort(0, kind="stable")
        levels = np.take_along_axis(lines, order[rank][None], 0)[0]
        return np.asarray(levels[2:] - levels[:-2])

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
