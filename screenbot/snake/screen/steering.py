"""Chooses the move for the step that the next key will decide."""

from collections.abc import Sequence
from dataclasses import replace

from screenbot.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, safe_moves
from screenbot.snake.solver import Solver
from screenbot.stages import Plan

CLEAR_RUN = 3  # a turn of unknown lag needs this many free cells, ahead and to the side


class Steering:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._asked: tuple[Rules, State] | None = None
        self._answer: Sequence[Move] = ()
        self._visits: dict[Cell, int] = {}
        self._clock = 0

    def moves(self, rules: Rules, state: State) -> Sequence[Move]:
        """The solver's plan. Asking ahead of time, for the state expected, makes this instant."""
        if self._asked != (rules, state):
            self._asked, self._answer = (rules, state), self._solver.plan(rules, state)
        return self._answer

    def visited(self, cell: Cell) -> None:
        self._clock += 1
        self._visits[cell] = self._clock

    def searching(self, rules: Rules, state: State) -> State:
        """The state with make-believe food in the cell longest unvisited, to find unseen food."""
        taken = set(state.body)
        free = [cell for cell in rules.open_cells() if cell not in taken]
        goal = min(free, key=lambda cell: self._visits.get(cell, 0), default=None)
        return replace(state, food=frozenset([goal] if goal else []))


def plan_of(rules: Rules, state: State, moves: Sequence[Move]) -> Plan:
    path = rules.cells_along(state.head, moves)
    return Plan(moves[0].value, moves[0].value, tuple(filter(rules.is_open, path)))


def free_run(rules: Rules, state: State, move: Move) -> int:
    """The free cells in a straight line from the head."""
    taken = set(state.body)
    line = rules.cells_along(state.head, [move] * max(rules.cols, rules.rows))
    blocked = (i for i, cell in enumerate(line) if cell in taken or not rules.is_open(cell))
    return next(blocked, len(line))


def trial_turn(rules: Rules, state: State) -> Move | None:
    """A turn that is safe whenever it lands, with which to measure the lag."""
    sideways = [move for move in safe_moves(rules, state) if move is not state.heading]
    move = max(sideways, key=lambda move: free_run(rules, state, move), default=None)
    return move if move and free_run(rules, state, move) >= CLEAR_RUN else None
