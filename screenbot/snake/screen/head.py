"""The look of the head, and where it has newly appeared."""

from collections.abc import Sequence, Set
from statistics import median

import numpy as np

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.profile import Looks
from screenbot.vision.ground import FAINTEST, POINTS
from screenbot.vision.ink import Ink, as_bits, cells_of
from screenbot.vision.palette import Colour, Palette, gap

HEAD_COLOURS = 4
TOLERANCE = 0.45  # a point is head when it is this much nearer the head's colour than the ground
ENTERING = 0.25  # the share of a head that shows it to be entering a cell
INSIDE = 0.6  # the share that shows it to be there, and not a large neighbour spilling over
FEWEST_POINTS = 2
REMEMBERED_STEPS = 9
SEARCH_STEPS = 300


class Head:
    def __init__(self, lattice: Lattice, looks: Looks) -> None:
        self._lattice = lattice
        self.palette = Palette(looks.head, HEAD_COLOURS)
        self.size: float = looks.head_cover * POINTS
        """The points of its colour in a whole head."""
        self.smooth = looks.smooth
        self._now = np.zeros((lattice.cols, lattice.rows), np.uint16)
        self._before = ~self._now
        self._fullest = 0
        self._sizes: list[int] = []
        self._slides: list[bool] = []
        self._on_entry: int | None = None
        self.gained: set[Cell] = set()
        """The cells that have taken on its colour since the last step."""

    def look(self, ink: Ink) -> None:
        points, contrast = ink.samples[ink.mask], ink.contrast[ink.mask]
        within = np.maximum(TOLERANCE * contrast, FAINTEST / 2)
        flags = np.zeros(contrast.shape, bool)
        for colour in self.palette.colours:
            flags |= gap(points, colour) <= within
        self._now = np.zeros_like(self._now)
        self._now[ink.mask] = as_bits(flags & (contrast > FAINTEST))
        self._before &= self._now
        least = max(FEWEST_POINTS, 0 if self.smooth else ENTERING * self.size)
        self.gained = cells_of(np.bitwise_count(self._now & ~self._before) >= least)

    def share(self, cell: Cell) -> float:
        """How much of a head the cell shows."""
        return self._points(cell) / self.size

    def pull(self, cell: Cell, ink: Ink, before: Ink) -> float:
        """How far a cell has turned towards the head's colour, which shows even through a veil."""
        colour = self.palette.colours[0]
        was, now = gap(before.samples[cell], colour), gap(ink.samples[cell], colour)
        return float((was - now).clip(0).sum() / max(1, was.sum()) * POINTS / self.size)

    def is_leaving(self, cell: Cell) -> bool:
        """Whether the cell that it is in shows much less of it than it did."""
        return self._points(cell) < INSIDE * self._fullest

    def likely_cells(self) -> set[Cell]:
        return cells_of(np.bitwise_count(self._now) >= max(FEWEST_POINTS, self.size / 3))

    def learn(self, colour: Colour, ink: Ink, cell: Cell) -> None:
        """The head is in `cell`, in a colour that was not expected."""
        if not any(gap(colour, known) <= FAINTEST / 2 for known in self.palette.colours):
            self.palette.colours = [colour, *self.palette.colours][:HEAD_COLOURS]
        self.look(ink)
        self.size, self._sizes = max(FEWEST_POINTS, self._points(cell)), []

    def settle(self) -> None:
        """Measure gains from this frame on."""
        self._before = self._now.copy()
        self.gained = set()

    def stayed(self, cell: Cell) -> None:
        self._fullest = max(self._fullest, self._points(cell))

    def stepped(self, cell: Cell) -> None:
        """Learn from the cell just left how large the head is, and whether it slid in."""
        if self._on_entry is not None:
            self._sizes = [*self._sizes, self._fullest][-REMEMBERED_STEPS:]
            self.size = max(FEWEST_POINTS, median(self._sizes))
            slid = self._on_entry < self._fullest * (1 - ENTERING / 2)
            self._slides = [*self._slides, slid][-REMEMBERED_STEPS:]
            if len(self._slides) > REMEMBERED_STEPS // 2:
                self.smooth = 2 * sum(self._slides) > len(self._slides)
        self._on_entry = self._fullest = self._points(cell)
        self.settle()

    def route(self, start: Cell, through: Set[Cell], barred: Set[Cell]) -> list[Cell]:
        """The way from `start` to a cell that the head has gained, oldest cell first.

        After dropped frames, the way leads `through` cells that the body may have filled since.
        """
        ends = self.gained - barred
        if not ends:
            return []
        ways, best, best_worth = [[start]], [start], (0.0, 0.0)
        for _ in range(SEARCH_STEPS):
            if not ways:
                break
            way = ways.pop(0)
            for cell in self._lattice.beside(way[-1]):
                if cell not in way and (cell in ends or cell in through):
                    ways.append([*way, cell])
                    if cell in ends and (worth := self._worth(ways[-1], ends)) > best_worth:
                        best, best_worth = ways[-1], worth
        return best[1:]

    def _worth(self, way: Sequence[Cell], ends: Set[Cell]) -> tuple[float, float]:
        """Ways that explain more whole heads are better, then those that are short."""
        share = self.share(way[-1])
        if len(way) > 2 and share < INSIDE:
            return 0.0, 0.0
        explained = sum(cell in ends and self.share(cell) >= INSIDE for cell in way[1:])
        return explained, share / len(way)

    def _points(self, cell: Cell) -> int:
        return int(self._now[cell]).bit_count()
