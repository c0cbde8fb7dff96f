"""Blobs: patches that changed between two frames, or that stand out in one.

On a board most blobs cover whole cells, so their sizes and places give the lattice away.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Image
from screenbot.core.stages import Bounds
from screenbot.vision.locate.pixels import Floats, Plane, difference, steps_across, steps_down

FAINTEST_CHANGE = 14  # levels of 255; anything less may be noise
CORE_SHARE = 0.4  # of a blob's peak: what is weaker is glow, shadow or JPEG ringing
JOIN_PIXELS = 4  # changes are grouped on squares this big, which joins the strokes of a glyph
LARGE_GROUP = 40  # pixels
SMALLEST_SIDE = 4
LARGEST_SIDE_SHARE = 0.6  # of the screen; a larger change is a new scene
BENT = 1.7
NARROW, FEWEST_GLYPHS = 0.6, 4  # width over height
FLAT, TILE_FILL = 6, 0.6  # the steps within a tile, and the share of its box that it fills
TILE_SIDES, MOST_TILES = (7, 170), 600  # pixels, and tiles
MOST_BLOBS = 60  # in one change, largest first


@dataclass(frozen=True, slots=True, eq=False)
class Blob:
    """One patch of pixels, with its outline."""

    bounds: Bounds
    outlines: tuple[Floats, Floats]
    """For x and for y, how much edge lies at each pixel boundary from one end to the other."""
    thickness: float
    """Its shorter side or, if it is bent, the width of the largest disc that fits in it."""

    def shifted(self, x: int, y: int) -> "Blob":
        left, top, right, bottom = self.bounds
        return replace(self, bounds=(left + x, top + y, right + x, bottom + y))


def changes_between(before: Image, after: Image, screen: int | None = None) -> list[Blob]:
    """`screen` is the longer side of the whole picture, if these are only a part of it."""
    return _blobs_in(difference(before, after), screen)


def things_on(picture: Image) -> list[Blob]:
    """What stands out from the commonest colour of a picture."""
    ground = np.median(picture[::7, ::7].reshape(-1, 3), axis=0).astype(np.uint8)
    row = np.tile(ground, (picture.shape[1], 1))
    contrast = difference(picture, np.broadcast_to(row, picture.shape))
    # Grid lines would join everything into one, so look only at what is bolder than they are.
    floor = max(2 * FAINTEST_CHANGE, 1.5 * float(np.percentile(contrast[::3, ::3], 92)))
    contrast[contrast <= floor] = 0
    return _blobs_in(contrast)


def tiles_on(picture: Image) -> list[Blob]:
    """Patches of one colour that could be a cell or a piece. In a still they stand for moves."""
    edges = np.maximum(steps_across(picture)[:, :-1], steps_down(picture)[:-1])
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        (edges <= FLAT).view(np.uint8), connectivity=4
    )
    short, long = np.sort(stats[:, 2:4], axis=1).T
    is_solid = stats[:, 4] >= TILE_FILL * short * long
    is_tile = is_solid & (short >= TILE_SIDES[0]) & (long <= np.minimum(TILE_SIDES[1], 5 * short))
    tiles = []
    for label in np.flatnonzero(is_tile[1:])[:MOST_TILES] + 1:
        left, top, width, height = stats[label, :4].tolist()
        inside = labels[top : top + height, left : left + width] == label
        # A tile's first row and column hold the step into it, and so were left out.
        shape = np.pad(inside, ((1, 0), (1, 0)), mode="edge").view(np.uint8)
        tiles.append(_blob(shape, (0, 0, width + 1, height + 1)).shifted(left - 1, top - 1))
    return [tile for tile in tiles if min(tile.bounds) >= 0]


def _blobs_in(contrast: Plane, screen: int | None = None) -> list[Blob]:
    largest = LARGEST_SIDE_SHARE * (screen or max(contrast.shape))
    groups = [b for b in _groups(contrast > FAINTEST_CHANGE) if longer_side(b) <= largest]
    cores = [core for group in groups for core in _cores(contrast, group)]
    cores = [core for core in cores if longer_side(core) >= SMALLEST_SIDE][:MOST_BLOBS]
    return [_blob(contrast, bounds) for bounds in _glyphs_joined(cores)]


def longer_side(bounds: Bounds) -> int:
    return max(bounds[2] - bounds[0], bounds[3] - bounds[1])


def _cores(contrast: Plane, group: Bounds) -> Iterator[Bounds]:
    """The bold parts of a group. A fading snake changes a little all the way from head to tail."""
    patch = contrast[group[1] : group[3], group[0] : group[2]]
    bold = patch >= CORE_SHARE * patch.max()
    parts = (
        _groups(bold) if longer_side(group) > LARGE_GROUP else [(0, 0, LARGE_GROUP, LARGE_GROUP)]
    )
    for left, top, right, bottom in parts:
        x, y, width, height = cv2.boundingRect(bold[top:bottom, left:right].view(np.uint8))
        x, y = group[0] + left + x, group[1] + top + y
        yield x, y, x + width, y + height


def _blob(contrast: Plane, bounds: Bounds) -> Blob:
    left, top, right, bottom = bounds
    patch = np.pad(contrast[top:bottom, left:right], 1) / np.float32(
        contrast[top:bottom, left:right].max()
    )
    across = np.abs(np.diff(patch[1:-1], axis=1)).mean(axis=0)
    down = np.abs(np.diff(patch[:, 1:-1], axis=0)).mean(axis=1)
    depth = cv2.distanceTransform((patch >= CORE_SHARE).view(np.uint8), cv2.DIST_L2, 3)
    disc, side = 2 * float(depth.max()), min(right - left, bottom - top)
    return Blob(bounds, (across, down), side if side < BENT * disc else disc)


def _glyphs_joined(cores: list[Bounds]) -> list[Bounds]:
    """A terminal draws a block as two narrow glyphs, such as [], with a wide gap between."""
    narrow = [b for b in cores if b[2] - b[0] <= NARROW * (b[3] - b[1])]
    if len(narrow) < FEWEST_GLYPHS:
        return cores
    words: list[Bounds] = []
    for left, top, right, bottom in sorted(narrow, key=lambda b: (b[1], b[0])):
        last = words[-1] if words else None
        if last and (last[1], last[3]) == (top, bottom) and left - last[2] < bottom - top:
            left = words.pop()[0]
        words.append((left, top, right, bottom))
    return [b for b in cores if b not in narrow] + words


def _groups(mask: NDArray[np.bool_]) -> Iterator[Bounds]:
    changed = mask.view(np.uint8)
    left, top, width, height = cv2.boundingRect(changed)
    if not width:
        return
    square = np.ones((JOIN_PIXELS, JOIN_PIXELS), np.uint8)
    joined = cv2.dilate(changed[top : top + height, left : left + width], square, anchor=(0, 0))
    coarse = np.ascontiguousarray(joined[::JOIN_PIXELS, ::JOIN_PIXELS])
    stats = cv2.connectedComponentsWithStats(coarse)[2][1:]
    largest_first = stats[np.argsort(-stats[:, cv2.CC_STAT_AREA], kind="stable")]
    for x, y, across, down in (JOIN_PIXELS * largest_first[:MOST_BLOBS, :4]).tolist():
        yield left + x, top + y, left + x + across, top + y + down
