"""Slow and obvious versions of what the kernels do, and random inputs for both."""

from collections import deque
from itertools import pairwise

from hypothesis import strategies as st

from screenbot.tetris import NO_KICKS, SRS, Action, Board, Piece, Position, Spin, Turns
from screenbot.tetris.board import SKY
from screenbot.tetris.pieces import quarter_turns

SHIFTS = {Action.LEFT: (-1, 0), Action.RIGHT: (1, 0), Action.SOFT_DROP: (0, 1)}
STEERING = (Action.ROTATE_CW, Action.ROTATE_CCW, *SHIFTS)
pieces = st.sampled_from(Piece)
action_sets = st.just(frozenset(Action)) | st.frozensets(st.sampled_from(Action), min_size=3)


@st.composite
def boards(draw, max_height=40, headroom=0):
    """Ragged stacks, full of holes and overhangs."""
    width, height = draw(st.integers(4, 16)), draw(st.integers(4 + headroom, max_height))
    rng = draw(st.randoms(use_true_random=True))
    top, density = rng.randint(0, height - headroom), rng.uniform(0.4, 0.95)
    heights = [rng.randint(max(0, top - 5), top) for _ in range(width)]
    columns = (sum((rng.random() < density) << y for y in range(h)) for h in heights)
    return Board(height, tuple(columns)).cleared()[0]


@st.composite
def rotation_systems(draw):
    """SRS, classic, or one with drifting shapes and odd kicks, as a game might have."""
    rng = draw(st.randoms(use_true_random=True))

    def shift():
        return rng.randint(-1, 1), rng.randint(-1, 1)

    def kicks():
        return tuple(tuple(shift() for _ in range(rng.randint(0, 3))) for _ in range(4))

    def turns(piece):
        moved = zip(quarter_turns(piece), [shift() for _ in range(4)], strict=True)
        shapes = tuple(tuple((x + dx, y + dy) for x, y in shape) for shape, (dx, dy) in moved)
        return Turns(shapes, kicks(), kicks())

    return draw(st.sampled_from([SRS, NO_KICKS, {piece: turns(piece) for piece in Piece}]))


def press(board, turns, position, key):
    """The new position and the index of the kick that fitted, or None if the key does nothing."""
    column, row, state = position
    if key in SHIFTS:
        kicks = [SHIFTS[key]]
    else:
        kicks = (turns.cw if key is Action.ROTATE_CW else turns.ccw)[state]
        state = (state + (1 if key is Action.ROTATE_CW else -1)) % len(turns.shapes)
    for index, (right, down) in enumerate(kicks):
        moved = Position(column + right, row + down, state)
        if board.fits(turns.cells(moved)):
            return moved, index
    return None


def dropped(board, turns, position):
    while lower := press(board, turns, position, Action.SOFT_DROP):
        position = lower[0]
    return position


def landing(board, piece, turns, position, last_key=None, kick=0):
    """The cells and the spin, if the piece is dropped from here."""
    rest = dropped(board, turns, position)
    cells = turns.cells(rest)
    if piece is not Piece.T or rest != position or last_key is None or last_key in SHIFTS:
        return cells, Spin.NONE
    x, y = next((x, y) for x, y in cells if sum(abs(x - a) + abs(y - b) for a, b in cells) == 3)
    point = sum(a - x for a, _ in cells), sum(b - y for _, b in cells)
    blocked = [(a, b) for a in (-1, 1) for b in (-1, 1) if not board.is_free((x + a, y + b))]
    if len(blocked) < 3:
        return cells, Spin.NONE
    in_front = sum(a * point[0] + b * point[1] > 0 for a, b in blocked)
    return cells, Spin.FULL if in_front == 2 or kick == 4 else Spin.MINI


def fewest_keys(board, piece, turns, actions):
    """For each (cells, spin) that keys can reach, how many it takes."""
    start = turns.start(board.width)
    if not board.fits(turns.cells(start)):
        return {}
    found, keys, queue = {landing(board, piece, turns, start): 0}, {start: 0}, deque([start])
    while queue:
        position = queue.popleft()
        for key in actions & set(STEERING):
            if pressed := press(board, turns, position, key):
                moved, kick = pressed
                found.setdefault(landing(board, piece, turns, moved, key, kick), keys[position] + 1)
                if moved not in keys:
                    keys[moved] = keys[position] + 1
                    queue.append(moved)
    return found


def features(board, placement):
    """The survival features of a placement, cell by cell."""
    locked = board.with_blocks(placement.cells)
    after, lines = locked.cleared()
    ys = [board.height - 1 - row for _, row in placement.cells]
    xs = range(board.width)

    def solid(x, y, columns=after.columns):
        return x not in xs or y < 0 or bool(columns[x] >> y & 1)

    def depth(x, y):
        return 0 if solid(x, y) else 1 + depth(x, y - 1)

    heights = [column.bit_length() for column in after.columns]
    cells = [(x, y) for x in xs for y in range(SKY)]
    holes = [(x, y) for x, y in cells if y < heights[x] and not solid(x, y)]
    wells = [(x, y) for x, y in cells if not solid(x, y) and solid(x - 1, y) and solid(x + 1, y)]
    shafts = {(x, y - depth(x, y)): depth(x, y) for x, y in wells}.values()  # the top cell wins
    return {
        "landing_height": (min(ys) + max(ys)) / 2,
        "eroded_cells": lines * sum(all(solid(x, y, locked.columns) for x in xs) for y in ys),
        "row_transitions": sum(
            solid(x - 1, y) != solid(x, y) for x in range(board.width + 1) for y in range(SKY)
        ),
        "column_transitions": sum(solid(x, y - 1) != solid(x, y) for x, y in cells),
        "holes": len(holes),
        "wells": sum(depth(x, y) for x, y in wells),
        "shafts": sum(deep * (deep + 1) // 2 for deep in shafts),
        "hole_depth": sum(
            solid(x, y) and any(not solid(x, under) for under in range(y)) for x, y in cells
        ),
        "rows_with_holes": len({y for _, y in holes}),
        "diversity": len({b - a for a, b in pairwise(heights) if abs(b - a) <= 2}),
        "pillars": sum(max(0, deep - 2) for deep in shafts),
        "keys": len(placement.keys),
        "outwards": sum(abs(x - (board.width - 1) / 2) for x, _ in placement.cells) / 4,
        "overflow": max(0, max(ys) + 1 - board.height),
    }
