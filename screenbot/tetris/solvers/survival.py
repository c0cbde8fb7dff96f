"""The solvers that weigh features: every one but `attack`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from screenbot.tetris.board import Board
from screenbot.tetris.kernels import base, survival
from screenbot.tetris.kernels.base import Ints, Records
from screenbot.tetris.movegen import open_drops, options
from screenbot.tetris.pieces import PIECES
from screenbot.tetris.rules import Placement, Reach, Rules, State
from screenbot.tetris.solvers.roots import Roots, bag_bits, ceiling

NEVER, ALWAYS = -100, 100


@dataclass(frozen=True, slots=True)
class Effort:
    """How far to search. The default looks no piece ahead."""

    previews: int = 0
    """How many of the known pieces to play ahead."""
    beam: int = 1
    """How many lines to keep after each of them."""
    wary: int = NEVER
    """With this few rows left above the stack, average over one unknown piece."""
    alarmed: int = NEVER
    """With this few, over two."""
    finalists: int = 1
    """How many lines are judged by that average."""
    replies: int = 1
    """How many placements of the first unknown piece are followed to the second."""
    margin: float = 0.0
    """How far a finalist or a reply may trail the best."""


class Survivor:
    """Not for two threads at once: it keeps its scratch space."""

    def __init__(self, weights: Mapping[str, float], effort: Effort | None = None) -> None:
        self._effort = effort or Effort()
        self._weights = dict(weights)
        self._nodes = np.zeros((2, survival.MAX_BEAM), survival.NODE)
        self._search = np.zeros(1, survival.SEARCH)
        self._prepared_for: object = None

    def effort(self, rules: Rules, board: Board) -> Effort:
        return self._effort

    def choose(
        self, rules: Rules, state: State, candidates: Sequence[Placement] | None = None
    ) -> Placement | None:
        roots = Roots.of(rules, state, options(rules, state, candidates))
        if not len(roots.moves):
            return None
        effort = self.effort(rules, state.board)
        queue = roots.queue[: effort.previews]
        unseen = roots.queue[effort.previews :]
        bag = 1 << int(unseen[0]) if len(unseen) else bag_bits(state.bag)
        search = self._prepared(rules, state.board)
        return roots.placement(survival.choose(search, self._nodes, roots.moves, queue, bag))

    def play_out(self, rules: Rules, board: Board, pieces: Ints, tally: Ints) -> Board | None:
        """The board after `survival.play_out`, or None after a top-out."""
        search = self._prepared(rules, board)
        if survival.play_out(search, self._nodes, pieces, tally):
            return None
        return Board(board.height, tuple(search["board"][0, 1 : board.width + 1].tolist()))

    def _prepared(self, rules: Rules, board: Board) -> Records:
        """The kernel's `SEARCH`, set up for these rules and this board."""
        effort = self.effort(rules, board)
        wanted = dict(rules.rotation), rules.actions, rules.reach, board.width, board.height, effort
        if wanted != self._prepared_for:
            self._search = search = np.zeros(1, survival.SEARCH)
            for name, value in (self._weights | asdict(effort)).items():
                if name != "previews":
                    search[name] = value
            search["width"], search["ceiling"] = board.width, ceiling(rules, board)
            search["right_full"] = base.WALL
            for index, piece in enumerate(PIECES):
                drops = open_drops(rules, piece, board.width)
                search["drops"][0, index, : len(drops)] = drops
                search["drops"][0, index, :, base.SPARE] = base.NO_PIECE
                search["drop_counts"][0, index] = len(drops)
            self._prepared_for = wanted
        self._search["board"] = base.padded(board.columns)
        return self._search


class Best(Survivor):
    def effort(self, rules: Rules, board: Board) -> Effort:
        if rules.reach is Reach.ABOVE:
            return Effort(6, 8, 6, 3, 4, 2, 15.0)
        return Effort(6, 12, ALWAYS, ALWAYS if not rules.previews else 8, 4, 2, 15.0)
