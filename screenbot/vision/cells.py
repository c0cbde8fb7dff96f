"""From a frame to one small patch a cell, whatever the size and shape of the cells."""

import cv2
import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Grid

PIXELS_PER_TAP = 3.0  # one bilinear tap takes in about this many pixels a side


def board_image(frame: Frame, grid: Grid, size: int) -> Image:
    """The board resampled to `size` x `size` pixels a cell. Beyond the frame, its edge repeats."""
    pixels = min(grid.cell_width, grid.cell_height) / size
    taps = 2 if pixels > PIXELS_PER_TAP else 1  # halving has a fast path in OpenCV
    side = size * taps
    step_x, step_y = grid.cell_width / side, grid.cell_height / side
    # OpenCV puts a pixel's centre at a whole number, where screenbot puts its corner.
    left = grid.box.left - frame.origin[0] + step_x / 2 - 0.5
    top = grid.box.top - frame.origin[1] + step_y / 2 - 0.5
    image = cv2.warpAffine(
        frame.image,
        np.array([[step_x, 0, left], [0, step_y, top]]),
        (grid.cols * side, grid.rows * side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if taps > 1:
        shape = (grid.cols * size, grid.rows * size)
        image = cv2.resize(image, shape, interpolation=cv2.INTER_AREA)
    return np.asarray(image, dtype=np.uint8)


def cell_patches(frame: Frame, grid: Grid, size: int) -> Image:
    """Rows x columns x `size` x `size` x (blue, green, red): a view of `board_image`."""
    image = board_image(frame, grid, size)
    return image.reshape(grid.rows, size, grid.cols, size, 3).swapaxes(1, 2)
