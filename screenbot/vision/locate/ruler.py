"""One axis of a grid, and one axis of a rough box."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.pixels import Floats

SMALLEST_PITCH = 5.0
LARGEST_PITCH = 200.0
FEWEST_CELLS = 4
MOST_CELLS = 130

SAME_PLACE = 0.3
"""Cells by which two boards may differ and be read alike."""
ON_A_LINE = 0.8
"""The slack of an end that lies on a drawn line."""


@dataclass(frozen=True, slots=True)
class Ruler:
    """Evenly spaced cells along one axis, in pixels."""

    start: float
    pitch: float
    count: int

    @property
    def end(self) -> float:
        return self.start + self.pitch * self.count

    @property
    def lines(self) -> Floats:
        return self.start + self.pitch * np.arange(self.count + 1, dtype=np.float64)

    @property
    def reach(self) -> float:
        """How far from a cell's boundary a line may be drawn and still be on it."""
        return min(max(2.5, 0.15 * self.pitch), 0.3 * self.pitch)

    def is_on(self, other: "Ruler") -> bool:
        """Whether its lines are those of `other`, though they may end elsewhere."""
        places = (np.array([self.start, self.end]) - other.start) / other.pitch
        lines = np.round(places)
        return bool(np.abs(places - lines).max() < SAME_PLACE and lines[1] - lines[0] == self.count)

    def part(self, first: int, last: int) -> "Ruler":
        """From one line to another. They may lie beyond either end."""
        return Ruler(self.start + first * self.pitch, self.pitch, last - first)


@dataclass(frozen=True, slots=True)
class Span:
    """Where the cells may start and end, and by how many pixels each end may be wrong."""

    start: float
    end: float
    slack: tuple[float, float] = (ON_A_LINE, ON_A_LINE)
    whole: bool = True
    """False for a window on a board that may be much larger."""

    @property
    def length(self) -> float:
        return self.end - self.start


Lattice = tuple[Ruler, Ruler]
Field = tuple[Span, Span]


def bounds_of(axes: Lattice | Field) -> tuple[float, float, float, float]:
    return axes[0].start, axes[1].start, axes[0].end, axes[1].end


def pixels_of(axis: Ruler | Span, trim: float = 0, limit: int = 1 << 30) -> slice:
    """The whole pixels from start to end less `trim` at each, and at least one."""
    first = min(max(0, round(axis.start + trim)), limit - 1)
    return slice(first, max(first + 1, round(axis.end - trim)))
