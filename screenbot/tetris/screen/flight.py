"""Playing one piece after another: wait for it, plan, steer, check its place, drop."""

import math
from dataclasses import replace

from screenbot import tetris
from screenbot.stages import PilotOptions, Plan
from screenbot.tetris import Action
from screenbot.tetris.screen.descent import Descent
from screenbot.tetris.screen.discovery import Discovery
from screenbot.tetris.screen.life import Life
from screenbot.tetris.screen.mechanics import QUARTERS
from screenbot.tetris.screen.planner import Planner, Route, Situation
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.stash import Stash
from screenbot.tetris.screen.steering import Steering
from screenbot.tetris.screen.tally import Tally
from screenbot.tetris.screen.well import Pose

STEADY_SECONDS = 0.07  # for a stack that is not the one foreseen
SPARKS_SECONDS = 0.25  # the same, after rows were cleared
ANIMATION_SECONDS = 1.0
DROP_SECONDS = 0.45  # outlasts a stall, since a second hard drop would hit the next piece
SHORTEST_DROP = 0.025
TRIES_WITH_TURNS, TRIES = 9, 14
SLIDING_ROWS = 4  # some games animate a hard drop
MOST_DUD_DROPS, REST_DROPS = 3, 25  # then soft drop stands in for the hard drop key
TROUBLE_ROWS = 5  # on a lower stack, a hold or a tuck costs more time than it is worth
TUCK_FAILURES = 2
QUEUE_TO_PLAN_AHEAD = 4


class Flight:
    def __init__(self, seat: Seat, life: Life, rules: Rules, options: PilotOptions) -> None:
        self.plan = Plan()
        self.tucks = rules.tucks
        self.descent = Descent(seat, rules)
        self.discovery = Discovery(seat)
        self.stash = Stash(seat)
        self.tally = Tally(seat.well)
        self._seat, self._life = seat, life
        self._steering = Steering(seat, self.descent)
        self._planner = Planner(options.solver, seat.well, seat.mechanics)
        self._period = 1 / options.pieces_per_second if options.pieces_per_second else 0.0
        self._any_move = options.solver != PilotOptions().solver
        self._dropped_at = -math.inf
        self._foreseen: int | None = None
        """The stack that the last drop should leave."""
        self._ahead: dict[Situation, Route] = {}
        self._tuck_failures = self._dud_drops = self._hard_drop_rest = 0

    def run(self) -> Routine[None]:
        seat = self._seat
        self.tally.forget()
        while True:
            pose = yield from self._arrival()
            after_clear = self._life.new_piece(seat.well, seat.stack)
            if not self._life.is_over:
                self.tally.locked(seat.stack)
            self._foreseen, seat.kind = None, pose.shape.kind
            self.stash.new_piece(seat.kind)
            self._steering.new_piece(after_clear)
            if pause := seat.pace.pauses[after_clear]:
                yield from seat.wait(pause)
            yield from self._place()
            yield

    def _arrival(self) -> Routine[Pose]:
        """Wait until the board has come to rest and a piece can be made out."""
        seat = self._seat
        seat.kind = None
        while True:
            seat.stack = seat.seen.stack
            if seat.stack != self._foreseen and not (yield from self._steady()):
                continue
            if not seat.poses and not seat.mechanics.spawns_hidden:
                yield from seat.change(ANIMATION_SECONDS)
            glimpse = seat.poses
            if pose := (yield from self.descent.reveal()):
                if self._foreseen is not None:
                    first = next((p for p in glimpse if p.place == pose.place), pose)
                    seat.mechanics.saw_spawn(first)
                return pose

    def _steady(self) -> Routine[bool]:
        """Whether a stack that was not foreseen lasts. One left by blinking rows does not."""
        seat, began = self._seat, self._seat.now

        def in_play() -> bool:
            sound = seat.well.cleared(seat.stack) == seat.stack
            lowest = seat.well.rows // (4 if self._life.pending else 1)
            return sound and any(
                p.row <= 0 or (p.row < lowest and seat.fall(p)) for p in seat.poses
            )

        while seat.same_piece:
            steady = SPARKS_SECONDS if self._life.pending else STEADY_SECONDS
            if seat.now - began >= (steady if in_play() else ANIMATION_SECONDS):
                return True
            yield
        return False

    def _place(self) -> Routine[None]:
        seat, tries = self._seat, 0
        while pose := (yield from self.descent.reveal()):
            seat.kind = pose.shape.kind
            if key := self.discovery.next_key(pose):
                if (yield from self.discovery.trial(key, pose)) is Action.HOLD:
                    self.stash.swapped(pose.shape.kind)
                continue
            if self.discovery.next_key(pose.moved(0, max(0, 1 - pose.row))):
                yield from self.descent.nudge()  # a turn at the very top may be refused
                continue
            route = self._route(pose, tries)
            self.plan = route.plan()
            self.tally.aimed(seat.stack, route.target)
            # Filling hold at once also shows where its panel is.
            if route.hold or (self.stash.can_swap and not self.stash.held):
                yield from self.stash.swap()
                continue
            if route.keys and not (yield from self._steering.burst(pose, route.keys)):
                tries += self._steering.listening
                continue
            if route.tuck and not (yield from self._tuck(route)):
                tries += TRIES_WITH_TURNS
                continue
            if (yield from self._drop(route.target)):
                return

    def _situation(self, stack: int, pose: Pose, tries: int, can_swap: bool) -> Situation:
        seat, stash = self._seat, self.stash
        actions = set(seat.keys) if tries < TRIES else set()
        if tries >= TRIES_WITH_TURNS:
            actions -= set(QUARTERS)
        height = seat.well.rows - seat.well.top(stack)
        unhurried = self._any_move or height >= TROUBLE_ROWS
        if not (can_swap and unhurried):
            actions.discard(Action.HOLD)
        if gravity := seat.gauge.gravity:  # it will be lower by the time a key acts
            room = seat.well.landing(pose, stack).row - pose.row
            pose = pose.moved(0, min(int(seat.pace.latency / gravity), room))
        worth_trying = self.tucks is None and 2 * height < seat.well.rows
        tucks = self.descent.can_push and unhurried and (self.tucks or worth_trying)
        stack &= ~seat.well.floating(stack)
        return Situation(stack, pose, stash.queue, stash.held, frozenset(actions), tucks)

    def _route(self, pose: Pose, tries: int) -> Route:
        now = self._situation(self._seat.stack, pose, tries, self.stash.can_swap)
        prepared = self._ahead.pop(replace(now, queue=now.queue[:-1]), None)
        return prepared or self._planner.route(now, self._timing())

    def _timing(self) -> tetris.Timing | None:
        gauge = self._seat.gauge
        if gauge.gravity is None:
            return None
        return tetris.Timing(gauge.gravity, 2 * self._seat.pace.tap, gauge.lock_delay)

    def _plan_ahead(self) -> None:
        """Use the time that the drop takes. A short queue is worth more than that time."""
        seat, queue = self._seat, self.stash.queue
        spawn = seat.mechanics.spawns.get(queue[0]) if len(queue) >= QUEUE_TO_PLAN_AHEAD else None
        self._ahead = {}
        stack = self._foreseen
        if spawn and stack is not None and seat.well.fits(spawn, stack):
            then = replace(self._situation(stack, spawn, 0, can_swap=True), queue=queue[1:])
            self._ahead[then] = self._planner.route(then, self._timing())

    def _tuck(self, route: Route) -> Routine[bool]:
        seat = self._seat
        landed = seat.pose is not None and (yield from self.descent.land(seat.pose))
        if landed and seat.pose and (yield from self._steering.burst(seat.pose, route.tuck)):
            self.tucks, self._tuck_failures = True, 0
            return True
        self._tuck_failures += 1
        if self._tuck_failures >= TUCK_FAILURES:
            self.tucks = False
        return False

    def _drop(self, target: Pose) -> Routine[bool]:
        """Lock the piece if it is over `target`. False if it is still in play."""
        seat, well = self._seat, self._seat.well
        if (early := self._dropped_at + self._period - seat.now) > 0:
            yield from seat.wait(early)
        pose = next((pose for pose in seat.poses if pose.place == target.place), None)
        if pose is None or not seat.same_piece:
            return False
        landing = well.landing(pose, seat.stack)
        locked = seat.stack | well.stamp(landing) & well.board
        self._foreseen, self._dropped_at = well.cleared(locked), seat.now
        self._life.pending = well.full_rows(locked)
        self.stash.dropping()
        self._hard_drop_rest = max(0, self._hard_drop_rest - 1)
        if Action.HARD_DROP in seat.keys and not self._hard_drop_rest:
            yield from self._hard_drop(pose, landing)
        else:
            yield from self.descent.land(pose)
        if seat.pose in (landing, None):
            yield from self.descent.see_off(landing, clears=self._foreseen != locked)
        return not seat.same_piece

    def _hard_drop(self, pose: Pose, landing: Pose) -> Routine[None]:
        seat, row = self._seat, pose.row
        seat.press([Action.HARD_DROP], seconds=max(seat.pace.tap, SHORTEST_DROP))
        yield
        self._plan_ahead()

        def landed() -> bool:
            seat.pushing()
            return not seat.same_piece or seat.pose == landing

        while not (yield from seat.until(landed, DROP_SECONDS + seat.pace.patience)):
            if seat.pose is None or seat.pose.row < row + SLIDING_ROWS:
                seat.missed_keys += 1
                self._dud_drops += seat.pose is not None and seat.pose.row > pose.row
                self._hard_drop_rest = REST_DROPS * (self._dud_drops >= MOST_DUD_DROPS)
                return
            row = seat.pose.row
        self._dud_drops = 0
