"""A Snake game that is its own screen and keyboard, with the habits of real ones."""

import random
from dataclasses import dataclass, field, replace

from screenbot.control.keys import ARROWS
from screenbot.core.stages import PilotOptions
from screenbot.loop.player import Player
from screenbot.snake.screen.game import GAME
from tests.snake.screen.painting import Look, paint, profile_of
from tests.support.fakes import FakeClock, FakeKeyboard
from tests.support.faults import Faults, faulty_devices

DELTAS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
FRAME = 1 / 60


@dataclass(frozen=True)
class Habits:
    cols: int = 10
    rows: int = 8
    tick: float = 0.08
    jitter: float = 0.0
    speedup: float = 1.0
    length: int = 3
    growth: int = 1
    wrap: bool = False
    tail_follows: bool = False
    foods: int = 1
    poisons: int = 0
    walls: tuple = ()
    waits: bool = True
    input: str = "last"  # or: queue; naive, which lets two keys reverse the snake; polled; at once
    lag: int = 0  # ticks for which a key waits
    drawing: str = "now"  # or: behind, by a tick; sliding; ahead, sliding before the move is made
    keys: dict = field(default_factory=lambda: ARROWS)
    again_after: float | None = None
    look: Look = field(default_factory=Look)


class SimulatedSnake(FakeKeyboard):
    def __init__(self, clock, habits, seed=0):
        super().__init__(clock)
        self.habits, self.random = habits, random.Random(seed)
        self.bounds = paint(habits.look, habits.cols, habits.rows, []).box
        self.scores, self.wins, self.most_keys_in_a_tick = [], 0, 0
        self.paused, self._drawn = False, (None, None)
        self._new_game()

    def _new_game(self):
        habits = self.habits
        self.body = [(habits.length - i, habits.rows // 2) for i in range(habits.length)]
        self.heading = self.wanted = (1, 0)
        self.delayed, self.steps = [], 0
        self.queue, self.owed, self.keys_in_tick = [], 0, 0
        self.food, self.poison, self.ended_at = [], [], None
        self._scatter(self.food, habits.foods)
        self._scatter(self.poison, habits.poisons)
        self.tick, self.before = habits.tick, (self.body, list(self.food))
        self.next_tick = None if habits.waits else self.clock.now() + self.tick
        self.scores.append(0)

    def _scatter(self, things, count):
        taken = {*self.body, *self.food, *self.poison, *self.habits.walls}
        cells = [(c, r) for c in range(self.habits.cols) for r in range(self.habits.rows)]
        free = [cell for cell in cells if cell not in taken]
        things += self.random.sample(free, min(count, len(free)))

    def pressed(self, key):
        self._catch_up()
        way = self._way_of(key)
        if way is None or self.ended_at is not None:
            return
        self.keys_in_tick += 1
        self.most_keys_in_a_tick = max(self.most_keys_in_a_tick, self.keys_in_tick)
        if self.next_tick is None:
            self.next_tick = self.clock.now() + self.tick
        if self.habits.lag:
            self.delayed.append((self.steps + self.habits.lag, way))
        elif self.habits.input == "queue":
            self.queue.append(way)
        elif self.habits.input != "polled":
            self._steer(way, self.wanted if self.habits.input == "naive" else self.heading)
        if self.habits.input == "at once" and self.wanted != self.heading:
            self.next_tick = self.clock.now() + FRAME

    def up(self, key):
        self._catch_up()
        super().up(key)

    def _way_of(self, key):
        return next((DELTAS[move] for move, own in self.habits.keys.items() if own == key), None)

    def _steer(self, way, against):
        if way and way != (-against[0], -against[1]):
            self.wanted = way

    def _catch_up(self):
        now, again = self.clock.now(), self.habits.again_after
        if self.paused and self.next_tick is not None:
            self.next_tick = now + self.tick
        while self.ended_at is None and self.next_tick is not None and self.next_tick <= now:
            self._step()
            self.next_tick += self.tick + self.random.uniform(-1, 1) * self.habits.jitter
        if self.ended_at is not None and again is not None and now > self.ended_at + again:
            self._new_game()

    def _next_head(self):
        col, row = (a + b for a, b in zip(self.body[0], self.wanted, strict=True))
        return (col % self.habits.cols, row % self.habits.rows) if self.habits.wrap else (col, row)

    def _step(self):
        habits, self.keys_in_tick = self.habits, 0
        for _, way in (key for key in self.delayed if key[0] == self.steps):
            self._steer(way, self.heading)
        self.steps += 1
        if self.queue:
            self._steer(self.queue.pop(0), self.heading)
        for key in sorted(self.held) if habits.input == "polled" else ():
            self._steer(self._way_of(key), self.heading)
        self.heading, self.before, head = (
            self.wanted,
            (self.body, list(self.food)),
            self._next_head(),
        )
        self.owed += habits.growth * (head in self.food)
        kept = self.body if self.owed else self.body[:-1]
        inside = 0 <= head[0] < habits.cols and 0 <= head[1] < habits.rows
        deadly = {*(kept if habits.tail_follows else self.body), *habits.walls, *self.poison}
        if not inside or head in deadly:
            self.ended_at = self.next_tick
            return
        self.body, self.owed = [head, *kept], max(0, self.owed - 1)
        if head in self.food:
            self.food.remove(head)
            self._scatter(self.food, 1)
            self.scores[-1] += 1
            self.tick *= habits.speedup
        if len(self.body) == habits.cols * habits.rows - len(habits.walls):
            self.wins, self.ended_at = self.wins + 1, self.next_tick

    def _shown(self):
        drawing, (old_body, old_food) = self.habits.drawing, self.before
        if drawing == "behind":
            return old_body, old_food
        if drawing == "now" or self.next_tick is None or self.ended_at is not None:
            return self.body, list(self.food)
        frame_time = self.clock.now() // FRAME * FRAME
        phase = min(1, max(0, 1 - (self.next_tick - frame_time) / self.tick))
        start, end = old_body, self.body
        if drawing == "ahead":
            start, end = self.body, [self._next_head(), *self.body[:-1]]
        tip, tail = _between(start[0], end[0], phase), _between(start[-1], end[-1], phase)
        return [tip, *end[1:], tail], list(self.food)

    def grab(self, box):
        self._catch_up()
        habits, shown = self.habits, self._shown()
        if self._drawn[0] != (shown, habits.look):
            scene = (*shown, habits.walls, self.poison, self.scores[-1])
            self._drawn = (shown, habits.look), paint(habits.look, habits.cols, habits.rows, *scene)
        return replace(self._drawn[1], time=self.clock.now())


def _between(start, end, phase):
    if abs(start[0] - end[0]) + abs(start[1] - end[1]) > 1:
        return end
    return tuple(a + (b - a) * phase for a, b in zip(start, end, strict=True))


def game_and_player(habits, faults=None, seed=0, solver="best", **known):
    """A game, and a player that has calibrated on a glance at it."""
    clock = FakeClock()
    game = SimulatedSnake(clock, habits, seed)
    frames = []
    for _ in range(4):
        frames.append(game.grab(game.bounds))
        clock.sleep(habits.tick)
    profile = GAME.learn(
        frames, profile_of(habits.cols, habits.rows, **{"keys": ARROWS} | known), ()
    )
    devices = faulty_devices(game, clock, faults or Faults(), seed)
    return game, Player(GAME, profile, devices, PilotOptions(solver))
