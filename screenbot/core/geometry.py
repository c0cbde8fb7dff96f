"""Places on the screen. Pixel (0, 0) covers the square from 0.0 to 1.0."""

import math
import re
from dataclasses import dataclass

from screenbot.core.errors import BadInput

Cell = tuple[int, int]
"""(column, row) from the top left."""


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle in screen pixels, which may be fractional or negative."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def pixels(self) -> tuple[int, int, int, int]:
        """Left, top, width and height of the whole pixels that cover this box."""
        left, top = math.floor(self.left), math.floor(self.top)
        return left, top, math.ceil(self.right) - left, math.ceil(self.bottom) - top

    def grown(self, margin: float) -> "Box":
        return Box(
            self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def union(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        right, bottom = max(self.right, other.right), max(self.bottom, other.bottom)
        return Box(left, top, right - left, bottom - top)

    def clipped(self, limit: "Box") -> "Box":
        """The part inside `limit`, which has no area if they do not meet."""
        left, top = max(self.left, limit.left), max(self.top, limit.top)
        right, bottom = min(self.right, limit.right), min(self.bottom, limit.bottom)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def contains(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def __str__(self) -> str:
        return ",".join(str(round(n)) for n in (self.left, self.top, self.width, self.height))


@dataclass(frozen=True, slots=True)
class Grid:
    """The playable cells of a board. Cells may be fractional, and need not be square."""

    box: Box
    cols: int
    rows: int

    @property
    def cell_width(self) -> float:
        return self.box.width / self.cols

    @property
    def cell_height(self) -> float:
        return self.box.height / self.rows

    def cell_box(self, cell: Cell) -> Box:
        width, height = self.cell_width, self.cell_height
        return Box(self.box.left + cell[0] * width, self.box.top + cell[1] * height, width, height)

    def cell_at(self, x: float, y: float) -> Cell | None:
        col = math.floor((x - self.box.left) / self.cell_width)
        row = math.floor((y - self.box.top) / self.cell_height)
        return (col, row) if 0 <= col < self.cols and 0 <= row < self.rows else None

    def __str__(self) -> str:
        return f"a {self.cols}x{self.rows} board at {self.box}"


def parse_grid(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,6})\s*[xX\u00d7]\s*(\d{1,6})\s*", text)
    if not match:
        raise BadInput(f"--grid {text!r} is not columns x rows. Write it like 10x20.")
    return int(match[1]), int(match[2])


def parse_region(text: str) -> Box:
    cure = "Give left, top, width and height in pixels, like 368,104,544,480."
    try:
        left, top, width, height = numbers = [float(part) for part in text.split(",")]
    except ValueError:
        raise BadInput(f"--region {text!r} is not four numbers. {cure}") from None
    if not all(map(math.isfinite, numbers)) or width < 1 or height < 1:
        raise BadInput(f"--region {text!r} has no area. {cure}")
    return Box(left, top, width, height)
