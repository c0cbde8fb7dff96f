"""A beam through the known pieces, whose best lines are then judged over one unknown piece."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from types import ModuleType
from typing import ClassVar

import numpy as np

from screenbot.tetris.board import SKY, Board
from screenbot.tetris.kernels import base
from screenbot.tetris.kernels.base import Records
from screenbot.tetris.kernels.beam import NODE
from screenbot.tetris.movegen import can_tuck, open_drops
from screenbot.tetris.pieces import PIECES
from screenbot.tetris.rules import MOST_PREVIEWS, Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.roots import INDEX, Roots, ceiling
from screenbot.tetris.solvers.survival import Searcher
from screenbot.tetris.tables import piece_table
from screenbot.tetris.weights import WEIGHTS

WIDEST_BEAM = 2000
BEAM_A_MS = 10  # about half of what one core manages, so that the clock seldom has to step in
FINALIST_SHARE = 0.1  # of the beam


@dataclass(frozen=True)
class Style:
    """What sets one such solver apart, besides its weights."""

    kernels: ModuleType
    """Has `SEARCH`, `begin` and `deepen`."""
    beam: int
    safe_share: float
    """Of the board's height: above it, only survival counts."""


class BeamSolver(Picker):
    style: ClassVar[Style]

    def __init__(
        self, weights: Mapping[str, float], move_ms: float | None = None, beam: int | None = None
    ) -> None:
        self._weights, self._move_ms = weights, move_ms
        usual = min(WIDEST_BEAM, 1 + int(move_ms * BEAM_A_MS)) if move_ms else self.style.beam
        self._levels = np.zeros((2, beam or usual), NODE)
        self._root, self._reply = np.zeros(1, NODE), np.zeros(1, NODE)
        self._search = np.zeros(1, self.style.kernels.SEARCH)
        self._pieces = np.zeros(0)
        self._prepared_for: object = None
        self._survivor = Searcher(WEIGHTS["best"], move_ms)

    def describe(self, rules: Rules, state: State) -> None:
        """Tell the search and its root what they need besides the board."""

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        deadline, kernels = perf_counter() + (self._move_ms or np.inf) / 1000, self.style.kernels
        self._prepare(rules, state.board)
        if state.board.stack_height > self.style.safe_share * self._search["ceiling"][0]:
            return self._survivor.pick(rules, state, roots)
        root, level = self._root, self._levels[0]
        root["board"] = base.padded(state.board.columns)
        self.describe(rules, state)
        level = level[: kernels.begin(self._search, root, roots.moves, level)]
        seconds_a_node, known = 0.0, roots.queue.tolist()[:MOST_PREVIEWS]
        unknown = [INDEX[piece] for piece in PIECES if piece in (state.bag or PIECES)]
        if len(roots.queue) > len(known):
            unknown = [int(roots.queue[len(known)])]
        if len(unknown) == 1:
            known, unknown = known + unknown, []
        for depth in range(1, len(known) + 1 + bool(unknown)):
            began = perf_counter()
            if began + 2 * seconds_a_node * len(level) > deadline or _agree(level):
                break
            if depth > len(known):
                return self._best_on_average(level, unknown)
            below = self._levels[depth % 2]
            size = kernels.deepen(self._search, self._pieces, level, known[depth - 1], below)
            if not size:
                break
            seconds_a_node, level = (perf_counter() - began) / len(level), below[:size]
        return int(level["first"][level["node"][level["score"].argmax()]])

    def _best_on_average(self, level: Records, pieces: list[int]) -> int:
        count = 1 + int(FINALIST_SHARE * self._levels.shape[1])
        finalists = level[level["node"][np.argsort(-level["score"], kind="stable")[:count]]]
        deepen, reply, scores = self.style.kernels.deepen, self._reply, self._reply["score"]
        totals = np.zeros(len(finalists))
        for index in range(0 if _agree(finalists) else len(finalists)):
            for piece in pieces:
                fits = deepen(
                    self._search, self._pieces, finalists[index : index + 1], piece, reply
                )
                totals[index] += scores[0] if fits else -np.inf
        return int(finalists["first"][totals.argmax()])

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


def _agree(level: Records) -> bool:
    return bool((level["first"] == level["first"][0]).all())
