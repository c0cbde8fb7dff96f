"""The seven pieces, and the nineteen shapes that they take."""

from collections.abc import Iterable
from enum import StrEnum

from screenbot.core.geometry import Cell

Shape = tuple[Cell, ...]
"""Four (column, row) offsets. Rows count downwards, as on the screen."""


class Piece(StrEnum):
    I = "I"  # noqa: E741
    O = "O"  # noqa: E741
    T = "T"
    S = "S"
    Z = "Z"
    J = "J"
    L = "L"


PIECES = tuple(Piece)

# Each piece as it spawns, in the square that it turns in.
SQUARES = {
    Piece.I: ("....", "####", "....", "...."),
    Piece.O: ("##", "##"),
    Piece.T: (".#.", "###", "..."),
    Piece.S: (".##", "##.", "..."),
    Piece.Z: ("##.", ".##", "..."),
    Piece.J: ("#..", "###", "..."),
    Piece.L: ("..#", "###", "..."),
}


def quarter_turns(piece: Piece) -> tuple[Shape, ...]:
    """The piece in its square after none, one, two and three clockwise turns."""
    square = SQUARES[piece]
    cells = [(x, y) for y, row in enumerate(square) for x, mark in enumerate(row) if mark == "#"]
    shapes = []
    for _ in range(4):
        shapes.append(tuple(sorted(cells)))
        cells = [(len(square) - 1 - y, x) for x, y in cells]
    return tuple(shapes)


def corner(cells: Iterable[Cell]) -> Cell:
    """The left column and the bottom row."""
    columns, rows = zip(*cells, strict=True)
    return min(columns), max(rows)


def outline(cells: Iterable[Cell]) -> Shape:
    """The cells as sorted offsets from their `corner`, so that equal shapes compare equal."""
    cells = sorted(cells)
    left, bottom = corner(cells)
    return tuple((x - left, y - bottom) for x, y in cells)


PIECE_OF_OUTLINE = {outline(shape): piece for piece in Piece for shape in quarter_turns(piece)}
OUTLINES = tuple(PIECE_OF_OUTLINE)


def piece_of(cells: Iterable[Cell]) -> Piece | None:
    """The piece that these cells form, if they form one."""
    cells = list(cells)
    return PIECE_OF_OUTLINE.get(outline(cells)) if cells else None
