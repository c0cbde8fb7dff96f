"""Telling the stack from the falling piece in one frame alone."""

from dataclasses import dataclass
from functools import cache

from screenbot.tetris.screen.reading.appearance import Cells
from screenbot.tetris.screen.well import PIECE_CELLS


@dataclass(frozen=True)
class PieceClues:
    """What speaks for four cells being the falling piece, as logs of odds."""

    alone: float = 4.0
    one_tint: float = 3.0
    own_tint: float = 2.0
    has_ghost: float = 2.0
    each_new_cell: float = 1.5
    each_hanging_cell: float = 1.0
    convincing: float = 3.5
    most_candidates: int = 40


CLUES = PieceClues()


def likeliest_stack(cells: Cells, drawn_before: int | None) -> tuple[int, int, int]:
    """The stack, the piece above it if one shows, and the filled cells that may be its ghost."""
    well = cells.well
    could_be_one = cells.ghosts.bit_count() <= PIECE_CELLS
    resting = not well.fall(cells.ghosts, cells.filled & ~cells.ghosts)
    solid = cells.filled & ~(cells.ghosts if could_be_one and resting else 0)
    new = 0 if drawn_before is None else solid & ~drawn_before
    piece, ghost = _likeliest_piece(cells, solid, new if new.bit_count() <= PIECE_CELLS else 0)
    stack = solid & ~piece & ~ghost
    return stack & ~well.floating(stack), piece, ghost & solid


def _likeliest_piece(cells: Cells, solid: int, new: int) -> tuple[int, int]:
    well, like = cells.well, cache(cells.like)
    wholes = list(well.tetrominoes(solid | well.sky, clear_of=solid | well.floor))
    if new:  # a piece that has just moved may be resting
        near = new | well.around(new)
        near = (near | well.around(near)) & solid
        wholes += [whole for whole in well.tetrominoes(near) if not new & ~whole]
    best, best_score = (0, 0), CLUES.convincing
    for whole in sorted(wholes, key=lambda whole: whole & -whole)[: CLUES.most_candidates]:
        piece = whole & well.board
        same = like(piece & -piece)
        ghost = _ghost_under(cells, whole, solid, same)
        rest = solid & ~piece & ~ghost
        score = (
            CLUES.alone * (not well.around(piece) & rest)
            + CLUES.one_tint * (not piece & ~same)
            + CLUES.own_tint * (not well.around(piece) & same & rest)
            + CLUES.has_ghost * bool(ghost & ~cells.blocks)
            + CLUES.each_new_cell * (piece & new).bit_count()
            + CLUES.each_hanging_cell * (well.floating(solid) & piece).bit_count()
            - well.floating(rest).bit_count() / PIECE_CELLS
            - (PIECE_CELLS - piece.bit_count()) / PIECE_CELLS
            - max(0, well.top(piece)) / well.rows
        )
        if score > best_score:
            best, best_score = (piece, ghost), score
    return best


def _ghost_under(cells: Cells, whole: int, solid: int, same: int) -> int:
    """A copy of the piece where it would land, in a tint of its own unless ghosts are bold."""
    well = cells.well
    first = well.dropped(whole, solid & ~whole)
    for rows in range(PIECE_CELLS + 1):
        copy = first << rows * well.stride
        ghost = copy & ~whole
        if copy & ~well.board:
            break
        if not ghost or ghost & ~cells.marked or well.fall(copy, solid & ~copy & ~whole):
            continue
        has_own_tint = not ghost & same and cells.like(ghost) & (solid | ghost) == ghost
        if has_own_tint or (cells.bold_ghost and not ghost & ~same):
            return ghost
    return 0
