"""What a board looks like with nothing on it.

Boards are handled as *samples*: columns x rows x 16 x (blue, green, red), so that
`samples[cell]` is the 4 x 4 points of one cell.
"""

import base64
import binascii

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.devices import Frame, Image
from screenbot.geometry import Grid
from screenbot.vision.cells import board_image
from screenbot.vision.palette import gap

SIDE = 4
POINTS = SIDE * SIDE
FAINTEST = 24  # a point that differs from the ground by less is ground
FEWEST_POINTS = 3  # fewer points than this are a speck
FIT_ROUNDS = 3
ROUGHNESS = 3.0  # on a photo, a thing must stand out this many times more than most cells do


def sample(frame: Frame, grid: Grid, *, rims: bool = False) -> Image:
    """The samples of a frame. Rims are left out unless asked for: neighbours spill into them."""
    rim = 0 if rims else 1
    size = SIDE + 2 * rim
    image = board_image(frame, grid, size)
    # Whole lines of a cell are copied as single items, which is several times faster.
    lines = image.reshape(grid.rows, size, grid.cols, size * 3)[
        :, rim : size - rim, :, 3 * rim : 3 * (size - rim)
    ].view(f"V{SIDE * 3}")
    packed = np.ascontiguousarray(lines.transpose(2, 0, 1, 3))
    return packed.view(np.uint8).reshape(grid.cols, grid.rows, POINTS, 3)


def mean_colours(samples: Image) -> NDArray[np.int16]:
    """Columns x rows x (blue, green, red)."""
    cols, rows = samples.shape[:2]
    lines = samples.reshape(cols * rows, POINTS, 3)
    means = cv2.resize(lines, (1, cols * rows), interpolation=cv2.INTER_AREA)
    return means.reshape(cols, rows, 3).astype(np.int16)


def bare(samples: Image) -> Image:
    """The samples with all that stands out from the board's own pattern painted over."""
    pattern = _pattern(samples)
    level = np.sort(gap(samples, pattern), axis=-1)[..., -FEWEST_POINTS]
    things = level > max(FAINTEST / 2, ROUGHNESS * np.median(level))
    return np.where(things[..., None, None], pattern, samples)


def _pattern(samples: Image) -> Image:
    """A 2 x 2 tile of cells (plain, ruled, striped or chequered), shaded by a smooth gradient."""
    cols, rows = samples.shape[:2]
    usual = np.median(samples.reshape(-1, POINTS, 3), axis=0)
    tiled = np.empty(samples.shape, np.float32)
    for col, row in np.ndindex(2, 2):
        alike = samples[col::2, row::2].reshape(-1, POINTS, 3)
        tiled[col::2, row::2] = np.median(alike, axis=0) if len(alike) > 4 else usual
    shade = (samples - tiled).mean(axis=2).reshape(-1, 3)
    x, y = np.indices((cols, rows)).reshape(2, -1) / np.array([[cols], [rows]])
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)
    fitted = np.zeros_like(shade)
    for _ in range(FIT_ROUNDS):
        misfit = np.abs(shade - fitted).max(axis=1)
        empty = misfit <= ROUGHNESS * np.median(misfit) + 1
        fitted = terms @ np.linalg.lstsq(terms[empty], shade[empty])[0]
    shaded = tiled + fitted.reshape(cols, rows, 1, 3)
    return np.asarray(shaded.round().clip(0, 255), np.uint8)


def to_text(samples: Image) -> str:
    """A PNG picture of the samples, in base64."""
    cols, rows = samples.shape[:2]
    picture = samples.reshape(cols, rows, SIDE, SIDE, 3).transpose(1, 2, 0, 3, 4)
    flat = picture.reshape(rows * SIDE, cols * SIDE, 3)
    return base64.b64encode(
        cv2.imencode(".png", flat, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1]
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
