"""Chooses a route for each meal.

The invariant: once the body is tidy (streets.py) at a meal, it is tidy at every later meal. A tidy
body lies on a Hamiltonian cycle, so wherever food falls there is a next route, until the board is
full. A body that is not tidy, because it is short and plays freely or because it was handed over
so, only takes routes after which it is shown to have an endless way out.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from screenbot.snake.rules import MOVES, Move, Rules, State
from screenbot.snake.solvers.best.beam import STEP, Route, Style
from screenbot.snake.solvers.best.position import Position
from screenbot.snake.solvers.best.streets import (
    NONE,
    Streets,
    number,
    open_ground,
    streets_along,
    town_plan,
)
from screenbot.snake.solvers.planner import Planner

ON_TIME = Style(width=48, per_cell=1, slack=6, sprawl=20, turn=0, risk=0)
LATE_KEYS = ON_TIME._replace(turn=STEP // 4, risk=3 * STEP)
ESCAPE = Style(width=32, per_cell=4, slack=0, sprawl=0, turn=0, risk=0)
TOLL_WEIGHT = 0.5 / STEP
FREE_SIDES, FREE_SHARE = 2.5, 0.2  # free play lasts to this many sides, or this share of the board
CROWDED_SHARE = 0.5  # from here on, there is too little room to count on rejoining the streets
PATIENCE = 4  # boards' worth of steps for which a crowded snake fasts, in the hope of a cycle
IDLE_STEPS = 4  # planned at a time while there is no food
ESCAPES_TRIED = 4


class Best(Planner):
    def __init__(self, seed: int = 0, *, late_keys: bool = False) -> None:
        super().__init__(seed)
        self._style = LATE_KEYS if late_keys else ON_TIME
        self._adopted: tuple[Rules, Streets] | None = None
        self._fasted = 0

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        free = _position(rules, state)
        route = next(self._choices(free, state), None)
        if route is None:
            return []
        self._fasted = 0 if route.cells[-1] in free.food else self._fasted + len(route.cells)
        return [MOVES[way] for way in route.ways.tolist()]

    def _choices(self, free: Position, state: State) -> Iterator[Route]:
        """Routes from the best kind to the worst. Only the first is ever worked out."""
        town = None if _plays_freely(free) else town_plan(free.rules)
        crowded = town is not None and len(free.body) > CROWDED_SHARE * free.size
        if town is not None:
            position = free.on(town)
            if crowded and not position.is_tidy:
                position = self._on_own_cycle(free, state) or position
            yield from self._safe(
                self._ranked(position), must_be_tidy=crowded and self._fasted < PATIENCE * free.size
            )
        meals = self._ranked(free)
        if not crowded or self._fasted >= PATIENCE * free.size:
            yield from self._safe(meals)
        stalls, endless = self._stalls(free, town)
        if not endless:
            yield from self._safe(meals)
            yield from (route for route, _ in meals)
        yield from stalls

    def _ranked(self, position: Position) -> list[tuple[Route, Position]]:
        """Routes to the food, the best first for this meal and the next, with where they lead."""
        horizon = position.size if position.food else IDLE_STEPS
        routes = position.routes_to_food(self._style, horizon)
        if position.food:
            routes = [route for route in routes if route.cells[-1] in position.food]
        options = [(route, position.after(route)) for route in routes]
        return sorted(options, key=lambda option: _cost(*option))

    def _safe(self, options, must_be_tidy=False) -> Iterator[Route]:
        for tried, (route, after) in enumerate(options):
            if after.is_tidy or len(after.body) == after.rules.area:
                yield route
            elif tried < ESCAPES_TRIED and not must_be_tidy:
                ground = after.ground
                margin = after.rules.growth
                if after.on(ground).escapes(ESCAPE, np.zeros_like(ground.exits), margin)[1]:
                    yield route

    def _stalls(self, free: Position, town: Streets | None) -> tuple[list[Route], bool]:
        """Routes that only stay alive. They are random, so that the body's shape keeps changing."""
        tolls = np.random.default_rng(self.random.getrandbits(32)).integers(
            STEP, size=free.ground.exits.shape, dtype=np.int32
        )
        if town is not None:
            tolls[town.exits == NONE] += STEP
        style = ESCAPE._replace(slack=8, risk=self._style.risk)
        routes, endless = free.escapes(style, tolls)
        return sorted(routes, key=lambda route: route.toll / len(route.cells)), endless

    def _on_own_cycle(self, free: Position, state: State) -> Position | None:
        """The position on streets that were laid to fit the body, now or earlier."""
        if self._adopted and self._adopted[0] == free.rules:
            position = free.on(self._adopted[1])
            if position.is_tidy:
                return position
        if streets := streets_along(free.rules, state.body):
            self._adopted = free.rules, streets
            return free.on(streets)
        return None


def prepare(rules: Rules) -> None:
    """Compile the kernels, and lay out the board's streets."""
    Best().plan(Rules(4, 4), State(((0, 0),), frozenset({(2, 2)})))
    town_plan(rules)


def _cost(route: Route, after: Position) -> float:
    return len(route.cells) + TOLL_WEIGHT * route.toll + after.next_meal()


def _plays_freely(position: Position) -> bool:
    area = position.rules.area
    limit = min(FREE_SIDES * math.sqrt(area), FREE_SHARE * area)
    return position.full_length + position.rules.growth <= limit


def _position(rules: Rules, state: State) -> Position:
    ground = open_ground(rules)
    body = np.array([row * rules.cols + col for col, row in state.body], np.int32)
    food = sorted(number(rules, cell) for cell in state.food)
    heading = NONE if state.heading is None else MOVES.index(state.heading)
    return Position(rules, ground, ground, body, food, state.pending, heading)
