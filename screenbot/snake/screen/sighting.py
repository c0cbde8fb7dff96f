"""The tracked state of a Snake game at one frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from screenbot.geometry import Cell
from screenbot.stages import Mark
from screenbot.vision.palette import Colour


@dataclass(frozen=True, slots=True, eq=False)
class SnakeSighting:
    cols: int
    rows: int
    body: tuple[Cell, ...]
    """Head first. The order of cells that the head was not seen to enter is a guess."""
    food: Mapping[Cell, Colour] = field(default_factory=dict)
    untried: frozenset[Cell] = frozenset()
    """Food of a kind that has not yet made the snake grow."""
    walls: frozenset[Cell] = frozenset()
    obstacles: Mapping[Cell, Colour] = field(default_factory=dict)
    """Those of the walls that stand alone, and so might yet be food."""
    has_moved: bool = False
    """Whether motion has shown which end is the head."""
    entered: tuple[Cell, ...] = ()
    """The cells that the head has entered since the frame before, oldest first."""
    ate: Colour | None = None
    """The food in one of those cells."""
    smooth: bool = False
    """Whether the snake slides, so that it may still show in a cell that it has left."""

    def as_json(self) -> dict[str, Any]:
        groups = {"body": self.body, "food": sorted(self.food), "walls": sorted(self.walls)}
        return {name: [list(cell) for cell in cells] for name, cells in groups.items()}

    def picture(self) -> list[str]:
        rows = [[Mark.EMPTY] * self.cols for _ in range(self.rows)]
        layers = (self.walls, self.food, self.body, self.body[:1])
        for cells, mark in zip(layers, (Mark.SOLID, Mark.FOOD, Mark.BODY, Mark.MOVER), strict=True):
            for col, row in cells:
                rows[row][col] = mark
        return ["".join(row) for row in rows]
