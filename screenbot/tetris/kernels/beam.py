"""What the beam searches over tucks and spins share: their moves, nodes and heap.

numba's cache of attack.py and dig.py does not notice edits to this file: see base.py.
"""

import numpy as np

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels.base import (
    HEIGHTS,
    INDEX,
    MASKS,
    MAX_MOVES,
    MOVE_FIELDS,
    PADDED,
    SHAPE,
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
from screenbot.tetris.kernels.reach import CCW, DOWN, FAR_KICK, FULL_SPIN, MINI_SPIN
from screenbot.tetris.pieces import OUTLINES, PIECES, Piece

T_PIECE, I_PIECE = PIECES.index(Piece.T), PIECES.index(Piece.I)
SEEN_BITS = 17
HASH_FACTOR = 0x2545F4914F6CDD1D
OVERFLOW = -1e5

SHARED_FIELDS = (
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
)
NODE = np.dtype(
    [
        ("board", "i8", PADDED),
        ("rewards", "f8"),
        *((name, "i8") for name in ("spare", "first", "combo", "back_to_back", "garbage")),
        # These two belong to the slot, not to the node: a heap with the worst score at its top.
        ("score", "f8"),
        ("node", "i8"),
    ]
)


# The same landings as `reach`, without their keys, for all heights at once.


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


@inlined
def clear(s: Record, board: Ints) -> int:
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


@inlined
def place(s: Record, parent: Record, move: Ints) -> None:
    """Set the search's `after` to the parent's board with the piece on it."""
    board, shape, x = s.after, move[SHAPE] & INDEX, move[X] & INDEX
    for column in range(PADDED):
        board[column] = parent.board[column]
    for k in range(4):
        board[x + k] |= MASKS[shape, k] << move[Y]


@inlined
def overflow(s: Record, move: Ints) -> float:
    return float(OVERFLOW * max(0, move[Y] + HEIGHTS[move[SHAPE] & INDEX] - s.ceiling))


@inlined
def is_new(s: Record, board: Ints, rest: int, rewards: float) -> bool:
    """False if this level has reached the position as richly. `rest` is all but its board."""
    key = s.stamp * 4096 + rest
    for column in range(1, s.width + 1):
        key = key * HASH_FACTOR + board[column]
    slot = key * HASH_FACTOR >> 64 - SEEN_BITS & (1 << SEEN_BITS) - 1
    if s.seen[slot] == key and s.seen_rewards[slot] >= rewards - 1e-6:
        return False
    s.seen[slot], s.seen_rewards[slot] = key, rewards
    return True


@inlined
def admit(s: Record, heap: Records, score: float) -> int:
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
