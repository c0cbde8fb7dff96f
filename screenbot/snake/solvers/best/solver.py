"""Chooses a route for each meal.

The invariant: a body that is tidy (streets.py) at one meal is tidy at every later meal. A tidy body
lies on a Hamiltonian cycle, so wherever food falls there is a next route, until the board is full.

A body is not tidy while it is short and plays freely, or when it is handed over so. Then it takes
only routes after which it is shown to have an endless way out, for as long as there are any.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from screenbot.snake.rules import MOVES, Move, Rules, State, follow
from screenbot.snake.solvers.best.beam import STEP, Route, Style
from screenbot.snake.solvers.best.endgame import Endgame
from screenbot.snake.solvers.best.position import Escapes, Position
from screenbot.snake.solvers.best.streets import NONE, Streets, streets_along, town_plan
from screenbot.snake.solvers.planner import Planner

ON_TIME = Style(width=64, per_cell=2, slack=6, sprawl=52, turn=0, risk=0, exposure=14, inland=8)
LATE_KEYS = ON_TIME._replace(slack=8, turn=STEP // 4, risk=12 * STEP)
ESCAPE = Style(width=32, per_cell=4, slack=0, sprawl=0, turn=0, risk=0)
STALL = ESCAPE._replace(slack=8)
LAST_RESORT = ESCAPE._replace(width=256, per_cell=64)
TOLL_WEIGHT = 0.4 / STEP
ROUTES_COMPARED = 8
IDLE_STEPS = 4  # planned at a time while there is no food
# A snake that covers less of the board is seldom in its own way, and takes no risk to hug a wall.
SHORT_SHARE = 0.05

# Free play lasts until the snake is this many sides long, or covers this share of the board.
FREE_SIDES, FREE_SHARE = 7, 0.42
# With no more free cells than this, or than the body has, an untidy snake may never find its way
# back to the streets. So it looks for a cycle of its own, and fasts until it has one.
CRAMPED_CELLS = 48
# A way out must stay open if this many foods fall on it. That drops to one when the snake is
# cramped, or has fasted for its length and CHOOSY_STEPS, and to none after PATIENCE boards' worth.
UNLUCKY_MEALS, CHOOSY_STEPS, PATIENCE = 3, 50, 3

Option = tuple[Route, Position]
"""A route, and where it leads."""


class Best(Planner):
    def __init__(self, seed: int = 0, *, late_keys: bool = False) -> None:
        super().__init__(seed)
        self._style = LATE_KEYS if late_keys else ON_TIME
        self._own_streets: tuple[Rules, Streets] | None = None
        self._steps_fasted = 0
        self._way_out: Route | None = None
        self._endgame = Endgame()

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        if moves := self._endgame.route(rules, state):
            return moves
        free = Position.of(rules, state)
        route = next(self._choices(free, state), None)
        if route is None:
            return []
        eats = route.cells[-1] in free.food
        self._steps_fasted = 0 if eats else self._steps_fasted + len(route.cells)
        return _moves(route)

    def _choices(self, free: Position, state: State) -> Iterator[Route]:
        """Routes from the best kind to the worst. Only the first is ever worked out."""
        way_out, self._way_out = self._way_out, None
        town = None if self._plays_freely(free) else town_plan(free.rules)
        cramped, hungry = _is_cramped(free), self._steps_fasted >= PATIENCE * free.size
        choosy = not cramped and self._steps_fasted < free.full_length + CHOOSY_STEPS
        caution = 0 if hungry else UNLUCKY_MEALS if choosy else 1
        fasting = False
        if town:
            position = free.on(town)
            if cramped and not position.is_tidy:
                position, fasting = self._on_own_streets(free, state) or position, not hungry
            options = self._options(position)
            yield from _tidy(options) if fasting else self._survivable(options, caution)
        options = self._options(free)
        if not fasting:
            yield from self._survivable(options, caution)
        stalls = self._stalls(free, town)
        if not stalls.endless:
            yield from self._resume(way_out, free, state) if way_out else ()
            stalls = free.escapes(LAST_RESORT)
        if not stalls.endless:
            yield from self._survivable(options, 0)
            yield from (route for route, _ in options)
        yield from sorted(stalls.routes, key=lambda route: route.toll / len(route.cells))

    def _plays_freely(self, position: Position) -> bool:
        area = position.rules.area
        share = min(FREE_SIDES / area**0.5, FREE_SHARE)
        next_length = position.full_length + position.rules.growth
        return next_length <= share * area and not _is_cramped(position)

    def _options(self, position: Position) -> list[Option]:
        """Routes to the food, from the best for this meal and the next together."""
        horizon = position.size if position.food else IDLE_STEPS
        style = self._style
        if style.risk and position.full_length < SHORT_SHARE * position.size:
            style = style._replace(exposure=0, inland=0)
        routes = position.routes_to_food(style, horizon)
        if position.food:
            routes = [route for route in routes if route.cells[-1] in position.food]
        shortlist = sorted(routes, key=_cost)[:ROUTES_COMPARED]
        options = [(route, position.after(route)) for route in shortlist]
        return sorted(options, key=lambda option: _cost(option[0]) + option[1].next_meal())

    def _survivable(self, options: list[Option], unlucky_meals: int) -> Iterator[Route]:
        """The routes that leave an endless way out. It is kept, as a later search can miss it."""
        for route, after in options:
            if after.is_tidy or len(after.body) == after.rules.area:
                yield route
                continue
            escapes = after.on(after.ground).escapes(ESCAPE, unlucky_meals * after.rules.growth)
            if escapes.endless:
                self._way_out = escapes.routes[0]
                yield route

    def _resume(self, way: Route, free: Position, state: State) -> Iterator[Route]:
        """The way out that was kept, as far as the first food on it, if it is still open."""
        starts_here = free.ground.exits[free.body[0], way.ways[0]] == way.cells[0]
        if starts_here and follow(free.rules, state, _moves(way)):
            if meals := np.flatnonzero(np.isin(way.cells[:-1], free.food)).tolist():
                steps = meals[0] + 1
                self._way_out = Route(way.cells[steps:], way.ways[steps:], 0)
                way = Route(way.cells[:steps], way.ways[:steps], 0)
            yield way

    def _stalls(self, free: Position, town: Streets | None) -> Escapes:
        """Routes that only stay alive. They are random, so that the body's shape keeps changing."""
        dice = np.random.default_rng(self.random.getrandbits(32))
        tolls = dice.integers(STEP, size=free.ground.exits.shape, dtype=np.int32)
        if town:
            tolls[town.exits == NONE] += STEP
        return free.escapes(STALL._replace(risk=self._style.risk), tolls=tolls)

    def _on_own_streets(self, free: Position, state: State) -> Position | None:
        """The position on streets that were laid to fit the body, now or earlier."""
        if self._own_streets and self._own_streets[0] == free.rules:
            position = free.on(self._own_streets[1])
            if position.is_tidy:
                return position
        if streets := streets_along(free.rules, state.body):
            self._own_streets = free.rules, streets
            return free.on(streets)
        return None


def prepare(rules: Rules) -> None:
    """Compile the kernels, and lay out the board's streets."""
    Best().plan(Rules(4, 4), State(((0, 0),), frozenset({(2, 2)})))
    town_plan(rules)


def _moves(route: Route) -> list[Move]:
    return [MOVES[way] for way in route.ways.tolist()]


def _cost(route: Route) -> float:
    return len(route.cells) + TOLL_WEIGHT * route.toll


def _tidy(options: list[Option]) -> Iterator[Route]:
    return (route for route, after in options if after.is_tidy)


def _is_cramped(position: Position) -> bool:
    length = position.full_length
    return position.rules.area - length <= max(CRAMPED_CELLS, length)
