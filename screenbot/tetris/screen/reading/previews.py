"""Finding pictures of tetrominoes by shape alone, whatever their size, colour and style."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box, Grid
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.reading.colours import Floats
from screenbot.tetris.screen.shapes import SHAPES, Shape

CELL = 14  # pixels to which a cell of the board is scaled
SMALLEST, LARGEST = 0.28 * CELL, 1.7 * CELL  # a preview's cell
INK_LEVELS = (24, 64)  # the second passes over the unlit cells of an LCD
GAPS = (7, 3, 1)  # between the blocks of one piece, in scaled pixels
MOST_STRETCH = 1.45
LEAST_SCALE = 0.45  # of the largest preview, for any other
LEAST_INK = 0.25
SAME_COLOUR = 48

Span = tuple[int, int, int, int]
"""Left, top, width and height in whole pixels."""

_BY_CELLS = {shape.cells: shape for shape in SHAPES.values()}
_SPANS = sorted({(shape.width, shape.height) for shape in SHAPES.values()})


@dataclass(frozen=True, slots=True, eq=False)
class Preview:
    kind: Piece
    box: Box
    cell: float
    """The side of its blocks, in the same pixels as `box`."""
    colour: Floats
    contrast: float


@dataclass(frozen=True, slots=True, eq=False)
class ScaledView:
    """A part of the screen, scaled so that the board's cells are `CELL` pixels square."""

    image: Image
    box: Box

    @classmethod
    def of(cls, frame: Frame, grid: Grid) -> "ScaledView":
        box = frame.box
        size = box.width / grid.cell_width, box.height / grid.cell_height
        width, height = (max(1, round(cells * CELL)) for cells in size)
        source = frame.image
        while source.shape[1] >= 2 * width and source.shape[0] > 1:  # halving has a fast path
            even = source[: source.shape[0] & ~1, : source.shape[1] & ~1]
            source = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5), np.uint8)
        return cls(np.asarray(cv2.resize(source, (width, height)), np.uint8), box)

    def without(self, box: Box) -> Image:
        """The image with the part in `box`, which is in screen pixels, painted black."""
        x, y = self.image.shape[1] / self.box.width, self.image.shape[0] / self.box.height
        box = box.clipped(self.box)
        scaled = Box(
            (box.left - self.box.left) * x,
            (box.top - self.box.top) * y,
            box.width * x,
            box.height * y,
        )
        return np.asarray(
            cv2.rectangle(self.image.copy(), scaled.pixels(), (0, 0, 0), -1), np.uint8
        )

    def on_screen(self, box: Box) -> Box:
        x, y = self.box.width / self.image.shape[1], self.box.height / self.image.shape[0]
        left, top = self.box.left + box.left * x, self.box.top + box.top * y
        return Box(left, top, box.width * x, box.height * y)


def contrast_with(image: Image, colour: Image) -> Image:
    blue, green, red = cv2.split(cv2.absdiff(image, np.append(colour, 0).astype(np.float64)))
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)


def commonest_colours(pixels: Image, most: int, least_share: float = 0.0) -> list[Image]:
    """The colours that cover the most of a list of pixels, commonest first."""
    colours, total = list[Image](), len(pixels)
    while len(colours) < most and len(pixels):
        codes = (pixels >> 4) @ np.array([256, 16, 1])
        members = pixels[codes == np.bincount(codes).argmax()]
        if colours and len(members) < least_share * total:
            break
        colours.append(np.median(members, axis=0).astype(np.uint8))
        pixels = pixels[contrast_with(pixels[None], colours[-1])[0] >= INK_LEVELS[0] * 2 // 3]
    return colours


def previews_on(image: Image, papers: Iterable[Image]) -> list[Preview]:
    """The tetrominoes drawn on any of the colours `papers`, in reading order."""
    found: dict[Span, Preview] = {}
    for paper in papers:
        contrast = contrast_with(image, paper)
        for level in INK_LEVELS:
            ink = (contrast > level).view(np.uint8)
            for span in (span for span, preview in found.items() if preview.kind not in "OI"):
                cv2.rectangle(ink, span, 0, cv2.FILLED)
            found |= _previews_in(image, paper, ink)
    return _in_order(_distinct(list(found.values())))


def _previews_in(image: Image, paper: Image, ink: Image) -> dict[Span, Preview]:
    """What is found is rubbed out of `ink`, so that its blocks are not looked at again."""
    found, sums = {}, np.asarray(cv2.integral(ink), np.int32)
    for gap in GAPS:
        for span in _blots(ink, gap) if cv2.countNonZero(ink) else ():
            shape = _shape_in(sums, span)
            if shape and (preview := _in_one_colour(image, paper, ink, span, shape)):
                found[span] = preview
                cv2.rectangle(ink, span, 0, cv2.FILLED)
    return found


def read_panel(frame: Frame, grid: Grid) -> tuple[Piece, ...]:
    image = ScaledView.of(frame, grid).image
    inner = image[1:-1, 1:-1] if min(image.shape[:2]) > CELL else image
    edge = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])
    found = previews_on(image, commonest_colours(edge, 1))
    if not found:  # the box may have been drawn on the panel's frame, or around it
        found = previews_on(image, commonest_colours(image[::2, ::2].reshape(-1, 3), 2, 0.2))
    least = LEAST_SCALE * max((preview.cell for preview in found), default=0)
    return tuple(preview.kind for preview in found if preview.cell > least)


@cache
def _brush(gap: int) -> Image:
    return np.ones((gap, gap), np.uint8)


def _blots(ink: Image, gap: int) -> Iterator[Span]:
    """The boxes of joined ink that have the size of a piece and do not touch the edge."""
    padded = cv2.copyMakeBorder(ink, gap, gap, gap, gap, cv2.BORDER_CONSTANT, value=0)
    joined = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _brush(gap))
    for outline in cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        sized = 2 * SMALLEST <= max(width, height) <= 4 * LARGEST and min(width, height) >= SMALLEST
        if sized and cv2.contourArea(outline, oriented=True) < 0:  # holes run the other way
            yield left - gap, top - gap, width, height


def _shape_in(sums: NDArray[np.int32], span: Span) -> Shape | None:
    """The shape that the ink in a box has, given the integral image of the ink."""
    left, top, width, height = span
    for cols, rows in _SPANS:
        across, down = width / cols, height / rows
        stretch = MOST_STRETCH * (1.25 if min(cols, rows) == 1 else 1)  # gaps make an I thinner
        cell = max(across, down)
        if not SMALLEST <= cell <= LARGEST or cell > stretch * min(across, down):
            continue
        xs = [left + round(n * across) for n in range(cols + 1)]
        ys = [top + round(n * down) for n in range(rows + 1)]
        at = sums.item
        shares = {
            (col, row): (at(y1, x1) - at(y0, x1) - at(y1, x0) + at(y0, x0))
            / ((x1 - x0) * (y1 - y0))
            for row, (y0, y1) in enumerate(pairwise(ys))
            for col, (x0, x1) in enumerate(pairwise(xs))
        }
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)
        most, least, spare = (shares[ranked[n]] if n < len(ranked) else 0 for n in (0, 3, 4))
        shape = _BY_CELLS.get(frozenset(ranked[:4]))
        clean = least > max(LEAST_INK, 0.6 * most) and spare <= 0.35 * least
        if shape and clean and (shape.width, shape.height) == (cols, rows):
            return shape
    return None


def _in_one_colour(
    image: Image, paper: Image, ink: Image, span: Span, shape: Shape
) -> Preview | None:
    left, top, width, height = span
    across, down = width / shape.width, height / shape.height
    means = []
    for col, row in shape.cells:
        x, y = left + col * across, top + row * down
        area = np.s_[round(y) : round(y + down), round(x) : round(x + across)]
        means.append(cv2.mean(image[area], ink[area])[:3])
    if any(max(channel) - min(channel) >= SAME_COLOUR for channel in zip(*means, strict=True)):
        return None
    colour = np.array(means[0], np.float32)
    contrast = float(np.abs(colour - paper).max())
    return Preview(shape.kind, Box(*span), max(across, down), colour, contrast)


def overlap(one: Box, other: Box) -> bool:
    across = one.left + 1 < other.left + other.width and other.left + 1 < one.left + one.width
    return across and one.top + 1 < other.bottom and other.top + 1 < one.bottom


def _distinct(found: list[Preview]) -> list[Preview]:
    """One block looks like a small O, and so does the box around a piece. Drop both."""
    kept: list[Preview] = []
    for preview in sorted(found, key=lambda p: (p.kind in "OI", -p.box.width * p.box.height)):
        rivals = [other for other in kept if overlap(other.box, preview.box)]
        boxes = [other for other in rivals if _is_box_around(other, preview)]
        if rivals == boxes:
            kept = [other for other in kept if other not in boxes] + [preview]
    return [each for each in kept if not any(_is_unlit(each, other) for other in kept)]


def _is_unlit(preview: Preview, other: Preview) -> bool:
    """An LCD shows its unlit cells faintly, right beside the lit ones."""
    beside = overlap(other.box.grown(1.5 * other.cell), preview.box)
    slighter = 2 * preview.contrast < other.contrast or 1.7 * preview.cell < other.cell
    return preview.kind in "OI" and beside and slighter


def _is_box_around(outer: Preview, inner: Preview) -> bool:
    unlike = np.abs(outer.colour - inner.colour).max() > SAME_COLOUR
    return bool(
        outer.kind == "O" != inner.kind and unlike and outer.box.grown(-2).contains(inner.box)
    )


def _in_order(found: list[Preview]) -> list[Preview]:
    if len(found) < 2:
        return found
    centres = np.array([preview.box.centre for preview in found])
    return [found[n] for n in centres[:, np.ptp(centres, axis=0).argmax()].argsort()]
