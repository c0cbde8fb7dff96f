"""Solvers by name."""

from screenbot.errors import BadInput
from screenbot.snake.rules import MOVES, Move, Rules, State, step
from screenbot.snake.solver import Solver

SOLVERS = ("best",)


class _First:
    def plan(self, rules: Rules, state: State) -> list[Move]:
        leaves = {cell: len(state.body) - i + state.pending for i, cell in enumerate(state.body)}
        options = []
        for move in MOVES:
            if after := step(rules, state, move):
                depth, queue = {after.head: 1}, [after.head]
                for cell in queue:
                    for near in (rules.neighbour(cell, way) for way in MOVES):
                        fresh = near not in depth and rules.is_open(near)
                        if fresh and leaves.get(near, 0) <= depth[cell]:
                            depth[near] = depth[cell] + 1
                            queue.append(near)
                meal = min((depth[cell] for cell in state.food if cell in depth), default=10**6)
                options.append((-min(len(depth), 2 * len(state.body)), meal, move))
        return [min(options)[2] if options else Move.UP]


def make_solver(name: str = "best", *, seed: int = 0, late_keys: bool = False) -> Solver:
    if name not in SOLVERS:
        raise BadInput(f"There is no Snake solver called {name!r}. Choose from: best.")
    return _First()


def warm_up(name: str = "best") -> None:
    make_solver(name)
