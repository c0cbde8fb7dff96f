"""Breadth-first search over key presses, so each landing is first found by its shortest path."""

import numpy as np

from screenbot.tetris.board import SKY
from screenbot.tetris.kernels.base import (
    HEIGHTS,
    KEYS,
    MASKS,
    MAX_MOVES,
    PADDED,
    SHAPE,
    SPIN,
    TRAIL,
    WIDTHS,
    Ints,
    Record,
    Records,
    X,
    Y,
    bit_length,
    inlined,
    inner,
    kernel,
    plain,
)

# Of equally short paths the search keeps the first in this order: turn, shift, and only then sink.
CW, CCW, LEFT, RIGHT, DOWN = range(5)
MAX_KICKS = 16
FAR_KICK = 4  # SRS's last, which makes any T-spin a full one
NO_SPIN, MINI_SPIN, FULL_SPIN = range(3)
NO_DROP, ROW_DROP, FULL_DROP = range(3)  # how far a soft drop goes

PIECE = np.dtype(
    [
        ("states", "i8"),
        ("shape", "i8", 4),
        ("twin", "i8", 4),  # the first state with the same shape
        ("leads_to", "i8", (4, 5)),  # by state and key
        ("tries", "i8", (4, 5)),  # how many shifts the key tries: 0 if the game lacks it
        ("shifts", "i8", (4, 5, MAX_KICKS, 2)),  # of the bottom left corner: right, up
        ("is_t", "i8"),
        ("corners", "i8", (4, 4, 2)),  # of a T's square, the two that it points at first
    ]
)
MAX_STEPS = 4 * PADDED * SKY
SEARCH = np.dtype(
    [
        ("free", "i8", (4, PADDED)),  # by state and x: a bit for each y at which the piece fits
        ("seen", "i8", (4, PADDED)),
        ("landed", "i8", (3, 4, PADDED)),  # by spin, too
        ("steps", "i8"),
        ("found", "i8"),
        *((name, "i8", MAX_STEPS) for name in ("state", "x", "y", "keys", "trail")),
        ("rested", "f8", MAX_STEPS),  # for how many rows gravity has failed to lower the piece
    ]
)
# A trail is `step * TRAIL_KEYS + key`: the last key, and the step at which it was pressed.
TRAIL_KEYS = 8
NO_TRAIL = -1


@inner
def _map_free(s: Record, piece: Record, board: Ints, width: int) -> None:
    for state in range(piece.states):
        shape = piece.shape[state]
        for x in range(PADDED):
            free = 0
            if 1 <= x <= width + 1 - WIDTHS[shape]:
                free = (1 << (SKY + 1 - HEIGHTS[shape])) - 1
                for cell in range(16):
                    if MASKS[shape, cell >> 2] >> (cell & 3) & 1:
                        free &= ~(board[x + (cell >> 2)] >> (cell & 3))
            s.free[state, x] = free
            s.seen[state, x] = 0
            for spin in range(3):
                s.landed[spin, state, x] = 0


@inlined
def _fits(s: Record, state: int, x: int, y: int) -> bool:
    return 0 <= x < PADDED and 0 <= y < SKY and s.free[state, x] >> y & 1 != 0


@inlined
def _floor(s: Record, state: int, x: int, y: int) -> int:
    return bit_length(~s.free[state, x] & ((1 << y) - 1))


@inner
def _spin(piece: Record, board: Ints, state: int, x: int, y: int, far_kick: bool) -> int:
    """The three-corner rule, for a T that has just turned."""
    front = back = 0
    for corner in range(4):
        row = y + piece.corners[state, corner, 1]
        blocked = 1 if row < 0 else board[x + piece.corners[state, corner, 0]] >> row & 1
        front += blocked * (corner < 2)
        back += blocked * (corner >= 2)
    if front + back < 3:
        return NO_SPIN
    return FULL_SPIN if front == 2 or far_kick else MINI_SPIN


@inlined
def _arrive(
    s: Record, piece: Record, moves: Ints, place: tuple[int, int, int], spin: int,
    keys: int, trail: int, rested: float, drop: int,
) -> None:  # fmt: skip
    """Note where a drop from here lands, and queue the place if it is new."""
    state, x, y = place
    floor, twin = _floor(s, state, x, y), piece.twin[state]
    if not s.landed[spin, twin, x] >> floor & 1 and s.found < MAX_MOVES // 2:
        s.landed[spin, twin, x] |= 1 << floor
        n = s.found
        moves[n, SHAPE], moves[n, X], moves[n, Y] = piece.shape[state], x, floor
        moves[n, KEYS], moves[n, SPIN], moves[n, TRAIL] = keys, spin, trail
        s.found += 1
    if not s.seen[state, x] >> y & 1:
        # Idle keys must not let gravity make the tucks that the soft drop does not.
        fall = (1 << y) - (1 << floor) << 1 if drop == FULL_DROP else 0
        s.seen[state, x] |= 1 << y | fall if drop != NO_DROP else -1
        n = s.steps
        s.state[n], s.x[n], s.y[n], s.keys[n] = state, x, y, keys
        s.trail[n], s.rested[n] = trail, rested
        s.steps += 1


@kernel
def find_landings(
    search: Records, pieces: Records, board: Ints, width: int, start: tuple[int, int, int],
    drop: int, rows_a_key: float, lock_rows: float, moves: Ints,
) -> int:  # fmt: skip
    """Fill `moves` with all that can be reached from `start` (state, x, y), and count them.

    Gravity acts before each key. `lock_rows` is the lock delay, in the time that a row takes.
    """
    s, piece = search[0], pieces[0]
    _map_free(s, piece, board, width)
    s.steps = s.found = step = 0
    if _fits(s, start[0], start[1], start[2]):
        _arrive(s, piece, moves, start, plain(NO_SPIN), plain(0), plain(NO_TRAIL), 0.0, drop)
    while step < s.steps:
        state, x, y, keys = s.state[step], s.x[step], s.y[step], s.keys[step]
        fall = int((keys + 1) * rows_a_key) - int(keys * rows_a_key)
        room = y - _floor(s, state, x, y)
        y -= min(fall, room)
        rested = s.rested[step] if room == 0 else 0.0
        if rested > 0 or fall > room:
            rested += rows_a_key
        for key in range(DOWN + (drop != NO_DROP) if rested <= lock_rows else 0):
            to = piece.leads_to[state, key]
            for kick in range(piece.tries[state, key]):
                to_x = x + piece.shifts[state, key, kick, 0]
                to_y = y + piece.shifts[state, key, kick, 1]
                if _fits(s, to, to_x, to_y):
                    spin = NO_SPIN
                    if key == DOWN and drop == FULL_DROP:
                        to_y = _floor(s, to, to_x, to_y)
                    if piece.is_t and key <= CCW and not _fits(s, to, to_x, to_y - 1):
                        spin = _spin(piece, board, to, to_x, to_y, kick == FAR_KICK)
                    trail = step * TRAIL_KEYS + key
                    _arrive(s, piece, moves, (to, to_x, to_y), spin, keys + 1, trail, rested, drop)
                    break
        step += 1
    return int(s.found)
