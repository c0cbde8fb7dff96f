"""A clock, a guard and a keyboard for running the real loop with no display."""

from screenbot.loop.player import Devices


class FakeClock:
    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += max(0.0, seconds)


class FakeGuard:
    def __init__(self):
        self.reason = None
        self.window = 1
        self.corner = False

    def obstacle(self, board):
        return self.reason

    def focused_window(self):
        return self.window

    def stop_requested(self):
        return self.corner


class FakePerson:
    """Makes each gesture at its time, and then calls `effect`."""

    def __init__(self, clock, gestures, effect=lambda: None):
        self.clock, self.pending, self.effect = clock, list(gestures), effect

    def gestures(self):
        due = [gesture for gesture in self.pending if gesture.time <= self.clock.now()]
        if due:
            del self.pending[: len(due)]
            self.effect()
        return due


class FakeKeyboard:
    """Keeps a log. A simulated game can subclass it and override `pressed` and `released`."""

    def __init__(self, clock):
        self.clock = clock
        self.held = set()
        self.log = []

    def pressed(self, key):
        pass

    def released(self, key):
        pass

    def down(self, key):
        self.log.append((self.clock.now(), "down", key))
        self.held.add(key)
        self.pressed(key)

    def up(self, key):
        self.log.append((self.clock.now(), "up", key))
        self.held.discard(key)
        self.released(key)

    def click(self, x, y):
        self.log.append((self.clock.now(), "click", (x, y)))

    def scroll(self, x, y, notches):
        self.log.append((self.clock.now(), "scroll", notches))

    def release_all(self):
        for key in sorted(self.held):
            self.up(key)


def devices_of(simulation, clock, guard=None):
    """For a simulated game that is both the screen and the keyboard."""
    return Devices(simulation, simulation, guard or FakeGuard(), clock)
