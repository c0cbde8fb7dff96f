"""What is believed about a Snake game at one frame."""

from dataclasses import dataclass
from typing import Any

from screenbot.core.geometry import Cell
from screenbot.core.stages import Confidence, Mark
from screenbot.snake.rules import Move
from screenbot.snake.screen.reading.things import Kind, Thing
from screenbot.tracking.beam import BEAM
from screenbot.tracking.ticks import Ticks
from screenbot.vision.palette import Colour


@dataclass(frozen=True, slots=True, eq=False)
class SnakeEstimate:
    """The tracker's best state, with what has been worked out from the states before it."""

    cols: int
    rows: int
    body: tuple[Cell, ...]
    """As drawn, head first."""
    path: tuple[Cell, ...]
    """The body, and then some of the cells that it has left."""
    things: tuple[Thing, ...]
    moves: tuple[Move, ...]
    """The latest few, newest first. Empty until motion has shown which end is the head."""
    steps: int
    ticks: Ticks
    sliding: bool
    life: int
    score: int
    full_length: int
    """By the rules, with all growth that is still to come."""
    growth: int | None
    eaten: tuple[tuple[int, Thing], ...]
    """The latest item that the head has met, with its step."""
    shrinking: tuple[Colour, ...]
    """The colours of items that have made the snake shorter."""
    misfit: float
    margin: float
    offset: float
    """How far the first segments are drawn from the middles of their cells."""
    is_off_grid: bool
    """Whether that has varied so much that the grid must be wrong."""

    @property
    def confidence(self) -> Confidence:
        return Confidence(self.margin, self.misfit <= BEAM.restart and not self.is_off_grid)

    @property
    def food(self) -> list[Cell]:
        return [t.cell for t in self.things if t.is_showing and t.food_odds > 0]

    @property
    def walls(self) -> list[Cell]:
        solid = (t for t in self.things if t.is_showing and t.kind is not Kind.WRITING)
        return [thing.cell for thing in solid if thing.food_odds <= 0]

    def as_json(self) -> dict[str, Any]:
        groups = {"body": self.body, "food": self.food, "walls": self.walls}
        return {name: [list(cell) for cell in cells] for name, cells in groups.items()}

    def picture(self) -> list[str]:
        rows = [[Mark.EMPTY] * self.cols for _ in range(self.rows)]
        layers = (self.walls, self.food, self.body, self.body[:1])
        for cells, mark in zip(layers, (Mark.SOLID, Mark.FOOD, Mark.BODY, Mark.MOVER), strict=True):
            for col, row in cells:
                rows[row][col] = mark
        return ["".join(row) for row in rows]
