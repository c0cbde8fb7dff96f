"""Plays Snake from estimates, and learns the game's keys, rules and timing as it goes."""

import math

from screenbot.control.keys import KeyFinder, layouts_of
from screenbot.control.latency import LatencyEstimator
from screenbot.control.lifecycle import LifeCycle
from screenbot.core.stages import KeyEvent, Loss, NoBoard, Phase, PilotOptions, Status
from screenbot.snake.rules import MOVES, Move, Rules, State
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.controller import TurnController
from screenbot.snake.screen.playing.loss import vital_turn
from screenbot.snake.screen.playing.planner import MovePlanner, free_run
from screenbot.snake.screen.profile import SnakeProfile, Timing
from screenbot.snake.solvers.ladder import make_solver, warm_up

SETTLED_STEPS = 8  # the tick is noted this far into a life, before the game speeds up
HELD_TICKS = 1.3
CLEAR_RUN = 3  # free cells, that a first move should lead into
NOTES = {Phase.WAITING: "the snake has not moved yet", Phase.PAUSED: "the snake has stopped"}
OFF_GRID = "the snake strays from the cells, so nothing is counted: run `screenbot calibrate`"


class SnakePilot:
    """Starts each life, hands its steps to the controller, and judges how it ended."""

    def __init__(self, profile: SnakeProfile, options: PilotOptions) -> None:
        timing, grid = profile.timing, profile.grid
        warm_up(options.solver, Rules(grid.cols, grid.rows, bool(profile.rules.wrap)))
        self._keys = KeyFinder(layouts_of(profile), timing.hold_keys)
        self._latency = LatencyEstimator(
            timing.lag_ticks, timing.latency_ms and timing.latency_ms / 1000
        )
        self._planner = MovePlanner(profile, make_solver(options.solver, late_keys=True))
        self._controller = TurnController(self._planner, self._keys, self._latency)
        self._life = LifeCycle()
        self._tick_ms, self._steps_in_life = timing.tick_ms, 0
        self._seen: SnakeEstimate | None = None
        self._moving: SnakeEstimate | None = None
        """The latest estimate of a snake that was seen to move."""
        self._stepped_at = 0.0
        self._is_steering = False
        self._loss: Loss | None = None

    @property
    def status(self) -> Status:
        life, controller = self._life, self._controller
        doubts = bool(self._moving and self._moving.is_off_grid)
        note = OFF_GRID if doubts else NOTES.get(life.phase, "")
        score = 0 if doubts else life.score
        return Status(
            *(life.phase, score, controller.plan, controller.missed, note),
            doubts_grid=doubts,
            life=life.number,
            moved_at=self._stepped_at,
            answered_at=self._keys.unanswered.answered_at,
            is_deaf=self._keys.is_deaf,
            loss=self._loss if life.phase is Phase.LOST else None,
        )

    def step(self, seen: SnakeEstimate | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        tick = self._moving.ticks.period if self._moving and self._is_steering else math.inf
        events = self._keys.release_if_stale(now, HELD_TICKS * tick)
        if isinstance(seen, SnakeEstimate) and seen is not self._seen:
            self._seen = seen
            if seen.moves:
                self._observe(seen, captured)
        last = self._moving
        if captured > self._stepped_at and (isinstance(seen, NoBoard) or not seen.moves):
            self._controller.judge.saw_no_step(captured)
        if last and self._is_steering and now - self._stepped_at > last.ticks.longest_step:
            self._stopped(last)
        if isinstance(seen, NoBoard):
            self._life.should_nudge(False, now, 0)
            return events
        if self._life.should_nudge(
            not seen.moves and not self._is_steering, now, seen.ticks.longest_step
        ):
            return events + self._nudge(seen, now)
        if not (seen.moves and self._is_steering):
            return events
        events += [] if self._controller.flying else self._keys.release()
        return events + self._controller.steer(seen, captured, now)

    def interrupt(self) -> None:
        self._keys.interrupt()
        self._controller.let_go()

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        rules = self._planner.rules.taught(profile.rules)
        profile = profile.changed(
            rules=rules.model_copy(update={"harmful": self._planner.targets.harmful.as_hex()})
        )
        if not self._keys.is_proven:
            return profile
        lag, latency = self._latency.likeliest(profile.looks.smooth)
        timing = Timing(
            tick_ms=self._tick_ms,
            lag_ticks=lag,
            latency_ms=round(latency * 1000),
            hold_keys=self._keys.holds,
        )
        return profile.changed(timing=timing, keys=dict(self._keys.layout), seek_keys=False)

    def _observe(self, seen: SnakeEstimate, captured: float) -> None:
        before, life = self._moving, self._life
        if before and seen.life and life.is_replaced_by(seen.life):
            # The new life waits for the next estimate, so that the end of this one is reported.
            self._loss = self._judge(before, met_untried=False)
            life.stopped(Phase.WON if _is_full(before) else Phase.LOST)
            self._steps_in_life = 0
            return
        self._moving = seen
        if life.phase is Phase.PLAYING and seen.life:
            life.score = seen.score
        if before and (seen.steps, seen.body[0]) == (before.steps, before.body[0]):
            return
        steps = seen.steps - before.steps if before else 0
        has_followed = steps > 0 and bool(
            before and seen.path[steps : steps + 1] == before.body[:1]
        )
        ticks = (captured - self._stepped_at) / seen.ticks.period
        if self._is_steering:
            self._controller.judge.stepped(seen, steps * has_followed, ticks)
        if before and has_followed:
            self._planner.rules.stepped(seen, before, ticks)
            self._planner.targets.stepped(seen)
            self._steps_in_life += 1
            if seen.life:
                life.moved(seen.life, seen.score)
        elif not before or (len(seen.moves) <= 1 and steps):
            self._controller.let_go()
        if not self._is_steering:
            self._keys.game_has_started()
        self._controller.stepped(seen, steps)
        self._stepped_at, self._is_steering = captured, True
        if self._steps_in_life == SETTLED_STEPS:
            self._tick_ms = round(seen.ticks.period * 1000, 1)

    def _stopped(self, last: SnakeEstimate) -> None:
        """At a crash, with a full board, or for a pause."""
        planner, course = self._planner, self._controller.course(last)
        cells = Rules(last.cols, last.rows).cells_along(last.body[0], course)
        is_full = _is_full(last)
        # Real food that is taken for poison starves every later life.
        is_explained = is_full or self._keys.is_deaf or vital_turn(last, course)
        met_untried = not is_explained and planner.targets.crashed(last, cells)
        self._loss = self._judge(last, met_untried=met_untried)
        if is_full:
            phase = Phase.WON
        elif met_untried:
            phase = Phase.LOST
        elif planner.rules.may_crash(last, course):
            phase = Phase.LOST
            if not self._controller.flying or planner.position(last, [last.moves[0]] * len(course)):
                planner.rules.crashed(last, course)
        else:
            phase = Phase.PAUSED
        if self._life.is_under_way:
            self._life.stopped(phase)
        self._controller.missed += len(self._controller.flying) * (phase is Phase.LOST)
        self._steps_in_life *= phase is Phase.PAUSED
        self._is_steering = False
        self._controller.let_go()

    def _judge(self, last: SnakeEstimate, *, met_untried: bool) -> Loss:
        controller, wraps = self._controller, bool(self._planner.rules.wrap.verdict)
        course = controller.course(last)
        return controller.judge.judge(last, course, met_untried=met_untried, wraps=wraps)

    def _nudge(self, seen: SnakeEstimate, now: float) -> list[KeyEvent]:
        """Press a key, since the game may be waiting for one."""
        tries = self._life.nudges - 1
        if not tries:
            self._keys.new_game()
        elif not self._keys.is_proven:
            self._keys.try_next_way()
        moves = opening_moves(seen)
        return self._keys.press(
            moves[(tries if self._keys.is_proven else tries // 2) % len(moves)], now, None
        )


def _is_full(seen: SnakeEstimate) -> bool:
    """Many games stop before they draw the last step."""
    length = max(len(seen.body), 0 if seen.growth is None else seen.full_length)
    rules = Rules(seen.cols, seen.rows, walls=frozenset(seen.walls))
    if seen.sliding:  # its length counts the cell that the tail is leaving
        last_meal = any(rules.distance(seen.body[0], cell) <= 1 for cell in seen.food)
        return rules.area - (length - 1) <= (last_meal or not seen.food)
    return rules.area - length <= len(seen.food[:1])


def opening_moves(seen: SnakeEstimate) -> list[Move]:
    """Best first. Sideways is safe whichever end of the snake is its head."""
    rules = Rules(seen.cols, seen.rows, walls=frozenset(seen.walls))
    along = rules.move_between(*seen.body[1::-1]) if len(seen.body) > 1 else None
    ends = (along, along.opposite) if along else ()
    # A snake of one cell may have been taken for its food.
    snakes = [State(seen.body)] + [State((cell,)) for cell in seen.food if not along]
    room = {move: min(free_run(rules, snake, move) for snake in snakes) for move in MOVES}
    return sorted(MOVES, key=lambda move: (room[move] < CLEAR_RUN, move in ends, -room[move]))
