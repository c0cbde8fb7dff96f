"""Finding pictures of tetrominoes by shape alone, whatever their size, colour and style."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from screenbot.devices import Frame, Image
from screenbot.geometry import Box, Grid
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.colours import Floats
from screenbot.tetris.screen.shapes import SHAPES

CELL = 14  # pixels to which a cell of the board is scaled
SMALLEST, LARGEST = 0.28 * CELL, 1.7 * CELL  # a preview's cell
INK_LEVELS = (24, 64)  # the second passes over the unlit cells of an LCD
GAPS = (1, 3, 7)  # between the blocks of one piece, in scaled pixels
MOST_STRETCH = 1.45
LEAST_INK = 0.25
SAME_COLOUR = 48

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
class Sheet:
    """A part of the screen, scaled so that the board's cells are `CELL` pixels square."""

    image: Image
    box: Box

    @classmethod
    def of(cls, frame: Frame, grid: Grid) -> "Sheet":
        box = frame.box
        size = box.width / grid.cell_width, box.height / grid.cell_height
        width, height = (max(1, round(cells * CELL)) for cells in size)
        source = frame.image
        while source.shape[1] >= 2 * width and source.shape[0] > 1:  # halving has a fast path
            even = source[: source.shape[0] & ~1, : source.shape[1] & ~1]
            source = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5), np.uint8)
        return cls(np.asarray(cv2.resize(source, (width, height)), np.uint8), box)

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
    found: list[Preview] = []
    for paper in papers:
        contrast = contrast_with(image, paper)
        for level in INK_LEVELS:
            ink = (contrast > level).view(np.uint8)
            for box in dict.fromkeys(box for gap in GAPS for box in _blots(ink, gap)):
                if preview := _fitted(image, paper, ink, box):
                    found.append(preview)
    return _in_order(_distinct(found))


def read_panel(frame: Frame, grid: Grid) -> tuple[Piece, ...]:
    image = Sheet.of(frame, grid).image
    inner = image[1:-1, 1:-1] if min(image.shape[:2]) > CELL else image
    edge = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])
    found = previews_on(image, commonest_colours(edge, 1))
    if not found:  # the box may have been drawn on the panel's frame, or around it
        found = previews_on(image, commonest_colours(image[::2, ::2].reshape(-1, 3), 2, 0.2))
    return tuple(preview.kind for preview in found)


@cache
def _brush(gap: int) -> Image:
    return np.ones((gap, gap), np.uint8)


def _blots(ink: Image, gap: int) -> Iterator[tuple[int, int, int, int]]:
    """The boxes of joined ink that have the size of a piece and do not touch the edge."""
    padded = cv2.copyMakeBorder(ink, gap, gap, gap, gap, cv2.BORDER_CONSTANT, value=0)
    joined = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _brush(gap))
    for outline in cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        sized = 2 * SMALLEST <= max(width, height) <= 4 * LARGEST and min(width, height) >= SMALLEST
        if sized and cv2.contourArea(outline, oriented=True) < 0:  # holes run the other way
            yield left - gap, top - gap, width, height


def _fitted(
    image: Image, paper: Image, ink: Image, box: tuple[int, int, int, int]
) -> Preview | None:
    left, top, width, height = box
    area = np.s_[top : top + height, left : left + width]
    for cols, rows in _SPANS:
        across, down = width / cols, height / rows
        stretch = MOST_STRETCH * (1.25 if min(cols, rows) == 1 else 1)  # gaps make an I thinner
        cell = max(across, down)
        if not SMALLEST <= cell <= LARGEST or cell > stretch * min(across, down):
            continue
        shares = cv2.resize(ink[area] * np.float32(1), (cols, rows), interpolation=cv2.INTER_AREA)
        inked = shares > max(LEAST_INK, 0.6 * shares.max())
        shape = _BY_CELLS.get(frozenset((x, y) for y, x in np.argwhere(inked).tolist()))
        if shape is None or (shape.width, shape.height) != (cols, rows):
            continue
        if shares[~inked].max(initial=0) > 0.35 * shares[inked].min():
            continue
        painted = image[area] * ink[area][..., None].astype(np.float32)
        sums = cv2.resize(painted, (cols, rows), interpolation=cv2.INTER_AREA)
        colours = sums[inked] / shares[inked][:, None]
        if np.ptp(colours, axis=0).max() < SAME_COLOUR:
            colour = colours.mean(axis=0).astype(np.float32)
            return Preview(shape.kind, Box(*box), cell, colour, np.abs(colour - paper).max())
    return None


def overlap(one: Box, other: Box) -> bool:
    shared = one.clipped(other)
    return shared.width > 1 and shared.height > 1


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
