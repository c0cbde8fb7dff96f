"""What each strip of cells looks like: each column if the axis is x, and each row if it is y."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.vision.cells import cell_patches
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.pixels import Floats, Indexes, Plane, ramp, sampled, smoothed
from screenbot.vision.locate.ruler import Lattice, Ruler, pixels_of

FAINTEST_PATTERN = 0.4  # levels of contrast
FADING = 3.0  # how much bolder or fainter a grid may grow over a gradient
MISMATCH = 0.65  # a blank cell differs from the pattern by 1
RAIL_CONTRAST = 2.0
RAIL_CELLS = 0.6  # how far from the cells a frame may be
FILLED_CONTRAST = 24
STACKED_SHARE = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Strips:
    """For each strip, from 0 (not at all) to 1 (surely)."""

    foreign: Floats
    """It lacks the pattern of the board's own strips: grid lines, dots or checks.

    Within the frame that says less, since spawn rows often look different.
    """
    cluttered: Floats
    """It has far more edges than they have."""
    railed: Floats
    """The frame runs past both its ends."""
    stacked: Floats
    """It is partly filled, between the same rails: a stack of blocks, or a coiled snake."""
    occupied: Floats
    """At least one of its cells is filled."""


def strips_along(evidence: Evidence, lattice: Lattice, ruler: Ruler, axis: int) -> Strips:
    """`ruler` is the lattice's own on this axis, drawn out across the screen."""
    own, beside = lattice[axis], lattice[1 - axis]
    first = round((own.start - ruler.start) / own.pitch)
    known = np.arange(first, first + own.count).clip(0, ruler.count - 1)
    edges = evidence.running[axis]
    band = pixels_of(beside, trim=-3, limit=len(edges))
    profiles = smoothed(_profiles(edges[band], ruler), 1.0)
    places = beside.lines[:-1, None] + np.arange(0, beside.pitch) - band.start
    cells = np.array([sampled(profile, places) for profile in profiles])
    amounts = np.quantile(cells.mean(axis=2), 0.3, axis=1)
    railed = np.minimum(*(_rail(edges, beside, outward, ruler, known) for outward in (-1, 1)))
    ink = _ink(evidence, ruler, beside, known, axis)
    filled = ink > FILLED_CONTRAST
    stacked = (filled.mean(axis=1) >= STACKED_SHARE) & (ink.min(axis=1) < FILLED_CONTRAST / 2)
    stacked[1:-1] |= stacked[:-2] & stacked[2:] & (ink[1:-1].max(axis=1) > FILLED_CONTRAST)
    return Strips(
        _foreign(cells, ~filled | ~stacked[:, None], known) * (1 - ramp(railed, 0, 0.5) / 2),
        ramp(amounts - 3 * np.median(amounts[known]), 3, 6),
        ramp(railed, 0, 0.5),
        ramp(railed, 0.3, 0.5) * stacked,
        np.asarray(filled.any(axis=1), np.float64),
    )


def _profiles(band: Plane, ruler: Ruler) -> Floats:
    """Strips x pixels: the edges that cross each strip, away from its sides."""
    inside = np.arange(1.5, max(2, ruler.pitch - 2))
    places = (ruler.lines[:-1, None] + inside).astype(int).clip(0, band.shape[1] - 1)
    return np.asarray(band[:, places].mean(axis=2).T)


def _foreign(cells: Floats, empty: NDArray[np.bool_], known: Indexes) -> Floats:
    """`cells` is strips x cells x edges. A block hides the pattern, so only empty cells count."""
    pattern = np.median(cells[known][empty[known]], axis=0)
    if pattern.max() < max(FAINTEST_PATTERN, 2.5 * pattern.min()):
        return np.zeros(len(cells))
    gains = np.clip(cells.sum(axis=2) / pattern.sum(), 1 / FADING, FADING)
    misses = np.abs(cells / gains[:, :, None] - pattern).sum(axis=2)
    matches = empty & (misses < MISMATCH * pattern.sum())
    shares = matches.sum(axis=1) / np.maximum(1, empty.sum(axis=1))
    return ramp(shares, 0.35, 0.15) * ramp(np.mean(shares[known]), 0.3, 0.5)


def _rail(edges: Plane, beside: Ruler, outward: int, ruler: Ruler, known: Indexes) -> Floats:
    """For each strip, the contrast of the line past one end, over that of the board's own."""
    end = beside.start if outward < 0 else beside.end
    low, high = sorted((end - outward * beside.reach, end + outward * RAIL_CELLS * beside.pitch))
    band = edges[max(0, round(low)) : max(0, round(high) + 1)]
    contrasts = _profiles(band.max(axis=0, keepdims=True, initial=0), ruler).ravel()
    usual = float(np.median(contrasts[known]))
    return contrasts / usual if usual >= RAIL_CONTRAST else np.zeros(ruler.count)


def _ink(evidence: Evidence, ruler: Ruler, beside: Ruler, known: Indexes, axis: int) -> Floats:
    """Strips x cells: how much each differs from the commonest colour of the board's own."""
    x, y = (beside, ruler) if axis else (ruler, beside)
    grid = Grid(Box(x.start, y.start, x.end - x.start, y.end - y.start), x.count, y.count)
    colours = cell_patches(Frame(evidence.background), grid, 3).mean(axis=(2, 3))
    colours = colours if axis else colours.swapaxes(0, 1)
    own = colours[known].reshape(-1, 3)
    own = own[:: 1 + len(own) // 97]
    ground = own[
        (np.abs(own[:, None] - own).max(axis=2) < FILLED_CONTRAST / 2).sum(axis=1).argmax()
    ]
    return np.asarray(np.abs(colours - ground).max(axis=2))
