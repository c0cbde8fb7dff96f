"""Plays Snake: at most one key a tick, each aimed at the state in which it will land."""

from collections.abc import Sequence
from dataclasses import replace

from screenbot.snake.registry import make_solver
from screenbot.snake.rules import Move, Rules, State, step
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.lag import Aim, Lag
from screenbot.snake.screen.lattice import Lattice, crosses_edge
from screenbot.snake.screen.lore import Lore
from screenbot.snake.screen.profile import SnakeProfile, Timing
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.steering import Steering, after, opening_moves, plan_of, trial_turn
from screenbot.snake.screen.ticks import TickLock
from screenbot.snake.screen.turns import Turn, Turns
from screenbot.stages import KeyEvent, NoBoard, Phase, PilotOptions, Status

STILL_TICKS = 3.5  # a snake that has not moved for so many ticks,
STILL_SECONDS = 0.6  # and for so long, has stopped
SLOWEST_TICK = 1.2
FIRST_NUDGE_SECONDS = 0.25
SETTLED_TICKS = 6  # the tick is saved this far into a life, before the game speeds up
SHORTER = 2  # a snake that is shorter by more is a new one
NEARBY = 6  # and so is one that has not grown, and is further away than this
LATE_TICKS = 0.7
SEARCH_AFTER_STEPS = 10


class SnakePilot:
    def __init__(self, profile: SnakeProfile, options: PilotOptions) -> None:
        timing = profile.timing
        self._lattice = Lattice(profile.grid.cols, profile.grid.rows)
        self._steering = Steering(make_solver(options.solver, late_keys=True))
        self._lore = Lore(profile.rules)
        self._first_tick_ms = timing.tick_ms
        self._ticks = TickLock(timing.tick_ms and timing.tick_ms / 1000)
        self._lag = Lag(timing.lag_ticks, timing.latency_ms and timing.latency_ms / 1000)
        self._keys = Keys(profile.keys, timing.hold_keys)
        self._turns = Turns(self._keys, self._lag)
        self._status = Status()
        self._seen: SnakeSighting | None = None
        self._heading: Move | None = None
        self._aim: Aim | None = None
        """When to decide the move for the latest tick, until it has been decided."""
        self._foreseen: tuple[Rules, State] | None = None
        self._course: list[Move] = []
        self._looked = self._moved_at = self._nudge_at = 0.0
        self._nudges = self._life_steps = self._first_length = 0

    @property
    def status(self) -> Status:
        if self._status.missed_keys != self._turns.missed:
            self._status = replace(self._status, missed_keys=self._turns.missed)
        return self._status

    def step(self, seen: SnakeSighting | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        events = self._keys.release_if_stale(now)
        if isinstance(seen, SnakeSighting) and seen is not self._seen:
            self._observe(seen, captured, now)
            if not self._turns.flying and seen.has_moved:
                events += self._keys.release()
        self._looked = now
        if self._status.phase is Phase.PLAYING and now - self._moved_at > self._patience():
            self._stopped()
        if isinstance(seen, NoBoard):
            self._nudge_at = now + FIRST_NUDGE_SECONDS
        elif not seen.has_moved and now >= self._nudge_at:
            events += self._nudge(seen, now)
        elif self._aim and self._ticks.latest is not None:
            waited = now - self._ticks.latest
            if waited >= self._aim.wait:
                lead = self._lag.lead(waited, self._ticks.period)
                events += self._steer(seen, lead, now, waited)
        elif self._foreseen:
            self._steering.moves(*self._foreseen)
            self._foreseen = None
        return events

    def interrupt(self) -> None:
        self._keys.release()
        self._turns.clear()
        self._ticks.release()
        self._aim = None

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        timing = profile.timing
        if self._lag.turns_seen:
            lag, latency = self._lag.likeliest
            timing = Timing(
                tick_ms=self._first_tick_ms,
                lag_ticks=lag,
                latency_ms=round(latency * 1000),
                hold_keys=self._keys.holds,
            )
        keys = dict(self._keys.layout) if self._keys.are_proven else profile.keys
        return profile.changed(rules=self._lore.as_table, timing=timing, keys=keys)

    def _observe(self, seen: SnakeSighting, captured: float, now: float) -> None:
        before, self._seen = self._seen, seen
        if before is None or self._is_another_snake(seen, before):
            if self._status.phase in (Phase.PLAYING, Phase.PAUSED) and before:
                self._end(before)
            self._begin(seen, now)
            return
        if not seen.entered:
            self._lore.growth.saw(seen)
            if not seen.has_moved and seen.body != before.body:
                self._nudge_at = max(self._nudge_at, now + self._nudge_interval())
            return
        self._follow(seen, before, captured)
        self._lore.stepped(seen, before)
        self._moved_at = captured
        self._life_steps += 1
        if self._life_steps == SETTLED_TICKS:
            self._first_tick_ms = round(self._ticks.period * 1000, 1)
        score = 0 if self._status.phase in (Phase.LOST, Phase.WON) else self._status.score
        self._status = replace(
            self._status, phase=Phase.PLAYING, score=score + bool(seen.ate), note=""
        )
        self._aim = self._lag.aim(now - (self._ticks.latest or captured), self._ticks.period)

    def _is_another_snake(self, seen: SnakeSighting, before: SnakeSighting) -> bool:
        if not before.has_moved or (seen.has_moved and before.body[0] in seen.body):
            return False
        start = seen.entered[0] if seen.entered else seen.body[0]
        if seen.has_moved and self._lattice.distance(start, before.body[0]) <= 2:
            return False
        if len(seen.body) < len(before.body) - SHORTER:
            return True
        far = self._lattice.distance(seen.body[0], before.body[0]) > NEARBY
        over = self._status.phase in (Phase.LOST, Phase.WON)
        return len(seen.body) <= self._first_length and (far or over)

    def _begin(self, seen: SnakeSighting, now: float) -> None:
        self.interrupt()
        self._lore.begin(len(seen.body))
        self._ticks = TickLock(self._first_tick_ms and self._first_tick_ms / 1000)
        self._heading, self._course = None, []
        self._nudge_at, self._nudges = now + FIRST_NUDGE_SECONDS, 0
        self._life_steps, self._first_length = 0, len(seen.body)

    def _follow(self, seen: SnakeSighting, before: SnakeSighting, captured: float) -> None:
        """Count the ticks that the sighting shows, and match its turns with the keys sent."""
        steps = len(seen.entered)
        behind = [*before.body[: 1 + before.smooth], *seen.body[steps : steps + 1]]
        if not before.has_moved:
            behind.reverse()
        start = next((c for c in behind if self._lattice.move_between(c, seen.entered[0])), None)
        retracted = before.has_moved and start != before.body[0] and start in before.body[1:2]
        on_time = captured - self._moved_at < (steps + LATE_TICKS) * self._ticks.period
        if steps > retracted:
            self._ticks.tick(steps - retracted, captured, self._looked)
        for tick, cell in enumerate(seen.entered, self._ticks.count - steps + 1):
            move = start and self._lattice.move_between(start, cell)
            if start and move:
                if before.has_moved and crosses_edge(start, cell):
                    self._lore.crossed_edge(on_time=on_time)
                self._turns.shown(tick, move, turned=self._heading not in (None, move))
            self._heading, start = move, cell
            self._steering.visited(cell)

    def _nudge_interval(self) -> float:
        return (
            2 * self._ticks.period + FIRST_NUDGE_SECONDS if self._ticks.is_locked else SLOWEST_TICK
        )

    def _nudge(self, seen: SnakeSighting, now: float) -> list[KeyEvent]:
        """Press a key, in case the game waits for one."""
        moves = opening_moves(*self._lore.picture(seen, None))
        if self._nudges and not self._keys.are_proven:
            self._keys.failed()
        move = moves[self._nudges // self._keys.ways_to_try % len(moves)]
        self._nudges += 1
        self._nudge_at = now + self._nudge_interval()
        if self._status.phase is Phase.WAITING:
            self._status = replace(self._status, note="pressing a key to start the game")
        return self._keys.press(move, now, None)

    def _steer(self, seen: SnakeSighting, lead: int, now: float, waited: float) -> list[KeyEvent]:
        self._aim = None
        tick, expected = self._ticks.count, self._turns.expected(self._ticks.count)
        rules, shown = self._lore.picture(seen, self._heading)
        if self._heading is None:
            return []
        if self._lore.hungry_steps > len(shown.body) + SEARCH_AFTER_STEPS:
            shown = self._steering.searching(rules, shown)
        # These steps are past changing. If they crash, the best hope is that the key is in time.
        course = [self._heading]
        for ahead in range(1, lead + 1):
            course.append(expected.get(tick + ahead, course[-1]))
        state = after(rules, shown, course[1:])
        if state is None:
            state, course = shown, course[:1]
        rules, due = self._lore.dare(rules, state), tick + len(course)
        moves = self._choose(rules, state, expected.get(due))
        self._course = [*course[1:], moves[0]]
        self._status = replace(self._status, plan=plan_of(rules, shown, [*course[1:], *moves]))
        following = step(rules, state, moves[0])
        self._foreseen = following and (rules, following)
        on_its_way = moves[0] is expected.get(due) and step(rules, state, course[-1])
        if on_its_way or (moves[0] is course[-1] and due not in expected):
            return []
        self._turns.sent(Turn(moves[0], tick, due, waited, self._ticks.period))
        return self._keys.press(moves[0], now, self._moved_at)

    def _choose(self, rules: Rules, state: State, late: Move | None) -> Sequence[Move]:
        """The solver's moves, unless a late key has decided, or the lag has yet to be measured."""
        if late and step(rules, state, late):
            return [late]
        untried = not (self._lag.turns_seen or self._lag.is_given) or not self._keys.are_proven
        if untried and not self._turns.flying and (turn := trial_turn(rules, state)):
            return [turn]
        return self._steering.moves(rules, state)

    def _patience(self) -> float:
        period = self._ticks.period if self._ticks.is_locked else SLOWEST_TICK
        return max(STILL_SECONDS, STILL_TICKS * period)

    def _stopped(self) -> None:
        """The snake has stopped: at a crash, with a full board, or for a pause."""
        assert self._seen is not None
        if self._lore.is_over(self._seen, self._heading, self._course):
            self._end(self._seen)
        else:
            self._status = replace(self._status, phase=Phase.PAUSED, note="the snake has stopped")
        self.interrupt()

    def _end(self, last: SnakeSighting) -> None:
        won = self._lore.is_full(last)
        if not won:
            self._turns.give_up()
            self._lore.blame(last, self._heading, self._course)
        self._status = replace(self._status, phase=Phase.WON if won else Phase.LOST, note="")
