"""Who gets where first, with a Python integer as the bitboard. For the plain solvers."""

from collections.abc import Iterable
from functools import lru_cache

from screenbot.core.geometry import Cell
from screenbot.versus.rules import Board, Rules

LENGTH_WORTH = 4  # in cells of territory
HUNGRY_BELOW = 40


class Plane:
    """Cell (col, row) is bit `row * cols + col`."""

    def __init__(self, rules: Rules) -> None:
        self._cols, self._wrap = rules.cols, rules.wrap
        self._last_row = (rules.rows - 1) * rules.cols
        self.everywhere = (1 << rules.cols * rules.rows) - 1
        self._left = self.bits((0, row) for row in range(rules.rows))
        self._right = self._left << rules.cols - 1

    def bits(self, cells: Iterable[Cell]) -> int:
        return sum({1 << row * self._cols + col for col, row in cells})

    def beside(self, bits: int) -> int:
        cols = self._cols
        near = (bits & ~self._left) >> 1 | (bits & ~self._right) << 1 | bits >> cols | bits << cols
        if self._wrap:
            near |= (bits & self._left) << cols - 1 | (bits & self._right) >> cols - 1
            near |= bits >> self._last_row | bits << self._last_row
        return near & self.everywhere


plane_of = lru_cache(maxsize=16)(Plane)


def territories(rules: Rules, board: Board) -> list[int]:
    """For each snake, the bits of the free cells that it reaches first.

    A tie goes to the longer snake, and between equals to nobody.
    """
    plane = plane_of(rules)
    free = plane.everywhere & ~plane.bits(board.blocked())
    fronts = [plane.bits([snake.head]) for snake in board.snakes]
    owned = [0] * len(fronts)
    lengths = [len(snake.body) for snake in board.snakes]
    ranks = [[n for n, own in enumerate(lengths) if own == size] for size in sorted(set(lengths))]
    while any(fronts):
        for equals in reversed(ranks):
            reached = tied = 0
            for n in equals:
                fronts[n] = plane.beside(fronts[n]) & free
                tied |= reached & fronts[n]
                reached |= fronts[n]
            for n in equals:
                owned[n] |= fronts[n] & ~tied
            free &= ~reached
    return owned


def standings(rules: Rules, board: Board) -> dict[str, float]:
    """Each snake's share of all that there is to have. The shares are above 0 and add up to 1."""
    worth = {
        snake.name: (cells.bit_count() + LENGTH_WORTH * len(snake.body))
        * min(1, snake.health / HUNGRY_BELOW)
        for snake, cells in zip(board.snakes, territories(rules, board), strict=True)
    }
    total = sum(worth.values())
    return {name: value / total for name, value in worth.items()}
