"""Telling the stack, the falling piece and its ghost apart, by how they must behave."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from screenbot.tetris.screen.eye import Cells
from screenbot.tetris.screen.well import PIECE_CELLS, Well

# What speaks for four cells being the falling piece, when the stack is not known.
ALONE, ONE_TINT, OWN_TINT, HAS_GHOST, EACH_NEW_CELL, WAS_HANGING = 4.0, 3.0, 2.0, 2.0, 1.5, 1.0
CONVINCING = 3.5
MOST_CANDIDATES = 40
MOST_MARKS = 14  # a ghost, and a piece that slides down and across at once
LONGEST_SLIDE = 8  # rows between two frames
MOST_STRAYS = 2  # pale cells that may be passed over; more may be a piece in a new colour


@dataclass(frozen=True, slots=True)
class Scene:
    """One reading of a frame, as masks of a `Well`."""

    stack: int
    piece: int = 0
    """Its cells on the board. More may be above it."""
    ghost: int = 0
    """The cells of the ghost that the piece does not hide."""
    clutter: int = 0
    """Marks that are no part of the game."""
    foreseen: bool = False
    """Whether this follows from an earlier scene by the rules."""
    entry: int = 0
    """`piece` as it was first seen."""


def completions(well: Well, piece: int, stack: int) -> list[int]:
    """The tetrominoes that show as `piece`, with their other cells above the board."""
    if piece.bit_count() >= PIECE_CELLS or not piece & well.lines[0]:
        return [piece] if well.pose(piece) else []
    found = well.tetrominoes(piece | well.sky)
    return [whole for whole in found if whole & well.board == piece and not whole & stack]


def follow(cells: Cells, before: Scene) -> Scene | None:
    """The scene that the rules lead to from `before`, if the cells bear one out."""
    last_resort = None
    for stack in _next_stacks(cells.well, before):
        scene = None if stack & ~cells.marked else _on_stack(cells, stack, before)
        if scene and (scene.clutter & cells.filled & ~before.clutter).bit_count() <= MOST_STRAYS:
            if not _far_fetched(cells, scene, before):
                return scene
            last_resort = last_resort or scene
    return last_resort


def _far_fetched(cells: Cells, scene: Scene, before: Scene) -> bool:
    """A new piece low down, on a ghost's tint, may be the last one locked and the next's ghost."""
    new = scene.piece == scene.entry != before.piece
    low = cells.well.top(scene.piece) >= PIECE_CELLS
    return bool(new and low and cells.ghosts & ~(scene.ghost | scene.clutter))


def _next_stacks(well: Well, before: Scene) -> Iterator[int]:
    yield before.stack
    wholes = completions(well, before.piece, before.stack) if before.piece else []
    landed = [well.dropped(whole, before.stack) & well.board for whole in wholes]
    landed.sort(key=lambda piece: piece != before.ghost)  # it tells which a partly seen piece was
    for piece in dict.fromkeys([*landed, before.ghost, 0]):
        yield before.stack | piece
        yield well.cleared(before.stack | piece)


def _on_stack(cells: Cells, stack: int, before: Scene) -> Scene | None:
    """Account for every bold cell outside `stack` as a piece and its ghost."""
    well = cells.well
    loose = cells.marked & ~stack
    filled = cells.filled & loose
    needed = filled & cells.bold & ~(before.clutter & ~cells.blocks)
    if needed.bit_count() > MOST_MARKS or filled.bit_count() > 2 * MOST_MARKS:
        return None
    awaited = stack != before.stack or not before.piece
    shadow = _lone_ghost(cells, loose, stack, awaited and cells.bold_ghost)
    bare = None if needed & ~shadow else Scene(stack, 0, shadow, loose & ~shadow, foreseen=True)
    ghost_alone = bare and awaited and PIECE_CELLS <= well.top(shadow) < well.rows
    was = well.pose(before.piece) if stack == before.stack else None

    def doubts(scene: Scene) -> tuple[bool, int, int]:
        now = well.pose(scene.piece)
        blurred = loose & ~scene.ghost != scene.piece
        swapped = bool(was and now and now.shape.kind is not was.shape.kind and blurred)
        # Its ghost may be taken for a piece that is smeared over two rows.
        deserted = bool(was and not before.piece & ~scene.clutter and scene.piece & ~cells.blocks)
        return swapped or deserted, (scene.clutter & filled).bit_count(), -scene.ghost.bit_count()

    scenes: list[Scene] = []
    # Far below the last piece, a smear is more likely that piece locked, under the next's ghost.
    leapt = before.piece and well.top(loose) - well.top(before.piece) > LONGEST_SLIDE
    smear, last = 0 if leapt else loose & ~shadow, before.piece if was else 0
    for drawings in (_square_on(well, filled), _sliding(well, smear), _creeping(well, smear, last)):
        scenes += [
            scene
            for whole, drawn in drawings
            if not (ghost_alone and whole & shadow)  # no piece starts so low
            and (scene := _with_piece(cells, stack, before, whole, drawn))
            and not needed & scene.clutter
        ]
        if scenes and not any(doubts(min(scenes, key=doubts))[:2]):
            break
    return min(scenes, key=doubts, default=bare)


def _square_on(well: Well, filled: int) -> Iterator[tuple[int, int]]:
    """Each tetromino in the filled cells, with the cells that it paints."""
    return ((whole, whole & well.board) for whole in well.tetrominoes(filled | well.sky))


def _sliding(well: Well, loose: int) -> Iterator[tuple[int, int]]:
    """The same for a piece drawn on its way between cells. It counts as the upper and left."""
    if loose.bit_count() > MOST_MARKS:
        return
    for whole in well.tetrominoes(loose | well.sky):
        down, across = whole | whole << well.stride, whole | whole << 1
        for smear in (down, across, down | down << 1):
            drawn = smear & ~well.sky
            if not drawn & ~loose and not well.around(drawn) & loose & ~(drawn << well.stride):
                yield whole, drawn


def _creeping(well: Well, loose: int, last: int) -> Iterator[tuple[int, int]]:
    """The same for the `last` piece, so near a row that only some of its smear shows."""
    for whole in (last, last << well.stride):
        if whole and not whole & ~loose:
            yield whole, (whole | whole << well.stride | whole >> well.stride) & loose


def _with_piece(cells: Cells, stack: int, before: Scene, whole: int, drawn: int) -> Scene | None:
    well, loose = cells.well, cells.marked & ~stack
    piece, ghost = whole & well.board, well.dropped(whole, stack) & ~drawn & loose
    if well.fall(whole, stack):
        if before.piece and not piece & ~before.clutter:  # text, which was there before
            return None
    elif not piece & ~cells.ghosts:
        return None
    # Under a new piece may lie its twin, just locked. Under one that is on its way, not so.
    followed = stack == before.stack and well.top(piece) >= well.top(before.piece) - 1
    entry = before.entry if followed else piece
    unaccounted = before.piece and stack == before.stack and not followed
    if ghost and (unaccounted if cells.bold_ghost else piece == entry):
        twin = cells.like(piece) if drawn == piece else 0
        if ghost & (twin | cells.blocks):
            return None
    return Scene(stack, piece, ghost, loose & ~drawn & ~ghost, foreseen=True, entry=entry)


def _lone_ghost(cells: Cells, loose: int, stack: int, any_tint: bool = False) -> int:
    """The ghost of a piece that is wholly above the board, or is only sliding in."""
    loose &= ~cells.well.lines[0]
    for ghost in (loose & cells.ghosts, loose & ~cells.blocks, loose * any_tint):
        if cells.well.pose(ghost) and not cells.well.fall(ghost, stack):
            return ghost
    return 0


def afresh(cells: Cells, before: Scene | None) -> Scene:
    """The likeliest scene, with no trust in the stack that was there before."""
    well = cells.well
    could_be_one = cells.ghosts.bit_count() <= PIECE_CELLS
    resting = not well.fall(cells.ghosts, cells.filled & ~cells.ghosts)
    few_ghosts = cells.ghosts if could_be_one and resting else 0
    solid = cells.filled & ~few_ghosts
    new = solid & ~(before.stack | before.piece) if before else 0
    piece, ghost = _likeliest_piece(cells, solid, new if new.bit_count() <= PIECE_CELLS else 0)
    stack = solid & ~piece & ~ghost
    stack &= ~(well.floating(stack) & ~cells.blocks)
    if piece:
        wholes = completions(well, piece, stack)
        ghost |= max((well.dropped(w, stack) & few_ghosts for w in wholes), key=int.bit_count)
    else:
        ghost = _lone_ghost(cells, few_ghosts, stack)
    return Scene(stack, piece, ghost, cells.marked & ~stack & ~piece & ~ghost, entry=piece)


def _likeliest_piece(cells: Cells, solid: int, new: int) -> tuple[int, int]:
    well, like = cells.well, cache(cells.like)
    wholes = list(well.tetrominoes(solid | well.sky, clear_of=solid | well.floor))
    if new:  # a piece that has just moved may be resting
        near = new | well.around(new)
        near = (near | well.around(near)) & solid
        wholes += [whole for whole in well.tetrominoes(near) if not new & ~whole]
    best, best_score = (0, 0), CONVINCING
    for whole in sorted(wholes, key=lambda whole: whole & -whole)[:MOST_CANDIDATES]:
        piece = whole & well.board
        same = like(piece & -piece)
        ghost = _ghost_under(cells, whole, solid, same)
        rest = solid & ~piece & ~ghost
        score = (
            ALONE * (not well.around(piece) & rest)
            + ONE_TINT * (not piece & ~same)
            + OWN_TINT * (not well.around(piece) & same & rest)
            + HAS_GHOST * bool(ghost)
            + EACH_NEW_CELL * (piece & new).bit_count()
            + WAS_HANGING * (well.floating(solid) & piece).bit_count()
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
        if cells.bold_ghost and not ghost & ~same:
            return ghost
        if not ghost & (same | cells.blocks) and cells.like(ghost) & (solid | ghost) == ghost:
            return ghost
    return 0
