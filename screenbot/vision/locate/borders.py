"""What the background shows at each line of a ruler that is drawn out across the whole screen.

A border is whatever the board's own cells do not repeat: a new line, or the end of a pattern.
"""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.pixels import Floats, Plane, sampled, widened
from screenbot.vision.locate.ruler import Lattice, Ruler, pixels_of

ALL_ALONG = 0.3  # the quantile over a line's cells that stands for the line
NOISE = 1.5  # levels of contrast
CLEAR = 3.0  # levels above noise and pattern at which a line is beyond doubt
PATTERN_SLACK = 1.6  # smoothing makes some lines of a grid this much bolder than others
OVERHANG = 0.3  # of a cell may lie off the screen


@dataclass(frozen=True, slots=True, eq=False)
class Borders:
    """Each array runs from 0 (not at all) to 1 (surely), for each line or cell of `ruler`."""

    ruler: Ruler
    on_line: Floats
    """A line is drawn here that is not part of the pattern."""
    in_cell: Floats
    """Such a line runs through these cells."""
    unlike: Floats
    """These cells lack the pattern."""
    railed: Floats
    """The frame runs past both ends of these cells."""
    novelty: Floats
    """For each pixel, the contrast of a line that is not part of the pattern."""

    def line_near(self, place: float, outward: int, beyond: float) -> float | None:
        """The innermost new line from just inside `place` to `beyond` pixels outside it."""
        inside = round(reach_of(self.ruler.pitch))
        pixels = round(place) + outward * np.arange(-inside, round(beyond) + 1)
        contrast = sampled(self.novelty, pixels * 1.0)
        boldest = contrast.max()
        if boldest < CLEAR / 2:
            return None
        first = int(np.argmax(contrast >= min(boldest, max(CLEAR, 0.2 * boldest))))
        # A smoothed edge is shared by two pixels. With a third, it is both edges of a thin line.
        shared = contrast[first + 2 : first + 3].sum() <= 0.1 * boldest
        edge = slice(first, first + 1 + shared)
        return float(np.average(pixels[edge], weights=contrast[edge]))


def reach_of(pitch: float) -> float:
    """How far from a cell's boundary a line may be drawn and still be on it."""
    return min(max(2.5, 0.15 * pitch), 0.3 * pitch)


def borders_along(evidence: Evidence, lattice: Lattice, axis: int) -> Borders:
    own, beside, size = lattice[axis], lattice[1 - axis], evidence.size[axis]
    first = int(np.ceil(-own.start / own.pitch - OVERHANG))
    ruler = own.part(first, int((size - own.start) / own.pitch + OVERHANG))
    known = slice(max(0, -first), own.count - first)
    reach = reach_of(own.pitch)

    novelty = _novelty(_all_along(evidence.crossing[axis], beside), own)
    novelty[[0, -1]] = CLEAR
    on_line = _greatest(novelty, ruler.lines - reach, 2 * reach)
    in_cell = _greatest(novelty, ruler.lines[:-1] + reach + 1, own.pitch - 2 * reach - 2)

    inner = Ruler(beside.start + beside.pitch / 2, beside.pitch, max(1, beside.count - 1))
    pattern = _cell_means(_all_along(evidence.running[axis], inner), ruler)
    usual = np.median(pattern[known])
    unlike = np.clip(2 - 4 * pattern / (usual + 1e-6), 0, 1) * np.clip(usual / 0.05 - 1, 0, 1)

    rails = [
        _rail(evidence.running[axis], end, beside, ruler) for end in (beside.start, beside.end)
    ]
    railed = np.minimum(
        *(np.clip(2 * rail / max(CLEAR, np.median(rail[known])), 0, 1) for rail in rails)
    )
    sure = [np.clip(contrast / CLEAR, 0, 1) for contrast in (on_line, in_cell)]
    return Borders(ruler, sure[0], sure[1], unlike, railed, novelty)


def _all_along(edges: Plane, beside: Ruler) -> Floats:
    """The contrast at each pixel that most cells of a line have. Food and text drop out."""
    band = edges[pixels_of(beside)]
    if not band.size:
        return np.zeros(edges.shape[1])
    sums = np.add.reduceat(band, np.arange(beside.count) * len(band) // beside.count, 0, np.int32)
    rank = int(ALL_ALONG * beside.count)
    return np.asarray(np.partition(sums, rank, axis=0)[rank] * beside.count / len(band))


def _novelty(profile: Floats, ruler: Ruler) -> Floats:
    """The profile less the part of it that most of the ruler's cells share."""
    offsets = np.arange(0, ruler.pitch, 0.5)
    cells = sampled(widened(profile, 1), ruler.lines[:-1, None] + offsets)
    phases = (np.arange(len(profile)) - ruler.start) % ruler.pitch
    pattern = np.interp(phases, offsets, np.median(cells, axis=0), period=ruler.pitch)
    return np.asarray(np.maximum(0, profile - PATTERN_SLACK * widened(pattern, 1) - NOISE))


def _rail(edges: Plane, place: float, beside: Ruler, ruler: Ruler) -> Floats:
    """For each cell, the contrast of the line that runs beside the ruler at `place`."""
    reach = reach_of(beside.pitch) + 1
    if place < reach or place > len(edges) - 1 - reach:
        return np.zeros(ruler.count)
    return _cell_means(
        edges[round(place - reach) : round(place + reach) + 1].max(axis=0) * 1.0, ruler
    )


def _cell_means(profile: Floats, ruler: Ruler) -> Floats:
    inside = np.arange(1.5, ruler.pitch - 2)
    return np.asarray(sampled(profile, ruler.lines[:-1, None] + inside).mean(axis=1))


def _greatest(profile: Floats, starts: Floats, length: float) -> Floats:
    places = np.round(starts[:, None] + np.linspace(0, max(0, length), int(max(0, length)) + 2))
    return np.asarray(sampled(profile, places).max(axis=1))
