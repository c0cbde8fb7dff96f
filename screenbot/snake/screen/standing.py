"""Picks out a snake that has not been seen to move: by its looks, or else by its shape."""

from collections.abc import Set

from screenbot.geometry import Cell
from screenbot.snake.screen.body import Body
from screenbot.snake.screen.head import INSIDE, Head
from screenbot.snake.screen.lattice import Lattice, bounds
from screenbot.vision.ink import Ink

LONGEST_AT_START = 10


def standing_snake(
    lattice: Lattice, head: Head, body: Body, ink: Ink, walls: Set[Cell]
) -> tuple[Cell, set[Cell]] | None:
    """The likeliest head, and the snake's cells."""
    seeds = sorted(head.likely_cells() if head.palette else ink.lit, key=head.share, reverse=True)
    groups: list[set[Cell]] = []
    taken: set[Cell] = set()
    for seed in seeds:
        if seed not in taken:
            groups.append(body.gather(seed, ink, walls))
            taken |= groups[-1]
    if not head.palette:
        groups = [part for cells in groups for part in _starting_snakes(cells, ink)]
    if not groups:
        return None
    middle = (lattice.cols // 2, lattice.rows // 2)
    cells = max(groups, key=lambda group: (len(group), -lattice.distance(min(group), middle)))
    fullest = max(map(head.share, cells))
    likely = [cell for cell in cells if head.share(cell) >= INSIDE * fullest]
    # An end, and of two ends the right-hand one, since most snakes start off that way.
    return min(likely, key=lambda cell: (lattice.degree(cell, cells), -cell[0], cell)), cells


def _starting_snakes(cells: set[Cell], ink: Ink) -> list[set[Cell]]:
    """The group if it is a short straight line, or else that but for some food beside it."""
    if len(cells) > LONGEST_AT_START:
        return []
    whole = _is_line(cells) and (cells != ink.lit or len(cells) == 1)
    parts = [cells] if whole else [cells - {cell} for cell in sorted(cells, key=ink.mass)]
    return [
        part for part in parts if _is_line(part) and all(map(ink.is_centred, sorted(part)[1:-1]))
    ]


def _is_line(cells: set[Cell]) -> bool:
    return sorted(map(len, bounds(cells))) == [1, len(cells)]
