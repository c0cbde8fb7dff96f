"""A state as arrays, seen on one set of streets, and the questions that `best` asks of it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from screenbot.snake.rules import MOVES, Rules, State
from screenbot.snake.solvers.best.beam import Quest, Route, Style, search
from screenbot.snake.solvers.best.streets import NONE, Ints, Streets, number, open_ground
from screenbot.snake.solvers.best.timetable import count_back, lay_body, list_dues, time_arrivals

NEVER = 1 << 30


class Escapes(NamedTuple):
    routes: list[Route]
    endless: bool
    """Whether the snake can go on for ever after them. If not, they are the longest found."""


@dataclass
class Position:
    """Cells are numbers here, and moves are their places in `MOVES`."""

    rules: Rules
    ground: Streets
    streets: Streets
    """The same object as `ground`, in free play."""
    body: Ints
    """Head first."""
    food: list[int]
    pending: int
    heading: int

    def __post_init__(self) -> None:
        self.size = len(self.ground.exits)
        # Room for the faces too: there are two more than junctions, which take two cells each.
        self.free_at = np.zeros(self.size + self.size // 2 + 2, np.int32)
        self.debt = lay_body(self.streets, self.body, self.pending, self.free_at)

    @classmethod
    def of(cls, rules: Rules, state: State) -> "Position":
        """On open ground."""
        ground = open_ground(rules)
        body = np.array([number(rules, cell) for cell in state.body], np.int32)
        food = sorted(number(rules, cell) for cell in state.food)
        heading = NONE if state.heading is None else MOVES.index(state.heading)
        return cls(rules, ground, ground, body, food, state.pending, heading)

    @property
    def is_tidy(self) -> bool:
        return self.debt == 0 and self.streets is not self.ground

    @property
    def full_length(self) -> int:
        return len(self.body) + self.pending

    def on(self, streets: Streets) -> "Position":
        return self if streets is self.streets else replace(self, streets=streets)

    def after(self, route: Route) -> "Position":
        steps, end = len(route.cells), int(route.cells[-1])
        eats = end in self.food
        pending = max(0, self.pending - steps + 1) + eats * self.rules.growth
        length = len(self.body) + min(self.pending, steps - 1) + (pending > 0)
        body = np.concatenate((route.cells[::-1], self.body))[:length]
        food = [cell for cell in self.food if cell != end]
        pending_after, heading = min(max(0, pending - 1), self.size), int(route.ways[-1])
        return Position(self.rules, self.ground, self.streets, body, food, pending_after, heading)

    def next_meal(self) -> float:
        """The steps to expect to the next meal, if new food falls anywhere."""
        soonest = self._soonest[self.free_at[: self.size] == 0]
        if self.food:
            soonest = np.minimum(soonest, self._soonest[self.food].min())
        return int(soonest.sum()) / max(1, len(soonest))

    def routes_to_food(self, style: Style, horizon: int) -> list[Route]:
        """None of them adds to the body's debt. They may fall short of the food."""
        if (
            self.food
            and self.streets is self.ground
            and self._soonest[self.food].min() == self.size
        ):
            return []  # walled off, which the search would take long to find out
        opens_at = self._opens_at()
        opens_at[self.food] = self.free_at[self.food] + 1  # the tail stays during a meal
        tolls = _inland_tolls(self.rules.board(), style.inland)
        return self._search(self.food, opens_at, style, horizon, tolls)

    def escapes(self, style: Style, margin: int = 0, tolls: Ints | None = None) -> Escapes:
        """Routes that eat nothing, for a snake `margin` cells longer than this one.

        A route is endless if it joins the body's track behind the tail, or outlasts the whole body.
        """
        opens_at = self._opens_at()
        margin = min(margin, self.size)
        opens_at[self.body] += margin
        opens_at[self.food] = NEVER
        horizon = min(self.full_length + margin, self.size) + 1
        routes = self._search(self.body[1:], opens_at, style, horizon, tolls)
        endless = [r for r in routes if self.free_at[r.cells[-1]] or len(r.cells) == horizon]
        return Escapes(endless or routes, bool(endless))

    def _opens_at(self) -> Ints:
        follows = self.rules.tail_follows and len(self.body) > 2  # no snake turns into its neck
        return self.free_at[: self.size] + np.int32(not follows)

    @cached_property
    def _dues(self) -> Ints:
        dues = np.empty_like(self.streets.exits)
        list_dues(self.streets, self.free_at, self.debt, dues)
        return dues

    @cached_property
    def _soonest(self) -> Ints:
        # A tidy snake passes every free cell before it has taken more steps than there are.
        limit = self.size - len(self.body) + 1 if self.is_tidy else self.size
        soonest = np.full(self.size, limit, np.int32)
        time_arrivals(self.streets.exits, self.free_at, self._dues, int(self.body[0]), soonest)
        return soonest

    def _search(
        self,
        goals: Ints | list[int],
        opens_at: Ints,
        style: Style,
        horizon: int,
        tolls: Ints | None = None,
    ) -> list[Route]:
        expected = int(self._soonest[goals].min()) if len(goals) else NONE
        to_go = np.full(self.size, self.size, np.int32)
        to_go[goals] = 0
        ground, dues = self.ground.exits, self._dues
        count_back(self.streets.exits, ground, self.free_at, dues, expected + style.slack, to_go)
        tolls = np.zeros_like(dues) if tolls is None else tolls
        quest = Quest(self.streets, ground, self.free_at, opens_at, dues, tolls, to_go, expected)
        return search(quest, style, int(self.body[0]), self.heading, horizon)


@lru_cache(maxsize=8)
def _inland_tolls(board: Rules, toll: int) -> Ints:
    """[cell, move]: from the toll at the centre, down to about minus that in the corners."""
    across, down = np.meshgrid(np.linspace(-1, 1, board.cols), np.linspace(-1, 1, board.rows))
    inland = (1 - np.hypot(across, down).ravel() * 4 / 3) * (not board.wrap)
    tolls: Ints = np.rint(toll * inland).astype(np.int32)[open_ground(board).exits]
    return tolls
