"""Rotation systems, as data: SRS, classic, or whatever was measured in a game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.tetris.pieces import Piece, Shape, corner, outline, piece_of, quarter_turns

Kicks = tuple[Cell, ...]
"""The (right, down) shifts that a turn tries, in order. With none, the turn cannot be made."""

IN_PLACE: Kicks = ((0, 0),)


class Position(NamedTuple):
    """Where a piece's origin is, and which of its `Turns.shapes` it has."""

    column: int
    row: int
    state: int = 0


@dataclass(frozen=True, slots=True)
class Turns:
    """How one piece turns. Clockwise leads from each state to the next, and round again."""

    shapes: tuple[Shape, ...]
    """For each state, the cells as offsets from an origin of your choice."""
    cw: tuple[Kicks, ...]
    """For each state, the kicks of a clockwise turn out of it."""
    ccw: tuple[Kicks, ...]
    spawn: Position | None = None
    """By default, state 0 in the middle, just above the board."""

    def __post_init__(self) -> None:
        states = len(self.shapes)
        if not (1 <= states <= 4 and len(self.cw) == len(self.ccw) == states):
            raise BadInput("A piece needs one to four shapes, each with its cw and ccw kicks.")
        pieces = {piece_of(shape) for shape in self.shapes}
        if None in pieces or len(pieces) > 1:
            raise BadInput(f"{self.shapes} are not all one tetromino. Give four cells for each.")
        if self.spawn and not 0 <= self.spawn.state < states:
            raise BadInput(f"There is no state {self.spawn.state} to spawn in. Count from 0.")

    @classmethod
    def without_kicks(cls, shapes: Iterable[Shape], spawn: Position | None = None) -> "Turns":
        states = tuple(shapes)
        return cls(states, (IN_PLACE,) * len(states), (IN_PLACE,) * len(states), spawn)

    def cells(self, position: Position) -> Shape:
        column, row, state = position
        return tuple(sorted((column + x, row + y) for x, y in self.shapes[state]))

    def positions(self, cells: Iterable[Cell]) -> list[Position]:
        """Every position that covers just these cells. Two states can look alike."""
        cells = list(cells)
        (left, bottom), wanted = corner(cells), outline(cells)
        return [
            Position(left - corner(shape)[0], bottom - corner(shape)[1], state)
            for state, shape in enumerate(self.shapes)
            if outline(shape) == wanted
        ]

    def start(self, columns: int) -> Position:
        """Where the piece appears on a board of this width."""
        if self.spawn:
            return self.spawn
        left, bottom = corner(self.shapes[0])
        width = max(x for x, _ in self.shapes[0]) - left + 1
        return Position((columns - width) // 2 - left, -1 - bottom)


RotationSystem = Mapping[Piece, Turns]

# SRS's clockwise kicks out of each state. Turning back tries the same shifts, negated.
_SRS_KICKS = (
    ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
    ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
)
_SRS_I_KICKS = (
    ((0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)),
    ((0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)),
    ((0, 0), (2, 0), (-1, 0), (2, -1), (-1, 2)),
    ((0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)),
)


def _srs(piece: Piece) -> Turns:
    if piece is Piece.O:
        return Turns.without_kicks(quarter_turns(piece)[:1])
    cw = _SRS_I_KICKS if piece is Piece.I else _SRS_KICKS
    ccw = tuple(tuple((-x, -y) for x, y in cw[state - 1]) for state in range(4))
    return Turns(quarter_turns(piece), cw, ccw)


def _no_kicks(piece: Piece) -> Turns:
    shapes = quarter_turns(piece)
    return Turns.without_kicks(shapes[: len(set(map(outline, shapes)))])


SRS: RotationSystem = {piece: _srs(piece) for piece in Piece}
NO_KICKS: RotationSystem = {piece: _no_kicks(piece) for piece in Piece}
"""The classic system: I, S and Z have two states, and a turn that does not fit fails."""

_CONSOLE_SPAWNS = {
    Piece.I: Position(3, -1),
    **dict.fromkeys((Piece.O, Piece.S, Piece.Z), Position(4, 0)),
    **dict.fromkeys((Piece.T, Piece.J, Piece.L), Position(4, -1, 2)),
}
CONSOLE_TURNS: RotationSystem = {
    piece: replace(NO_KICKS[piece], spawn=spawn) for piece, spawn in _CONSOLE_SPAWNS.items()
}
"""The same on ten columns, with pieces that come in on the top row, flat side up."""
