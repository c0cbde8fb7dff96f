"""The base of the built-in solvers: it tidies up strange states, and remembers a route."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from screenbot.core.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, safe_moves


class Planner(ABC):
    """Asks `route` again only when the last route has run out, or the game has strayed from it."""

    def __init__(self, seed: int = 0) -> None:
        self.random = random.Random(seed)
        self._last: tuple[Rules, State] | None = None
        self._moves: Sequence[Move] = ()

    @abstractmethod
    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        """The moves to make, or none to leave it to luck. The state is one that `_sane` gave."""

    def plan(self, rules: Rules, state: State) -> Sequence[Move]:
        if self._last == (rules, state):
            return self._moves
        if self._is_on_route(rules, state):
            self._moves = self._moves[1:]
        else:
            self._moves = tuple(self._replan(rules, state) or [state.heading or Move.UP])
        self._last = rules, state
        return self._moves

    def _replan(self, rules: Rules, state: State) -> Sequence[Move]:
        if not state.body or not rules.is_on_board(state.head):
            return []
        if not rules.walls.isdisjoint(state.body):  # what the snake lies on cannot be a wall
            rules = replace(rules, walls=rules.walls.difference(state.body))
        state = _sane(rules, state)
        return self.route(rules, state) or safe_moves(rules, state)[:1]

    def _is_on_route(self, rules: Rules, state: State) -> bool:
        if self._last is None or len(self._moves) < 2 or not state.body:
            return False
        last_rules, last = self._last
        kept = last.body if last.pending else last.body[:-1]
        return (
            state.head == rules.neighbour(last.head, self._moves[0])
            and (rules, state.food) == (last_rules, last.food)
            and state.pending == max(0, last.pending - 1)
            and state.heading in (None, self._moves[0])
            and state.body[1:] == kept
        )


def _sane(rules: Rules, state: State) -> State:
    """The state without what a misreading can add.

    The body has no cell twice, food lies on open cells, and the heading agrees with the neck.
    """
    body = tuple(dict.fromkeys(state.body))
    if not _open_cells(rules).issuperset(body):
        body = tuple(filter(rules.is_open, body))
    food = frozenset(cell for cell in state.food if rules.is_open(cell) and cell != body[0])
    # Some games show growth as copies of the tail.
    pending = min(max(0, state.pending) + len(state.body) - len(body), rules.cols * rules.rows)
    neck = rules.move_between(body[1], body[0]) if len(body) > 1 else None
    return State(body, food, pending, neck or state.heading)


@lru_cache(maxsize=8)
def _open_cells(rules: Rules) -> frozenset[Cell]:
    return frozenset(rules.open_cells())
