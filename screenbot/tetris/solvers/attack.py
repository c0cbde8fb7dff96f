"""The solvers that play for points: `attack`, `tetrises`, and `score`, which picks between them."""

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels import attack
from screenbot.tetris.rules import Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.beam import BeamSolver, Style
from screenbot.tetris.solvers.roots import Roots
from screenbot.tetris.weights import WEIGHTS

STEEPEST = 3.0  # rows a key, from which a piece can climb nothing
SPIN_PREVIEWS = 3  # with fewer, a slot waits too long for its T
SPIN_GRAVITY = 0.7  # rows a key, from which pieces fall into a slot that they should cross


def rows_a_key(rules: Rules) -> float:
    return rules.timing.key / rules.timing.row if rules.timing else 0.0


class Attacker(BeamSolver):
    """Tetrises, T-spins, back-to-back and combos."""

    style = Style(attack, beam=300, safe_share=0.7)

    def describe(self, rules: Rules, state: State) -> None:
        self._root["combo"], self._root["back_to_back"] = min(state.combo, SKY), state.back_to_back
        self._search["rows_a_key"] = min(rows_a_key(rules), STEEPEST)


class Stacker(Attacker):
    """Keeps a well at the wall, and a stack that falling pieces can cross."""

    style = Style(attack, beam=120, safe_share=0.8)


class Scorer(Picker):
    def __init__(self, move_ms: float | None = None) -> None:
        self._attacker = Attacker(WEIGHTS["attack"], move_ms)
        self._stacker = Stacker(WEIGHTS["tetrises"], move_ms)

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        can_spin = len(state.queue) >= SPIN_PREVIEWS and rows_a_key(rules) < SPIN_GRAVITY
        return (self._attacker if can_spin else self._stacker).pick(rules, state, roots)
