"""Turns a rotation system into the arrays that the kernels read."""

from functools import lru_cache

import numpy as np

from screenbot.core.geometry import Cell
from screenbot.tetris.kernels import reach
from screenbot.tetris.kernels.base import Records
from screenbot.tetris.pieces import OUTLINES, Piece, Shape, corner, outline, piece_of
from screenbot.tetris.rotation import Kicks, Turns
from screenbot.tetris.rules import Action

KERNEL_KEYS = (Action.ROTATE_CW, Action.ROTATE_CCW, Action.LEFT, Action.RIGHT, Action.SOFT_DROP)


@lru_cache(maxsize=256)
def piece_table(turns: Turns, actions: frozenset[Action]) -> Records:
    """One `reach.PIECE`."""
    table = np.zeros(1, reach.PIECE)
    piece = table[0]
    outlines = [outline(shape) for shape in turns.shapes]
    piece["states"] = len(outlines)
    piece["is_t"] = piece_of(outlines[0]) is Piece.T
    for state, shape in enumerate(outlines):
        piece["shape"][state] = OUTLINES.index(shape)
        piece["twin"][state] = outlines.index(shape)
        if piece["is_t"]:
            piece["corners"][state] = [(x, -row) for x, row in _t_corners(shape)]
        for key, (to, kicks) in enumerate(_effects(turns, state)):
            tried = kicks[: reach.MAX_KICKS] if KERNEL_KEYS[key] in actions else ()
            piece["leads_to"][state, key], piece["tries"][state, key] = to, len(tried)
            (x, row), (to_x, to_row) = corner(turns.shapes[state]), corner(turns.shapes[to])
            for index, (right, down) in enumerate(tried):
                piece["shifts"][state, key, index] = to_x - x + right, row - to_row - down
    return table


def _effects(turns: Turns, state: int) -> list[tuple[int, Kicks]]:
    """For each of `KERNEL_KEYS`, the state that it leads to and the shifts that it tries."""
    states = len(turns.shapes)
    return [
        ((state + 1) % states, turns.cw[state]),
        ((state - 1) % states, turns.ccw[state]),
        (state, ((-1, 0),)),
        (state, ((1, 0),)),
        (state, ((0, 1),)),
    ]


def _t_corners(shape: Shape) -> list[Cell]:
    """The cells diagonal to a T's middle, beginning with the two beside its point."""

    def touching(cell: Cell) -> int:
        return sum(abs(cell[0] - x) + abs(cell[1] - y) == 1 for x, y in shape)

    x, y = max(shape, key=touching)
    diagonals = [(x + dx, y + dy) for dx in (-1, 1) for dy in (-1, 1)]
    return sorted(diagonals, key=touching, reverse=True)
