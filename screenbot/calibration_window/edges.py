"""Taking a box by its edges, and moving them."""

from screenbot.calibration_window.viewport import Point
from screenbot.core.geometry import Box

EDGES = ("left", "top", "right", "bottom")


def edges_at(box: Box, point: Point, reach: float) -> tuple[str, ...]:
    """The edges within `reach` of a point, all four for a point further in, or none."""
    if not box.grown(reach).contains(Box(*point, 0, 0)):
        return ()
    near = (e for i, e in enumerate(EDGES) if abs(getattr(box, e) - point[i % 2]) <= reach)
    return tuple(near) or EDGES


def moved(box: Box, edges: tuple[str, ...], dx: float, dy: float) -> Box:
    left, top, right, bottom = (
        getattr(box, edge) + ((dx, dy)[i % 2] if edge in edges else 0)
        for i, edge in enumerate(EDGES)
    )
    return Box(min(left, right), min(top, bottom), abs(right - left), abs(bottom - top))
