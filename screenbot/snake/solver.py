"""What a solver is."""

from collections.abc import Sequence
from typing import Protocol

from screenbot.snake.rules import Move, Rules, State


class Solver(Protocol):
    def plan(self, rules: Rules, state: State) -> Sequence[Move]:
        """The move to make now, then any that are meant to follow it. Never empty.

        Any state may come at any time, under any rules: a solver may remember a plan to save time,
        but must check that it still holds. When every move crashes, it still names one.
        """
