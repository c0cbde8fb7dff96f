"""Playing one piece after another: wait for it, plan, steer, check its place, drop."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from screenbot import tetris
from screenbot.core.goals import SPRINT, SURVIVE
from screenbot.core.stages import PilotOptions, Plan
from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import DROPS, TURNS
from screenbot.tetris.screen.playing.descent import Descent
from screenbot.tetris.screen.playing.discovery import KeyDiscovery, Trial
from screenbot.tetris.screen.playing.gravity import GravityEstimator
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, PieceLocked, Routine
from screenbot.tetris.screen.playing.planner import Planner, Route, Situation
from screenbot.tetris.screen.playing.queue import PieceQueue
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.playing.rush import Rush
from screenbot.tetris.screen.playing.shortcuts import Shortcuts
from screenbot.tetris.screen.playing.steering import Steering
from screenbot.tetris.screen.playing.tally import Tally
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.well import Pose, Well


@dataclass(frozen=True)
class PlayParameters:
    """Margins of the controller."""

    settle: tuple[float, float] = (0.1, 0.5)  # seconds for clutter to pass: and after a clear
    animation: float = 1.0  # seconds for which a piece is awaited before one is tapped for
    clearing: float = 2.0  # seconds for which full rows may stay
    drop: float = 0.45  # seconds. It outlasts a stall, since a second drop would hit the next piece
    shortest_drop: float = 0.025  # seconds for which that key is down
    sliding: int = 4  # rows that show a hard drop to be under way
    tries: tuple[int, int] = (9, 14)  # failed moves after which turns are given up, and all keys
    most_moves: int = 12  # that went as sent. Any more count as failures
    trouble: int = 5  # rows. On a lower stack, a hold or a tuck costs more time than it is worth
    tuck: tuple[float, float] = (-1.6, 4.0)  # evidence of a failed tuck, and of one that worked
    tuck_keys: tuple[int, int] = (1, 4)  # after a landing: for survival, and for any other aim
    tuck_seconds: float = 0.15  # the least rest in which a landing can be seen and answered
    calm: float = 0.25  # rows a key, under which a piece has time for a shortcut that fails
    standard_lock: float = 0.4  # seconds that a game with the standard kicks lets a piece rest
    pieces_to_time: int = 30  # the most that a sprint spends on finding the game's frames
    queue_to_plan_ahead: int = 4  # pieces


PLAY = PlayParameters()


class PieceController:
    """Runs a routine for the present piece, and begins a new one whenever the stack changes."""

    def __init__(self, profile: TetrisProfile, options: PilotOptions) -> None:
        solver, self._is_hasty = tetris.make_solver(options.solver), options.goal != SURVIVE
        self._needs_every_move = solver.needs_every_move
        self.tally, self._plan = Tally(), Plan()
        self.keypad, self.gravity = Keypad(profile), GravityEstimator(profile.timing)
        self.rules = RuleEstimator(profile.rules)
        self.queue = PieceQueue(self.keypad)
        self.descent = Descent(self.keypad, self.gravity, profile.rules)
        self.discovery = KeyDiscovery(self.keypad, self.descent, self.gravity, profile.seek_keys)
        seeks = profile.seek_keys or not profile.keys
        self.shortcuts = Shortcuts(self.keypad, profile.rules, seeks_half_turn=seeks)
        self.steering = Steering(self.keypad, self.rules, self.descent, self.shortcuts)
        self._rush = Rush(self.keypad, self.rules, self.steering, self.queue, self.tally)
        self.may_rush = options.goal == SPRINT and not options.pieces_per_second
        self._well = Well(profile.grid.cols, profile.grid.rows)
        self._planner = Planner(solver, self._well, self.rules)
        self._period = 1 / options.pieces_per_second if options.pieces_per_second else 0.0
        self._routine: Routine[None] | None = None
        self._began: TetrisEstimate | None = None
        """The estimate on which the routine began."""
        self._piece, self._lines, self._tries = -1, 0, 0
        """The locks before the piece in play, the lines before it, and its failed moves."""
        self._drop = _Drop(-1, -math.inf, 0)
        self._ahead: dict[Situation, Route] = {}
        self._is_steering = False

    @property
    def plan(self) -> Plan:
        return self._rush.plan if self._rush.is_running else self._plan

    def is_dropping(self, seen: TetrisEstimate) -> bool:
        return self._drop.locks == seen.locks or self._rush.is_running

    def pending_rows(self, seen: TetrisEstimate) -> int:
        """Those that the last drop should clear, if its piece has not been seen to lock."""
        if (drop := self._rush.drop) and drop.time > self._drop.time:
            return drop.rows * (seen.locks < drop.lock)
        return self._drop.rows * (self._drop.locks == seen.locks)

    def step(self, view: Observation) -> None:
        seen, began, routine = view.seen, self._began, self._routine
        is_outdated = began and (seen.locks, seen.stack) != (began.locks, began.stack)
        if routine and began and is_outdated and not self._rush.is_running:
            if seen.locks > began.locks:
                with suppress(PieceLocked):
                    routine.throw(PieceLocked(view))
            self.abandon()
        if self._routine is None:
            self._routine, self._began = self._play(view), seen
            next(self._routine)
        else:
            self._routine.send(view)

    def abandon(self) -> None:
        if self._routine:
            self._routine.close()
        self._routine = None
        self.keypad.scheduler.stop()

    def _play(self, view: Observation) -> Routine[None]:
        moves = 0
        if self.keypad.hearing.is_deaf:
            view, _ = yield from self.keypad.await_answer(view)
        view = yield from self._arrival(view)
        while True:
            if view.seen.pose:
                view, _ = yield from self.keypad.await_answer(view)
            view, pose = yield from self.descent.reveal(view)
            seen = view.seen
            if trial := self.discovery.next_trial(seen, pose, is_placed=False):
                view = yield from self._try(view, trial, pose)
                continue
            if self.discovery.next_trial(
                seen, pose._replace(row=max(1, pose.row)), is_placed=False
            ):
                view = yield from self.descent.nudge(view)  # a turn at the very top may be refused
                continue
            now = self._situation(seen, pose, self._tries, self.queue.can_swap)
            route = self._route(now)
            self._plan, well = route.plan(), self._well
            self.tally.aimed(seen.locks + 1, well.stamp(route.target) & well.board, route.is_spin)
            view = yield from self.keypad.catch_up(view)
            if self._is_ready_to_rush(now) and self._rush.accepts(seen, now, route):
                view = yield from self._run_rush(view, now, route)
                continue
            # Filling hold at once also shows where its panel is.
            if route.hold or (self.queue.can_swap and not self.queue.held(seen)):
                view, worked = yield from self.queue.swap(view, pose.shape.kind)
                self.discovery.suspects.update(() if worked else [Action.HOLD])
                continue
            if route.keys:
                pose = now.pose if self.rules.kicks.tries else pose
                path = self.rules.path(self._well, seen.stack, pose, route.keys)
                self._is_steering = True
                view, worked = yield from self.steering.move(view, pose, route.keys)
                self._is_steering = False
                moves += worked
                self._tries += not worked or moves > PLAY.most_moves
                self.discovery.suspects.update(() if worked else route.keys)
                self.tally.steered(worked)
                is_sure = view.seen.pose or self.rules.is_proven(path, route.keys)
                if not (worked and is_sure and (moved := view.seen.pose_at(path[-1]))):
                    continue
                pose = moved
            if route.tuck:
                view, worked = yield from self._tuck(view, pose, route)
                if not worked:
                    continue
            elif trial := self.discovery.next_trial(view.seen, pose, is_placed=True):
                view = yield from self._try(view, trial, pose)
                continue
            if placed := view.seen.pose_at(route.target):
                view = yield from self._lock(view, placed)
            view = yield

    def _is_ready_to_rush(self, now: Situation) -> bool:
        if self.tally.counts["pieces"] < PLAY.pieces_to_time and not self.keypad.frames.is_locked:
            return False
        is_hold_filled = now.held or not self.keypad.has(Action.HOLD)
        return bool(self.may_rush and self.discovery.is_done and is_hold_filled and not self._tries)

    def _run_rush(self, view: Observation, now: Situation, route: Route) -> Routine[Observation]:
        view, is_untouched = yield from self._rush.run(view, now, route, self._route)
        self._began, self._is_steering = view.seen, not is_untouched
        self._piece = view.seen.locks - (1 if is_untouched else 2)  # else it is not at its spawn
        self.queue.lost_track()
        if is_untouched and (drop := self._rush.last_drop):
            self._drop, self._lines = (
                _Drop(drop.lock - 1, drop.time, 0),
                view.seen.lines - drop.rows,
            )
        return (yield from self._arrival(view))

    def _arrival(self, view: Observation) -> Routine[Observation]:
        """Wait until the board has come to rest, a piece shows, and the game takes keys."""
        keypad, seen = self.keypad, view.seen
        if self._well.full(seen.stack):  # the routine ends when they go
            view = yield from keypad.wait(view, PLAY.clearing)
        if self.is_dropping(seen):  # the drop may still be on its way
            view = yield from keypad.wait(view, self._drop.time + 2 * PLAY.drop - view.now)
        if seen.locks == self._piece or self._is_steering:  # as may those of an abandoned routine
            sent = keypad.scheduler.last_press
            view = yield from keypad.wait(view, sent + keypad.pace.patience - view.now)
            self._is_steering = False
        if seen.locks == self._piece:
            return view
        if not self.rules.spawns_hidden:
            view = yield from keypad.until(view, lambda seen: seen.poses, PLAY.animation)
        after_clear = seen.lines > self._lines
        if self.may_rush and self._drop.locks == seen.locks - 1:
            view = yield from keypad.until(view, lambda seen: seen.poses, keypad.pace.latency)
            self._rush.saw_entry(after_clear, view.captured - self._drop.time)
        view = yield from keypad.until(view, lambda seen: seen.is_clean, PLAY.settle[after_clear])
        glimpse = view.seen
        view, pose = yield from self.descent.reveal(view, self.queue.expected)
        if seen.locks == self._piece + 1 > 0:
            self.rules.saw_spawn(glimpse.pose_at(pose) or pose)
        self._piece, self._lines, self._tries = seen.locks, seen.lines, 0
        self.queue.new_piece(pose.shape.kind)
        self.steering.new_piece(after_clear)
        pause = keypad.pace.pauses[after_clear]
        # A piece that falls by itself takes keys too.
        return (yield from keypad.until_moved(view, pause)) if pause else view

    def _try(self, view: Observation, trial: Trial, pose: Pose) -> Routine[Observation]:
        if trial[1] in TURNS:
            self.tally.forget(view.seen)
        elif trial[1] in DROPS:
            self._dropping(view, pose)
        view, has_dropped = yield from self.discovery.run(view, trial, pose)
        if self.keypad.map.keys.get(Action.HOLD) == trial[0]:
            self.queue.swapped(pose.shape.kind)
        elif has_dropped:
            view = yield from self.descent.await_lock(view, may_tap=False)
        return view

    def _situation(self, seen: TetrisEstimate, pose: Pose, tries: int, can_swap: bool) -> Situation:
        keypad, well, stack = self.keypad, self._well, seen.stack
        actions = set(map(Action, keypad.map.keys)) if tries < PLAY.tries[1] else set()
        if tries >= PLAY.tries[0]:
            actions -= set(TURNS)
        height = well.rows - well.top(stack)
        is_unhurried = self._needs_every_move or height >= PLAY.trouble
        if not (is_unhurried and self.queue.has_hold):
            actions.discard(Action.HOLD)
        # Games that are older than the hard drop are older than kicks.
        self.rules.try_kicks(self._needs_every_move and keypad.has(Action.HARD_DROP))
        if gravity := self.gravity.seconds:  # it will be lower by the time a key acts
            pose = pose.moved(0, min(int(keypad.pace.latency / gravity), seen.fall(pose)))
        self.rules.rows_a_key = 2 * keypad.pace.tap / gravity if gravity else 0.0
        is_calm = self.rules.rows_a_key < PLAY.calm and 2 * height < well.rows
        self.shortcuts.may_try = self._is_hasty and is_calm and self.discovery.is_done
        tucks = self.rules.tucks.verdict
        is_worth_trying = tucks or (tucks is None and 2 * height < well.rows)
        tucks = Action.SOFT_DROP in actions and is_unhurried and is_worth_trying
        timing = self._timing()
        may_rest = timing is None or max(timing.row, timing.lock) >= PLAY.tuck_seconds
        is_in_time = may_rest and tries <= self._needs_every_move
        tuck_keys = PLAY.tuck_keys[self._needs_every_move] if tucks and is_in_time else 0
        queue, held = self.queue.coming(seen), self.queue.held(seen)
        chain = self.tally.totals.back_to_back
        return Situation(stack, pose, queue, held, frozenset(actions), tuck_keys, can_swap, chain)

    def _route(self, now: Situation) -> Route:
        prepared = self._ahead.pop(replace(now, queue=now.queue[:-1]), None)
        return prepared or self._planner.route(now, self._timing())

    def _timing(self) -> tetris.Timing | None:
        if (gravity := self.gravity.seconds) is None:
            return None
        is_standard = self.rules.kicks.tries and self.rules.kicks.odds.value > 0
        lock = max(self.gravity.lock_delay, PLAY.standard_lock * bool(is_standard))
        return tetris.Timing(gravity, 2 * self.keypad.pace.tap, lock)

    def _plan_ahead(self, seen: TetrisEstimate, stack: int) -> None:
        """Use the time that the drop takes. A short queue is worth more than that time."""
        queue, self._ahead = self.queue.coming(seen), {}
        spawn = self.rules.spawns.get(queue[0]) if len(queue) >= PLAY.queue_to_plan_ahead else None
        if spawn and self._well.fits(spawn, stack):
            then = self._situation(replace(seen, stack=stack), spawn, 0, can_swap=True)
            then = replace(then, queue=queue[1:])
            self._ahead[then] = self._planner.route(then, self._timing())

    def _tuck(
        self, view: Observation, pose: Pose, route: Route
    ) -> Routine[tuple[Observation, bool]]:
        worked = False
        try:
            view, worked = yield from self.steering.tuck(view, pose, route.tuck)
        finally:
            self.rules.tucks.weigh(PLAY.tuck[worked])
            self._tries += not worked
        return view, worked

    def _lock(self, view: Observation, pose: Pose) -> Routine[Observation]:
        """Drop the piece where it is. This returns only if it does not lock."""
        keypad, well = self.keypad, self._well
        if (early := self._drop.time + self._period - view.now) > 0:
            view = yield from keypad.wait(view, early)
        seen = view.seen
        landing, locked = well.landing(pose, seen.stack), self._dropping(view, pose)
        action = Action.HARD_DROP if keypad.has(Action.HARD_DROP) else Action.SOFT_DROP
        if action is Action.HARD_DROP or (self.descent.is_instant and keypad.has(action)):
            keypad.press(view, [action], least=PLAY.shortest_drop)
            try:
                view = yield
                self._plan_ahead(seen, well.cleared(locked))
                view, has_landed = yield from self._await_landing(view, action, pose, landing)
            except PieceLocked:
                keypad.map.worked(action)
                raise
        else:
            view = yield from self.descent.land(view, pose)
            has_landed = view.seen.pose in (landing, None)
        may_tap = action is Action.SOFT_DROP or self.rules.spawns_hidden
        return (yield from self.descent.await_lock(view, may_tap=may_tap)) if has_landed else view

    def _dropping(self, view: Observation, pose: Pose) -> int:
        """Note a drop. Returns the stack with the piece on it."""
        well, seen = self._well, view.seen
        locked = seen.stack | well.dropped(well.stamp(pose), seen.stack) & well.board
        self._drop = _Drop(seen.locks, view.now, well.full_rows(locked))
        self.queue.dropping(seen)
        return locked

    def _await_landing(
        self, view: Observation, action: Action, pose: Pose, landing: Pose
    ) -> Routine[tuple[Observation, bool]]:
        """With False if the key was lost."""
        keypad, row = self.keypad, pose.row
        while True:
            seconds = PLAY.drop + keypad.pace.patience
            view = yield from keypad.until(view, lambda seen: seen.pose == landing, seconds)
            if (now := view.seen.pose) == landing or not view.seen.poses:
                return view, True
            if now is None or now.row < row + PLAY.sliding:
                self.steering.missed_keys += 1
                if now != pose:
                    keypad.silent(action)
                return view, False
            row = now.row


@dataclass(frozen=True, slots=True)
class _Drop:
    """The latest drop: the locks before it, when it began, and the rows that it should clear."""

    locks: int
    time: float
    rows: int
