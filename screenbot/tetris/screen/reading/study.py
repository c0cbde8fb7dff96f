"""Learning a board's looks from a clip, and checking that it behaves as Tetris does."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from screenbot.core.devices import Image
from screenbot.core.errors import Unsure
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.reading.appearance import TetrisAppearance
from screenbot.tetris.screen.reading.background import (
    block_footprint,
    empty_board,
    empty_under_still,
    uncovered,
)
from screenbot.tetris.screen.reading.board_tracker import BoardTracker
from screenbot.tetris.screen.reading.colours import SAME_TINT, apart, differences, tints_of
from screenbot.tetris.screen.reading.palette import MOST_VOTES
from screenbot.tetris.screen.well import PIECE_CELLS

MOST_PICTURES = 48
LEAST_MOVING_SHARE = 0.25  # of the changes seen, that must be a piece on the move
MOST_FLOATING_SHARE = 0.4
TALL, SQUAT_FALLS = 1.4, 3  # a squat box may be a preview, where one change can pass for a fall
OUTLINE_FALLS = 5  # thin outlines are read only on an exact grid, which takes more to measure
CHECK_BOX = "Check the board's box and its columns and rows (--region, --grid)."
NO_POSITION = (
    "The picture does not plainly show a Tetris stack and its piece. Give a screenshot with no "
    f"menu or effect over the board, several in a row, or a video. {CHECK_BOX}"
)


def differ(patches: Image, others: Image) -> bool:
    return bool((apart(tints_of(patches), tints_of(others)) > SAME_TINT).any())


def first_appearance(pictures: Sequence[Image]) -> tuple[TetrisAppearance, Image]:
    """An appearance that knows the empty board, and the pictures that it was learnt from."""
    distinct = [*pictures[:1], *(now for was, now in pairwise(pictures) if differ(was, now))]
    clip = uncovered(np.stack(distinct[-MOST_PICTURES:])) if distinct else np.zeros(0, np.uint8)
    if len(clip) < 2:
        raise Unsure("Nothing moves on the board. Start the game, and let a piece fall.")
    empty, guessed = empty_board(clip)
    return TetrisAppearance(empty, guessed, *block_footprint(clip, empty[None])), clip


def still_appearance(patches: Image) -> TetrisAppearance:
    """From one picture. Raises `Unsure` unless it shows a stack that play could have left."""
    empty, guessed = empty_under_still(patches)
    is_painted = differences(patches, empty).mean(axis=-1) > SAME_TINT
    # Each cell counts as a frame of its own, so that dark blocks have a say too.
    cells = [board[is_painted][:, None, None] for board in (patches, empty)]
    appearance = TetrisAppearance(empty, guessed, *block_footprint(*cells))
    _note_grey_ghost(appearance, patches)
    seen, shown = BoardTracker(appearance).read(patches), appearance.look(patches)
    if not isinstance(seen, TetrisEstimate) or not seen.is_clean or seen.well.full(seen.stack):
        raise Unsure(NO_POSITION)
    blocks = seen.stack | seen.piece
    if not blocks or shown.entered & ~blocks & ~seen.ghost or blocks & ~shown.filled:
        raise Unsure(NO_POSITION)
    return appearance


def _note_grey_ghost(appearance: TetrisAppearance, patches: Image) -> None:
    """It looks locked if its piece is out of sight, unless all the other blocks have colour."""
    well, cells = appearance.well, appearance.look(patches)
    grey = cells.filled & well.pack(np.ptp(cells.tints[..., :3], axis=-1) < SAME_TINT)
    rest = cells.filled & ~grey
    if grey.bit_count() == PIECE_CELLS and well.pose(grey) and rest and not well.fall(grey, rest):
        appearance.palette.vote(cells.tints_in(grey), -MOST_VOTES)


def study(appearance: TetrisAppearance, clip: Image) -> None:
    """Teach `appearance` the tints in `clip`. Raises `Unsure` unless a tetromino falls in it."""
    _sightings(appearance, clip)  # the first reading only casts votes
    seen = _sightings(appearance, clip)
    steps = [(a, b) for a, b in pairwise(seen) if (a.stack, a.piece) != (b.stack, b.piece)]
    moves = [(a, b) for a, b in steps if a.piece and b.piece and a.stack == b.stack and b.is_clean]
    rows, cols = clip.shape[1:3]
    falls = 1 if rows >= TALL * cols else SQUAT_FALLS
    if appearance.is_outline:
        falls = OUTLINE_FALLS
    if sum(was.is_clean and _fell(was, now) for was, now in moves) < falls:
        raise Unsure(
            "No piece of four cells was seen to fall. Let the game run for a few seconds. "
            f"If it is running: {CHECK_BOX}"
        )
    if len(moves) < LEAST_MOVING_SHARE * len(steps) or 2 * len(seen) < len(clip):
        raise Unsure(f"Most of what changes on the board is not a falling piece. {CHECK_BOX}")
    if sum(bool(appearance.well.floating(s.stack)) for s in seen) > MOST_FLOATING_SHARE * len(seen):
        raise Unsure(f"Blocks hang above the bottom of the board. {CHECK_BOX}")


def _sightings(appearance: TetrisAppearance, clip: Image) -> list[TetrisEstimate]:
    return [
        seen
        for seen in map(BoardTracker(appearance).read, clip)
        if isinstance(seen, TetrisEstimate)
    ]


def _fell(before: TetrisEstimate, after: TetrisEstimate) -> bool:
    pose = after.well.pose(after.piece)
    return pose is not None and any(
        was.shape.kind == pose.shape.kind and was.row < pose.row for was in before.poses
    )
