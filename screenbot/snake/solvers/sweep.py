"""Solvers that keep to one fixed Hamiltonian cycle: `sweep` and `shortcut`."""

from collections.abc import Sequence
from functools import lru_cache

from screenbot.core.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, safe_moves
from screenbot.snake.solvers.cycle import Cycle, find_cycle
from screenbot.snake.solvers.safe import Safe

SPARE_MEALS = 4  # a shortcut leaves room before the tail for this many meals in a row


class Sweep(Safe):
    """Visits every cell in turn. On a board with no cycle, it plays as `safe`."""

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        places, size = _places(rules.board())
        if not places:
            return super().route(rules, state)

        def ahead(cell: Cell) -> int:
            return (places[cell] - places[state.head] - 1) % size + 1

        to_food = min(map(ahead, state.food), default=1)
        limit = min(to_food, self.longest_jump(rules, state, ahead(state.body[-1])))

        def merit(move: Move) -> tuple[int, bool]:
            cell = rules.neighbour(state.head, move)
            jump = ahead(cell)
            return jump if jump <= limit else -jump, cell in state.food  # twins tie in their jump

        return sorted(safe_moves(rules, state), key=merit)[-1:]

    def longest_jump(self, rules: Rules, state: State, to_tail: int) -> int:
        return 1


class Shortcut(Sweep):
    """Skips ahead on the cycle, but never past the food or near the tail (Tapsell's method)."""

    def longest_jump(self, rules: Rules, state: State, to_tail: int) -> int:
        if 2 * (len(state.body) + state.pending) > rules.area:
            return 1  # skipped cells would be wanted before the tail frees them
        return max(1, to_tail - state.pending - SPARE_MEALS * rules.growth - 1)


@lru_cache(maxsize=8)
def _places(rules: Rules) -> tuple[dict[Cell, int], int]:
    """Each cell's place on the cycle, and the cycle's length."""
    cells, twins = _zigzag(rules) or find_cycle(rules) or Cycle([], {})
    places = {cell: place for place, cell in enumerate(cells)}
    return places | {spare: places[twin] for spare, twin in twins.items()}, len(cells)


def _zigzag(rules: Rules) -> Cycle | None:
    """Right along a row, then one down. It closes if the rows are a multiple of the columns."""
    if not rules.wrap or rules.walls or rules.rows % rules.cols:
        return None
    return Cycle([((col - row) % rules.cols, row) for col, row in rules.open_cells()], {})
