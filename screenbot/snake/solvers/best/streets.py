"""One-way streets, on which it is cheap to tell whether a body lies on a Hamiltonian cycle.

Where a cycle runs both ways past a square of four cells, the two links can be swapped for the
square's other two sides: a junction. Every setting of the junctions covers the board with loops.

The streets divide the plane into faces, and each cell has one on its left and one on its right. A
step through a junction keeps one of the two and enters a new one on the other side. So a body
traces one walk among the left faces, and one among the right. A setting is a single loop just when
neither side's links close a ring. Hence a body lies on a Hamiltonian cycle just when it keeps to
the streets, and comes back to a face only through the junction by which it last left it.
Such a body is called tidy.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Rules
from screenbot.snake.solvers.cycle import Cycle, Square, find_cycle, squares

Ints = NDArray[np.int32]
NONE = -1
WAYS = len(MOVES)  # a move's number is its place in MOVES, so `way ^ 2` is the opposite move


class Streets(NamedTuple):
    """Cells are numbered row by row, and faces from there on. Missing entries are NONE."""

    exits: Ints
    """[cell, move]: the cell that the move leads to, if the street runs that way."""
    gates: Ints
    """[cell, move]: the face that the move enters, at a junction."""
    partner: Ints
    """[cell]: the other cell that leads into the same junction."""
    faces: Ints
    """[cell, side]: the faces on its left and right."""


def number(rules: Rules, cell: Cell) -> int:
    return cell[1] * rules.cols + cell[0]


def _blank(rules: Rules) -> Streets:
    size = rules.cols * rules.rows
    shapes = (size, WAYS), (size, WAYS), size, (size, 2)
    return Streets(*(np.full(shape, NONE, np.int32) for shape in shapes))


def open_ground(rules: Rules) -> Streets:
    """No streets at all: every move between open cells, and no junctions."""
    return _open_ground(rules.board())


def town_plan(rules: Rules) -> Streets | None:
    """The board's regular streets, if a cycle can be found."""
    return _town_plan(rules.board())


@lru_cache(maxsize=8)
def _open_ground(rules: Rules) -> Streets:
    cells = np.arange(rules.rows * rules.cols).reshape(rules.rows, rules.cols)
    for col, row in filter(rules.is_on_board, rules.walls):
        cells[row, col] = NONE
    padded = np.pad(cells, 1, "wrap") if rules.wrap else np.pad(cells, 1, constant_values=NONE)
    ground = _blank(rules)
    for way, (across, down) in enumerate(move.delta for move in MOVES):
        ground.exits[:, way] = padded[1 + down :, 1 + across :][: rules.rows, : rules.cols].ravel()
    return ground


@lru_cache(maxsize=8)
def _town_plan(rules: Rules) -> Streets | None:
    return streets_along(rules, ())


def streets_along(rules: Rules, body: Sequence[Cell]) -> Streets | None:
    """Streets on which this body is tidy, if a cycle through it can be found."""
    if not (cycle := find_cycle(rules, body)):
        return None
    # Streets must lie in a plane. A tube does and a torus does not, so only one seam is crossed.
    blocks, others = squares(rules, seam=rules.wrap and rules.cols > 2)
    streets = _build(rules, cycle, others + blocks)
    junctions = np.count_nonzero(streets.partner != NONE) // 2
    is_plane = streets.faces.max() + 1 - len(streets.faces) == junctions + 2  # Euler's formula
    return streets if is_plane else _build(rules, cycle, [])


def _build(rules: Rules, cycle: Cycle, sites: Sequence[Square]) -> Streets:
    streets, ahead = _blank(rules), cycle.ahead()
    twins = set(cycle.twins.values())
    turns = _junctions(rules, ahead, filter(twins.isdisjoint, sites), streets.partner)
    _mark_faces(rules, turns, streets.faces)
    for side, turn in enumerate(turns):
        _pave(rules, turn.items(), side, streets)
    for spare, twin in cycle.twins.items():
        streets.faces[number(rules, spare)] = streets.faces[number(rules, twin)]
        before = cycle.cells[cycle.cells.index(twin) - 1]
        _pave(rules, [(before, spare), (spare, ahead[twin])], 0, streets)
    return streets


def _junctions(
    rules: Rules, ahead: dict[Cell, Cell], sites: Iterable[Square], partner: Ints
) -> tuple[dict[Cell, Cell], dict[Cell, Cell]]:
    """Each cell's next when keeping left, and when keeping right. Fills in `partner`."""
    left, right = dict(ahead), dict(ahead)
    for square in sites:
        for a, b, c, d in (square, square[1:] + square[:1]):
            opposed = (ahead.get(a), ahead.get(c)) in ((b, d), (d, b))
            # At the end of a hairpin, the swap would only cut off two cells.
            hairpin = opposed and (ahead[b] in (a, c) or ahead[d] in (a, c))
            if opposed and not hairpin and left[a] == right[a] and left[c] == right[c]:
                left[a], left[c], right[a], right[c] = b, d, d, b
                partner[number(rules, a)] = number(rules, c)
                partner[number(rules, c)] = number(rules, a)
    return left, right


def _mark_faces(rules: Rules, turns: Sequence[dict[Cell, Cell]], faces: Ints) -> None:
    """Keeping always to one side leads round one face."""
    face = len(faces) - 1
    for side, turn in enumerate(turns):
        unmarked = dict(turn)
        for cell in turn:
            face += cell in unmarked
            while cell in unmarked:
                faces[number(rules, cell), side] = face
                cell = unmarked.pop(cell)


def _pave(rules: Rules, links: Iterable[tuple[Cell, Cell]], side: int, streets: Streets) -> None:
    """Lay links that keep to one side. At a junction, they enter a face on the other."""
    start, end = np.array([(number(rules, a), number(rules, b)) for a, b in links]).T
    way = (open_ground(rules).exits[start] == end[:, None]).argmax(axis=1)
    streets.exits[start, way] = end
    streets.gates[start, way] = np.where(
        streets.partner[start] == NONE, NONE, streets.faces[end, 1 - side]
    )
