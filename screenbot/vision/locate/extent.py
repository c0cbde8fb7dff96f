"""Which cells of an endless lattice are the board."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.borders import Borders, borders_along
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.pixels import Floats, ramp
from screenbot.vision.locate.priors import IMPOSSIBLE, Sizes
from screenbot.vision.locate.ruler import ON_A_LINE, Lattice, Ruler, Span
from screenbot.vision.locate.strips import strips_along
from screenbot.vision.locate.visits import visited_cells

BORDER = 7.0  # for a side at which a line is drawn, or the pattern ends
WEAK_BORDER = 0.75  # of that, for a line with gaps, clutter, or the end of the frame
OFF_LINE = 0.9  # of that, for a line with padding before it
CORNER = 1.5  # more, where the frame of the two neighbouring sides ends
REACHED = 1.0  # for a side up to which things moved
CUT_OFF = 10.0  # against a side beyond which things moved from cell to cell
CROSSING, LATER_CROSSING = 6.0, 2.0  # against the first border within the board, and each further
WEAK_CROSSING, UNRAILED = 1.0, 3.0  # against a weak one, and more if no frame runs beside it
VISITED, UNVISITED = 0.6, 0.03  # for each strip in which something moved, and against each other
LEAST_LEAD = 1.5  # of a side over the best other place for it


@dataclass(frozen=True, slots=True)
class Extent:
    """Where a board starts and ends along one axis."""

    ruler: Ruler
    span: Span
    """The ends, moved onto the lines that are drawn there."""
    score: float
    closed: tuple[bool, bool]
    """Whether something shows that the board starts, and ends, just there."""


def best_extent(
    evidence: Evidence, lattice: Lattice, home: float, sizes: Sizes, axis: int
) -> Extent:
    """The best run of cells along one axis that takes in the pixel `home`."""
    runs = _Runs(evidence, lattice, axis)
    ruler = runs.borders.ruler
    starts, ends = runs.side_scores(-1), runs.side_scores(1)
    first, last = np.indices((ruler.count + 1, ruler.count + 1))
    scores = starts[:, None] + ends + runs.inside_scores()
    scores += sizes.score(axis, np.arange(ruler.count + 1.0))[(last - first).clip(0)]
    scores[(ruler.lines[first] > home) | (ruler.lines[last] < home)] = IMPOSSIBLE
    i, j = (int(n) for n in np.unravel_index(np.argmax(scores), scores.shape))
    if scores[i, j] < IMPOSSIBLE / 2:
        return Extent(
            lattice[axis], _span_of(lattice[axis], runs.borders), IMPOSSIBLE, (False, False)
        )
    marked = np.array([starts[i], ends[j]]) >= BORDER / 2
    if (known := sizes.told or sizes.usual) and j - i == known[axis]:
        marked |= runs.busy[[i, j - 1]] > 0.9  # a well may be open at the top, where pieces start
    rivals = np.array([np.delete(scores, i, 0).max(), np.delete(scores, j, 1).max()])
    start_closed, end_closed = (marked & (scores[i, j] - rivals >= LEAST_LEAD)).tolist()
    best = ruler.part(i, j)
    return Extent(
        best, _span_of(best, runs.borders), float(scores[i, j]), (start_closed, end_closed)
    )


class _Runs:
    """Scores for each run of strips, from one line of the drawn-out ruler to another."""

    def __init__(self, evidence: Evidence, lattice: Lattice, axis: int) -> None:
        self.borders = borders_along(evidence, lattice, axis)
        ruler = self.borders.ruler
        self._strips = strips_along(evidence, lattice, ruler, axis)
        drawn_out = (lattice[0], ruler) if axis else (ruler, lattice[1])
        self._visits = visited_cells(evidence.moved, drawn_out).sum(axis=1 - axis) * 1.0
        self._framed = self.borders.unbroken.through * (1 - self._strips.stacked)
        # One visit may be a snake's head in the wall, and a frame moves when the board shakes.
        self.busy = ramp(self._visits, 1, 3) * (1 - 0.8 * self._framed)
        stacked, occupied = self._strips.stacked, self._strips.occupied
        self._in_play = np.maximum(self.busy, stacked)
        # Blocks draw an unbroken line only if those on one side cover the holes on the other.
        by_blocks = np.maximum(stacked[:-1] * occupied[1:], occupied[:-1] * stacked[1:])
        self._framing = self.borders.unbroken.between * (1 - np.pad(by_blocks, 1))

    def side_scores(self, outward: int) -> Floats:
        """For starting (-1) or ending (1) at each line."""
        strips, long = self._strips, self.borders.long

        def outer(values: Floats, way: int = outward) -> Floats:
            return np.pad(values, (0, 1) if way > 0 else (1, 0))

        def inner(values: Floats) -> Floats:
            return outer(values, -outward)

        corner = np.maximum(0, inner(strips.railed) - outer(strips.railed))
        corner[[0, -1]] = 0  # the frame may go on beyond the screen
        weak = [long.between, OFF_LINE * outer(long.through), outer(strips.cluttered), corner]
        stacked = outer(strips.stacked)
        border = np.maximum.reduce(
            [
                self._framing,
                OFF_LINE * outer(self._framed),
                outer(strips.foreign) * (1 - stacked),
                WEAK_BORDER * np.maximum.reduce(weak) * (1 - stacked),
            ]
        )
        moves = REACHED * inner(self.busy) * (1 - outer(self.busy)) - CUT_OFF * outer(self.busy)
        return np.asarray(BORDER * border + CORNER * corner + moves)

    def inside_scores(self) -> Floats:
        """Lines x lines: for taking in all that lies from one to the other."""
        strips, long, play = self._strips, self.borders.long, self._in_play
        strong = _crossings(
            self._framing * (1 - _on_both_sides(self.busy)),
            np.maximum(self.borders.unbroken.through, strips.foreign) * (1 - play),
        )
        weak = _crossings(
            long.between * (1 - _on_both_sides(play)),
            np.maximum(long.through, strips.cluttered) * (1 - play),
        ).clip(max=1)
        unrailed = np.minimum(_sums(1 - self._strips.railed), 1)
        cost = np.maximum(
            CROSSING * np.minimum(strong, 1), weak * (WEAK_CROSSING + UNRAILED * unrailed)
        )
        visited = VISITED * np.minimum(self._visits, 1) * (1 - self._framed) - UNVISITED
        return np.asarray(_sums(visited) - cost - LATER_CROSSING * strong)


def _on_both_sides(strips: Floats) -> Floats:
    """For each line."""
    return np.pad(np.minimum(strips[:-1], strips[1:]), 1)


def _crossings(lines: Floats, strips: Floats) -> Floats:
    """Lines x lines: the sum over the lines and strips that lie strictly between the two."""
    return np.asarray(np.maximum(0, _sums(strips + lines[1:]) - lines))


def _sums(values: Floats) -> Floats:
    """Lines x lines: the sum over the strips from one line to the other."""
    totals = np.pad(np.cumsum(values), (1, 0))
    return np.asarray(totals - totals[:, None])


def _span_of(ruler: Ruler, borders: Borders) -> Span:
    ends = []
    for place, outward in ((ruler.start, -1), (ruler.end, 1)):
        line = borders.line_near(place, outward, ruler.pitch - ruler.reach)
        ends.append((place, ruler.pitch / 2) if line is None else (line, ON_A_LINE))
    (start, before), (end, after) = ends
    return Span(start, end, (before, after))
