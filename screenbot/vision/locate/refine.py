"""The exact board in a box that a person dragged."""

from screenbot.geometry import Box
from screenbot.vision.locate.borders import borders_along
from screenbot.vision.locate.candidate import Candidate, candidate_of
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.lattice import fit_lattice
from screenbot.vision.locate.priors import Sizes
from screenbot.vision.locate.ruler import ON_A_LINE, Lattice, Span

DRAG_SLACK = 3.0  # pixels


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


def _on_lines(evidence: Evidence, lattice: Lattice, dragged: Span, axis: int) -> Span:
    """The span with each end moved onto the line that is drawn there, if there is one."""
    borders, ruler = borders_along(evidence, lattice, axis), lattice[axis]
    ends = []
    for fitted, told, outward in ((ruler.start, dragged.start, -1), (ruler.end, dragged.end, 1)):
        line = borders.line_near(fitted, outward, DRAG_SLACK)
        ends.append((told, DRAG_SLACK) if line is None else (line, ON_A_LINE))
    (start, before), (end, after) = ends
    return Span(start, end, (before, after))
