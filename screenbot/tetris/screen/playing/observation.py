"""What a routine is given at each turn of the loop.

A routine is a generator. Each `yield` hands control back to the loop for a few milliseconds, and
gives the next observation. So it reads from top to bottom, and still never sleeps.
"""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

from screenbot.tetris.screen.estimate import TetrisEstimate


class Observation(NamedTuple):
    seen: TetrisEstimate
    captured: float
    """When the piece or the stack last changed."""
    now: float
    is_running: bool
    """Whether the present piece has moved at all, so that the game is not paused or waiting."""


class PieceLocked(Exception):
    """Raised in a routine when its piece has locked, so that it can learn from that."""

    def __init__(self, view: Observation) -> None:
        self.view = view


T = TypeVar("T")
Routine = Generator[None, Observation, T]
