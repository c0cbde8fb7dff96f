"""Which lit cells are the snake, and in what order."""

from collections.abc import Sequence, Set

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.profile import Looks
from screenbot.vision.ink import Ink
from screenbot.vision.palette import SAME_COLOUR, Palette, alike

SUDDEN_LOSS = 3


class Body:
    def __init__(self, lattice: Lattice, looks: Looks, food: Palette) -> None:
        self._lattice, self._food = lattice, food
        self.palette = Palette(looks.body)
        self.cells: list[Cell] = []
        """Head first."""
        self.sure = 0
        """How many of them the head was seen to enter."""

    def gather(self, start: Cell, ink: Ink, barred: Set[Cell]) -> set[Cell]:
        """The lit cells that hang together with `start`, and look as if they belong to it."""

        def joins(cell: Cell, near: Cell) -> bool:
            if near not in ink.lit or near in barred:
                return False
            colour = ink.colour(near)
            if colour in self.palette or alike(colour, ink.colour(cell)):
                return True
            if colour in self._food and not alike(colour, ink.colour(cell), 2 * SAME_COLOUR):
                return False
            # A strange cell is food of a new kind, unless it leads on to more of the snake.
            return not self.palette or self._lattice.degree(near, ink.lit) > 1

        return self._lattice.spread(start, joins)

    def lay(self, front: Sequence[Cell], cells: Set[Cell], sure: int) -> None:
        """Become `cells`, beginning with `front`."""
        self.cells = [*front, *self._lattice.thread(front[-1], cells - set(front), self.cells)]
        self.sure = sure

    def push(self, entered: Sequence[Cell]) -> None:
        taken = set(entered)
        self.cells = [*reversed(entered), *(cell for cell in self.cells if cell not in taken)]
        self.sure += len(entered)

    def retract(self) -> None:
        """The head was drawn on its way into a cell, and then turned before it."""
        del self.cells[0]
        self.sure = max(1, self.sure - 1)

    def is_gone(self, ink: Ink, steps: int) -> bool:
        """Whether more of it has vanished than so many steps explain, as when a game restarts."""
        dark = len(self.cells) - len(ink.lit.intersection(self.cells))
        return dark > max(steps + SUDDEN_LOSS, len(self.cells) / 2)

    def trim(self, ink: Ink) -> None:
        """Drop the cells that the tail has left."""
        if self.sure < len(self.cells) and not ink.lit.issuperset(self.cells[self.sure :]):
            self._trim_unordered(ink)
        # Cut where most cells agree, so that neither a gap nor a leftover misleads.
        cells = self.cells
        dark = len(cells) - len(ink.lit.intersection(cells))
        keep, balance, best = len(cells), 0, 0
        for index in range(len(cells) - 1, max(0, len(cells) - 2 * dark - 2), -1):
            balance += -1 if self._holds(cells[index], ink) else 1
            if balance >= best and not self._holds(cells[index], ink):
                keep, best = index, balance
        del cells[keep:]
        self.sure = min(self.sure, keep)

    def regrow(self, ink: Ink, barred: Set[Cell]) -> None:
        """Take back cells at the tail: those lost to a bad frame, or added by a meal."""
        tail = self.cells[-1]
        loose = [cell for cell in self._lattice.beside(tail) if cell in ink.lit]
        if set(loose) <= {*self.cells[-2:], *barred} or tail not in ink.lit:
            return
        free = ink.lit.difference(barred, self.cells)
        found = self._lattice.spread(
            tail, lambda _, cell: cell in free and ink.colour(cell) in self.palette
        )
        self.cells += self._lattice.thread(tail, found)

    def _holds(self, cell: Cell, ink: Ink) -> bool:
        """False also where food has appeared as the tail left."""
        if cell not in ink.lit:
            return False
        colour = ink.colour(cell)
        return not self._food.holds_closely(colour) or colour in self.palette

    def _trim_unordered(self, ink: Ink) -> None:
        front, rest = self.cells[: max(1, self.sure)], self.cells[max(1, self.sure) :]
        kept = [cell for cell in rest if cell in ink.lit]
        if kept == rest[: len(kept)]:
            self.cells = front + kept
            return
        whole = {*front, *kept}
        joined = self._lattice.spread(front[0], lambda _, cell: cell in whole)
        self.cells = front + self._lattice.thread(front[-1], joined.intersection(kept))
