"""Rough boxes that may hold a board: frames around what moves, and windows on it."""

from collections.abc import Iterator

import cv2
import numpy as np

from screenbot.core.stages import Bounds
from screenbot.vision.locate.blobs import longer_side, things_on
from screenbot.vision.locate.evidence import Blobs, Evidence
from screenbot.vision.locate.pixels import Plane, column_means
from screenbot.vision.locate.ruler import Field, Span

CONTRASTS = (3, 12, 45)  # a frame is sought at each, since a grid may be fainter than its frame
SHORTEST_LINE = 41
GAP = 5  # pixels that a dashed line or a brick wall may skip
COVERED = 0.75  # of a side must be drawn
SMALLEST_FIELD = 60
MOST_SEEDS = 14
STILL_SEEDS = (8, 5)  # across and down a screen on which little moves
MOST_WINDOWS = 3
WINDOW_BLOBS = 3.5  # how far a window reaches from its seed, in lengths of the seed's blob

Point = tuple[int, int]


def framed_fields(evidence: Evidence) -> list[Field]:
    """The smallest drawn rectangles around places of interest. The screen's edge is a side."""
    seeds = [*_busy_places(evidence), *_spread_places(evidence)]
    found: dict[Bounds, Bounds] = {}
    for contrast in CONTRASTS:
        lines = [_long_lines(edges, contrast) for edges in evidence.crossing]
        for seed in seeds:
            left, top, right, bottom = bounds = _enclosure(lines, seed)
            if min(right - left, bottom - top) >= SMALLEST_FIELD:
                found.setdefault((left // 4, top // 4, right // 4, bottom // 4), bounds)
    return [(Span(b[0], b[2]), Span(b[1], b[3])) for b in found.values()]


def windows(evidence: Evidence) -> Iterator[Field]:
    """The surroundings of the busiest places, for boards that have no frame."""
    moved = evidence.moved if evidence.moved.items else _still_blocks(evidence)
    lengths = (moved.bounds[:, 2:] - moved.bounds[:, :2]).max(axis=1)
    reaches = np.clip(WINDOW_BLOBS * lengths, SMALLEST_FIELD, 3 * SMALLEST_FIELD)
    distances = np.abs(moved.centres[:, None] - moved.centres).max(axis=2, initial=0)
    weights = moved.solid_weights * np.sqrt(lengths)
    for _ in range(MOST_WINDOWS):
        if not weights.any():
            return
        seed = int(np.argmax((distances < reaches[:, None]) @ weights * (weights > 0)))
        (x, y), reach = moved.centres[seed].tolist(), float(reaches[seed])
        yield _window(x, reach, evidence.size[0]), _window(y, reach, evidence.size[1])
        weights = weights * (distances[seed] >= reach)


def _still_blocks(evidence: Evidence) -> Blobs:
    """Solid things of about equal sides, which text is not."""
    things = things_on(evidence.background)
    return Blobs.of([[b] for b in things if b.thickness >= max(6, 0.75 * longer_side(b.bounds))])


def _window(centre: float, reach: float, limit: int) -> Span:
    return Span(max(0, centre - reach), min(limit, centre + reach), whole=False)


def _busy_places(evidence: Evidence) -> Iterator[Point]:
    """The centres of blobs, each as far as can be from those before it."""
    centres, weights = evidence.moved.centres, evidence.moved.solid_weights
    distances = np.full(len(centres), 1e4)
    for _ in range(min(MOST_SEEDS, len(centres))):
        centre = centres[np.argmax(distances * weights)]
        yield int(centre[0]), int(centre[1])
        distances = np.minimum(distances, np.abs(centres - centre).max(axis=1))


def _spread_places(evidence: Evidence) -> list[Point]:
    if len(evidence.moved.items) >= MOST_SEEDS:
        return []
    xs, ys = (
        [(2 * i + 1) * size // (2 * count) for i in range(count)]
        for size, count in zip(evidence.size, STILL_SEEDS, strict=True)
    )
    return [(x, y) for x in xs for y in ys]


def _long_lines(edges: Plane, contrast: int) -> Plane:
    lines = cv2.threshold(edges, contrast, 1, cv2.THRESH_BINARY)[1]
    lines = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, np.ones((GAP, 1), np.uint8))
    lines = cv2.morphologyEx(lines, cv2.MORPH_OPEN, np.ones((SHORTEST_LINE, 1), np.uint8))
    lines[:, 0] = lines[:, -1] = 1
    return np.asarray(lines, np.uint8)


def _enclosure(lines: list[Plane], seed: Point) -> Bounds:
    """Push each side out to the nearest line that covers it, until none moves."""
    ends = [(max(0, place - 8), place + 8) for place in seed]
    for _ in range(4):
        before = list(ends)
        for axis in (0, 1):
            low, high = ends[1 - axis]
            band = lines[axis][low : high : max(1, (high - low) // 64)]
            walls = np.flatnonzero(column_means(band) >= COVERED)
            after = min(int(np.searchsorted(walls, seed[axis], side="right")), len(walls) - 1)
            ends[axis] = int(walls[after - 1]), int(walls[after])
        if ends == before:
            break
    return ends[0][0], ends[1][0], ends[0][1], ends[1][1]
