"""Small operations on whole pictures and on profiles (one number a pixel along an axis)."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Image

BAND_ROWS = 64

Plane = NDArray[np.uint8]
"""Rows x columns of one number."""
Floats = NDArray[np.floating[Any]]
Indexes = NDArray[np.intp]


def _bands(image: Image) -> Iterator[slice]:
    """Working on a few rows at a time keeps a large screen's temporaries small."""
    return (slice(top, top + BAND_ROWS) for top in range(0, len(image), BAND_ROWS))


def difference(one: Image, other: Image) -> Plane:
    """How much each pixel differs, in the colour channel that differs most."""
    plane = np.zeros(one.shape[:2], np.uint8)
    for band in _bands(one):
        if plane.size and cv2.norm(one[band], other[band], cv2.NORM_INF):
            blue, green, red = cv2.split(cv2.absdiff(one[band], other[band]))
            plane[band] = cv2.max(cv2.max(blue, green), red)
    return plane


def steps_across(image: Image) -> Plane:
    """Column x holds the step from pixel x - 1 to pixel x, so there is one column extra."""
    return np.pad(difference(image[:, 1:], image[:, :-1]), ((0, 0), (1, 1)))


def steps_down(image: Image) -> Plane:
    """Row y holds the step from pixel y - 1 to pixel y, so there is one row extra."""
    return np.pad(difference(image[1:], image[:-1]), ((1, 1), (0, 0)))


def median_picture(images: Sequence[Image]) -> Image:
    """The median of a few pictures, by a sort that is many times quicker than numpy's."""
    median, middle = np.empty_like(images[0]), len(images) // 2
    for band in _bands(median):
        layers = [image[band] for image in images]
        for last in range(len(layers) - 1, middle - 1, -1):
            for i in range(last):
                pair = layers[i], layers[i + 1]
                layers[i], layers[i + 1] = np.minimum(*pair), np.maximum(*pair)
        median[band] = layers[middle]
    return median


def column_means(plane: Plane) -> Floats:
    return np.asarray(cv2.reduce(plane, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F), np.float64).ravel()


def smoothed(profiles: Floats, sigma: float) -> Floats:
    """One profile, or one a row."""
    rows = np.ascontiguousarray(np.atleast_2d(profiles))
    blurred = cv2.GaussianBlur(rows, (0, 1), sigma, borderType=cv2.BORDER_REFLECT)
    return np.asarray(blurred, np.float64).reshape(profiles.shape)


def widened(profiles: Floats, reach: int) -> Floats:
    """The greatest value within `reach` pixels of each pixel."""
    kernel = np.ones((1, 2 * reach + 1), np.uint8)
    return np.asarray(cv2.dilate(np.atleast_2d(profiles), kernel), np.float64).reshape(
        profiles.shape
    )


def sampled(profile: Floats, places: Floats) -> Floats:
    """The profile at fractional places, and 0 beyond its ends."""
    return np.interp(places, np.arange(len(profile)), profile, left=0, right=0)


def peaks(profile: Floats) -> Indexes:
    """The places of the local maxima, highest first."""
    padded = np.pad(profile, 1, constant_values=-np.inf)
    places = np.flatnonzero((profile > padded[:-2]) & (profile >= padded[2:]))
    return places[np.argsort(-profile[places], kind="stable")]


def ramp(values: Floats, none: float, full: float) -> Floats:
    """0 at `none` and beyond, 1 at `full` and beyond, and straight between."""
    return np.clip((values - none) / (full - none), 0, 1)


def bell(distance: Floats | float, sigma: Floats | float) -> Floats:
    """A Gaussian whose peak is 1."""
    return np.exp(-0.5 * np.minimum(np.square(np.divide(distance, sigma)), 100.0))


def normal(distance: Floats | float, sigma: Floats | float) -> Floats:
    """A Gaussian whose area is 1."""
    return np.asarray(bell(distance, sigma) / (sigma * np.sqrt(2 * np.pi)))
