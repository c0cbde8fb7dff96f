"""What a board looks like with nothing on it.

Boards are handled as *samples*: columns x rows x 16 x (blue, green, red), so that
`samples[cell]` is the 4 x 4 points of one cell.
"""

import base64
import binascii
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.devices import Frame, Image
from screenbot.geometry import Grid
from screenbot.vision.palette import gap

SIDE = 4
POINTS = SIDE * SIDE
FAINTEST = 24  # a point that differs from the ground by less is ground
FEWEST_POINTS = 3  # fewer points than this are a speck
INSIDE = 2 / 3  # of a cell's width
TAPS = 2  # readings a side, averaged into one point
OUTLINE_TAPS = 5  # enough not to step over an outline one pixel wide
FITTED_SHARES = (0.5, 0.5, 0.6, 0.6, 0.7)
GLIMPSE = 64  # how wrong a guess at a cell of a photo can be
NEARBY_CELLS = 0.7
ROUGHNESS = 3.0  # on a photo, a thing must stand out this many times more than most cells do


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


def bare(samples: Image) -> Image:
    """The samples with all that stands out from the board's own pattern painted over."""
    pattern = _pattern(samples)
    level = _standing_out(samples, pattern)
    usual = ROUGHNESS * float(np.median(level))
    things = level > max(FAINTEST / 2, usual)
    if usual > FAINTEST / 2:
        pattern = _matched_to_neighbours(pattern, samples, ~things)
        things &= _standing_out(samples, pattern) > usual
    return np.where(things[..., None, None], pattern, samples)


def empty_board(clip: Sequence[Image]) -> Image:
    """What most frames show in each cell, with the things that lay there long taken away."""
    frames = np.stack(clip)
    usual = np.sort(frames, axis=0)[len(frames) // 2]
    empty = bare(usual)
    # A glimpse of a cell without its thing is better than a guess at what lies under it.
    for cell in zip(*np.nonzero((empty != usual).any(axis=(2, 3))), strict=True):
        glimpses = frames[:, *cell]
        apart = gap(glimpses, empty[cell]).max(axis=-1)
        if apart.min() <= min(GLIMPSE, gap(usual[cell], empty[cell]).max() / 2):
            empty[cell] = glimpses[apart.argmin()]
    return empty


def _standing_out(samples: Image, pattern: Image) -> NDArray[np.int16]:
    return np.sort(gap(samples, pattern), axis=-1)[..., -FEWEST_POINTS]


def _matched_to_neighbours(pattern: Image, samples: Image, empty: NDArray[np.bool_]) -> Image:
    """A photo follows no pattern, so the empty cells nearby say what lies under a thing."""
    weights = np.repeat(empty[..., None], 3, axis=-1).astype(np.float32)
    shifts = (mean_colours(samples) - mean_colours(pattern)) * weights
    total, weight = (cv2.GaussianBlur(part, (0, 0), NEARBY_CELLS) for part in (shifts, weights))
    matched = pattern + (total / np.maximum(weight, 1e-6))[:, :, None]
    return np.asarray(matched.round().clip(0, 255), np.uint8)


def _pattern(samples: Image) -> Image:
    """A 2 x 2 tile of cells (plain, ruled, striped or chequered), shaded by a smooth gradient."""
    cols, rows = samples.shape[:2]
    col, row = np.indices((cols, rows)).reshape(2, -1)
    x, y, tile = col / cols, row / rows, col % 2 * 2 + row % 2
    terms = np.column_stack([np.eye(4)[tile], x, y, x * x, x * y, y * y])
    means = mean_colours(samples).reshape(-1, 3)
    fitted = np.array([np.median(means[tile == kind], axis=0) for kind in range(4)])[tile]
    # Each round fits the cells that the last one explained best, which leaves out the things.
    for share in FITTED_SHARES:
        misfit = np.abs(means - fitted).max(axis=1)
        empty = misfit <= np.quantile(misfit, share) + 1
        fitted = terms @ np.linalg.lstsq(terms[empty], means[empty], rcond=1e-4)[0]
    pattern = np.repeat(fitted[:, None], POINTS, axis=1)
    texture = samples.reshape(pattern.shape) - pattern
    for kind in range(4):
        pattern[tile == kind] += np.median(texture[tile == kind], axis=0)
    return np.asarray(pattern.round().clip(0, 255), np.uint8).reshape(samples.shape)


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
