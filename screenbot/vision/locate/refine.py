"""The exact board in a box that a person dragged."""

from collections.abc import Sequence

from screenbot.core.geometry import Box, Grid
from screenbot.vision.locate.borders import borders_along
from screenbot.vision.locate.candidate import Candidate, candidate_of
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.lattice import fit_lattice
from screenbot.vision.locate.priors import Sizes
from screenbot.vision.locate.ruler import ON_A_LINE, SAME_PLACE, Lattice, Ruler, Span

DRAG_SLACK = 3.0  # pixels
LOOSE_SLACK = 1.75  # cells
SIDES = ("left", "top", "right", "bottom")


def refine(evidence: Evidence, region: Box, sizes: Sizes) -> Candidate | None:
    """None if the region is too small to hold cells that can be seen."""
    box = region.clipped(Box(*evidence.origin, *evidence.size))
    left, top, slack = box.left - evidence.origin[0], box.top - evidence.origin[1], DRAG_SLACK
    field = (
        Span(left, left + box.width, (slack, slack)),
        Span(top, top + box.height, (slack, slack)),
    )
    rough = fit_lattice(evidence, field, sizes)
    if rough is None:
        return None
    across, down = (_on_lines(evidence, rough.lattice, field[axis], axis) for axis in (0, 1))
    return candidate_of(evidence, fit_lattice(evidence, (across, down), sizes) or rough)


def loosely_meant(
    evidence: Evidence, region: Box, refined: Candidate | None, boards: Sequence[Candidate]
) -> Candidate | None:
    """The one of `boards` that a careless drag was aimed at, or None if `refined` should stand."""
    board = next((b for b in boards if max(_gaps(b.grid, region)) <= LOOSE_SLACK), None)
    if board is None or board.rival or (refined and refined.is_like(board.grid)):
        return None
    if refined is None:
        return board
    gaps = zip(SIDES, _gaps(board.grid, refined.grid.box), strict=True)
    astray = {side for side, gap in gaps if gap > SAME_PLACE}
    if astray & set(board.open_sides):
        return None
    # A box that lies on cells may be putting the search right, at a side or two.
    is_careful = refined.doubt() is None and max(_gaps(refined.grid, region)) <= SAME_PLACE
    is_lined = len(astray) <= 2 and astray <= _lined(evidence, refined.grid)
    return None if is_careful and (is_lined or board.doubt(boards)) else board


def _gaps(grid: Grid, region: Box) -> list[float]:
    """The cells by which each of the region's `SIDES` misses the grid's."""
    pitches = (grid.cell_width, grid.cell_height) * 2
    return [
        abs(getattr(grid.box, side) - getattr(region, side)) / pitch
        for side, pitch in zip(SIDES, pitches, strict=True)
    ]


def _lined(evidence: Evidence, grid: Grid) -> set[str]:
    """The sides along which a line is drawn."""
    lattice = (
        Ruler(grid.box.left - evidence.origin[0], grid.cell_width, grid.cols),
        Ruler(grid.box.top - evidence.origin[1], grid.cell_height, grid.rows),
    )
    lined = set()
    for axis, ruler in enumerate(lattice):
        borders = borders_along(evidence, lattice, axis)
        for side, place, outward in zip(
            SIDES[axis::2], (ruler.start, ruler.end), (-1, 1), strict=True
        ):
            if borders.line_near(place, outward, DRAG_SLACK) is not None:
                lined.add(side)
    return lined


def _on_lines(evidence: Evidence, lattice: Lattice, dragged: Span, axis: int) -> Span:
    """The span with each end moved onto the line that is drawn there, if there is one."""
    borders, ruler = borders_along(evidence, lattice, axis), lattice[axis]
    ends = []
    for fitted, told, outward in ((ruler.start, dragged.start, -1), (ruler.end, dragged.end, 1)):
        line = borders.line_near(fitted, outward, DRAG_SLACK)
        ends.append((told, DRAG_SLACK) if line is None else (line, ON_A_LINE))
    (start, before), (end, after) = ends
    return Span(start, end, (before, after))
