"""Puts a snake's cells in order, head first, from how they have changed."""

from collections.abc import Iterator, Set

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice

Body = tuple[Cell, ...]

MOST_STEPS = 6  # between two frames


def slid(lattice: Lattice, body: Body, cells: Set[Cell], steps: int) -> Body | None:
    """`body` after exactly so many steps, if they can leave it on just these cells."""
    if not steps:
        kept = body[: len(cells)]
        return kept if set(kept) == cells else None
    if len(cells - set(body)) > steps:
        return None
    for cell in lattice.beside(body[0]):
        crosses_itself = cell in body[: min(len(body), len(cells)) - 1] or cell in body[1:2]
        if cell not in cells or crosses_itself:
            continue
        if found := slid(lattice, (cell, *body), cells, steps - 1):
            return found
    return None


def fewest_steps(lattice: Lattice, body: Body, cells: Set[Cell]) -> int | None:
    return next((n for n in range(MOST_STEPS + 1) if slid(lattice, body, cells, n)), None)


def groups(lattice: Lattice, cells: Set[Cell]) -> Iterator[set[Cell]]:
    """The cells that are joined by their sides."""
    left = set(cells)
    while left:
        group = lattice.spread(left.pop(), lambda _, near: near in cells)
        left -= group
        yield group


def is_joined(lattice: Lattice, cells: Set[Cell]) -> bool:
    return len(cells) > 1 and next(groups(lattice, cells)) == cells


def attached(lattice: Lattice, cells: Set[Cell], body: Body) -> Set[Cell]:
    """The cells without strays of the same hue, unless the snake has left all of `body` behind."""
    touching = (group for group in groups(lattice, cells) if not group.isdisjoint(body))
    return {cell for group in touching for cell in group} or cells


def threaded(lattice: Lattice, cells: Set[Cell], before: Set[Cell]) -> Body:
    """A guess at the order of the cells. The head is an end that was not there `before`."""
    head = min(cells, key=lambda cell: (cell in before, lattice.degree(cell, cells), cell))
    return (head, *lattice.thread(head, cells))


def first_seen(lattice: Lattice, cells: Set[Cell], before: Set[Cell]) -> Body:
    """A snake that has just stepped from `before`, where either end may have been its head."""
    was = threaded(lattice, before, frozenset())
    stepped = slid(lattice, was, cells, 1) or slid(lattice, was[::-1], cells, 1)
    return stepped or threaded(lattice, cells, before)
