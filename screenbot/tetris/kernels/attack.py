"""A beam search for attack, one level a call, over every tuck and spin.

A line of play is worth its *rewards* and the *value* of its last board. That board is valued as if
the T-spins that stand ready on it had been played, so that their roofs do not count as holes.
"""

import numpy as np

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels.base import (
    INDEX,
    NO_PIECE,
    PADDED,
    PIECE_OF_SHAPE,
    SHAPE,
    SPARE,
    SPIN,
    WALL,
    Ints,
    Record,
    Records,
    Y,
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
from screenbot.tetris.kernels.reach import FULL_SPIN, NO_SPIN
from screenbot.tetris.rules import (
    COMBO_ATTACK,
    PERFECT_CLEAR_ATTACK,
    ROW_ATTACK,
    SPIN_ATTACK_A_ROW,
)

FEATURES = (
    # Rewards.
    "attack", "burnt_rows", "tetris", "spin_single", "spin_triple", "wasted_t", "landing_height",
    # The value of a board.
    "back_to_back", "spare_t", "spare_i", "slot_0", "slot_1", "slot_2", "slot_3", "second_slot",
    "holes", "overhangs", "hole_depth", "rows_with_holes", "row_transitions", "bumps",
    "bumps_squared", "diversity", "height", "upper_height", "well_depth", "well_at_wall",
    "well_near_wall", "level_well",
    # For a stack that must wait long for an I, and be climbed under gravity.
    "tetris_ready", "shafts", "crowding", "climbs", "in_the_way",
)  # fmt: skip
DEEPEST_WELL = 4
REACTION_KEYS = 2  # the time before a piece's first key
STEEPEST_FLIGHT = 1.2  # rows a key. Under more, a piece slides over the stack
ROOMY_SHARE = 0.3  # of the board's height, up to which a stack is not crowded

SEARCH = np.dtype(
    [*((name, "f8") for name in FEATURES), ("rows_a_key", "f8"), *SHARED_FIELDS], align=True
)


# The value of a board.


@inner
def _cut_slot(s: Record, board: Ints) -> int:
    """Spin a T into a slot that stands ready. Gives the rows cleared, or -1 if none does."""
    for x in range(1, s.width + 1):
        roofed = board[x]
        if not roofed & roofed + 1:
            continue
        for side in (-1, 1):
            near, far = board[x + side], board[x + 2 * side] if x + side else WALL
            y = bit_length(far)  # the T points down, with one arm under the roof
            if bit_length(near) < y < SKY - 4 and roofed >> y - 1 & 7 == 0b101:
                board[x] |= 1 << y
                board[x + side] |= 3 << y - 1
                board[x + 2 * side] |= 1 << y
                return clear(s, board)
            y = bit_length(near) - 3  # it slides under the roof, and is kicked down upright
            if (
                0 <= y < SKY - 8
                and near >> y == 0b101
                and roofed >> y & 31 == 0b10000
                and board[x - side] >> y & 0b101 == 0b101
                and bit_length(far) <= y + 3
                and bit_length(board[x + 3 * side]) <= y + 3
            ):
                board[x] |= 7 << y
                board[x + side] |= 2 << y
                return clear(s, board)
    return -1


@inlined
def _slots(s: Record, board: Ints) -> float:
    value = 0.0
    for slot in range(2 * s.tucks):
        for x in range(PADDED):
            s.cut[x] = board[x]
        rows = _cut_slot(s, s.cut)
        if rows < 0:
            break
        value += (s.slot_0, s.slot_1, s.slot_2, s.slot_3)[rows] + s.second_slot * slot
        if rows == 0:
            break
        for x in range(PADDED):
            board[x] = s.cut[x]
    return value


@inlined
def _flaws(s: Record, board: Ints) -> float:
    holes = overhangs = buried = rows = gaps = 0
    for x in range(1, s.width + 1):
        column = board[x]
        covered = ~column & (1 << s.heights[x]) - 1
        gaps += bit_count(board[x - 1] & ~column)
        if covered:
            left = max(s.heights[x - 1], s.heights[max(0, x - 2)])
            right = max(s.heights[x + 1], s.heights[x + 2])
            overhangs += bit_count(covered >> min(left, right))
            holes += bit_count(covered)
            buried += bit_count(column & column + 1)
            rows |= covered
    return float(
        s.holes * (holes - overhangs)
        + s.overhangs * overhangs
        + s.hole_depth * buried
        + s.rows_with_holes * bit_count(rows)
        + s.row_transitions * 2 * (gaps - SKY)
    )


@inlined
def _surface(s: Record, board: Ints, well: int) -> float:
    """The lowest column is the well, and the surface is judged as if it were not there."""
    bumps = squares = steps = 0
    ready, before = WALL, -1
    for x in range(1, s.width + 1):
        if x != well:
            step = s.heights[x] - before if before >= 0 else 0
            bumps += abs(step)
            squares += step * step
            steps |= (before >= 0 and abs(step) <= 2) << (step + 2 & 7)
            ready &= board[x]
            before = s.heights[x]
    from_wall = min(well - 1, s.width - well)
    return float(
        s.bumps * bumps
        + s.bumps_squared * squares
        + s.diversity * bit_count(steps)
        + s.well_depth * min(DEEPEST_WELL, bit_count(ready >> s.heights[well]))
        + s.well_at_wall * (from_wall == 0)
        + s.well_near_wall * (from_wall == 1)
        + s.level_well * (s.heights[well - 1] == s.heights[well + 1] > s.heights[well])
    )


@inlined
def _risks(s: Record, board: Ints, well: int) -> float:
    """Deep shafts beside the well, a high stack, and what stops a piece on its way outwards."""
    shafts = climbs = total = 0
    in_the_way, slope = 0.0, min(s.rows_a_key, STEEPEST_FLIGHT)
    ready, middle = WALL, (s.width + 1) // 2
    for x in range(1, s.width + 1):
        height = s.heights[x]
        total += height
        if x != well:
            ready &= board[x]
            fallen = (abs(x - middle) + REACTION_KEYS) * slope
            in_the_way += max(0.0, height + fallen + DEEPEST_WELL - s.ceiling)
            shafts += max(0, min(s.heights[x - 1], s.heights[x + 1]) - height - 2)
        if x != middle:
            climbs += max(0, height - s.heights[x + 1 if x < middle else x - 1])
    crowding = max(0.0, total / s.width - ROOMY_SHARE * s.ceiling)
    return float(
        s.tetris_ready * (ready >> s.heights[well] & 15 == 15)
        + s.shafts * shafts
        + s.in_the_way * in_the_way
        + s.crowding * crowding * crowding
        + s.climbs * climbs * (s.rows_a_key - slope)
    )


@inner
def _value(s: Record, board: Ints) -> float:
    """Spoils `board`."""
    blocks = covered = 0
    for x in range(1, s.width + 1):
        blocks |= board[x]
        covered |= board[x] & board[x] + 1
    top = bit_length(blocks)
    value = s.height * top + s.upper_height * max(0, top - s.ceiling // 2)
    if covered:
        value += _slots(s, board)
    well, lowest = 1, SKY
    for x in range(1, s.width + 1):
        s.heights[x] = height = bit_length(board[x])
        well, lowest = x if height < lowest else well, min(lowest, height)
    if s.tetris_ready or s.shafts or s.crowding or s.climbs or s.in_the_way:
        value += _risks(s, board, well)
    return float(value + _flaws(s, board) + _surface(s, board, well))


# The search.


@inlined
def _reward(s: Record, parent: Record, move: Ints, rows: int, perfect: bool) -> float:
    shape, spin = move[SHAPE] & INDEX, move[SPIN]
    reward = s.landing_height * move[Y] + overflow(s, move)
    if PIECE_OF_SHAPE[shape] == T_PIECE and not (rows and spin == FULL_SPIN):
        reward += s.wasted_t
    if not rows:
        return float(reward)
    attack = SPIN_ATTACK_A_ROW * rows if spin == FULL_SPIN else ROW_ATTACK[min(rows, 4)]
    attack += COMBO_ATTACK[min(parent.combo, len(COMBO_ATTACK) - 1)]
    if rows >= 4 or spin != NO_SPIN:
        attack += parent.back_to_back
    if spin == FULL_SPIN:
        reward += s.spin_single * (rows == 1) + s.spin_triple * (rows == 3)
    else:
        reward += s.tetris if rows >= 4 else s.burnt_rows * rows
    return float(reward + s.attack * (PERFECT_CLEAR_ATTACK if perfect else attack))


@inner
def _try(s: Record, parent: Record, move: Ints, spare: int, first: int, below: Records) -> None:
    """Play a move, and keep the result in `below` if it is new and among the best."""
    place(s, parent, move)
    board = s.after
    rows = clear(s, board)
    combo = parent.combo + 1 if rows else 0
    back_to_back = int(rows >= 4 or move[SPIN] != NO_SPIN) if rows else parent.back_to_back
    blocks = 0
    for column in range(1, s.width + 1):
        blocks |= board[column]
    rewards = parent.rewards + _reward(s, parent, move, rows, blocks == 0)
    if not is_new(s, board, (spare * 2 + back_to_back) * 64 + combo, rewards):
        return
    for column in range(PADDED):
        s.valued[column] = board[column]
    score = rewards + _value(s, s.valued) + s.back_to_back * back_to_back
    score += s.spare_t * (spare == T_PIECE) + s.spare_i * (spare == I_PIECE)
    if s.size == len(below) and score <= below[0].score:
        return
    node = below[admit(s, below, score)]
    for column in range(PADDED):
        node.board[column] = board[column]
    node.rewards, node.spare, node.first = rewards, spare, first
    node.combo, node.back_to_back = combo, back_to_back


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
