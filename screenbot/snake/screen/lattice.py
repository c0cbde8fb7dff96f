"""Neighbours, groups and chains of cells. Edges are joined, since any game may turn out to wrap."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import pairwise

from screenbot.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules

THREAD_TRIES_PER_CELL = 12


class Lattice:
    def __init__(self, cols: int, rows: int) -> None:
        self.cols, self.rows = cols, rows
        self._torus = Rules(cols, rows, wrap=True)
        self._beside: dict[Cell, tuple[Cell, ...]] = {}

    def beside(self, cell: Cell) -> tuple[Cell, ...]:
        if cell not in self._beside:
            self._beside[cell] = tuple(self._torus.neighbour(cell, move) for move in MOVES)
        return self._beside[cell]

    def move_between(self, start: Cell, end: Cell) -> Move | None:
        return self._torus.move_between(start, end)

    def distance(self, start: Cell, end: Cell) -> int:
        across, down = abs(start[0] - end[0]), abs(start[1] - end[1])
        return min(across, self.cols - across) + min(down, self.rows - down)

    def spread(self, start: Cell, joins: Callable[[Cell, Cell], bool]) -> set[Cell]:
        """`start`, and every cell reached by steps that `joins` allows."""
        found, queue = {start}, [start]
        for cell in queue:
            for near in self.beside(cell):
                if near not in found and joins(cell, near):
                    found.add(near)
                    queue.append(near)
        return found

    def degree(self, cell: Cell, cells: Set[Cell]) -> int:
        return sum(near in cells for near in self.beside(cell))

    def thread(self, start: Cell, cells: Set[Cell], before: Sequence[Cell] = ()) -> list[Cell]:
        """`cells` as a chain that goes on from `start`, in the order of `before` where that fits.

        The search is cut short, and cells that the best chain misses are put at its end.
        """
        after = dict(pairwise(before))
        left = set(cells) - {start}

        def choices(cell: Cell) -> Iterator[Cell]:
            # The cell with the fewest ways on goes first, or it would be stranded.
            free = (near for near in self.beside(cell) if near in left)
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


def blobs(cells: Iterable[Cell]) -> Iterator[set[Cell]]:
    """The groups of cells that touch on the screen, if only at a corner."""
    left = set(cells)
    while left:
        queue = [left.pop()]
        for col, row in queue:
            touching = left.intersection(
                (col + across, row + down) for across in (-1, 0, 1) for down in (-1, 0, 1)
            )
            left -= touching
            queue += touching
        yield set(queue)


def bounds(cells: Iterable[Cell]) -> tuple[range, range]:
    """The columns and the rows that the cells span."""
    cols, rows = zip(*cells, strict=True)
    return range(min(cols), max(cols) + 1), range(min(rows), max(rows) + 1)
