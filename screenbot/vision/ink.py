"""What is drawn on a board: how each cell differs from the empty ground."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.devices import Image
from screenbot.geometry import Cell
from screenbot.vision.ground import FAINTEST, FEWEST_POINTS, SIDE, bare, mean_colours
from screenbot.vision.palette import SAME_COLOUR, Colour, gap

CENTRE = [5, 6, 9, 10]
HALO_STRENGTH = 0.5  # a glow or shadow is weaker than this share of what casts it,
HALO_FALL = 0.85  # and has fallen below this share of its own strength by the cell's centre
LARGEST_TINT = 48  # a flash shifts the whole board by less, and a dimmed menu by more
SLIGHT_TINT = 3
LEAST_SHOWING = 0.4  # the share of the free cells that must look like ground
TOO_FEW_TO_JUDGE = 12
EVEN = 0.8
LOPSIDED = 0.35  # how far off its cell's centre a thing may be, in half cells
_OFFSETS = np.linspace(-1, 1, SIDE)[np.indices((SIDE, SIDE)).reshape(2, -1).T]
_MOMENTS = np.column_stack([_OFFSETS, np.ones(len(_OFFSETS))])

Points = NDArray[np.uint16]
"""For each cell, one bit a point."""


def as_bits(flags: NDArray[np.bool_]) -> Points:
    """Pack the last axis, of 16 points."""
    return np.packbits(flags.reshape(-1)).view(np.uint16).reshape(flags.shape[:-1])


def cells_of(mask: NDArray[np.bool_]) -> set[Cell]:
    cols, rows = np.nonzero(mask)
    return set(zip(cols.tolist(), rows.tolist(), strict=True))


@dataclass(frozen=True, slots=True, eq=False)
class Ink:
    """One frame's cells. Arrays are indexed by cell."""

    samples: Image
    contrast: Image
    """How far each point is from the ground."""
    mask: NDArray[np.bool_]
    """Whether something is drawn in the cell, beyond a speck or a neighbour's glow."""
    lit: set[Cell]
    """The cells of `mask`."""
    colours: NDArray[np.int16]
    """The mean colour of what is drawn in each lit cell."""

    def colour(self, cell: Cell) -> Colour:
        blue, green, red = self.colours[cell].tolist()
        return blue, green, red

    def mass(self, cell: Cell) -> int:
        """Contrast times area."""
        return sum(self.contrast[cell].tolist())

    def lean(self, cell: Cell) -> tuple[float, float]:
        """How far right of the cell's centre its ink lies, and how far down, in half cells."""
        down, across, mass = (self.contrast[cell] @ _MOMENTS).tolist()
        return (across / mass, down / mass) if mass else (0.0, 0.0)

    def is_centred(self, cell: Cell) -> bool:
        """Whether what is drawn belongs to the cell, and does not spill in from one side."""
        return max(map(abs, self.lean(cell))) <= LOPSIDED

    def comes_in(self, cell: Cell, way: tuple[int, int]) -> bool:
        """Whether what is drawn is just entering the cell, moving that way."""
        across, down = self.lean(cell)
        return across * way[0] + down * way[1] < -LOPSIDED

    def is_bold(self, cell: Cell) -> bool:
        """Whether the cell's middle is one even patch of colour, which thin writing never is."""
        points = self.contrast[cell]
        return bool(points[CENTRE].min() >= EVEN * points.max())

    def main_colour(self, cell: Cell) -> Colour:
        """The colour that makes most of the cell's mass: a head's skin, and not its eyes."""
        points = self.samples[cell]
        support = (gap(points[:, None], points) <= SAME_COLOUR / 2) @ self.contrast[cell].astype(
            int
        )
        blue, green, red = points[support.argmax()].tolist()
        return blue, green, red


class Ground:
    """The empty board, both with and without its decor, such as a score written on the cells."""

    def __init__(self, samples: Image, *, hollow: bool = False) -> None:
        """`hollow` says that things are drawn as outlines, which would pass for halos."""
        self._hollow = hollow
        self.samples = samples.copy()
        self._bare = bare(samples)
        self._means = mean_colours(self._bare)
        self._tint = np.zeros(3, np.int16)
        self._usual_tint = self._tint
        self.decor = cells_of(as_bits(gap(self.samples, self._bare) > FAINTEST) != 0)

    def absorb(self, ink: Ink, cells: Iterable[Cell]) -> None:
        """Take what these cells show for decor."""
        for cell in cells:
            self.samples[cell] = ink.samples[cell]
            self.decor.add(cell)

    def forget_vanished_decor(self, ink: Ink) -> None:
        """Decor that has gone while the game goes on was something else."""
        if cells := list(self.decor):
            at = index_of(cells)
            contrast = self._contrast(ink.samples[at], self._bare[at])
            for cell in compress(cells, contrast.max(axis=-1) <= FAINTEST / 2):
                self.samples[cell] = self._bare[cell]
                self.decor.remove(cell)

    def accept_tint(self) -> None:
        """The game goes on under the latest tint, so measure further change from there."""
        self._usual_tint = self._tint

    def ink(self, samples: Image, taken: int = 0) -> Ink | None:
        """What is drawn, or None if this is not the board. `taken` cells are known to be full."""
        if not self._follow_tint(samples, taken):
            return None
        contrast = self._contrast(samples, self._bare)
        if self.decor:
            at = index_of(self.decor)
            contrast[at] = np.minimum(contrast[at], self._contrast(samples[at], self.samples[at]))
        mask = np.bitwise_count(as_bits(contrast > FAINTEST)) >= FEWEST_POINTS
        if not self._hollow:
            mask[mask] = ~_halos(contrast, mask)
        colours = np.zeros((*mask.shape, 3), np.int16)
        weights = np.square(contrast[mask], dtype=np.float32)[:, None]
        colours[mask] = np.rint((weights @ samples[mask])[:, 0] / weights.sum(axis=-1))
        return Ink(samples, contrast, mask, cells_of(mask), colours)

    def _follow_tint(self, samples: Image, taken: int) -> bool:
        shifts = (mean_colours(samples) - self._means).reshape(-1, 3)
        free = len(shifts) - taken
        if free < TOO_FEW_TO_JUDGE:
            return True
        if np.count_nonzero(gap(shifts, self._tint) <= SLIGHT_TINT) >= LEAST_SHOWING * free:
            return True
        for start in (self._usual_tint, np.zeros(3, np.int16)):
            near = shifts[gap(shifts, start) <= LARGEST_TINT]
            if len(near) >= LEAST_SHOWING * free:
                self._tint = np.median(near, axis=0).astype(np.int16)
                return True
        return False

    def _contrast(self, samples: Image, ground: Image) -> Image:
        if self._tint.any():
            ground = (ground + self._tint).clip(0, 255).astype(np.uint8)
        apart = cv2.absdiff(samples.reshape(1, -1, 3), ground.reshape(1, -1, 3))
        blue, green, red = cv2.split(apart)
        return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8).reshape(samples.shape[:-1])


def index_of(cells: Collection[Cell]) -> tuple[list[int], list[int]]:
    """What picks these cells out of an array."""
    return [col for col, _ in cells], [row for _, row in cells]


def _halos(contrast: Image, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which of the cells of `mask` show only the glow or shadow of a neighbour."""
    points = contrast[mask]
    strength = np.sort(points, axis=-1)[:, -FEWEST_POINTS]
    strengths = np.zeros(mask.shape, np.uint8)
    strengths[mask] = strength
    beside = cv2.dilate(strengths, np.ones((3, 3), np.uint8))[mask]
    falls = points[:, CENTRE].sum(axis=-1) < HALO_FALL * len(CENTRE) * strength
    return np.asarray(falls & (strength < HALO_STRENGTH * beside))
