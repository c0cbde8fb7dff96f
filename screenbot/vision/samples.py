"""A board reduced to a few points a cell.

Boards are handled as *samples*: columns x rows x 16 x (blue, green, red), so that
`samples[cell]` is the 4 x 4 points of one cell.
"""

import base64
import binascii
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Grid

SIDE = 4
POINTS = SIDE * SIDE
INSIDE = 2 / 3  # of a cell's width
TAPS = 2  # readings a side, averaged into one point
OUTLINE_TAPS = 5  # enough not to step over an outline one pixel wide


def sample(frame: Frame, grid: Grid, *, rims: bool = False) -> Image:
    """The samples of a frame. Rims are left out unless asked for: neighbours spill into them."""
    whole, parts = _taps(grid, frame.origin, rims)
    taps = cv2.remap(frame.image, whole, parts, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    points = cv2.resize(taps, (grid.rows * POINTS, grid.cols), interpolation=cv2.INTER_AREA)
    return np.asarray(points, np.uint8).reshape(grid.cols, grid.rows, POINTS, 3)


@lru_cache(maxsize=4)
def _taps(grid: Grid, origin: tuple[int, int], rims: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where to read the frame, laid out so that shrinking the result gives the samples.

    This reads under half the pixels that resampling the whole board would.
    """
    span, taps = (1.0, OUTLINE_TAPS) if rims else (INSIDE, TAPS)
    # Axes: column, tap across, row, point down, point across, tap down.
    col, tap_x, row, point_y, point_x, tap_y = np.indices(
        (grid.cols, taps, grid.rows, SIDE, SIDE, taps), np.float32, sparse=True
    )
    across = col + 0.5 + span * ((point_x + (tap_x + 0.5) / taps) / SIDE - 0.5)
    down = row + 0.5 + span * ((point_y + (tap_y + 0.5) / taps) / SIDE - 0.5)
    # OpenCV puts a pixel's centre at a whole number, where screenbot puts its corner.
    x, y = np.broadcast_arrays(
        grid.box.left - origin[0] - 0.5 + across * grid.cell_width,
        grid.box.top - origin[1] - 0.5 + down * grid.cell_height,
    )
    maps = [np.asarray(axis, np.float32).reshape(grid.cols * taps, -1) for axis in (x, y)]
    return cv2.convertMaps(maps[0], maps[1], cv2.CV_16SC2)


def mean_colours(samples: Image) -> NDArray[np.int16]:
    """Columns x rows x (blue, green, red)."""
    cols, rows = samples.shape[:2]
    lines = samples.reshape(cols * rows, POINTS, 3)
    means = cv2.resize(lines, (1, cols * rows), interpolation=cv2.INTER_AREA)
    return means.reshape(cols, rows, 3).astype(np.int16)


def to_text(samples: Image) -> str:
    """A PNG picture of the samples, in base64."""
    cols, rows = samples.shape[:2]
    picture = samples.reshape(cols, rows, SIDE, SIDE, 3).transpose(1, 2, 0, 3, 4)
    flat = picture.reshape(rows * SIDE, cols * SIDE, 3)
    return base64.b64encode(
        cv2.imencode(".png", flat, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tobytes()
    ).decode()


def from_text(text: str, cols: int, rows: int) -> Image | None:
    """The inverse of `to_text`, or None unless the text is a picture of a board of this size."""
    try:
        data = np.frombuffer(base64.b64decode(text), np.uint8)
    except (binascii.Error, ValueError):
        return None
    flat = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
    if flat is None or flat.shape[:2] != (rows * SIDE, cols * SIDE):
        return None
    picture = flat.reshape(rows, SIDE, cols, SIDE, 3).transpose(2, 0, 1, 3, 4)
    return np.ascontiguousarray(picture, np.uint8).reshape(cols, rows, POINTS, 3)
