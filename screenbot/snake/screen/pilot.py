"""Plays Snake from sightings, and learns the game's keys, rules and timing as it goes."""

from screenbot.snake.registry import make_solver, warm_up
from screenbot.snake.rules import Rules
from screenbot.snake.screen.helm import Helm
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.lag import Lag
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.lives import Lives
from screenbot.snake.screen.lore import Lore
from screenbot.snake.screen.profile import SnakeProfile, Timing
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.starter import Starter
from screenbot.snake.screen.steering import Steering
from screenbot.stages import KeyEvent, NoBoard, Phase, PilotOptions, Status

SETTLED_STEPS = 6  # the tick is noted this far into a life, before the game speeds up
NOTES = {Phase.WAITING: "the snake has not moved yet", Phase.PAUSED: "the snake has stopped"}


class SnakePilot:
    def __init__(self, profile: SnakeProfile, options: PilotOptions) -> None:
        timing, lattice = profile.timing, Lattice(profile.grid.cols, profile.grid.rows)
        self._first_period = timing.tick_ms and timing.tick_ms / 1000
        self._lag = Lag(timing.lag_ticks, timing.latency_ms and timing.latency_ms / 1000)
        self._keys = Keys(profile.keys, timing.hold_keys)
        self._lore = Lore(profile.rules)
        self._lives = Lives(lattice)
        self._starter = Starter(self._keys)
        warm_up(options.solver, Rules(lattice.cols, lattice.rows, bool(profile.rules.wrap)))
        steering = Steering(make_solver(options.solver, late_keys=True))
        self._helm = Helm(lattice, steering, self._lore, self._keys, self._lag)
        self._seen: SnakeSighting | None = None
        self._looked = 0.0

    @property
    def status(self) -> Status:
        lives, helm = self._lives, self._helm
        return Status(
            lives.phase, lives.score, helm.plan, helm.turns.missed, NOTES.get(lives.phase, "")
        )

    def step(self, seen: SnakeSighting | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        helm, events = self._helm, self._keys.release_if_stale(now)
        if isinstance(seen, SnakeSighting) and seen is not self._seen:
            self._observe(seen, captured, now)
        self._looked = now
        still = now - helm.stepped_at > helm.ticks.longest_step
        if still and self._seen and self._lives.phase is Phase.PLAYING:
            self._stopped(self._seen)
        if isinstance(seen, NoBoard):
            return events
        if seen.has_moved:
            events += [] if helm.turns.flying else self._keys.release()
            return events + helm.steer(seen, now)
        if self._starter.is_due(now):
            events += self._starter.nudge(*self._lore.picture(seen, None), now, helm.ticks)
        return events

    def interrupt(self) -> None:
        self._keys.release()
        self._helm.let_go()

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        profile = profile.changed(rules=self._lore.as_table)
        if not self._keys.are_proven:
            return profile
        lag, latency = self._lag.likeliest
        timing = Timing(
            tick_ms=self._first_period and round(self._first_period * 1000, 1),
            lag_ticks=lag,
            latency_ms=round(latency * 1000),
            hold_keys=self._keys.holds,
        )
        return profile.changed(timing=timing, keys=dict(self._keys.layout))

    def _observe(self, seen: SnakeSighting, captured: float, now: float) -> None:
        before, self._seen = self._seen, seen
        if before is None or self._lives.is_another_snake(seen, before):
            if before and self._lives.is_under_way:
                self._end(before)
            self._begin(seen, now)
        elif seen.entered:
            self._stepped(seen, before, captured, now)
        else:
            self._lore.growth.saw(seen)
            if not seen.has_moved and seen.body != before.body:
                self._starter.reconsider(now, self._helm.ticks)

    def _begin(self, seen: SnakeSighting, now: float) -> None:
        self._lives.begin(seen)
        self._lore.begin(len(seen.body))
        self._helm.begin(self._first_period)
        self._starter.begin(now)

    def _stepped(
        self, seen: SnakeSighting, before: SnakeSighting, captured: float, now: float
    ) -> None:
        if not before.has_moved:
            self._keys.started()
            if not self._lives.is_under_way:
                self._begin(seen, now)
        self._helm.stepped(seen, before, captured, self._looked, now)
        self._lore.stepped(seen, before)
        self._lives.stepped(seen)
        self._starter.put_off(now, self._helm.ticks)
        if self._lives.steps == SETTLED_STEPS:
            self._first_period = self._helm.ticks.period

    def _stopped(self, last: SnakeSighting) -> None:
        """At a crash, with a full board, or for a pause."""
        if self._lore.is_over(last, self._helm.heading, self._helm.course):
            self._end(last)
        else:
            self._lives.phase = Phase.PAUSED
        self._helm.let_go()

    def _end(self, last: SnakeSighting) -> None:
        helm, won = self._helm, self._lore.is_full(last)
        self._lives.phase = Phase.WON if won else Phase.LOST
        if won:
            return
        if helm.turns.flying and self._lore.crashes_ahead(last, helm.heading, len(helm.course)):
            helm.turns.came_too_late()
        else:
            self._lore.blame(last, helm.heading, helm.course)
