"""Asking the solver where the piece should go, under the rules learnt so far."""

from dataclasses import dataclass, field, replace

from screenbot import tetris
from screenbot.core.stages import Plan
from screenbot.tetris import Action, Board, Piece, Placement, Reach, Spin, State
from screenbot.tetris.screen.keys import QUARTERS
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator, position_of
from screenbot.tetris.screen.shapes import FAMILIES
from screenbot.tetris.screen.well import Pose, Well
from screenbot.tetris.solvers.base import Picker


@dataclass(frozen=True, slots=True)
class Situation:
    """All that a route depends on."""

    stack: int
    pose: Pose
    queue: tuple[Piece, ...]
    held: Piece | None
    actions: frozenset[Action]
    tuck_keys: int = 0
    """How many may follow a landing."""
    can_hold: bool = True
    back_to_back: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Route:
    """Press hold if `hold`. Otherwise press `keys`, then `tuck`, which lands the piece first."""

    target: Pose
    keys: tuple[Action, ...]
    hold: bool = False
    tuck: tuple[Action, ...] = ()
    is_spin: bool = False

    def plan(self) -> Plan:
        keys = [*self.keys, *self.tuck]
        kind, cells = self.target.shape.kind, self.target.cells
        move = {"piece": kind, "cells": cells, "hold": self.hold, "keys": keys}
        text = f"{'hold, then ' * self.hold}{kind} to column {self.target.col}"
        text += ", with a spin" * self.is_spin
        shown = tuple(cell for cell in cells if cell[1] >= 0)
        return Plan(move, text, shown, sign="HOLD" * self.hold)


class Planner:
    """Puts situations to the solver."""

    def __init__(self, solver: Picker, well: Well, estimator: RuleEstimator) -> None:
        self._solver, self._well, self._estimator = solver, well, estimator

    def route(self, now: Situation, timing: tetris.Timing | None = None) -> Route:
        """With no way to go, the route is straight down."""
        well, reach = self._well, Reach.LANDINGS if now.tuck_keys else Reach.DROPS
        rotation = self._estimator.rotation(now.pose)
        rules = tetris.Rules(rotation, now.actions, reach, timing, hidden_rows=False)
        board = Board.empty(well.cols, well.rows).with_blocks(well.cells(now.stack))
        kind, position = now.pose.shape.kind, position_of(now.pose)
        state = State(
            board, kind, now.queue, now.held, position, now.can_hold, back_to_back=now.back_to_back
        )
        if (choice := self._solver.choose(rules, state)) is None:
            return Route(well.landing(now.pose, now.stack), ())
        split = (*choice.keys, Action.SOFT_DROP).index(Action.SOFT_DROP)
        keys, tuck, is_spin = choice.keys[:split], choice.keys[split:], choice.spin is Spin.FULL
        route = Route(self._pose(choice), keys, choice.hold, tuck, is_spin)
        if route.hold:
            return route
        if tuck and not self._is_playable(now, route):
            return self.route(replace(now, tuck_keys=0), timing)
        return replace(route, keys=self._direct(now, keys))

    def _is_playable(self, now: Situation, route: Route) -> bool:
        """A turn that has not been measured is not risked on the stack."""
        estimator, keys = self._estimator, (*route.keys, *route.tuck)
        path = estimator.path(self._well, now.stack, now.pose, keys)[len(route.keys) :]
        is_short = len(route.tuck) - route.tuck.count(Action.SOFT_DROP) <= now.tuck_keys
        return is_short and all(map(estimator.knows, (pose.shape for pose in path), route.tuck))

    def _direct(self, now: Situation, keys: tuple[Action, ...]) -> tuple[Action, ...]:
        """The same move with no spare turns. An I, S or Z has hidden states, so those may stray."""
        turns = [key for key in keys if key in QUARTERS]
        family = len(FAMILIES[now.pose.shape.kind])
        if len(turns) < family or self._estimator.kicks.tries:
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
