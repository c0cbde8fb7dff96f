"""Where a board's outline lies in a picture, at any zoom."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.vision.locate.pixels import Plane, peaks, steps_across, steps_down
from screenbot.vision.outline import OUTLINE, Floats, Outline


@dataclass(frozen=True)
class SearchParameters:
    """Limits of the search."""

    zooms: tuple[float, float] = (0.4, 2.6)
    most_lines: int = 80  # on each axis
    most_boxes: int = 1000  # whose colours are compared
    few_sections: int = 6  # by which that is first done
    finalists: int = 40
    drawn: float = 0.5  # share of its contrast that each side must have
    misfit: tuple[float, float] = (5.0, 0.35)  # levels, and share of its detail, for three sides
    nudges: tuple[float, ...] = (2, 1, 1, 0.5, 0.5, 0.25)  # pixels by which the best box is moved
    same_size: float = 1.5  # pixels


SEARCH = SearchParameters()
NUDGES = np.array(list(product((0, -1, 1), repeat=3)), np.float32)


def find_outline(outline: Outline, frame: Frame, old: Box, *, may_zoom: bool) -> Box | None:
    """The box of the board that was last at `old`, or None if the frame does not hold it."""
    size = np.array([old.width, old.height], np.float32)
    boxes = _framed_boxes(outline, frame, old, may_zoom)
    if not len(boxes):
        return None
    rough = outline.misfit(frame, boxes, SEARCH.nudges[0], SEARCH.few_sections).mean(axis=1)
    moves = np.hstack([NUDGES[:, :2], NUDGES[:, :2]])
    moves += may_zoom * NUDGES[:, 2:] * np.append(-size, size) / size.max()
    boxes = boxes[rough.argsort()[: SEARCH.finalists]]
    best = boxes[outline.misfit(frame, boxes, 1).mean(axis=1).argmin()]
    for nudge in SEARCH.nudges:
        boxes = best + nudge * moves
        best = boxes[outline.misfit(frame, boxes, max(1, nudge)).mean(axis=1).argmin()]
    allowed = SEARCH.misfit[0] + SEARCH.misfit[1] * outline.detail
    differs = outline.misfit(frame, best[None], SEARCH.nudges[0])[0] > allowed
    # Under an open top, only the floor tells a ruled board from itself moved by whole rows.
    is_sole = outline.shows & ~np.roll(outline.shows, 2)
    if differs.sum() > 1 or (differs & is_sole).any():
        return None
    left, top, right, bottom = best.tolist()
    if abs(right - left - old.width) > SEARCH.same_size:
        return Box(left, top, right - left, bottom - top)
    across, down = (left + right) / 2 - old.centre[0], (top + bottom) / 2 - old.centre[1]
    return Box(old.left + round(across), old.top + round(down), old.width, old.height)


def _framed_boxes(outline: Outline, frame: Frame, old: Box, may_zoom: bool) -> Floats:
    """Boxes of the board's shape that have a line wherever it has one."""
    size, origin = np.array([old.width, old.height], np.float32), np.array(frame.origin)
    home = np.array([old.left, old.top]) - origin
    # Where each side's line lies from the top left corner, before any zoom.
    offsets = outline.offsets * old.width / outline.width
    reaches = np.append(-offsets[:2], size + offsets[2:])
    edges = steps_across(frame.image), np.asarray(cv2.transpose(steps_down(frame.image)), np.uint8)
    sums = [_running_sums(plane) for plane in edges]
    lines = [_lines(edges[axis], size[1 - axis]) for axis in (0, 1)]
    spans = outline.shows[:2] & outline.shows[2:]
    first = int(np.argmax(spans * size))
    zooms, starts = _spans(outline, lines[first], reaches, first, may_zoom and bool(spans.any()))
    beside = [
        lines[1 - first] - zooms[:, None] * reaches[side]
        for side in (1 - first, 3 - first)
        if outline.shows[side]
    ] or [home[1 - first] * np.stack([zooms, np.ones_like(zooms)], axis=1)]
    others = np.hstack(beside)
    zooms, starts = (np.repeat(each, others.shape[1]) for each in (zooms, starts))
    places = np.stack([starts, others.ravel()][:: -1 if first else 1], axis=1)
    for side in np.flatnonzero(outline.shows):
        axis, table = side % 2, sums[side % 2]
        line = np.rint(places[:, axis] + zooms * reaches[side]).astype(int)
        ends = places[:, 1 - axis] + np.outer([0, 1], zooms * size[1 - axis])
        low, high = np.rint(ends).astype(int).clip(0, len(table) - 1)
        line = line.clip(0, table.shape[1] - 1)
        contrast = (table[high, line] - table[low, line]) / (zooms * size[1 - axis])
        keep = contrast >= SEARCH.drawn * outline.contrasts[side]
        places, zooms = places[keep], zooms[keep]
    # A ruled board has many smaller boxes in it that are drawn as well.
    order = np.lexsort((-zooms, zooms != 1))[: SEARCH.most_boxes]
    places, zooms = places[order] + origin, zooms[order, None]
    return np.hstack([places, places + zooms * size]).astype(np.float32)


def _spans(
    outline: Outline, lines: Floats, reaches: Floats, axis: int, may_zoom: bool
) -> tuple[Floats, Floats]:
    """The zooms and starts at which the sides across one axis would lie on `lines`."""
    side = axis if outline.shows[axis] else axis + 2
    zooms, starts = np.ones_like(lines), lines - reaches[side]
    if not may_zoom:
        return zooms, starts
    ratios = (lines - lines[:, None]) / (reaches[axis + 2] - reaches[axis])
    pairs = np.nonzero((ratios > SEARCH.zooms[0]) & (ratios < SEARCH.zooms[1]))
    starts = np.append(starts, lines[pairs[0]] - ratios[pairs] * reaches[axis])
    return np.append(zooms, ratios[pairs]), starts


def _running_sums(edges: Plane) -> Floats:
    """Down each column, of the boldest edge within a few pixels of it."""
    near = cv2.dilate(np.minimum(edges, OUTLINE.bold), np.ones((1, 5), np.uint8))
    return np.asarray(np.diff(cv2.integral(near), axis=1), np.float32)


def _lines(edges: Plane, length: float) -> Floats:
    """The columns that have the boldest long edges."""
    stretches = max(1, round(2 * len(edges) / (SEARCH.zooms[0] * length)))
    clipped = np.minimum(edges, OUTLINE.bold)
    means = cv2.resize(clipped, (edges.shape[1], stretches), interpolation=cv2.INTER_AREA)
    profile = np.minimum(means, np.roll(means, 1, axis=0)).max(axis=0).astype(np.float64)
    found = peaks(profile)[: SEARCH.most_lines]
    return np.asarray(found[profile[found] >= OUTLINE.faintest / 2], np.float32)
