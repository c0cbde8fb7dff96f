"""What a solver is."""

from collections.abc import Sequence
from typing import Protocol

from screenbot.tetris.rules import Placement, Rules, State


class Solver(Protocol):
    def choose(
        self, rules: Rules, state: State, candidates: Sequence[Placement] | None = None
    ) -> Placement | None:
        """One of `candidates`, which by default are `placements(rules, state)`.

        None only if there are none. Any state may come at any time, under any rules.
        """
