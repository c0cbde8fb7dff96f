"""From patches to what each cell might be. Which cells fall is for the model to say."""

from dataclasses import dataclass

import numpy as np

from screenbot.core.devices import Image
from screenbot.tetris.screen.reading.background import guess_under
from screenbot.tetris.screen.reading.colours import (
    MIDDLE,
    SAME_TINT,
    Flags,
    Floats,
    apart,
    differences,
    tints_of,
)
from screenbot.tetris.screen.reading.palette import TintVotes
from screenbot.tetris.screen.well import Well
from screenbot.tracking.odds import Odds

NOISE = 11.0  # mean change of a cell that still counts as empty
LEAST_CHANGE = 18  # for a pixel to count as painted
UNPAINTED_SHARE = 0.3  # of its footprint, that a block may leave as it was
BOLD_SHARE = 0.45  # of the usual contrast: a glow or a shadow stays under it
ENTERED_SHARE = 0.15  # of the usual contrast
FAINTEST_BLOCK = 0.22  # of the usual contrast
OUTLINE_SHARE = 0.75  # of a whole outline
EVEN_SHARE = 0.5
ALIKE_SHARE = 0.18  # of their contrast: how much the cells of one piece may differ


@dataclass(frozen=True, slots=True)
class Cells:
    """One frame's cells as masks of a `Well`, from the weakest evidence to the strongest."""

    well: Well
    patches: Image
    tints: Floats
    leeway: Floats
    """How far another cell's tint may be from each cell's, in the same piece."""
    bold_ghost: bool
    """Whether a ghost can look just like a block, as one that pulses does."""
    lacks_ghost: bool
    marked: int
    """Not as when empty: blocks, ghosts, text and sparks."""
    entered: int
    """Changed by more than a neighbour's edge would."""
    filled: int
    """Painted all over, as a block is."""
    bold: int
    """Filled too strongly to be explained away."""
    blocks: int
    """In a tint that has behaved as a block."""
    ghosts: int

    def tints_in(self, mask: int) -> Floats:
        return self.tints[self.well.unpack(mask)]

    def like(self, mask: int) -> int:
        """The marked cells that look like the first cell of `mask`."""
        col, row = self.well.cells(mask & -mask)[0]
        close = apart(self.tints, self.tints[row, col]) < self.leeway[row, col]
        return self.well.pack(close) & self.marked


class TetrisAppearance:
    """All that is known of how one board looks."""

    def __init__(self, empty: Image, guessed: Flags, footprint: Flags, contrast: float) -> None:
        self.empty, self.guessed = empty, guessed
        self.footprint, self.contrast = footprint, contrast
        self.palette = TintVotes()
        self.has_ghost = Odds()
        self.bold_ghost = Odds(-2)
        """That a ghost can look just like a block."""
        self.well = Well(guessed.shape[1], guessed.shape[0])
        self.is_outline = not footprint[MIDDLE.ravel()].any()
        watched = footprint | MIDDLE.ravel()
        self._watched = (watched / watched.sum()).astype(np.float32)

    def look(self, patches: Image) -> Cells:
        changes = differences(patches, self.empty)
        amounts = changes @ self._watched
        marked = amounts > NOISE
        marked &= ~self._uncover(patches, marked)
        painted = np.sort(changes[..., self.footprint], axis=-1)
        least = painted[..., int(UNPAINTED_SHARE * painted.shape[-1])]
        most = painted[..., int((1 - UNPAINTED_SHARE / 3) * painted.shape[-1])]
        covered = marked & (least >= LEAST_CHANGE)
        strong = covered & (least >= BOLD_SHARE * self.contrast)
        if self.is_outline:  # a line that is a pixel off misses the footprint, but not the cell
            strong |= marked & (amounts >= OUTLINE_SHARE * self.contrast * self.footprint.mean())
        tints = tints_of(patches)
        blocks, ghosts = np.zeros_like(marked), np.zeros_like(marked)
        blocks[marked], ghosts[marked] = self.palette.judge(tints[marked])
        entered = marked & (amounts > ENTERED_SHARE * self.contrast)
        is_faint = most < FAINTEST_BLOCK * self.contrast  # as a cell is that was learnt wrongly
        blocks &= ~is_faint
        filled = strong | blocks | covered & (least >= EVEN_SHARE * most) & ~is_faint
        masks = (marked, entered, filled, strong & ~self.guessed | blocks, blocks, ghosts)
        leeway = np.maximum(SAME_TINT, ALIKE_SHARE * least).astype(np.float32)
        ghost = self.bold_ghost.value > 0, self.has_ghost.verdict is False
        return Cells(self.well, patches, tints, leeway, *ghost, *map(self.well.pack, masks))

    def marked(self, patches: Image) -> int:
        return self.well.pack(differences(patches, self.empty) @ self._watched > NOISE)

    def _uncover(self, patches: Image, marked: Flags) -> Flags:
        """Mend cells that were learnt with something on them, once they look like those above."""
        bare = np.zeros_like(marked)
        above = differences(patches[2:], self.empty[:-2]) @ self._watched
        bare[2:] = marked[2:] & (above < NOISE / 3)
        if (doubtful := marked & self.guessed).any():
            bare |= doubtful & self._blends_in(patches)
        if bare.any():
            self.adopt(patches, bare)
        return bare

    def _blends_in(self, patches: Image) -> Flags:
        """The cells that are much like a neighbour is known to be when empty, as in a photo."""
        known = np.where(self.guessed[..., None], np.inf, tints_of(self.empty)).astype(np.float32)
        around = np.pad(known, ((1, 1), (1, 1), (0, 0)), constant_values=np.inf)
        sides = np.stack([around[:-2, 1:-1], around[1:-1, :-2], around[1:-1, 2:]])
        return np.asarray(apart(sides, tints_of(patches)).min(axis=0) < SAME_TINT)

    def adopt(self, patches: Image, cells: Flags) -> None:
        self.empty[cells] = patches[cells]
        self.guessed[cells] = False

    def cover(self, cells: Flags) -> None:
        """These were learnt as empty with something on them."""
        self.guessed |= cells
        self.empty = guess_under(self.empty, self.guessed)
