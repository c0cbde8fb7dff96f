"""The solvers that weigh features: every one but `attack`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from screenbot.tetris.board import Board
from screenbot.tetris.kernels import base, survival
from screenbot.tetris.kernels.base import Ints, Records
from screenbot.tetris.movegen import Keys, can_tuck, open_drop_keys, open_drops
from screenbot.tetris.pieces import PIECES
from screenbot.tetris.rules import MOST_PREVIEWS, Action, Placement, Reach, Rules, State
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.roots import Roots, bag_bits, ceiling
from screenbot.tetris.weights import Weights

NEVER, ALWAYS = -100, 100
FULL_EFFORT_MS = 3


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
    finalists: int = 4
    """How many lines are judged by that average."""
    replies: int = 2
    """How many placements of the first unknown piece are followed to the second."""
    margin: float = 10.0
    """How far a finalist or a reply may trail the best."""
    slack: float = math.inf
    """How far a rough guess at a move may trail the best before the move is passed over."""


class Survivor(Picker):
    """Plays the placement with the best score, and looks no further."""

    def __init__(self, weights: Weights, move_ms: float | None = None) -> None:
        self._weights = weights
        self._hurried = move_ms is not None and move_ms < FULL_EFFORT_MS
        self._nodes = np.zeros((2, survival.MAX_BEAM), survival.NODE)
        self._search = np.zeros(1, survival.SEARCH)
        self._prepared_for: object = None

    def effort(self, rules: Rules, board: Board, known: int) -> Effort:
        """`known` is the length of the queue."""
        return Effort()

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        effort = self.effort(rules, state.board, len(roots.queue))
        queue, beyond = roots.queue[: effort.previews], roots.queue[effort.previews :]
        bag = 1 << int(beyond[0]) if len(beyond) else bag_bits(state.bag)
        search = self._prepared(rules, state.board, effort)
        return survival.choose(search, self._nodes, roots.moves, queue, bag)

    def play_out(self, rules: Rules, board: Board, pieces: Ints, tally: Records) -> Board | None:
        """The board after `survival.play_out`, or None after a top-out."""
        search = self._prepared(rules, board, self.effort(rules, board, 0))
        if survival.play_out(search, self._nodes, pieces, tally):
            return None
        return Board(board.height, tuple(search["board"][0, 1 : board.width + 1].tolist()))

    def _prepared(self, rules: Rules, board: Board, effort: Effort) -> Records:
        wanted = dict(rules.rotation), rules.actions, rules.reach, board.width, board.height, effort
        if wanted != self._prepared_for:
            self._search, self._prepared_for = self._new_search(rules, board, effort), wanted
        self._search["board"] = base.padded(board.columns)
        return self._search

    def _new_search(self, rules: Rules, board: Board, effort: Effort) -> Records:
        search = np.zeros(1, survival.SEARCH)
        for name, weight in self._weights.items():
            search[name] = weight
        for name in {each.name for each in fields(effort)} - {"previews"}:
            search[name] = getattr(effort, name)
        search["width"], search["ceiling"] = board.width, ceiling(rules, board)
        search["left_full"] = search["right_full"] = base.WALL
        for index, piece in enumerate(PIECES):
            drops = open_drops(rules, piece, board.width)
            search["drops"][0, index, : len(drops)] = drops
            search["drops"][0, index, :, base.SPARE] = base.NO_PIECE
            search["drop_counts"][0, index] = len(drops)
        return search


class Searcher(Survivor):
    """Plays the known pieces ahead, and averages over unknown ones."""

    needs_every_move = False

    def effort(self, rules: Rules, board: Board, known: int) -> Effort:
        if self._hurried:
            return Effort(previews=2, beam=4, slack=12)
        if rules.reach is Reach.ABOVE and not known:
            # A greedy move takes a microsecond here, and a search a hundred: keep it for danger.
            wary, alarmed = board.height * 2 // 5 + 3, board.height * 2 // 5
            return Effort(wary=wary, alarmed=alarmed, slack=12)
        if known >= 3:
            return Effort(MOST_PREVIEWS, beam=12, wary=board.height // 2, slack=12)
        return Effort(MOST_PREVIEWS, beam=12, wary=ALWAYS, alarmed=ALWAYS, slack=12)


class Sprinter(Survivor):
    """Never soft-drops. Its beam is wide, since the cheapest line is seldom the neatest."""

    def pick(self, rules: Rules, state: State, roots: Roots) -> int:
        moves = roots.moves
        self._prepared(rules, state.board, self.effort(rules, state.board, len(roots.queue)))
        is_held = base.PIECE_OF_SHAPE[moves[:, base.SHAPE]] != PIECES.index(state.piece)
        moves[:, base.KEYS] = self._frames[moves[:, base.SHAPE], moves[:, base.X]] + is_held
        return super().pick(rules, state, roots)

    def _new_search(self, rules: Rules, board: Board, effort: Effort) -> Records:
        search = super()._new_search(rules, board, effort)
        self._frames = np.full((len(base.MASKS), base.PADDED), 2 * board.width)
        """By shape and column."""
        for drops, piece in zip(search["drops"][0], PIECES, strict=True):
            for move, keys in zip(drops, open_drop_keys(rules, piece, board.width), strict=False):
                self._frames[move[base.SHAPE], move[base.X]] = move[base.KEYS] = frames_for(keys)
        return search

    def choose(
        self, rules: Rules, state: State, candidates: Sequence[Placement] | None = None
    ) -> Placement | None:
        dropping = replace(rules, reach=Reach.DROPS) if can_tuck(rules) else rules
        return super().choose(dropping, state, candidates)

    def effort(self, rules: Rules, board: Board, known: int) -> Effort:
        return Effort(MOST_PREVIEWS, beam=4 if self._hurried else 40, wary=ALWAYS, slack=12)


def frames_for(keys: Keys) -> int:
    """A tap is down for a frame and up for one, and turns go beside shifts."""
    shifts = keys.count(Action.LEFT) + keys.count(Action.RIGHT)
    return max(0, 2 * max(shifts, len(keys) - shifts) - 1)
