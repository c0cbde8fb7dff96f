"""Solvers that search for a path to the food: `bfs` and `astar`."""

import heapq
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules, State, safe_moves
from screenbot.snake.solvers.planner import Planner
from screenbot.snake.solvers.simple import towards_food

Path = list[Cell]
"""From the head on. Empty if there is none."""


class Bfs(Planner):
    """The shortest path round the body as it lies now."""

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        path = self.path(rules, state)
        return moves_along(rules, path) or towards_food(rules, state, safe_moves(rules, state))

    def path(self, rules: Rules, state: State) -> Path:
        body, near = set(state.body), neighbours(rules)
        before = {cell: state.head for cell in first_cells(rules, state) if cell not in body}
        queue = list(before)
        for cell in queue:
            if cell in state.food:
                return _path_to(cell, before, state.head)
            for other in near[cell]:
                if other not in before and other not in body:
                    before[other] = cell
                    queue.append(other)
        return []


class AStar(Bfs):
    """The shortest path, which may cross cells that the tail will have left by then."""

    def path(self, rules: Rules, state: State) -> Path:
        return a_star(rules, state, state.food)


def a_star(
    rules: Rules,
    state: State,
    goals: Collection[Cell],
    toll: Callable[[Cell], float] = lambda cell: 0,
) -> Path:
    """The cheapest path to a goal, at 1 a step plus tolls. It eats no food on the way."""
    near, opens = neighbours(rules), opening_times(rules, state)
    before: dict[Cell, Cell] = {}
    # The estimate of the whole cost, minus the cost so far, the steps, the cell and the one before.
    heap = [(0.0, 0.0, 0, state.head, state.head)]
    while heap and goals:
        _, saved, steps, cell, origin = heapq.heappop(heap)
        if cell in before:
            continue
        before[cell] = origin
        if steps and cell in goals:
            return _path_to(cell, before, state.head)
        for other in near[cell] if steps else first_cells(rules, state):
            passable = other in goals or other not in state.food
            if other not in before and passable and opens.get(other, 0) <= steps + 1:
                cost = 1 + toll(other) - saved
                estimate = cost + min(rules.distance(other, goal) for goal in goals)
                heapq.heappush(heap, (estimate, -cost, steps + 1, other, cell))
    return []


def opening_times(rules: Rules, state: State) -> dict[Cell, int]:
    """The first step that may enter each cell of the body."""
    last = len(state.body) + state.pending + (not rules.tail_follows)
    return {cell: last - index for index, cell in enumerate(state.body)}


def first_cells(rules: Rules, state: State) -> list[Cell]:
    return [rules.neighbour(state.head, move) for move in safe_moves(rules, state)]


@lru_cache(maxsize=8)
def neighbours(rules: Rules) -> dict[Cell, list[Cell]]:
    """The open cells beside each open cell."""
    around = {cell: [rules.neighbour(cell, move) for move in MOVES] for cell in rules.open_cells()}
    return {cell: [other for other in near if other in around] for cell, near in around.items()}


def moves_along(rules: Rules, path: Path) -> list[Move]:
    return [move for link in pairwise(path) if (move := rules.move_between(*link))]


def _path_to(cell: Cell, before: dict[Cell, Cell], head: Cell) -> Path:
    path = [cell]
    while path[-1] != head:
        path.append(before[path[-1]])
    return path[::-1]
