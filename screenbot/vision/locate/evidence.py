"""All that a run of frames says about where a board is: what stays, and what changes.

The search treats x and y alike. Axis 0 is x and axis 1 is y, and pairs are indexed by axis.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.stages import Bounds
from screenbot.vision.locate.blobs import Blob, changes_between, tiles_on
from screenbot.vision.locate.pixels import Floats, Plane, median_picture, steps_across, steps_down

BACKGROUND_FRAMES = 5
SPECK_PIXELS, CROWD_PIXELS = 10, 120
SOLID_PIXELS = 16
SMALL_CROWD = 6  # the blobs of a larger crowd share the weight of this many
TILE_PIXELS, BLOBS_PER_TILE, MOST_BLOBS = 64, 24, 1000
EDGE_SLACK = 4  # pixels by which a blob may overhang a box and still be in it


@dataclass(frozen=True, slots=True, eq=False)
class Blobs:
    """Distinct blobs, with how much each counts."""

    items: list[Blob]
    bounds: NDArray[np.int64]
    """Blobs x (left, top, right, bottom)."""
    weights: Floats

    @classmethod
    def of(cls, changes: Sequence[Sequence[Blob]]) -> "Blobs":
        """A clock or a blinking light repeats itself, and counts once."""
        best: dict[Bounds, tuple[Blob, float]] = {}
        for change in changes:
            for blob, weight in zip(change, _weights(change), strict=True):
                if blob.bounds not in best or weight > best[blob.bounds][1]:
                    best[blob.bounds] = blob, weight
        best = _thinned(best)
        bounds = np.array(list(best), np.int64).reshape(-1, 4)
        weights = np.array([weight for _, weight in best.values()])
        return cls([blob for blob, _ in best.values()], bounds, weights)

    def inside(self, box: Sequence[float]) -> "Blobs":
        low, high = np.array(box[:2]) - EDGE_SLACK, np.array(box[2:]) + EDGE_SLACK
        keep = ((self.bounds[:, :2] >= low) & (self.bounds[:, 2:] <= high)).all(axis=1)
        items = [self.items[i] for i in np.flatnonzero(keep)]
        return Blobs(items, self.bounds[keep], self.weights[keep])

    def joined(self, other: "Blobs", worth: float) -> "Blobs":
        bounds = np.concatenate([self.bounds, other.bounds])
        return Blobs(
            self.items + other.items, bounds, np.append(self.weights, worth * other.weights)
        )

    @property
    def solid_weights(self) -> Floats:
        """With less for thin blobs, of which a moving backdrop makes many."""
        return np.array(list(map(_solid, self.items, self.weights)))

    @property
    def centres(self) -> Floats:
        return np.asarray((self.bounds[:, :2] + self.bounds[:, 2:]) / 2)

    def outline(self, axis: int, length: int) -> Floats:
        """Where the blobs' edges lie along an axis."""
        profile = np.zeros(length + 1)
        for blob, weight in zip(self.items, self.weights, strict=True):
            profile[blob.bounds[axis] : blob.bounds[axis + 2] + 1] += weight * blob.outlines[axis]
        return profile


def _solid(blob: Blob, weight: float) -> float:
    return weight * min(1, blob.thickness / SOLID_PIXELS) ** 3


def _thinned(blobs: dict[Bounds, tuple[Blob, float]]) -> dict[Bounds, tuple[Blob, float]]:
    """The weightiest blobs of each tile of the screen, so that a video cannot swamp a board."""
    room: Counter[tuple[int, int]] = Counter()
    kept: dict[Bounds, tuple[Blob, float]] = {}
    for bounds in sorted(blobs, key=lambda bounds: -_solid(*blobs[bounds])):
        tile = bounds[0] // TILE_PIXELS, bounds[1] // TILE_PIXELS
        room[tile] += 1
        if room[tile] <= BLOBS_PER_TILE and len(kept) < MOST_BLOBS:
            kept[bounds] = blobs[bounds]
    return kept


def _weights(change: Sequence[Blob]) -> list[float]:
    """Specks count for little, and so do the members of a crowd: sparks, text or a jolt."""
    bounds = np.array([blob.bounds for blob in change]).reshape(-1, 4)
    sides = (bounds[:, 2:] - bounds[:, :2]).max(axis=1)
    apart = (bounds[None, :, :2] - bounds[:, None, 2:]).max(axis=2)
    near = np.maximum(apart, apart.T) < np.maximum(CROWD_PIXELS, sides)[:, None]
    crowd = (near & (sides >= np.minimum(SPECK_PIXELS, 0.6 * sides)[:, None])).sum(axis=1)
    return list(np.minimum(1, SMALL_CROWD / crowd) * np.minimum(1, sides / SPECK_PIXELS) ** 2)


class Evidence:
    """The still background of some frames, its edges, and the blobs that moved over it."""

    def __init__(self, frames: Sequence[Frame], changes: Sequence[Sequence[Blob]]) -> None:
        """`frames` are a few of one size, from which the background is taken."""
        self.origin = frames[0].origin
        self.background: Image = median_picture([frame.image for frame in frames])
        self.size = self.background.shape[1], self.background.shape[0]
        self.moved = Blobs.of(changes)
        across, down = steps_across(self.background), steps_down(self.background)
        self.crossing: tuple[Plane, Plane] = across, _transposed(down)
        """For each axis, the edges met when walking along it. The axis runs along each row."""
        self.running: tuple[Plane, Plane] = down, _transposed(across)
        """For each axis, the edges that run beside it, laid out in the same way."""

    @classmethod
    def of(cls, frames: Sequence[Frame]) -> "Evidence":
        changes = [[], *(changes_between(a.image, b.image) for a, b in pairwise(frames))]
        return cls([frames[i] for i in frames_in_play(changes)], changes)

    @classmethod
    def of_tiles(cls, still: Frame) -> "Evidence":
        return cls([still], [[tile] for tile in tiles_on(still.image)])


def frames_in_play(changes: Sequence[Sequence[Blob]], most: int = BACKGROUND_FRAMES) -> list[int]:
    """Given the change that led to each frame, a few frames from while the game ran.

    A mover visits new places, and a menu does not.
    """
    seen = Counter(blob.bounds for change in changes for blob in change)
    news = [i for i, change in enumerate(changes) if any(seen[b.bounds] <= 4 for b in change)]
    frames = sorted({*news, *(max(0, i - 1) for i in news)}) or [len(changes) - 1]
    count = (min(most, BACKGROUND_FRAMES, len(frames)) - 1) | 1  # odd, for a median
    return [frames[(2 * i + 1) * len(frames) // (2 * count)] for i in range(count)]


def _transposed(plane: Plane) -> Plane:
    return np.asarray(cv2.transpose(plane), np.uint8)
