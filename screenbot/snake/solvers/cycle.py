"""Finds a Hamiltonian cycle: cover the board with small loops, then splice them into one.

The problem is NP-complete among obstacles, so a cycle that exists can be missed.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Rules

Square = tuple[Cell, Cell, Cell, Cell]
"""Four cells that meet at a corner, clockwise from the top left."""


class Cycle(NamedTuple):
    cells: list[Cell]
    twins: dict[Cell, Cell]
    """For each cell that is left out, the corner of the cycle that it can stand in for.

    A cycle has as many dark cells as light ones, on a chequered board. So one is left out on an
    odd x odd board that does not wrap.
    """

    def ahead(self) -> dict[Cell, Cell]:
        return dict(pairwise([*self.cells, self.cells[0]]))


def find_cycle(rules: Rules, body: Sequence[Cell] = ()) -> Cycle | None:
    """A cycle that runs along the open cells of `body`, towards the first."""
    if any(rules.distance(*link) != 1 for link in pairwise(body)):
        return None
    cover = _Cover(rules, body)
    cover.lay_rings()
    cover.absorb_pairs()
    for cell, links in cover.links.items():
        while len(links) < 2 and cover.augment(cell):
            pass
    if any(len(links) == 1 for links in cover.links.values()):
        return None
    cover.splice()
    loops = cover.loops()
    if len(loops) != 1 or not set(body) <= set(cells := loops[0]):
        return None
    if len(body) > 1 and cells[cells.index(body[0]) - 1] != body[1]:
        cells.reverse()
    cycle = Cycle(cells, {})
    spares = [cell for cell, links in cover.links.items() if not links]
    return cycle if all(_pair_off(rules, cycle, spare) for spare in spares) else None


def _pair_off(rules: Rules, cycle: Cycle, spare: Cell) -> bool:
    """Find the spare cell a twin, which neither is nor adjoins the twin of another."""
    ahead, around = cycle.ahead(), [rules.neighbour(spare, move) for move in MOVES]
    for before in filter(ahead.__contains__, around):
        corner = ahead[before]
        apart = {before, corner, ahead[corner]}.isdisjoint(cycle.twins.values())
        if ahead[corner] in around and apart:
            cycle.twins[spare] = corner
            return True
    return False


def squares(rules: Rules, *, seam: bool = False) -> tuple[list[Square], list[Square]]:
    """The 2x2 blocks that tile the board, and the other squares: first those that join two blocks.

    An odd side leaves its first row or column over. `seam` adds the squares across the side edges.
    """
    last_col, last_row = map(max, zip(*rules.open_cells(), (0, 0), strict=True))
    kinds: tuple[list[Square], ...] = [], [], []
    for row, col in product(range(rules.rows - 1), range(rules.cols - 1 + seam)):
        right = (col + 1) % rules.cols
        square = (col, row), (right, row), (right, row + 1), (col, row + 1)
        kinds[(last_col - right) % 2 + (last_row - row - 1) % 2].append(square)
    return kinds[0], kinds[1] + kinds[2]


class _Cover:
    """Links between neighbours, at most two a cell. The body's own links are never cut."""

    def __init__(self, rules: Rules, body: Sequence[Cell]) -> None:
        self.rules = rules
        self.links: dict[Cell, list[Cell]] = {cell: [] for cell in rules.open_cells()}
        self.fixed = set(pairwise(body)) | set(pairwise(body[::-1]))
        for one, other in pairwise(body):
            self._toggle(one, other)
        inner = set(body[1:-1])
        loose = self.links.keys() - inner
        self.blocks, others = (list(filter(loose.issuperset, kind)) for kind in squares(rules))
        self.squares = others + self.blocks

    def _toggle(self, *walk: Cell) -> None:
        """Cut each link along the walk that is there, and make each that is not."""
        for one, other in pairwise(walk):
            change = list.remove if other in self.links[one] else list.append
            change(self.links[one], other)
            change(self.links[other], one)

    def _can_cut(self, one: Cell, other: Cell) -> bool:
        return other in self.links[one] and (one, other) not in self.fixed

    def _bare(self, *cells: Cell) -> bool:
        return all(self.links.get(cell) == [] for cell in cells)

    def lay_rings(self) -> None:
        rules = self.rules
        top_row = [(col, 0) for col in range(rules.cols)]
        if rules.wrap and rules.cols > 1 and rules.cols * rules.rows % 2 and self._bare(*top_row):
            self._toggle(*top_row, top_row[0])  # the odd loop that evens out the rest
        for block in self.blocks:
            if self._bare(*block):
                self._toggle(*block, block[0])

    def _turned_squares(self) -> Iterator[Square]:
        for a, b, c, d in self.squares:
            yield from ((a, b, c, d), (b, c, d, a), (c, d, a, b), (d, a, b, c))

    def absorb_pairs(self) -> None:
        """Bend a link out over two bare cells that lie beside it."""
        for a, b, c, d in self._turned_squares():
            if not self.links[a] and not self.links[b] and self._can_cut(c, d):
                self._toggle(a, b, c, d, a)

    def augment(self, start: Cell) -> bool:
        """Give `start` one more link, along a walk that makes and cuts links in turn."""
        before: dict[Cell, Cell] = {start: start}
        queue = [start]
        for cell in queue:
            for near in (self.rules.neighbour(cell, move) for move in MOVES):
                if near in before or near not in self.links or near in self.links[cell]:
                    continue
                before[near] = cell
                if len(self.links[near]) < 2:
                    walk = [near]
                    while walk[-1] != start:
                        walk.append(before[walk[-1]])
                    self._toggle(*walk)
                    return True
                for freed in self.links[near]:
                    if freed not in before and self._can_cut(near, freed):
                        before[freed] = near
                        queue.append(freed)
        return False

    def loops(self) -> list[list[Cell]]:
        loops, seen = [], set()
        for start, links in self.links.items():
            if links and start not in seen:
                loop = [start, links[0]]
                while (ahead := self._beyond(*loop[-2:])) != start:
                    loop.append(ahead)
                seen.update(loop)
                loops.append(loop)
        return loops

    def _beyond(self, behind: Cell, cell: Cell) -> Cell:
        one, other = self.links[cell]
        return other if one == behind else one

    def splice(self) -> None:
        """Join loops wherever two run side by side."""
        loop_of = {cell: loop for loop in self.loops() for cell in loop}
        for a, b, c, d in self._turned_squares():
            if self._can_cut(a, b) and self._can_cut(c, d) and loop_of[a] is not loop_of[c]:
                self._toggle(a, b, c, d, a)
                small, large = sorted((loop_of[a], loop_of[c]), key=len)
                large += small
                loop_of.update(dict.fromkeys(small, large))
