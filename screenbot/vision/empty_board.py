"""What a board would look like with nothing on it, from samples that have things on them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Image
from screenbot.vision.palette import gap
from screenbot.vision.samples import POINTS, mean_colours

FAINTEST = 24  # a point that differs from the ground by less is ground
FEWEST_POINTS = 3  # fewer points than this are a speck
FITTED_SHARES = (0.5, 0.5, 0.6, 0.6, 0.7)
GLIMPSE = 64  # how wrong a guess at a cell of a photo can be
NEARBY_CELLS = 0.7
ROUGHNESS = 3.0  # on a photo, a thing must stand out this many times more than most cells do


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
