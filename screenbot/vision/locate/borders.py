"""Lines in the background that a board's own cells do not repeat: frames, walls and edges."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.pixels import Floats, Plane, sampled, widened
from screenbot.vision.locate.ruler import Lattice, Ruler, pixels_of

LONG, UNBROKEN = 0.3, 0.06  # the share of its cells that a line may miss
RINGING, RINGING_PIXELS = 0.1, 15  # JPEG echoes a bold edge this faintly, and this far
NOISE = 1.5  # levels of contrast
CLEAR = 3.0  # levels above noise and pattern at which a line is beyond doubt
PATTERN_SLACK = 1.6  # smoothing makes some lines of a grid this much bolder than others
WOBBLE = 2  # pixels
OVERHANG = 0.3  # of a cell may lie off the screen


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    """Drawn lines that are not part of the pattern, from 0 (none) to 1 (surely)."""

    between: Floats
    """For each line of the ruler."""
    through: Floats
    """For each cell."""


@dataclass(frozen=True, slots=True, eq=False)
class Borders:
    """The lines along one axis that could be the edge of a board."""

    ruler: Ruler
    long: Lines
    """Those that cross most of the board, which a standing stack of blocks can draw too."""
    unbroken: Lines
    """Those that cross all of it."""
    novelty: Floats
    """For each pixel, the contrast of a line that is not part of the pattern."""

    def line_near(self, place: float, outward: int, beyond: float) -> float | None:
        """The innermost new line from just inside `place` to `beyond` pixels outside it."""
        inside = round(self.ruler.reach)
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


def borders_along(evidence: Evidence, lattice: Lattice, axis: int) -> Borders:
    own, beside, size = lattice[axis], lattice[1 - axis], evidence.size[axis]
    first = int(np.ceil(-own.start / own.pitch - OVERHANG))
    ruler = own.part(first, int((size - own.start) / own.pitch + OVERHANG))
    contrasts = _contrasts(evidence.crossing[axis], beside)
    ranked = np.sort(contrasts, axis=0)
    long, unbroken = (ranked[int(share * beside.count)] for share in (LONG, UNBROKEN))
    # Blocks that lie against a frame shift its edge by a pixel or two.
    wobbly = np.sort(widened(contrasts, WOBBLE), axis=0)[int(LONG * beside.count)]
    pattern = _pattern(long, own)
    novelty = _novelty(long, pattern)
    wobbly_lines = _lines(_novelty(wobbly, _pattern(wobbly, own)), ruler, ruler.reach - WOBBLE)
    long_lines = _lines(novelty, ruler, ruler.reach)
    return Borders(
        ruler,
        Lines(np.maximum(long_lines.between, wobbly_lines.between), long_lines.through),
        _lines(_novelty(unbroken, pattern), ruler, ruler.reach),
        novelty,
    )


def _contrasts(edges: Plane, beside: Ruler) -> Floats:
    """Cells beside x pixels: the mean contrast of the edges there."""
    band = edges[pixels_of(beside, limit=len(edges))]
    sums = np.add.reduceat(band, np.arange(beside.count) * len(band) // beside.count, 0, np.int32)
    return np.asarray(sums * beside.count / len(band))


def _pattern(profile: Floats, ruler: Ruler) -> Floats:
    """The part of the profile that the ruler's cells share, repeated from end to end."""
    offsets = np.arange(0, ruler.pitch, 0.5)
    cells = sampled(widened(profile, 1), ruler.lines[:-1, None] + offsets)
    # Blocks add edges at the sides of cells, and hide those in the middle.
    at_sides, in_middle = np.quantile(cells, [0.45, 0.7], axis=0, method="lower")
    sides = np.minimum(offsets, ruler.pitch - offsets) <= ruler.reach + 1
    phases = (np.arange(len(profile)) - ruler.start) % ruler.pitch
    shared = np.interp(phases, offsets, np.where(sides, at_sides, in_middle), period=ruler.pitch)
    return widened(shared, 1)


def _novelty(profile: Floats, pattern: Floats) -> Floats:
    noise = np.maximum(NOISE, RINGING * widened(profile, RINGING_PIXELS))
    novelty = np.maximum(0, profile - PATTERN_SLACK * pattern - noise)
    novelty[[0, -1]] = CLEAR  # the edges of the screen
    return np.asarray(novelty)


def _lines(novelty: Floats, ruler: Ruler, reach: float) -> Lines:
    sure = np.minimum(novelty / CLEAR, 1)
    between = _greatest(sure, ruler.lines - reach, 2 * reach)
    # A padded frame may lie in the part of a cell that is left before the edge of the screen.
    between[0] = max(between[0], sure[1 : max(1, round(ruler.start))].max(initial=0))
    between[-1] = max(between[-1], sure[round(ruler.end) : -1].max(initial=0))
    if abs(ruler.start) <= 1:  # a board that fills the screen may leave part of a cell over
        between[-1] = max(between[-1], 0.8)
    return Lines(
        between, _greatest(sure, ruler.lines[:-1] + reach + 1, ruler.pitch - 2 * reach - 2)
    )


def _greatest(profile: Floats, starts: Floats, length: float) -> Floats:
    places = np.round(starts[:, None] + np.linspace(0, max(0, length), int(max(0, length)) + 2))
    return np.asarray(sampled(profile, places).max(axis=1))
