"""Small writing on large cells, such as a score, falls apart into scraps that could be food."""

from collections.abc import Sequence, Set

from screenbot.geometry import Cell
from screenbot.snake.screen.shapes import Fruit, is_grey
from screenbot.vision.ink import Ink
from screenbot.vision.palette import Palette

EDGE_ROWS = 2
REACH = 2  # a score grows by digits


def scraps_of_writing(
    fruit: Sequence[Fruit], ink: Ink, food: Palette, decor: Set[Cell]
) -> list[Fruit]:
    """Thin things of no known food's colour that lie along the top or bottom, or beside decor."""
    thin = [one for one in fruit if not one.is_whole and one.colour not in food]
    if not thin:
        return []
    middle = range(EDGE_ROWS, ink.mask.shape[1] - EDGE_ROWS)
    lines = {one.cell for one in thin if one.cell[1] not in middle and _is_scrappy(one, ink)}
    scraps = [one for one in thin if _is_beside(one.cell, lines | decor)]
    rest = [one for one in fruit if one not in scraps]
    if not rest:
        # A game has food, so the only thing on the board gets the benefit of the doubt.
        return [one for one in scraps if food and _is_beside(one.cell, decor)]
    return [one for one in scraps if not any(map(one.is_like, rest))]


def _is_scrappy(fruit: Fruit, ink: Ink) -> bool:
    col, row = fruit.cell
    runs_on = not ink.lit.isdisjoint([(col - 1, row), (col + 1, row)]) and len(fruit.cells) > 1
    return runs_on or is_grey(fruit.colour) or not ink.is_centred(fruit.cell)


def _is_beside(cell: Cell, line: Set[Cell]) -> bool:
    col, row = cell
    return any((near, row) in line for near in range(col - REACH, col + REACH + 1))
