"""Seeded faults between the real loop and a simulated game."""

import heapq
import random
from dataclasses import dataclass, replace
from itertools import count

from screenbot.loop.player import Devices
from screenbot.vision.frames import same_pixels
from tests.support.fakes import FakeGuard


@dataclass(frozen=True)
class Faults:
    """Rates are for each key press, or for each new picture."""

    lost_keys: float = 0.0
    late_keys: float = 0.0
    late_by: float = 0.04
    doubled_keys: float = 0.0
    dropped_frames: float = 0.0
    dropped_for: float = 0.034
    torn_frames: float = 0.0
    stalls_at: tuple[float, ...] = ()
    stall_for: float = 0.3


class FaultyLink:
    """A Screen, Keyboard and Clock before a game that catches up with the clock when called."""

    def __init__(self, game, clock, faults, seed):
        self.game, self.clock, self.faults = game, clock, faults
        self.bounds = game.bounds
        self.random = random.Random(seed)
        self.pending, self.order = [], count()
        self.stalls = sorted(faults.stalls_at)
        self.held, self.swallowed = set(), set()
        self.keys_blocked_until = self.frozen_until = 0.0
        self.shown = self.drawn = None

    def now(self):
        return self.clock.now()

    def sleep(self, seconds):
        if self.stalls and self.now() >= self.stalls[0]:
            del self.stalls[0]
            seconds += self.faults.stall_for
        end = self.now() + seconds
        while self.pending and self.pending[0][0] <= end:
            due, _, action, key = heapq.heappop(self.pending)
            self.clock.sleep(due - self.now())
            action(key)
        self.clock.sleep(end - self.now())

    def down(self, key):
        self.held.add(key)
        if self._happens(self.faults.lost_keys):
            self.swallowed.add(key)
            return
        if self._happens(self.faults.late_keys):
            self.keys_blocked_until = self.now() + self.faults.late_by
        self._deliver(self.game.down, key)
        if self._happens(self.faults.doubled_keys):
            self._deliver(self.game.up, key)
            self._deliver(self.game.down, key)

    def up(self, key):
        self.held.discard(key)
        if key in self.swallowed:
            self.swallowed.remove(key)
        else:
            self._deliver(self.game.up, key)

    def click(self, x, y):
        self.game.click(x, y)

    def scroll(self, x, y, notches):
        self.game.scroll(x, y, notches)

    def release_all(self):
        for key in sorted(self.held):
            self.up(key)

    def grab(self, box):
        frame = self.game.grab(box)
        is_new = self.drawn is not None and not same_pixels(frame, self.drawn)
        self.drawn = frame
        if self.shown is None or self.shown.box != frame.box:
            self.shown = frame
        elif is_new and self._happens(self.faults.dropped_frames):
            self.frozen_until = self.now() + self.faults.dropped_for
        elif is_new and self._happens(self.faults.torn_frames):
            torn, row = frame.image.copy(), self.random.randrange(len(frame.image))
            torn[row:] = self.shown.image[row:]
            self.shown = replace(frame, image=torn)
        elif self.now() >= self.frozen_until:
            self.shown = frame
        return replace(self.shown, time=frame.time)

    def _happens(self, rate):
        return self.random.random() < rate

    def _deliver(self, action, key):
        # A late key holds up those behind it, as in a real event queue.
        if self.now() < self.keys_blocked_until:
            heapq.heappush(self.pending, (self.keys_blocked_until, next(self.order), action, key))
        else:
            action(key)


def faulty_devices(simulation, clock, faults, seed=0, guard=None):
    link = FaultyLink(simulation, clock, faults, seed)
    return Devices(link, link, guard or FakeGuard(), link)
