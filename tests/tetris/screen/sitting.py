"""Calibrating on a simulated Tetris, and playing it through the real loop."""

from screenbot.core.profile import Board
from screenbot.core.stages import PilotOptions
from screenbot.loop.player import Player
from screenbot.tetris.screen.game import GAME
from screenbot.tetris.screen.profile import TetrisProfile
from tests.support.fakes import FakeClock, FakeGuard
from tests.support.faults import Faults, faulty_devices
from tests.tetris.screen.simulated import SimulatedTetris


def watched(game, rows=4):
    """Frames of a piece that falls while nobody presses a key."""
    frames = []
    for _ in range(rows):
        game.clock.sleep(game.quirks.gravity + 0.02)
        frames.append(game.grab(game.bounds))
    return frames


def calibrated(game, keys=None):
    keys = game.quirks.keys if keys is None else keys
    return GAME.learn(watched(game), TetrisProfile(board=Board.of(game.grid), keys=keys), ())


class Sitting:
    def __init__(self, quirks=None, faults=None, seed=0, keys=None, options=None, profile=None):
        self.clock, self.guard = FakeClock(), FakeGuard()
        self.game = SimulatedTetris(self.clock, quirks, seed)
        devices = faulty_devices(self.game, self.clock, faults or Faults(), seed, self.guard)
        profile = profile or calibrated(self.game, keys)
        self.player = Player(GAME, profile, devices, options or PilotOptions())
        self.misplaced = 0
        self._locks = 0

    @property
    def status(self):
        return self.player.pilot.status

    def play(self, seconds, lines=None):
        def stopped():
            return lines is not None and self.status.score >= lines

        self.player.run(seconds=seconds, stopped=stopped, observers=[self._check_locks])
        return self

    def _check_locks(self, moment):
        for cells in self.game.locks[self._locks :]:
            self.misplaced += cells != moment.status.plan.cells
        self._locks = len(self.game.locks)
