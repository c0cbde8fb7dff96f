"""Solvers that look one step ahead, or not at all."""

from collections.abc import Sequence

from screenbot.snake.rules import MOVES, Move, Rules, State, safe_moves
from screenbot.snake.solvers.planner import Planner


def forward_moves(state: State) -> list[Move]:
    """All but turning back, which games ignore."""
    return [move for move in MOVES if move.opposite is not state.heading]


def food_distance(rules: Rules, state: State, move: Move) -> int:
    """From the cell that the move enters to the nearest food, through whatever lies between."""
    cell = rules.neighbour(state.head, move)
    return min((rules.distance(cell, food) for food in state.food), default=0)


def towards_food(rules: Rules, state: State, moves: Sequence[Move]) -> list[Move]:
    """The one of these moves that gets nearest, straight on in a tie. Empty if they are."""
    return sorted(moves, key=lambda m: (food_distance(rules, state, m), m is not state.heading))[:1]


class Random(Planner):
    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        return [self.random.choice(forward_moves(state))]


class RandomSafe(Planner):
    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        return [self.random.choice(safe_moves(rules, state) or MOVES)]


class Greedy(Planner):
    """Straight at the food, whatever is in the way."""

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        return towards_food(rules, state, forward_moves(state))


class Direct(Planner):
    """Towards the food, or else any move that does not crash."""

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        return towards_food(rules, state, safe_moves(rules, state))


class Gap(Greedy):
    """Greedy until it is blocked. Then it turns to the side with more free cells in line."""

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        greedy, safe = super().route(rules, state), safe_moves(rules, state)
        if greedy[0] in safe or not safe:
            return greedy
        return [max(safe, key=lambda move: _free_in_line(rules, state, move))]


def _free_in_line(rules: Rules, state: State, move: Move) -> int:
    body, cell, count = set(state.body), state.head, 0
    while rules.is_open(cell := rules.neighbour(cell, move)) and cell not in body:
        count += 1
    return count
