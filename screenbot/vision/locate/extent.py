"""Which cells of an endless lattice are the board."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.borders import Borders, borders_along, reach_of
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.pixels import Floats
from screenbot.vision.locate.priors import IMPOSSIBLE, Sizes
from screenbot.vision.locate.ruler import ON_A_LINE, Lattice, Ruler, Span
from screenbot.vision.locate.visits import visited_cells

BORDER = 4.0  # for a side at which something is drawn, or the pattern ends
CORNER = 1.5  # for a side at which the frame of the two sides next to it ends
CROSSING = 4.5  # against a border within the board
LATER_CROSSING = 0.4  # against each further one, since a standing stack of blocks has many
VISITED = 0.6  # for each column or row in which something moved
UNVISITED = 0.03
SHAKE_DOUBT = 0.8
CUT_OFF = 7.0  # against a side beyond which things moved from cell to cell


@dataclass(frozen=True, slots=True)
class Extent:
    ruler: Ruler
    span: Span
    """The ends, moved onto the lines that are drawn there."""
    score: float
    closed: tuple[bool, bool]
    """Whether anything shows that the board starts, and ends, just there."""


def best_extent(
    evidence: Evidence, lattice: Lattice, home: float, sizes: Sizes, axis: int
) -> Extent:
    """The best run of cells along one axis that takes in the pixel `home`."""
    borders = borders_along(evidence, lattice, axis)
    ruler = borders.ruler
    strip = (lattice[0], ruler) if axis else (ruler, lattice[1])
    visits = visited_cells(evidence.moved, strip).sum(axis=1 - axis) * 1.0
    # One visit may be a snake's head in the wall, and a frame moves when the board shakes.
    busy = np.clip((visits - 1) / 2, 0, 1) * (1 - SHAKE_DOUBT * borders.in_cell)
    starts, ends = _side_scores(borders, busy)
    first, last = np.indices((ruler.count + 1, ruler.count + 1))
    scores = starts[:, None] + ends + _inside_scores(borders, visits, busy)
    scores += sizes.score(axis, np.arange(ruler.count + 1.0))[(last - first).clip(0)]
    scores[(ruler.lines[first] > home) | (ruler.lines[last] < home)] = IMPOSSIBLE
    i, j = (int(n) for n in np.unravel_index(np.argmax(scores), scores.shape))
    best = ruler.part(i, j) if scores[i, j] > IMPOSSIBLE / 2 else lattice[axis]
    closed = bool(starts[i] >= CORNER), bool(ends[j] >= CORNER)
    return Extent(best, _span_of(best, borders), float(scores[i, j]), closed)


def _side_scores(borders: Borders, busy: Floats) -> tuple[Floats, Floats]:
    """For starting, and for ending, at each line."""

    def before(cells: Floats) -> Floats:
        return np.pad(cells, (1, 0))

    def after(cells: Floats) -> Floats:
        return np.pad(cells, (0, 1))

    foreign = np.maximum(0.9 * borders.in_cell, borders.unlike)
    starts, ends = (
        BORDER * np.maximum(borders.on_line, outer(foreign))
        + CORNER * np.clip(inner(borders.railed) - outer(borders.railed), 0, 1)
        + CORNER * inner(busy) * (1 - outer(busy)) / 2
        - CUT_OFF * outer(busy)
        for outer, inner in ((before, after), (after, before))
    )
    return starts, ends


def _inside_scores(borders: Borders, visits: Floats, busy: Floats) -> Floats:
    """For the cells from each line to each other line."""

    def between(cells: Floats) -> Floats:
        totals = np.pad(np.cumsum(cells), (1, 0))
        return np.asarray(totals - totals[:, None])

    odd_cells = np.maximum(borders.in_cell, borders.unlike) * (1 - busy)
    odd_lines = borders.on_line * (1 - np.pad(np.minimum(busy[:-1], busy[1:]), 1))
    crossings = np.maximum(0, between(odd_cells + odd_lines[1:]) - odd_lines)
    crossed = CROSSING * np.minimum(crossings, 1) + LATER_CROSSING * np.maximum(crossings - 1, 0)
    visited = VISITED * np.minimum(visits, 1) * (1 - odd_cells) - UNVISITED
    return np.asarray(between(visited) - crossed)


def _span_of(ruler: Ruler, borders: Borders) -> Span:
    beyond = ruler.pitch - reach_of(ruler.pitch)
    ends = []
    for place, outward in ((ruler.start, -1), (ruler.end, 1)):
        line = borders.line_near(place, outward, beyond)
        ends.append((place, ruler.pitch / 2) if line is None else (line, ON_A_LINE))
    (start, before), (end, after) = ends
    return Span(start, end, (before, after))
