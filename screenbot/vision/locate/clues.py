"""How well a ruler explains what is seen along one axis of a field."""

from collections import Counter, defaultdict

import numpy as np

from screenbot.vision.locate.evidence import Blobs, Evidence
from screenbot.vision.locate.pixels import Floats, column_means, normal, ramp, sampled, smoothed
from screenbot.vision.locate.rhythm import Rhythm
from screenbot.vision.locate.ruler import Field, pixels_of

STRAY_SHARE = 0.3  # of blobs have nothing to do with the cells
SLIDING_SHARE = 0.15
SPECK, CORNER_SHARE = 0.45, 0.5  # of a cell, and of the marks so small that sit on its corner
THINNEST_SHARE = 0.4  # of blobs are one cell thick, at least
TOO_FINE = 14.0  # against cells so small that they are not
# A stretch's worth by its length over its blob's breadth. A smooth mover changes a sliver or a
# round-ended cell and a half, and neither says where the cells are along its way.
WORTH_BY_SHAPE = (0.3, 0.6, 0.85, 1.15, 1.3, 1.7, 1.9), (0.1, 0.3, 1, 1, 0.4, 0.4, 1)
SPILL = 0.18  # of a cell, by which an outline or a glow may exceed its cells
STRIDE_WORTH, STRIDE_ERROR = 0.6, 0.6  # the error is in pixels
SIZE_TRUST = 0.6  # blobs share a few sizes, so their sizes are not independent clues
MOST_STRETCHES = 48
MOST_WEIGHT = 16.0  # blobs err together, so many of them say no more than this many
NOISE, BOLD = 2, 40  # edges are counted from this contrast, and up to this
TEXTURE_WEIGHT = 14.0
TRAIL_WEIGHT = 10.0
LINES_WEIGHT = 2.0
FRAME_PIXELS = 3  # at the ends of a field, which are left out of its texture


def centring(low: Floats, high: Floats, starts: Floats, pitches: Floats) -> tuple[Floats, Floats]:
    """The odds that a stretch of an axis is centred on cells by design, and on how many."""
    cells = np.maximum(1, np.ceil((high - low) / pitches - SPILL))
    place = ((low + high) / 2 - starts) / pitches - cells / 2
    miss = (place - np.round(place)) * pitches
    room = np.maximum(0, cells * pitches - (high - low)) / 2
    within = np.clip(room + 1.25 - np.abs(miss), 0, 1) / (2 * room + 1.5)  # a lopsided sprite
    density = 0.45 * normal(miss, 0.8) + 0.35 * within + 0.2 * normal(miss, 0.11 * pitches)
    return pitches * density, cells


def _cell_odds(low: Floats, high: Floats, starts: Floats, pitches: Floats) -> Floats:
    """The odds that a stretch is a drawing of a few cells: centred, and leaving little bare."""
    centred, cells = centring(low, high, starts, pitches)
    on_corner = centring(low, high, starts + pitches / 2, pitches)[0]
    centred = centred + (on_corner - centred) * CORNER_SHARE * (high - low < SPECK * pitches)
    bare = cells * pitches - (high - low)
    tight, loose = normal(bare - 0.5, 1.3), normal(bare - pitches / 6, pitches / 5)
    sliding = SLIDING_SHARE * (cells == 1)  # a smooth mover is a cell long, and anywhere
    return np.asarray(
        (centred + sliding)
        * ((pitches * (0.5 * tight + 0.3 * loose) + 0.2) * 2 / np.sqrt(cells)) ** SIZE_TRUST
    )


class Clues:
    """Scores rulers along one axis, by the texture and the blobs that lie there."""

    def __init__(self, evidence: Evidence, field: Field, blobs: Blobs, axis: int) -> None:
        along, beside = (
            pixels_of(field[axis], FRAME_PIXELS),
            pixels_of(field[1 - axis], FRAME_PIXELS),
        )
        edges = np.clip(evidence.crossing[axis][beside, along], NOISE, BOLD) - np.uint8(NOISE)
        texture = column_means(edges)
        self._texture = Rhythm(texture)
        self._trail = Rhythm(
            np.sqrt(blobs.outline(axis, evidence.size[axis])[pixels_of(field[axis])])
        )
        lines = smoothed(texture, 1.0)
        self._lines, self._lines_start = lines / (np.percentile(lines, 98) + 0.5), along.start
        self._low, self._high, self._weights = _stretches(blobs, axis)
        self._strides, self._stride_weights = _strides(self._low, self._high, self._weights)
        self._thickness, self._thickness_trust = _thickness(blobs)

    def likely_pitches(self) -> list[float]:
        widths: Counter[float] = Counter()
        for width, weight in zip(self._high - self._low, self._weights, strict=True):
            widths[float(width)] += weight
        common = [width + gap for width, _ in widths.most_common(2) for gap in (0, 1, 2)]
        return [*self._texture.best_pitches(2), *self._trail.best_pitches(3), *common]

    def score(self, starts: Floats, pitches: Floats, counts: Floats) -> Floats:
        odds = _cell_odds(self._low, self._high, starts[:, None], pitches[:, None])
        # Beyond a point a closer fit says little more, since one blob is much like the next.
        blobs = np.log(STRAY_SHARE + (1 - STRAY_SHARE) * odds / (1 + odds / 200)) @ self._weights
        slips = (self._strides / pitches[:, None] + 0.5) % 1 - 0.5
        in_step = normal(slips, STRIDE_ERROR / pitches[:, None])
        blobs += np.log(0.5 + 0.5 * in_step) @ self._stride_weights
        texture = self._texture.score(pitches)
        inner = np.round(np.linspace(1, counts - 1, 8, axis=1))
        on_lines = sampled(
            self._lines, starts[:, None] + pitches[:, None] * inner - self._lines_start
        )
        drawn = texture * (TEXTURE_WEIGHT + LINES_WEIGHT * on_lines.mean(axis=1))
        too_fine = TOO_FINE * self._thickness_trust * ramp(self._thickness / pitches, 1.4, 1.75)
        return np.asarray(blobs + drawn + TRAIL_WEIGHT * self._trail.score(pitches) - too_fine)


def _stretches(blobs: Blobs, axis: int) -> tuple[Floats, Floats, Floats]:
    """The distinct stretches of the axis that blobs cover. A lane used often counts for more."""
    uses: defaultdict[tuple[int, int], float] = defaultdict(float)
    for bounds, weight in zip(blobs.bounds.tolist(), blobs.weights, strict=True):
        length, breadth = (bounds[a + 2] - bounds[a] for a in (axis, 1 - axis))
        uses[bounds[axis], bounds[axis + 2]] += weight * float(
            np.interp(length / breadth, *WORTH_BY_SHAPE)
        )
    kept = sorted(uses, key=uses.__getitem__, reverse=True)[:MOST_STRETCHES]
    low, high = np.array(kept, np.float64).reshape(-1, 2).T
    counts = np.array([uses[stretch] for stretch in kept])
    # The parts of a sprite give several stretches that are nearly one, and so share a vote.
    apart = np.maximum(np.abs(low - low[:, None]), np.abs(high - high[:, None]))
    votes = np.maximum(1, (apart <= np.minimum(5, 0.4 * (high - low))) @ counts)
    weights = counts / votes * (1 + 0.5 * np.log(votes))
    return low, high, weights * MOST_WEIGHT / max(MOST_WEIGHT, weights.sum())


def _strides(low: Floats, high: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """How far each stretch is from the first of its width, and what that is worth.

    The same drawing recurs whole cells apart, however it sits in its cell.
    """
    twins = (high - low)[:, None] == high - low
    strides = low - np.where(twins, low, np.inf).min(axis=1, initial=np.inf)
    return strides, STRIDE_WORTH * np.minimum(weights, 1) * (strides > 4)


def _thickness(blobs: Blobs) -> tuple[float, float]:
    """How thick the thinner blobs are, and how far to trust that from 0 to 1."""
    thin = np.array([blob.thickness for blob in blobs.items])[blobs.weights > 0.9]
    if not len(thin):
        return 0, 0
    return float(np.quantile(thin, THINNEST_SHARE)), min(1, len(thin) / 12)
