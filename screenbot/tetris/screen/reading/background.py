"""Working out how the empty board looks from frames in which it is never quite empty."""

import cv2
import numpy as np

from screenbot.core.devices import Image
from screenbot.tetris.screen.reading.colours import (
    SAME_TINT,
    SIDE,
    Flags,
    Floats,
    apart,
    differences,
    nearest,
    tints_of,
)
from screenbot.tetris.screen.well import PIECE_CELLS

COMMON_SHARE = 0.2  # of the top third of the board, for a tint to be taken as empty at once
NEIGHBOUR_HANDICAP = 4.0  # the cell above may be a block, so a common tint wins a tie
SMOOTH_STEP = 16.0  # between neighbouring cells of a gradient or a photo
TWIN = 6.0
FOOTPRINT_LEVEL = 0.5


def uncovered(clip: Image) -> Image:
    """The pictures (time x rows x columns of patches) that no menu or other page hides."""
    tints = tints_of(clip)
    upper = slice(max(1, clip.shape[1] // 2))
    usual = np.median(tints[:, upper], axis=0).astype(np.float32)
    as_usual = (apart(tints[:, upper], usual) < SAME_TINT).mean(axis=(1, 2))
    return np.asarray(clip[as_usual >= 0.5])


def empty_board(clip: Image) -> tuple[Image, Flags]:
    """Each cell when empty, and the cells where that is a guess because they never were."""
    tints = tints_of(clip)
    common = _common_tints(tints)
    board = _emptiest(clip, tints, common)
    upper = slice(2 * len(board) // 3)  # lower down, what passes may be a ghost
    passing = tints[:, upper][apart(tints, tints_of(board))[:, upper] > 2 * SAME_TINT]
    covered = _covered(tints_of(board), common, passing)
    return guess_under(board, covered), covered


def empty_under_still(patches: Image) -> tuple[Image, Flags]:
    """The same for one picture, in which whatever stands out is taken for a block."""
    tints = tints_of(patches)
    covered = ~_spread(nearest(tints, _common_tints(tints[None])) < SAME_TINT / 2, tints)
    return guess_under(patches, covered), covered


def guess_under(board: Image, covered: Flags) -> Image:
    """Copy into each covered cell the nearest open one, keeping to any stripes or checks."""
    guessed, open_cells = board.copy(), np.argwhere(~covered)
    for cell in np.argwhere(covered) if len(open_cells) else ():
        steps = np.abs(open_cells - cell)
        source = open_cells[(steps.sum(axis=1) + sum(covered.shape) * (steps % 2).sum(1)).argmin()]
        guessed[tuple(cell)] = board[tuple(source)]
    return guessed


def block_footprint(clip: Image, empty: Image) -> tuple[Flags, float]:
    """The pixels of a cell that a block paints, and by how much the paler blocks change them."""
    every = differences(clip, empty).astype(np.float32)
    every = every.reshape(len(clip), clip.shape[1] * clip.shape[2], SIDE * SIDE)
    boldest = every.mean(axis=2).argsort(axis=1)[:, -PIECE_CELLS:]  # others may be a ghost's
    changes = np.take_along_axis(every, boldest[..., None], axis=1).reshape(-1, SIDE * SIDE)
    changes = changes[changes.mean(axis=1) > SAME_TINT / 2]
    if not len(changes):
        return np.ones(SIDE * SIDE, np.bool_), 0.0
    amounts = changes.mean(axis=1)
    bold = changes[amounts >= 0.7 * np.median(amounts)]
    typical = np.median(bold / bold.max(axis=1, keepdims=True), axis=0)
    footprint = typical >= FOOTPRINT_LEVEL * typical.max()
    return footprint, float(np.percentile(np.median(bold[:, footprint], axis=1), 25))


def _common_tints(tints: Floats) -> Floats:
    top = np.median(tints[:, : max(2, tints.shape[1] // 3)], axis=0).astype(np.float32)
    listed = top.reshape(-1, 6)
    shares = (apart(listed[:, None], listed) < SAME_TINT / 2).mean(axis=1)
    return np.asarray(listed[shares >= min(COMMON_SHARE, shares.max())])


def _emptiest(clip: Image, tints: Floats, common: Floats) -> Image:
    """For each cell, the look that lasts and is nearest to the empty cells above it."""
    board = np.empty_like(clip[0])
    for row in range(clip.shape[1]):
        samples = tints[:, row]
        same = apart(samples[:, None], samples) < SAME_TINT / 3
        gap = nearest(samples, common)
        for above in tints_of(board[max(0, row - 2) : row]):
            gap = np.minimum(gap, apart(samples, above) + NEIGHBOUR_HANDICAP)
        best = ((gap + 2) * (2 - same.mean(axis=1)) ** 2).argmin(axis=0)
        for col, time in enumerate(best):
            board[row, col] = np.median(clip[same[time, :, col], row, col], axis=0)
    return np.asarray(board)


def _covered(tints: Floats, common: Floats, passing: Floats) -> Flags:
    """The cells that show a block or a ghost all along, and not a picture behind the board."""
    odd = ~_spread(nearest(tints, common) < SAME_TINT / 2, tints)
    odd &= ~odd.all(axis=1, keepdims=True)  # a full row would have been cleared
    listed = tints[odd]
    like_a_piece, twinned = np.zeros_like(odd), np.zeros_like(odd)
    like_a_piece[odd] = nearest(listed, passing) < SAME_TINT
    twinned[odd] = (apart(listed[:, None], listed) < TWIN).sum(axis=1) > 1
    _, heaps = cv2.connectedComponents(odd.astype(np.uint8), connectivity=8)
    covered = like_a_piece.copy()
    for label in set(heaps[-1].tolist()) - {0}:
        heap = heaps == label
        if heap.sum() > 1 and (twinned | like_a_piece)[heap].mean() >= 0.5:
            covered |= heap
    return covered


def _spread(empty: Flags, tints: Floats) -> Flags:
    """Grow `empty` through small steps in tint, to cells one or two away."""
    links = []
    for step in (1, 2):
        for near, far in (
            (np.s_[:-step], np.s_[step:]),
            (np.s_[:, :-step], np.s_[:, step:]),
        ):
            smooth = apart(tints[near], tints[far]) < SMOOTH_STEP
            links += [(near, far, smooth), (far, near, smooth)]
    count = -1
    while count < (count := int(empty.sum())):
        for source, target, smooth in links:
            empty[target] |= empty[source] & smooth
    return empty
