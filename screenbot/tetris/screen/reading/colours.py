"""How cells are measured and compared. A patch is `SIDE` x `SIDE` x (blue, green, red)."""

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Grid
from screenbot.vision.cells import board_image

SIDE = 6
PIXELS_PER_TAP = 1.6
SAME_TINT = 14.0  # levels of 255: above what scaling and compression do to a cell's mean
RIM_WEIGHT = 0.3  # neighbours and grid lines bleed into the rim, so it counts for less

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

MIDDLE = np.pad(np.ones((SIDE - 2, SIDE - 2), np.bool_), 1)
_ZONES = np.stack([MIDDLE / MIDDLE.sum(), RIM_WEIGHT * ~MIDDLE / (~MIDDLE).sum()], axis=-1)
_TINTING = np.kron(_ZONES.reshape(-1, 2), np.eye(3)).astype(np.float32)


def patches_of(frame: Frame, grid: Grid) -> Image:
    """Enough readings go into each point for a line one pixel wide to count wherever it falls."""
    taps = 2 if min(grid.cell_width, grid.cell_height) <= 2 * SIDE * PIXELS_PER_TAP else 4
    image = board_image(frame, grid, taps * SIDE)
    for _ in range(taps // 2):  # halving has a fast path in OpenCV
        image = np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return np.ascontiguousarray(image.reshape(grid.rows, SIDE, grid.cols, SIDE, 3).swapaxes(1, 2))


def tints_of(patches: Image) -> Floats:
    """Six numbers a patch: the mean colour of its middle, then the weighted one of its rim."""
    flat = patches.reshape(*patches.shape[:-3], SIDE * SIDE * 3).astype(np.float32)
    return np.asarray(flat @ _TINTING)


def apart(tints: Floats, others: Floats) -> Floats:
    """The largest difference in any of the six numbers. The two arrays broadcast."""
    gaps = np.abs(tints[..., 0] - others[..., 0])
    for n in range(1, tints.shape[-1]):  # quicker than a reduction along so short an axis
        gaps = np.maximum(gaps, np.abs(tints[..., n] - others[..., n]))
    return np.asarray(gaps)


def nearest(tints: Floats, known: Floats) -> Floats:
    """How far each of `tints` is from the closest of the list `known`."""
    return np.asarray(apart(tints[..., None, :], known).min(axis=-1, initial=np.inf))


def differences(patches: Image, others: Image) -> Image:
    """The largest difference in any channel, for each pixel of each patch, in a row."""
    gap = np.maximum(patches, others) - np.minimum(patches, others)
    largest = np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2])
    return np.asarray(largest.reshape(*largest.shape[:-2], SIDE * SIDE))
