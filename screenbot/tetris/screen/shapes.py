"""The nineteen ways a tetromino can lie. Pixels show no more than this about its rotation."""

from collections.abc import Iterable
from dataclasses import dataclass

from screenbot.core.geometry import Cell
from screenbot.tetris.pieces import Piece, quarter_turns


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    kind: Piece
    turns: int
    """Quarter turns clockwise from lying flat."""
    cells: frozenset[Cell]
    """From the top left of the bounding box."""
    width: int
    height: int

    @property
    def name(self) -> str:
        return f"{self.kind}{self.turns}"

    def turned(self, quarters: int) -> "Shape":
        family = FAMILIES[self.kind]
        return family[(self.turns + quarters) % len(family)]

    def __repr__(self) -> str:
        return self.name


def _cornered(cells: Iterable[Cell]) -> frozenset[Cell]:
    listed = list(cells)
    left, top = min(x for x, _ in listed), min(y for _, y in listed)
    return frozenset((x - left, y - top) for x, y in listed)


def _family(kind: Piece) -> tuple[Shape, ...]:
    different = dict.fromkeys(map(_cornered, quarter_turns(kind)))
    return tuple(
        Shape(kind, turns, cells, max(x for x, _ in cells) + 1, max(y for _, y in cells) + 1)
        for turns, cells in enumerate(different)
    )


FAMILIES = {kind: _family(kind) for kind in Piece}
SHAPES = {shape.name: shape for family in FAMILIES.values() for shape in family}
