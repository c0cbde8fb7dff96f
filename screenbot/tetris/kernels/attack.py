"""A beam search for attack, one level a call, over every tuck and spin.

A line of play is worth its *rewards* and the *value* of its last board. That board is valued as if
the T-spins that stand ready on it had been played, so that their roofs do not count as holes.
"""

import numpy as np

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels.base import (
    HEIGHTS,
    INDEX,
    MASKS,
    MAX_MOVES,
    MOVE_FIELDS,
    NO_PIECE,
    PADDED,
    PIECE_OF_SHAPE,
    SHAPE,
    SPARE,
    SPIN,
    WALL,
    WIDTHS,
    Ints,
    Record,
    Records,
    X,
    Y,
    bit_count,
    bit_length,
    inlined,
    inner,
    kernel,
)
from screenbot.tetris.kernels.reach import CCW, DOWN, FAR_KICK, FULL_SPIN, MINI_SPIN, NO_SPIN
from screenbot.tetris.pieces import OUTLINES, PIECES, Piece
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
)  # fmt: skip
T_PIECE, I_PIECE = PIECES.index(Piece.T), PIECES.index(Piece.I)
SEEN_BITS = 17
HASH_FACTOR = 0x2545F4914F6CDD1D
DEEPEST_WELL = 4
OVERFLOW = -1e5

SEARCH = np.dtype(
    [
        *((name, "f8") for name in FEATURES),
        ("width", "i8"),
        ("ceiling", "i8"),
        ("tucks", "?"),
        ("open", "i8", len(OUTLINES)),  # by shape: a bit for each x that keys can drop it at
        # Scratch. The maps go by state and x, and have a bit for each y.
        *((name, "i8", (4, PADDED)) for name in ("free", "reached", "done", "spun", "far")),
        *((name, "i8", PADDED) for name in ("after", "valued", "cut", "heights")),
        ("moves", "i8", (MAX_MOVES, MOVE_FIELDS)),
        ("size", "i8"),
        ("stamp", "i8"),  # changes with each level, which empties the table of positions seen
        ("seen", "i8", 1 << SEEN_BITS),
        ("seen_rewards", "f8", 1 << SEEN_BITS),
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("board", "i8", PADDED),
        ("rewards", "f8"),
        *((name, "i8") for name in ("spare", "first", "combo", "back_to_back")),
        # These two belong to the slot, not to the node: a heap with the worst score at its top.
        ("score", "f8"),
        ("node", "i8"),
    ]
)


# Move generation: the same landings as `reach`, without their keys, for all heights at once.


@inner
def _map(s: Record, piece: Record, board: Ints) -> None:
    """Where the piece fits, and where it gets by falling straight."""
    for state in range(piece.states):
        shape = piece.shape[state] & INDEX
        for x in range(PADDED):
            s.free[state, x] = s.reached[state, x] = s.done[state, x] = 0
            s.spun[state, x] = s.far[state, x] = 0
        for x in range(1, s.width + 2 - WIDTHS[shape]):
            blocked = 0
            for k in range(4):
                for up in range(4):
                    blocked |= board[x + k] >> up & -(MASKS[shape, k] >> up & 1)
            s.free[state, x] = free = ~blocked & (WALL >> HEIGHTS[shape] - 1)
            s.reached[state, x] = free & -(s.open[shape] >> x & 1) << bit_length(blocked)


@inner
def _flood(s: Record, piece: Record) -> None:
    growing = True
    while growing:
        growing = False
        for state in range(piece.states):
            for x in range(1, s.width + 1):
                fresh = s.reached[state, x] & ~s.done[state, x]
                if not fresh:
                    continue
                growing = True
                while fresh >> 1 & s.free[state, x] & ~fresh:
                    fresh |= fresh >> 1 & s.free[state, x]
                s.reached[state, x] |= fresh
                s.done[state, x] |= fresh
                for key in range(DOWN):
                    to, trying = piece.leads_to[state, key] & 3, fresh
                    for kick in range(piece.tries[state, key]):
                        to_x = x + piece.shifts[state, key, kick, 0]
                        up = piece.shifts[state, key, kick, 1]
                        if not (0 < to_x <= s.width and abs(up) < SKY):
                            continue
                        arrived = trying << max(up, 0) >> max(-up, 0) & s.free[to, to_x]
                        trying &= ~(arrived >> max(up, 0) << max(-up, 0))
                        s.reached[to, to_x] |= arrived
                        s.spun[to, to_x] |= arrived * (key <= CCW)
                        s.far[to, to_x] |= arrived * (kick == FAR_KICK)
                        if not trying:
                            break


@inlined
def _spins(s: Record, piece: Record, board: Ints, state: int, x: int) -> tuple[int, int]:
    """The heights at which a T lands with a spin, and those at which the spin is full."""

    def blocked(corner: int) -> int:
        column = board[x + piece.corners[state, corner, 0]] << 1 | 1  # the floor counts
        return int(column >> piece.corners[state, corner, 1] + 1)

    a, b, c, d = blocked(0), blocked(1), blocked(2), blocked(3)
    spins = s.spun[state, x] & (a & b & (c | d) | c & d & (a | b))
    return spins, spins & (a & b | s.far[state, x])


@kernel
def landings(search: Records, piece: Record, board: Ints) -> int:
    """Fill the search's `moves` for a piece that starts above the stack, and count them."""
    s, count, covered = search[0], 0, 0
    for x in range(1, s.width + 1):
        covered |= board[x] & board[x] + 1
    _map(s, piece, board)
    if s.tucks and (covered or piece.is_t):
        _flood(s, piece)
    for state in range(piece.states - 1, -1, -1):
        for x in range(1, s.width + 1):
            s.reached[piece.twin[state], x] |= s.reached[state, x]
            resting = s.reached[state, x] & ~(s.free[state, x] << 1) * (piece.twin[state] == state)
            spins, full = _spins(s, piece, board, state, x) if piece.is_t and resting else (0, 0)
            while resting and count < MAX_MOVES:
                y = bit_length(resting) - 1
                resting ^= 1 << y
                s.moves[count, SHAPE], s.moves[count, X] = piece.shape[state], x
                s.moves[count, Y] = y
                s.moves[count, SPIN] = FULL_SPIN if full >> y & 1 else MINI_SPIN * (spins >> y & 1)
                count += 1
    return count


# The value of a board.


@inlined
def _clear(s: Record, board: Ints) -> int:
    full = WALL
    for x in range(PADDED):
        full &= board[x]
    rows = bit_count(full)
    while full:
        below = (1 << bit_length(full) - 1) - 1
        full &= below
        for x in range(1, s.width + 1):
            board[x] = board[x] & below | board[x] >> 1 & ~below
    return rows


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
                return _clear(s, board)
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
                return _clear(s, board)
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
    return float(value + _flaws(s, board) + _surface(s, board, well))


# The search.


@inlined
def _reward(s: Record, parent: Record, move: Ints, rows: int, perfect: bool) -> float:
    shape, spin = move[SHAPE] & INDEX, move[SPIN]
    reward = s.landing_height * move[Y] + OVERFLOW * max(0, move[Y] + HEIGHTS[shape] - s.ceiling)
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


@inlined
def _admit(s: Record, heap: Records, score: float) -> int:
    """Make room for a score, at the cost of the worst if need be. Gives the node's index."""
    if s.size < len(heap):
        at = index = s.size
        s.size += 1
        while at and heap[at - 1 >> 1].score > score:
            above = at - 1 >> 1
            heap[at].score, heap[at].node, at = heap[above].score, heap[above].node, above
    else:
        at, index = 0, heap[0].node
        while 2 * at + 1 < len(heap):
            child = 2 * at + 1
            child += child + 1 < len(heap) and heap[child + 1].score < heap[child].score
            if heap[child].score >= score:
                break
            heap[at].score, heap[at].node, at = heap[child].score, heap[child].node, child
    heap[at].score, heap[at].node = score, index
    return int(index)


@inner
def _try(s: Record, parent: Record, move: Ints, spare: int, first: int, below: Records) -> None:
    """Play a move, and keep the result in `below` if it is new and among the best."""
    board, shape, x = s.after, move[SHAPE] & INDEX, move[X] & INDEX
    for column in range(PADDED):
        board[column] = parent.board[column]
    for k in range(4):
        board[x + k] |= MASKS[shape, k] << move[Y]
    rows = _clear(s, board)
    combo = parent.combo + 1 if rows else 0
    back_to_back = int(rows >= 4 or move[SPIN] != NO_SPIN) if rows else parent.back_to_back
    key, blocks = ((s.stamp * 8 + spare) * 2 + back_to_back) * 64 + combo, 0
    for column in range(1, s.width + 1):
        key = key * HASH_FACTOR + board[column]
        blocks |= board[column]
    rewards = parent.rewards + _reward(s, parent, move, rows, blocks == 0)
    slot = key * HASH_FACTOR >> 64 - SEEN_BITS & (1 << SEEN_BITS) - 1
    if s.seen[slot] == key and s.seen_rewards[slot] >= rewards - 1e-6:
        return
    s.seen[slot], s.seen_rewards[slot] = key, rewards
    for column in range(PADDED):
        s.valued[column] = board[column]
    score = rewards + _value(s, s.valued) + s.back_to_back * back_to_back
    score += s.spare_t * (spare == T_PIECE) + s.spare_i * (spare == I_PIECE)
    if s.size == len(below) and score <= below[0].score:
        return
    node = below[_admit(s, below, score)]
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
