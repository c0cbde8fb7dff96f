"""Neighbours, groups and chains of cells. Edges are joined, since any game may turn out to wrap."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import pairwise

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules

THREAD_TRIES_PER_CELL = 6


class Torus:
    """The cells of a board whose opposite edges meet."""

    def __init__(self, cols: int, rows: int) -> None:
        self.rules = Rules(cols, rows, wrap=True, tail_follows=True)
        self.beside = {
            cell: {self.rules.neighbour(cell, move): move for move in MOVES}
            for cell in self.rules.open_cells()
        }
        """For each cell, its neighbours and the move to each."""

    def move_between(self, start: Cell, end: Cell) -> Move | None:
        return self.beside[start].get(end)

    def spread(self, start: Cell, joins: Callable[[Cell, Cell], bool]) -> set[Cell]:
        """`start`, and every cell reached by steps that `joins` allows."""
        found, queue = {start}, [start]
        for cell in queue:
            for near in self.beside[cell]:
                if near not in found and joins(cell, near):
                    found.add(near)
                    queue.append(near)
        return found

    def groups(self, cells: Set[Cell]) -> Iterator[set[Cell]]:
        """The cells that are joined by their sides."""
        left = set(cells)
        while left:
            group = self.spread(min(left), lambda _, near: near in cells)
            left -= group
            yield group

    def degree(self, cell: Cell, cells: Set[Cell]) -> int:
        return len(self.beside[cell].keys() & cells)

    def thread(self, start: Cell, cells: Set[Cell], before: Sequence[Cell] = ()) -> list[Cell]:
        """`cells` as a chain that goes on from `start`, in the order of `before` where that fits.

        The search is cut short, and cells that the best chain misses are put at its end.
        """
        after = dict(pairwise(before))
        left = set(cells) - {start}

        def choices(cell: Cell) -> Iterator[Cell]:
            # The cell with the fewest ways on goes first, or it would be stranded.
            free = (near for near in self.beside[cell] if near in left)
            return iter(sorted(free, key=lambda n: (n != after.get(cell), self.degree(n, left))))

        chain: list[Cell] = []
        best: list[Cell] = []
        stack = [choices(start)]
        for _ in range(THREAD_TRIES_PER_CELL * len(left)):
            if cell := next(stack[-1], None):
                left.remove(cell)
                chain.append(cell)
                stack.append(choices(cell))
                continue
            if len(chain) > len(best):
                best = chain.copy()
            if not left or not chain:
                break
            left.add(chain.pop())
            stack.pop()
        best = max(best, chain, key=len)
        return best + sorted(set(cells) - {start, *best})


def crosses_edge(start: Cell, end: Cell) -> bool:
    """Whether a step between neighbours goes round the back of the board."""
    return abs(start[0] - end[0]) + abs(start[1] - end[1]) > 1


def spans(cells: Iterable[Cell]) -> tuple[int, int]:
    """How many columns and rows the cells reach over."""
    cols, rows = zip(*cells, strict=True)
    return max(cols) - min(cols) + 1, max(rows) - min(rows) + 1
