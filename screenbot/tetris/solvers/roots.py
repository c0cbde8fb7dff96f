"""The first moves of a search, and the pieces that follow them, as the kernels take them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from screenbot.tetris.board import Board
from screenbot.tetris.kernels import base
from screenbot.tetris.kernels.base import Ints
from screenbot.tetris.movegen import Options
from screenbot.tetris.pieces import PIECES, Piece
from screenbot.tetris.rules import Action, Placement, Reach, Rules, State, can_spawn, lock

INDEX = {piece: index for index, piece in enumerate(PIECES)}
RISKY_HEADROOM = 8  # a piece is four rows tall, and the next may spawn four rows down


@dataclass(frozen=True, slots=True)
class Roots:
    """With hold, each turn chooses between the queue's next piece and a *spare*.

    An empty hold is no special case: the queue's first piece stands in as the spare.
    """

    moves: Ints
    queue: Ints
    placement: Callable[[int], Placement]

    @classmethod
    def of(cls, rules: Rules, state: State, options: Options) -> "Roots":
        queue = [INDEX[piece] for piece in state.queue]
        spare = base.NO_PIECE
        if Action.HOLD in rules.actions and (state.hold or queue):
            spare = INDEX[state.hold] if state.hold else queue.pop(0)
        moves, held = options.moves, np.array(options.held, bool)
        moves[:, base.SPARE] = np.where(held, INDEX[state.piece], spare)
        moves[:, base.KEYS] += held
        if kept := _survivable(rules, state, options):
            return cls(moves[kept], np.array(queue, np.int64), lambda i: options.placement(kept[i]))
        return cls(moves, np.array(queue, np.int64), options.placement)


def _survivable(rules: Rules, state: State, options: Options) -> list[int]:
    """Near the top, the moves after which the game goes on. Elsewhere none need be singled out."""
    board = state.board
    if rules.reach is Reach.ABOVE or board.height - board.stack_height > RISKY_HEADROOM:
        return []
    tops = options.moves[:, base.Y] + base.HEIGHTS[options.moves[:, base.SHAPE]]
    low = tops <= ceiling(rules, board)
    return [
        index
        for index, is_low in enumerate(low.tolist())
        if is_low or _survives(rules, state, options.placement(index))
    ]


def _survives(rules: Rules, state: State, placement: Placement) -> bool:
    after = lock(rules, state, placement)
    following = after.queue[:1] or PIECES
    return not after.topped_out and all(can_spawn(rules, after.board, each) for each in following)


def ceiling(rules: Rules, board: Board) -> int:
    """How high the stack can be without touching the rows in which pieces spawn."""
    if rules.reach is Reach.ABOVE:
        return board.height
    spawned = (turns.cells(turns.start(board.width)) for turns in rules.rotation.values())
    lowest = max(row for cells in spawned for _, row in cells)
    return board.height - min(max(0, lowest + 1), board.height // 2)


def bag_bits(bag: frozenset[Piece]) -> int:
    return sum(1 << INDEX[piece] for piece in bag or PIECES)
