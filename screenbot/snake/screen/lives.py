"""Tells when a life begins, pauses and ends, in games that may show none of it."""

from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.stages import Phase

SHORTER = 2  # a snake that is shorter by more is a new one
NEARBY = 6  # and so is one that has not grown, and is further away than this
ONE_STEP = 2  # how far a head seems to go in a step, if it was drawn ahead and then turned


class Lives:
    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self.phase = Phase.WAITING
        self.score = 0
        self.steps = 0
        """The steps seen in this life."""
        self._first_length = 0

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    def is_another_snake(self, seen: SnakeSighting, before: SnakeSighting) -> bool:
        if not before.has_moved:
            return False
        start = seen.entered[0] if seen.entered else seen.body[0]
        away = self._lattice.distance(start, before.body[0])
        if seen.has_moved and (away <= ONE_STEP or before.body[0] in seen.body):
            return False
        if len(seen.body) < len(before.body) - SHORTER:
            return True
        return len(seen.body) <= self._first_length and (away > NEARBY or not self.is_under_way)

    def begin(self, seen: SnakeSighting) -> None:
        """A new snake is on the board. Its life counts from its first step."""
        self.steps, self._first_length = 0, len(seen.body)

    def stepped(self, seen: SnakeSighting) -> None:
        self.score = (self.score if self.is_under_way else 0) + bool(seen.ate)
        self.steps += 1
        self.phase = Phase.PLAYING
