"""What the built-in solvers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from screenbot.tetris.movegen import options
from screenbot.tetris.rules import Placement, Rules, State
from screenbot.tetris.solvers.roots import Roots


class Picker(ABC):
    """A `Solver` that keeps scratch space, and so serves one thread at a time."""

    offered = 0
    """How many placements it has chosen among so far."""
    needs_every_move = True
    """False if it does as well on a low stack without hold and tucks, which take time to press."""

    def choose(
        self, rules: Rules, state: State, candidates: Sequence[Placement] | None = None
    ) -> Placement | None:
        found = options(rules, state, candidates)
        if not len(found.moves):
            return None
        self.offered += len(found.moves)
        roots = Roots.of(rules, state, found)
        return roots.placement(self.pick(rules, state, roots))

    @abstractmethod
    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        """The index of one of `roots.moves`, of which there is at least one."""
