"""Asking the solver where the piece should go, under the rules learnt so far."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product

from screenbot import tetris
from screenbot.stages import Plan
from screenbot.tetris import Action, Board, Piece, Placement, Reach, State
from screenbot.tetris.screen.playing.rule_estimator import (
    QUARTERS,
    SHIFTS,
    RuleEstimator,
    position_of,
)
from screenbot.tetris.screen.shapes import FAMILIES
from screenbot.tetris.screen.well import Pose, Well


@dataclass(frozen=True, slots=True)
class Situation:
    """All that a route depends on."""

    stack: int
    pose: Pose
    queue: tuple[Piece, ...]
    held: Piece | None
    actions: frozenset[Action]
    """Those that may be used on this piece."""
    tucks: bool = False


@dataclass(frozen=True, slots=True)
class Route:
    """Press hold if `hold`. Otherwise press `keys`, come down, and press `tuck`."""

    target: Pose
    keys: tuple[Action, ...]
    hold: bool = False
    tuck: tuple[Action, ...] = ()

    def plan(self) -> Plan:
        keys = [*self.keys, *([Action.SOFT_DROP, *self.tuck] if self.tuck else [])]
        kind, cells = self.target.shape.kind, self.target.cells
        move = {"piece": kind, "cells": cells, "hold": self.hold, "keys": keys}
        text = f"{'hold, then ' * self.hold}{kind} to column {self.target.col}"
        return Plan(move, text, tuple(cell for cell in cells if cell[1] >= 0))


class Planner:
    """Puts situations to the solver."""

    def __init__(self, solver: str, well: Well, estimator: RuleEstimator) -> None:
        self._solver = tetris.make_solver(solver)
        self.needs_every_move = self._solver.needs_every_move
        self._well, self._estimator = well, estimator

    def route(self, now: Situation, timing: tetris.Timing | None = None) -> Route:
        """With no way to go, the route is straight down."""
        well = self._well
        rules = tetris.Rules(
            self._estimator.rotation(), now.actions, Reach.DROPS, timing, hidden_rows=False
        )
        board = Board.empty(well.cols, well.rows).with_blocks(well.cells(now.stack))
        state = State(board, now.pose.shape.kind, now.queue, now.held, position_of(now.pose))
        candidates, tucks = None, {}
        if now.tucks and now.stack << well.stride & well.board & ~now.stack:
            candidates = tetris.placements(rules, state)
            tucks = dict(self._tucks(now, candidates))
            candidates += tucks
        choice = self._solver.choose(rules, state, candidates if tucks else None)
        if choice is None:
            return Route(well.landing(now.pose, now.stack), ())
        route = tucks.get(choice) or Route(self._pose(choice), choice.keys, choice.hold)
        return route if route.hold else replace(route, keys=self._direct(now, route.keys))

    def _direct(self, now: Situation, keys: tuple[Action, ...]) -> tuple[Action, ...]:
        """The same move with no spare turns. An I, S or Z has hidden states, so those may stray."""
        turns = [key for key in keys if key in QUARTERS]
        family = len(FAMILIES[now.pose.shape.kind])
        if len(turns) < family:
            return keys
        goal = self._estimator.path(self._well, now.stack, now.pose, keys)[-1]
        turns = turns[: len(turns) % family]
        cols = goal.col - self._estimator.path(self._well, now.stack, now.pose, turns)[-1].col
        direct = (*turns, *[Action.RIGHT if cols > 0 else Action.LEFT] * abs(cols))
        reached = self._estimator.path(self._well, now.stack, now.pose, direct)[-1]
        return direct if reached.place == goal.place else keys

    def _pose(self, placement: Placement) -> Pose:
        pose = self._well.pose(self._well.mask(placement.cells))
        assert pose is not None
        return pose

    def _tucks(
        self, now: Situation, drops: Collection[Placement]
    ) -> Iterator[tuple[Placement, Route]]:
        """The places that one more key reaches from a landing, and no straight drop does."""
        well, estimator = self._well, self._estimator
        landings = {self._pose(drop): drop.keys for drop in drops if not drop.hold}
        reached = set(landings)
        for landing, action in product(landings, now.actions & {*SHIFTS, *QUARTERS}):
            path = estimator.path(well, now.stack, landing, [action])
            target = well.landing(path[-1], now.stack)
            if target not in reached and estimator.knows(landing.shape, action):
                reached.add(target)
                keys = (
                    *landings[landing],
                    *[Action.SOFT_DROP] * (landing.row - now.pose.row),
                    action,
                )
                route = Route(target, landings[landing], tuck=(action,))
                yield Placement(target.shape.kind, target.cells, keys), route
