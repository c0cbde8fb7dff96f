"""How far a page has scrolled between two pictures of the same place."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from screenbot.core.devices import Image

COLUMNS = 9  # read in each row. Their median leaves out the pieces
TOLERANCE = 12  # in the sum of the channels
FARTHEST = 48  # pixels: a little more than one arrow key scrolls


def scroll_between(before: Image, after: Image, farthest: int = FARTHEST) -> int:
    """The pixels by which everything has moved down, or 0 unless that explains every row."""
    middle = np.s_[:, after.shape[1] // 2]
    if np.array_equal(before[middle], after[middle]):  # the quick answer for most frames
        return 0
    old, new = _row_levels(before), _row_levels(after)
    if not (abs(old - new) > TOLERANCE).any():
        return 0
    # Rows that have come into view can be anything, so they are compared with "not a number".
    shifted = sliding_window_view(np.pad(old, farthest, constant_values=np.nan), len(old))
    explains = ~(abs(shifted - new) > TOLERANCE).any(axis=1)
    # An edge that has merely come or gone proves nothing. It must show in both pictures.
    edges = abs(np.diff(new)) > TOLERANCE
    explains &= (abs(np.diff(shifted)) > TOLERANCE)[:, edges].any(axis=1)
    return int(min(farthest - np.flatnonzero(explains), key=abs, default=0))


def mismatch(before: Image, after: Image, down: int) -> int:
    """The pixels that differ once `before` is moved down so far, away from the top and bottom."""
    inner = np.s_[FARTHEST:-FARTHEST, ::4, 1]
    gaps = np.roll(before, down, axis=0)[inner].astype(np.int16) - after[inner]
    return int((abs(gaps) > TOLERANCE).sum())


def _row_levels(image: Image) -> NDArray[np.float32]:
    gap = max(1, image.shape[1] // (COLUMNS + 1))
    columns = image[:, gap : gap * COLUMNS + 1 : gap].astype(np.float32)
    levels = np.sort(columns[..., 0] + columns[..., 1] + columns[..., 2], axis=1)
    return np.asarray(levels[:, levels.shape[1] // 2], np.float32)
