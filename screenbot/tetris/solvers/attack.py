"""`attack`: tetrises, T-spins, back-to-back and combos."""

from time import perf_counter

import numpy as np

from screenbot.tetris.board import SKY, Board
from screenbot.tetris.kernels import attack, base
from screenbot.tetris.kernels.base import Records
from screenbot.tetris.movegen import can_tuck, open_drops
from screenbot.tetris.pieces import PIECES
from screenbot.tetris.rules import MOST_PREVIEWS, Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.roots import INDEX, Roots, ceiling
from screenbot.tetris.solvers.survival import Searcher
from screenbot.tetris.tables import piece_table
from screenbot.tetris.weights import WEIGHTS, Weights

USUAL_BEAM = 300
WIDEST_BEAM = 2000
BEAM_A_MS = 10  # about half of what one core manages, so that the clock seldom has to step in
SAFE_SHARE = 0.7  # of the board's height: above it, only survival counts


class Attacker(Picker):
    def __init__(
        self, weights: Weights, move_ms: float | None = None, beam: int | None = None
    ) -> None:
        self._weights, self._move_ms = weights, move_ms
        usual = min(WIDEST_BEAM, 1 + int(move_ms * BEAM_A_MS)) if move_ms else USUAL_BEAM
        self._levels = np.zeros((2, beam or usual), attack.NODE)
        self._root = np.zeros(1, attack.NODE)
        self._search = np.zeros(1, attack.SEARCH)
        self._pieces = np.zeros(0)
        self._prepared_for: object = None
        self._survivor = Searcher(WEIGHTS["best"], move_ms)

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        deadline = perf_counter() + (self._move_ms or np.inf) / 1000
        self._prepare(rules, state.board)
        if state.board.stack_height > SAFE_SHARE * self._search["ceiling"][0]:
            return self._survivor.pick(rules, state, roots)
        root, level = self._root, self._levels[0]
        root["board"] = base.padded(state.board.columns)
        root["combo"], root["back_to_back"] = min(state.combo, SKY), state.back_to_back
        level = level[: attack.begin(self._search, root, roots.moves, level)]
        seconds_a_node = 0.0
        for depth, piece in enumerate(_known(state, roots), start=1):
            began = perf_counter()
            if began + 2 * seconds_a_node * len(level) > deadline or _agree(level):
                break
            below = self._levels[depth % 2]
            if not (size := attack.deepen(self._search, self._pieces, level, piece, below)):
                break
            seconds_a_node, level = (perf_counter() - began) / len(level), below[:size]
        return int(level["first"][level["node"][level["score"].argmax()]])

    def _prepare(self, rules: Rules, board: Board) -> None:
        wanted = dict(rules.rotation), rules.actions, rules.reach, board.width, board.height
        if wanted == self._prepared_for:
            return
        search = self._search
        for name, weight in self._weights.items():
            search[name] = weight
        search["width"], search["ceiling"] = board.width, ceiling(rules, board)
        search["tucks"], search["heights"], search["open"] = can_tuck(rules), SKY, 0
        for piece in PIECES:
            for move in open_drops(rules, piece, board.width):
                search["open"][0, move[base.SHAPE]] |= 1 << move[base.X]
        self._pieces = np.concatenate(
            [piece_table(rules.rotation[piece], rules.actions) for piece in PIECES]
        )
        self._prepared_for = wanted


def _known(state: State, roots: Roots) -> list[int]:
    """The queue, and then the last piece of a bag."""
    last = [INDEX[piece] for piece in state.bag] if len(state.bag) == 1 else []
    return [*roots.queue.tolist(), *last][: MOST_PREVIEWS + 1]


def _agree(level: Records) -> bool:
    return bool((level["first"] == level["first"][0]).all())
