"""Move generation: every place where keys can lock a piece, each with its shortest keys."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from screenbot.core.errors import BadInput
from screenbot.tetris.board import SKY, Board
from screenbot.tetris.kernels import base, reach
from screenbot.tetris.kernels.base import Ints, Records
from screenbot.tetris.pieces import OUTLINES, PIECE_OF_OUTLINE, Piece, corner, outline
from screenbot.tetris.rotation import Position, Turns
from screenbot.tetris.rules import Action, Placement, Reach, Rules, Spin, State, Timing, swap_piece
from screenbot.tetris.tables import KERNEL_KEYS, piece_table

Keys = tuple[Action, ...]
_scratch = threading.local()


@dataclass(frozen=True, slots=True)
class Options:
    """Placements as the kernels take them. Making a `Placement` is slow, so it is put off."""

    moves: Ints
    held: Sequence[bool]
    placement: Callable[[int], Placement]


@dataclass(frozen=True, slots=True)
class _Landings:
    moves: Ints
    keys: Callable[[int], Keys]


def placements(rules: Rules, state: State) -> list[Placement]:
    """All placements of the piece, then all of the one that hold would bring."""
    found = options(rules, state)
    return [found.placement(index) for index in range(len(found.moves))]


def options(rules: Rules, state: State, candidates: Sequence[Placement] | None = None) -> Options:
    if candidates is not None:
        return _given(state.board, candidates)
    own = _landings(rules, state.board, state.piece, state.position)
    swap = swap_piece(rules, state)
    other = _landings(rules, state.board, swap, None) if swap and len(own.moves) else None
    count = len(own.moves)
    moves = np.concatenate((own.moves, other.moves)) if other else own.moves

    def placement(index: int) -> Placement:
        shape, x, y, _, spin = moves[index, : base.SPARE].tolist()
        bottom = state.board.height - 1 - y
        cells = tuple((x - 1 + dx, bottom + dy) for dx, dy in OUTLINES[shape])
        keys = other.keys(index - count) if other and index >= count else own.keys(index)
        return Placement(PIECE_OF_OUTLINE[OUTLINES[shape]], cells, keys, index >= count, Spin(spin))

    return Options(moves, [False] * count + [True] * (len(moves) - count), placement)


def open_drops(rules: Rules, piece: Piece, width: int) -> Ints:
    """The moves that the game's keys allow where no block is in the way. Y is `FROM_ABOVE`."""
    return _open_drops(rules.rotation[piece], rules.actions, width).moves


def open_drop_keys(rules: Rules, piece: Piece, width: int) -> list[Keys]:
    """The keys for each of `open_drops`."""
    found = _open_drops(rules.rotation[piece], rules.actions, width)
    return [found.keys(index) for index in range(len(found.moves))]


def can_tuck(rules: Rules) -> bool:
    return rules.reach in (Reach.LANDINGS, Reach.TUCKS) and Action.SOFT_DROP in rules.actions


def _given(board: Board, candidates: Sequence[Placement]) -> Options:
    """Candidates that overlap the stack or leave the board are passed over."""
    usable = [each for each in candidates if board.fits(each.cells)][: base.MAX_MOVES]
    moves = np.zeros((len(usable), base.MOVE_FIELDS), np.int64)
    for move, each in zip(moves, usable, strict=True):
        if not each.cells or (shape := outline(each.cells)) not in PIECE_OF_OUTLINE:
            raise BadInput(f"{each.cells} is no tetromino. Give each candidate its four cells.")
        left, bottom = corner(each.cells)
        y = board.height - 1 - bottom
        move[: base.SPARE] = OUTLINES.index(shape), left + 1, y, len(each.keys), each.spin
    return Options(moves, [each.hold for each in usable], usable.__getitem__)


def _landings(rules: Rules, board: Board, piece: Piece, position: Position | None) -> _Landings:
    turns = rules.rotation[piece]
    if rules.reach is Reach.ABOVE:
        return _from_above(board, _open_drops(turns, rules.actions, board.width))
    start = position or turns.start(board.width)
    drop = reach.FULL_DROP if rules.reach is Reach.LANDINGS else reach.ROW_DROP
    drop = drop if can_tuck(rules) else reach.NO_DROP
    return _search(board, turns, rules.actions, start, drop, rules.timing)


def _from_above(board: Board, drops: _Landings) -> _Landings:
    moves = drops.moves.copy()
    heights = np.array([0, *(column.bit_length() for column in board.columns), 0, 0, 0])
    shapes, under = moves[:, base.SHAPE], moves[:, base.X, None] + np.arange(4)
    moves[:, base.Y] = (heights[under] - base.BOTTOMS[shapes]).max(axis=1)
    kept = np.flatnonzero(moves[:, base.Y] + base.HEIGHTS[shapes] <= SKY)
    return _Landings(moves[kept], lambda index: drops.keys(int(kept[index])))


@lru_cache(maxsize=256)
def _open_drops(turns: Turns, actions: frozenset[Action], width: int) -> _Landings:
    board, (column, _, state) = Board.empty(width), turns.start(width)
    start = Position(column, -corner(turns.shapes[state])[1], state)
    if not board.fits(turns.cells(start)):  # measured on a wider board
        start = replace(turns, spawn=None).start(width)
    found = _search(board, turns, actions, start, reach.NO_DROP, timing=None)
    found.moves[:, base.Y] = base.FROM_ABOVE
    found.moves.flags.writeable = False
    return found


def _search(
    board: Board,
    turns: Turns,
    actions: frozenset[Action],
    start: Position,
    soft_drop: int,
    timing: Timing | None,
) -> _Landings:
    search = _search_space()
    state = start.state % len(turns.shapes)
    left, bottom = corner(turns.shapes[state])
    place = state, start.column + left + 1, board.height - 1 - start.row - bottom
    rows_a_key = min(timing.key / timing.row, SKY) if timing else 0
    lock_rows = timing.lock / timing.row if timing else 0
    moves = np.empty((base.MAX_MOVES // 2, base.MOVE_FIELDS), np.int64)
    count = reach.find_landings(
        search, piece_table(turns, actions), base.padded(board.columns), board.width,
        place, soft_drop, float(rows_a_key), float(lock_rows), moves,
    )  # fmt: skip
    trails = search["trail"][0, : search["steps"][0]].copy()

    def keys(index: int) -> Keys:
        backwards, trail = [], int(moves[index, base.TRAIL])
        while trail != reach.NO_TRAIL:
            step, key = divmod(trail, reach.TRAIL_KEYS)
            backwards.append(KERNEL_KEYS[key])
            trail = int(trails[step])
        return tuple(reversed(backwards))

    return _Landings(moves[:count], keys)


def _search_space() -> Records:
    if not hasattr(_scratch, "search"):
        _scratch.search = np.zeros(1, reach.SEARCH)
    search: Records = _scratch.search
    return search
