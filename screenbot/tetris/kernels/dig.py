"""A beam search for the fewest pieces through rows of garbage, one level a call.

A row above the garbage must be cleared only if it has a block over a hole. So a board is valued by
the rows that cover each of the next holes, and by how hard those are to fill.
"""

import numpy as np

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels.base import (
    NO_PIECE,
    PADDED,
    SPARE,
    WALL,
    Ints,
    Record,
    Records,
    bit_count,
    bit_length,
    inlined,
    inner,
    kernel,
)
from screenbot.tetris.kernels.beam import (
    I_PIECE,
    SHARED_FIELDS,
    T_PIECE,
    admit,
    clear,
    is_new,
    landings,
    overflow,
    place,
)

FEATURES = (
    # Rewards.
    "dug_rows", "burnt_rows", "delay",
    # Of the rows that cover a hole. Each counts `fading` times as much for the hole after.
    "covers", "empty_cells", "gaps", "nested_covers", "shaft", "fading", "later_fading",
    # Of the whole stack above the garbage.
    "holes", "overhangs", "row_transitions", "rows", "bumps", "bumps_squared", "pillars",
    "upper_height", "spare_i", "spare_t",
)  # fmt: skip
HOLES_AHEAD = 4

SEARCH = np.dtype(
    [*((name, "f8") for name in FEATURES), ("hole_columns", "i8", SKY), *SHARED_FIELDS], align=True
)


@inlined
def _covers(s: Record, stack: Ints, garbage: int) -> float:
    """The work of uncovering each hole in turn. `stack` is the part above the garbage."""
    value, weight, gone = 0.0, 1.0, 0
    for depth in range(min(garbage, HOLES_AHEAD)):
        hole = s.hole_columns[garbage - 1 - depth]
        covers, nested = stack[hole] & ~gone, 0
        if covers:
            for x in range(1, s.width + 1):
                empty = covers & ~stack[x]
                nested |= stack[x] & -(empty & -empty)
            nested &= ~covers & ~gone
            rows, cells, gaps = covers | nested, 0, 0
            for x in range(1, s.width + 1):
                cells += bit_count(rows & ~stack[x])
                gaps += bit_count(rows & ~stack[x] & stack[x - 1])
            gone |= rows
            value += weight * (s.covers * bit_count(covers) + s.nested_covers * bit_count(nested))
            value += weight * (s.empty_cells * cells + s.gaps * gaps)
        value += weight * s.shaft * min(2, bit_count(stack[hole - 1] & stack[hole + 1] & ~gone))
        weight *= (s.later_fading if depth else s.fading) / 100
    return value


@inlined
def _shape(s: Record, stack: Ints, garbage: int) -> float:
    blocks = holes = overhangs = transitions = bumps = squares = pillars = 0
    for x in range(1, s.width + 1):
        s.heights[x] = bit_length(stack[x])
        blocks |= stack[x]
    for x in range(1, s.width + 1):
        height, left, right = s.heights[x], s.heights[x - 1], s.heights[x + 1]
        covered = ~stack[x] & (1 << height) - 1
        if covered:
            reach = min(max(left, s.heights[max(0, x - 2)]), max(right, s.heights[x + 2]))
            overhangs += bit_count(covered >> reach)
            holes += bit_count(covered)
        transitions += bit_count(stack[x - 1] & ~stack[x] & blocks)
        pillars += int(min(left, right) - height > 2)
        step = height - left if x > 1 else 0
        bumps += abs(step)
        squares += step * step
    top = bit_length(blocks)
    return float(
        s.holes * (holes - overhangs)
        + s.overhangs * overhangs
        + s.row_transitions * transitions
        + s.rows * top
        + s.bumps * bumps
        + s.bumps_squared * squares
        + s.pillars * pillars
        + s.upper_height * max(0, garbage + top + 6 - s.ceiling)
    )


@inner
def _try(s: Record, parent: Record, move: Ints, spare: int, first: int, below: Records) -> None:
    """Play a move, and keep the result in `below` if it is new and among the best."""
    place(s, parent, move)
    board, full = s.after, (1 << parent.garbage) - 1
    for x in range(1, s.width + 1):
        full &= board[x]
    dug, rows = bit_count(full), clear(s, board)
    garbage = parent.garbage - dug
    rewards = parent.rewards + overflow(s, move) + s.dug_rows * dug + s.delay * garbage
    rewards += s.burnt_rows * (rows - dug)
    if not is_new(s, board, spare * 64 + garbage, rewards):
        return
    for x in range(PADDED):
        s.valued[x] = board[x] >> garbage if 0 < x <= s.width else WALL
    score = rewards + _covers(s, s.valued, garbage) + _shape(s, s.valued, garbage)
    score += s.spare_t * (spare == T_PIECE) + s.spare_i * (spare == I_PIECE)
    if s.size == len(below) and score <= below[0].score:
        return
    node = below[admit(s, below, score)]
    for x in range(PADDED):
        node.board[x] = board[x]
    node.rewards, node.spare, node.first, node.garbage = rewards, spare, first, garbage


@kernel
def begin(search: Records, root: Records, moves: Ints, below: Records) -> int:
    """Fill `below` with the best of `moves`, and count them."""
    s = search[0]
    s.size, s.stamp = 0, s.stamp + 1
    for index in range(len(moves)):
        _try(s, root[0], moves[index], moves[index, SPARE], index, below)
    return int(s.size)


@kernel
def deepen(search: Records, pieces: Records, level: Records, piece: int, below: Records) -> int:
    """Fill `below` with the best that `piece` or a spare makes of `level`, and count them."""
    s = search[0]
    s.size, s.stamp = 0, s.stamp + 1
    for index in range(len(level)):
        node = level[index]
        for held in range(2 if node.spare != piece else 1):
            played, spare = (node.spare, piece) if held else (piece, node.spare)
            if played != NO_PIECE:
                for move in range(landings(search, pieces[played], node.board)):
                    _try(s, node, s.moves[move], spare, node.first, below)
    return int(s.size)
