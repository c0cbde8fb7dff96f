"""What a front end sends. Here x counts from the left, and y from the floor."""

from collections import Counter
from functools import cache
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field, StrictBool, StrictInt

from screenbot.tetris.board import Board
from screenbot.tetris.pieces import Piece, Shape, corner, outline, quarter_turns
from screenbot.tetris.rules import Placement

COLUMNS, ROWS, VISIBLE_ROWS = 10, 40, 20

Orientation = Literal["north", "east", "south", "west"]
ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)
Count = Annotated[StrictInt, Field(ge=0)]
Row = Annotated[list[str | None], Field(min_length=COLUMNS, max_length=COLUMNS)]


class Location(BaseModel):
    type: Piece
    orientation: Orientation
    x: StrictInt
    y: StrictInt

    @classmethod
    def of(cls, placement: Placement) -> "Location":
        """Where two orientations cover the same cells, the first."""
        shapes = _around_centre(placement.piece)
        turn = [outline(shape) for shape in shapes].index(outline(placement.cells))
        (left, bottom), (to_left, to_bottom) = corner(placement.cells), corner(shapes[turn])
        y = VISIBLE_ROWS - 1 - (bottom - to_bottom)
        return cls(type=placement.piece, orientation=ORIENTATIONS[turn], x=left - to_left, y=y)

    def cells(self) -> Shape:
        shape = _around_centre(self.type)[ORIENTATIONS.index(self.orientation)]
        return tuple(sorted((self.x + x, VISIBLE_ROWS - 1 - self.y + down) for x, down in shape))


@cache
def _around_centre(piece: Piece) -> list[Shape]:
    """Each orientation as offsets from the block that the protocol calls the centre."""
    left = 0 if piece is Piece.O else 1
    shapes = [tuple((x - left, row - 1) for x, row in quarter_turns(piece)[0])]
    for _ in range(3):
        shapes.append(tuple((-row, x) for x, row in shapes[-1]))
    return shapes


class Move(BaseModel):
    location: Location
    spin: Literal["none", "mini", "full"]


class Randomizer(BaseModel):
    type: str = "unknown"
    bag_state: list[Piece] = []
    current_bag: dict[Piece, Count] = {}
    filled_bag: dict[Piece, Count] = {}

    def bags(self) -> tuple[Counter[Piece], Counter[Piece]]:
        """What is left in the bag, and what refills it. Both are empty if there is no bag."""
        if self.type == "seven_bag":
            return Counter(self.bag_state), Counter(Piece)
        if self.type == "general_bag":
            return +Counter(self.current_bag), +Counter(self.filled_bag)
        return Counter(), Counter()


class Start(BaseModel):
    hold: Piece | None
    queue: list[Piece]
    combo: Count
    back_to_back: StrictBool
    board: Annotated[list[Row], Field(min_length=ROWS, max_length=ROWS)]
    randomizer: Randomizer | None = None

    def stack(self) -> Board:
        rows = ("".join(".#"[cell is not None] for cell in row) for row in reversed(self.board))
        return Board.from_text(rows, VISIBLE_ROWS)


class Play(BaseModel):
    move: Move


class NewPiece(BaseModel):
    piece: Piece
