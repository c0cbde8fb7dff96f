"""A board that may be the one, and the reasons to doubt it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from screenbot.core.geometry import Box, Grid
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.extent import Extent
from screenbot.vision.locate.lattice import Fit
from screenbot.vision.locate.ruler import SAME_PLACE
from screenbot.vision.locate.visits import visited_cells

LEAST_SUPPORT = 15.0  # text and video can reach this too, and are left to the game to refuse
LEAST_LEAD = 3.0  # odds of 20 to 1
ACTIVITY = 4.0  # for each e-fold of cells in which something moved
OPEN_SIDE = 10.0  # against each side that nothing marks
NO_CELLS = (
    "Nothing on the screen shows the cells of a board. Start the game and let it run in full "
    "view, or give --region and --grid."
)
SIDES = (("left", "right"), ("top", "bottom"))


@dataclass(frozen=True, slots=True)
class Candidate:
    """A grid that the evidence suggests, with its score."""

    grid: Grid
    score: float
    support: float
    """The part of the score that says that there are cells of this size here."""
    rival: tuple[int, int] | None
    """Other columns and rows that would fit the box nearly as well."""
    open_sides: tuple[str, ...]
    """The sides at which nothing shows that the board ends."""

    def is_like(self, grid: Grid) -> bool:
        own, other = self.grid.box, grid.box
        gaps = (
            own.left - other.left,
            own.top - other.top,
            own.right - other.right,
            own.bottom - other.bottom,
        )
        near = max(map(abs, gaps)) <= SAME_PLACE * max(grid.cell_width, grid.cell_height)
        return near and (self.grid.cols, self.grid.rows) == (grid.cols, grid.rows)

    def overlaps(self, box: Box) -> bool:
        """Whether the two share more than half of the smaller."""
        own, shared = self.grid.box, self.grid.box.clipped(box)
        smaller = min(own.width * own.height, box.width * box.height)
        return shared.width * shared.height > smaller / 2

    def is_part_of(self, other: "Candidate") -> bool:
        """As a coiled snake or a stack is, which has sides of its own."""
        own, whole = self.grid, other.grid
        is_small = 4 * own.cols * own.rows <= whole.cols * whole.rows
        is_alike = abs(own.cell_width - whole.cell_width) < 1 and other.doubt() is None
        return is_small and is_alike and whole.box.grown(2).contains(own.box)

    def rivals(self, others: Sequence["Candidate"]) -> tuple[Grid, ...]:
        """The other readings of this place that fit nearly as well."""
        close = [o for o in others if o is not self and o.score > self.score - LEAST_LEAD]
        grids = [other.grid for other in close if other.overlaps(self.grid.box)]
        return (*grids, *([Grid(self.grid.box, *self.rival)] if self.rival else []))

    def doubt(self, others: Sequence["Candidate"] = ()) -> str | None:
        """What is unsure and what to do about it, or None if this board can be vouched for."""
        if self.support < LEAST_SUPPORT:
            return NO_CELLS
        cols, rows = self.grid.cols, self.grid.rows
        if self.rival == (cols, rows):
            return (
                f"The cells near {self.grid.box} cannot be placed exactly yet. "
                "Play a little more, or give --region."
            )
        if self.rival:
            return (
                f"The board at {self.grid.box} may have {cols}x{rows} cells or "
                f"{self.rival[0]}x{self.rival[1]}. Play a little more, or give --grid."
            )
        if self.open_sides:
            return (
                f"Nothing marks the {' or '.join(self.open_sides)} of the board near "
                f"{self.grid.box}. Bring it all into view and play up to that edge, "
                "or give --region."
            )
        for other in self.rivals(others):
            return (
                f"The board may be {cols}x{rows} cells at {self.grid.box}, or "
                f"{other.cols}x{other.rows} at {other.box}. "
                "Play a little more, or give --region and --grid."
            )
        return None


def candidate_of(evidence: Evidence, fit: Fit, extents: Sequence[Extent] = ()) -> Candidate:
    """Without `extents`, the box is taken on trust."""
    x, y = fit.lattice
    left, top = x.start + evidence.origin[0], y.start + evidence.origin[1]
    open_sides = tuple(
        name
        for names, extent in zip(SIDES, extents, strict=False)
        for name, closed in zip(names, extent.closed, strict=True)
        if not closed
    )
    return Candidate(
        Grid(Box(left, top, x.end - x.start, y.end - y.start), x.count, y.count),
        fit.support
        + sum(extent.score for extent in extents)
        - OPEN_SIDE * len(open_sides)
        + ACTIVITY * math.log1p(visited_cells(evidence.moved, fit.lattice).sum()),
        fit.support,
        fit.rival if fit.lead < LEAST_LEAD else None,
        open_sides,
    )
