"""The latest meal, after which many games scatter sparks or let the eaten fruit fade."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from screenbot.geometry import Cell
from screenbot.snake.screen.shapes import Fruit

DEBRIS_STEPS = 20
DEBRIS_REACH = 7
SPECK = 0.25  # of the mass of the fruit eaten


@dataclass(frozen=True, slots=True)
class Meal:
    fruit: Fruit
    others: tuple[Fruit, ...]
    """The rest of the fruit that was on the board."""
    count: int
    """How much fruit the board usually holds."""
    step: int
    length: int
    """The snake's, before it."""

    def is_near(self, cell: Cell) -> bool:
        col, row = self.fruit.cell
        return max(abs(cell[0] - col), abs(cell[1] - row)) <= DEBRIS_REACH

    def without_debris(self, fruit: Sequence[Fruit], lasts: Callable[[Fruit], bool]) -> list[Fruit]:
        """Nearby, believe in no more new fruit than it takes to replace the one eaten."""
        eaten, old = self.fruit, {cell for one in self.others for cell in one.cells}
        kept: list[Fruit] = []
        suspects: list[Fruit] = []
        for one in fruit:
            if not self.is_near(one.cell) or one.cell in old:
                kept.append(one)
            elif one.mass >= SPECK * eaten.mass and not self._is_left_over(one):
                (kept if lasts(one) else suspects).append(one)
        suspects.sort(key=lambda one: (not one.is_like(eaten), -one.mass))
        return kept + suspects[: max(0, self.count - len(kept))]

    def _is_left_over(self, fruit: Fruit) -> bool:
        fresh = len(fruit.cells) == 1 and fruit.is_like(self.fruit)
        return not fresh and not fruit.cells.isdisjoint(self.fruit.cells)
