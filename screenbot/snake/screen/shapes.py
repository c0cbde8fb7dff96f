"""Tells fruit, walls and writing apart by their shape in one frame."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import blobs, bounds
from screenbot.vision.ground import FAINTEST
from screenbot.vision.ink import Ink, index_of
from screenbot.vision.palette import Colour, Palette, alike, gap

WIDEST_FRUIT = 4
SPRITE_CELLS = 7  # so many in a fruit's width are one picture, however each sits in its cell
MOST_TOUCHING = 4  # foods; more tiles of their colour are a wall
GREY = 45  # the most by which the channels of a grey differ
UNIFORM = 0.7  # the share of a wall's cells that look the same
TILE_MISFIT = 0.2  # of their contrast with the ground


@dataclass(frozen=True, slots=True)
class Fruit:
    cell: Cell
    """The one that stands for it."""
    cells: frozenset[Cell]
    """Where the head eats it."""
    colour: Colour
    mass: int
    is_whole: bool
    """Whether it sits squarely in one cell, as no scrap of writing or debris does."""

    def is_like(self, other: "Fruit") -> bool:
        return alike(self.colour, other.colour) and len(self.cells) == len(other.cells)


@dataclass(slots=True)
class Shapes:
    fruit: list[Fruit] = field(default_factory=list)
    walls: list[set[Cell]] = field(default_factory=list)
    clutter: list[set[Cell]] = field(default_factory=list)
    """Writing, a dialog or an explosion."""


def shapes_of(cells: Set[Cell], ink: Ink, food: Palette) -> Shapes:
    shapes = Shapes()
    for blob in blobs(cells):
        for part in _parts(blob, ink):
            _place(part, ink, food, shapes)
    return shapes


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) <= GREY


def is_grey_block(fruit: Fruit, ink: Ink) -> bool:
    """Whether it has no hue and fills its cell to the corners, as food seldom does."""
    filled = len(fruit.cells) == 1 and ink.contrast[fruit.cell].min() > FAINTEST
    return bool(filled) and is_grey(fruit.colour)


def _parts(blob: set[Cell], ink: Ink) -> Iterator[set[Cell]]:
    """Things that each sit in a cell of their own only touch, unless they are of one colour."""
    one_sprite = len(blob) >= SPRITE_CELLS and max(map(len, bounds(blob))) <= WIDEST_FRUIT
    if len(blob) == 1 or one_sprite or not all(map(ink.is_centred, blob)):
        yield blob
        return
    colours = {cell: ink.colour(cell) for cell in blob}
    while colours:
        first = colours[min(colours)]
        same = [cell for cell, colour in colours.items() if alike(colour, first)]
        yield from blobs(same)
        for cell in same:
            del colours[cell]


def _place(blob: set[Cell], ink: Ink, food: Palette, shapes: Shapes) -> None:
    if len(blob) == 1:
        shapes.fruit.append(_fruit(blob, ink))
        return
    width, height = map(len, bounds(blob))
    known = {cell for cell in blob if ink.colour(cell) in food}
    tiles = _same_tiles(blob, ink)
    uniform = len(tiles) >= max(2, UNIFORM * len(blob))
    square = len(blob) == width * height and width == height
    few = len(blob) <= MOST_TOUCHING
    if uniform and ((few and tiles <= known) or (len(blob) == 2 and not food)):
        singles = blob
    elif max(width, height) <= WIDEST_FRUIT and (square if uniform else abs(width - height) <= 1):
        shapes.fruit.append(_fruit(blob, ink))
        return
    else:
        singles = known - tiles if uniform or len(known) == 1 else set()
        (shapes.walls if uniform else shapes.clutter).append(blob - singles)
    shapes.fruit += [_fruit({cell}, ink) for cell in sorted(singles)]


def _fruit(blob: Set[Cell], ink: Ink) -> Fruit:
    masses = Counter({cell: ink.mass(cell) for cell in sorted(blob)})
    fullest, most = masses.most_common(1)[0]
    # One cell's fruit may have a leaf or a glow in the next.
    cells = _square_around(masses) if masses.total() > 2 * most else [fullest]
    whole = len(blob) == 1 and ink.is_bold(fullest) and ink.is_centred(fullest)
    return Fruit(fullest, frozenset(cells), ink.colour(fullest), masses.total(), whole)


def _square_around(masses: Counter[Cell]) -> Iterable[Cell]:
    """The square that a large fruit takes, though its picture may be narrower."""
    spans = bounds(masses)
    side = max(map(len, spans))
    centre = np.average(list(masses), axis=0, weights=list(masses.values()))
    left, top = (
        min(max(round(middle - (side - 1) / 2), span.stop - side), span.start)
        for middle, span in zip(centre.tolist(), spans, strict=True)
    )
    return product(range(left, left + side), range(top, top + side))


def _same_tiles(blob: Set[Cell], ink: Ink) -> set[Cell]:
    """The cells that look like the blob's typical cell, point for point."""
    cells = list(blob)
    samples = ink.samples[index_of(cells)]
    typical = np.sort(samples, axis=0)[len(cells) // 2]
    misfit = gap(samples, typical).sum(axis=-1)
    same = misfit <= TILE_MISFIT * ink.contrast[index_of(cells)].sum(axis=-1)
    return {cell for cell, is_same in zip(cells, same, strict=True) if is_same}
