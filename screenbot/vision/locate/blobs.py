"""Blobs: patches that changed between two frames, or that stand out in one.

On a board most blobs cover whole cells, so their sizes and places give the lattice away.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from screenbot.devices import Image
from screenbot.vision.locate.pixels import Floats, Plane, column_means, difference

FAINTEST_CHANGE = 14  # levels of 255; anything less may be noise
CORE_SHARE = 0.4  # of a blob's peak: what is weaker is glow, shadow or JPEG ringing
JOIN_PIXELS = 4  # changes are grouped on squares this big, which joins the strokes of a glyph
SMALLEST_SIDE = 4
LARGEST_SIDE_SHARE = 0.6  # of the screen; a larger change is a new scene
NARROW, FEWEST_GLYPHS = 0.6, 4  # width over height
MOST_BLOBS = 60  # in one change, largest first

Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom, in the picture's pixels."""


@dataclass(frozen=True, slots=True, eq=False)
class Blob:
    bounds: Bounds
    outlines: tuple[Floats, Floats]
    """For x and for y, how much edge lies at each pixel boundary from one end to the other."""

    def shifted(self, x: int, y: int) -> "Blob":
        left, top, right, bottom = self.bounds
        return Blob((left + x, top + y, right + x, bottom + y), self.outlines)


def changes_between(before: Image, after: Image) -> list[Blob]:
    return _blobs_in(difference(before, after))


def things_on(picture: Image) -> list[Blob]:
    """What stands out from the commonest colour of a picture."""
    ground = np.median(picture[::7, ::7].reshape(-1, 3), axis=0).astype(np.uint8)
    contrast = difference(picture, np.tile(ground, (*picture.shape[:2], 1)))
    # Grid lines would join everything into one, so look only at what is bolder than they are.
    floor = max(2 * FAINTEST_CHANGE, 1.5 * float(np.percentile(contrast[::3, ::3], 92)))
    return _blobs_in(np.where(contrast > floor, contrast, np.uint8(0)))


def _blobs_in(contrast: Plane) -> list[Blob]:
    largest = LARGEST_SIDE_SHARE * max(contrast.shape)
    cores = []
    for left, top, right, bottom in _groups(contrast):
        if max(right - left, bottom - top) <= largest:
            patch = contrast[top:bottom, left:right]
            x, y, width, height = cv2.boundingRect(
                (patch >= CORE_SHARE * patch.max()).view(np.uint8)
            )
            if max(width, height) >= SMALLEST_SIDE:
                cores.append((left + x, top + y, left + x + width, top + y + height))
    patches = {b: contrast[b[1] : b[3], b[0] : b[2]] for b in _glyphs_joined(cores)}
    return [Blob(b, (_outline(patch), _outline(patch.T))) for b, patch in patches.items()]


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


def _groups(contrast: Plane) -> Iterator[Bounds]:
    changed = cv2.threshold(contrast, FAINTEST_CHANGE, 255, cv2.THRESH_BINARY)[1]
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


def _outline(patch: Plane) -> Floats:
    padded = cv2.copyMakeBorder(np.ascontiguousarray(patch), 0, 0, 1, 1, cv2.BORDER_CONSTANT)
    steps = np.asarray(cv2.absdiff(padded[:, 1:], padded[:, :-1]), np.uint8)
    return column_means(steps) / float(patch.max())
