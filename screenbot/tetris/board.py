"""The locked blocks."""

from collections.abc import Iterable
from dataclasses import dataclass

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell

MIN_COLUMNS, MAX_COLUMNS = 4, 16
MIN_ROWS, MAX_ROWS = 4, 40
SKY = 56
"""Rows from the floor, hidden ones included, in which a block can be."""


@dataclass(frozen=True, slots=True)
class Board:
    """Cells are (column, row) from the top left. Rows above the board are negative."""

    height: int
    columns: tuple[int, ...]
    """One integer a column, whose bit 0 is the bottom row."""

    def __post_init__(self) -> None:
        _check_size(self.width, self.height)
        if min(self.columns) < 0 or max(self.columns) >> SKY:
            raise BadInput(f"Blocks lie off the board. Keep them within {SKY} rows of the floor.")

    @classmethod
    def empty(cls, width: int = 10, height: int = 20) -> "Board":
        _check_size(width, height)
        return cls(height, (0,) * width)

    @classmethod
    def from_text(cls, text: str | Iterable[str], height: int | None = None) -> "Board":
        """Rows, top first, in which `#` is a block. `height` adds empty rows above them."""
        rows = text.split() if isinstance(text, str) else list(text)
        if len({len(row) for row in rows}) != 1:
            raise BadInput("A board is rows of one length, such as '##..######'.")
        columns = (
            sum(1 << y for y, mark in enumerate(column) if mark == "#")
            for column in zip(*reversed(rows), strict=True)
        )
        return cls(height or len(rows), tuple(columns))

    def picture(self) -> list[str]:
        return [
            "".join(".#"[column >> y & 1] for column in self.columns)
            for y in reversed(range(self.height))
        ]

    def __str__(self) -> str:
        return "\n".join(self.picture())

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def stack_height(self) -> int:
        return max(self.columns).bit_length()

    def is_free(self, cell: Cell) -> bool:
        x, y = cell[0], self.height - 1 - cell[1]
        return 0 <= x < len(self.columns) and 0 <= y < SKY and not self.columns[x] >> y & 1

    def fits(self, cells: Iterable[Cell]) -> bool:
        return all(map(self.is_free, cells))

    def with_blocks(self, cells: Iterable[Cell]) -> "Board":
        """Full rows stay until `cleared`. Cells that are not free are left as they are."""
        columns = list(self.columns)
        for x, row in filter(self.is_free, cells):
            columns[x] |= 1 << (self.height - 1 - row)
        return Board(self.height, tuple(columns))

    def cleared(self) -> tuple["Board", int]:
        """The board without its full rows, and how many there were."""
        full = -1
        for column in self.columns:
            full &= column
        if not full:
            return self, 0
        columns = self.columns
        for y in reversed(range(full.bit_length())):
            if full >> y & 1:
                columns = tuple(c >> (y + 1) << y | c & ((1 << y) - 1) for c in columns)
        return Board(self.height, columns), full.bit_count()

    def with_garbage(self, gap: int) -> "Board":
        """Pushed up by one row, which is full but for the column `gap`."""
        raised = (column << 1 | (x != gap) for x, column in enumerate(self.columns))
        return Board(self.height, tuple(column % (1 << SKY) for column in raised))


def _check_size(width: int, height: int) -> None:
    if not (MIN_COLUMNS <= width <= MAX_COLUMNS and MIN_ROWS <= height <= MAX_ROWS):
        raise BadInput(
            f"A Tetris board cannot be {width}x{height}. Give {MIN_COLUMNS} to {MAX_COLUMNS} "
            f"columns and {MIN_ROWS} to {MAX_ROWS} rows."
        )
