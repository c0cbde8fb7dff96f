"""What a profile holds about one Tetris game. All of it is learnt, and all of it can be edited."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from screenbot.core.geometry import Box
from screenbot.core.profile import ANY_CASE, Profile, Table
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.reading.colours import SIDE
from screenbot.tetris.screen.shapes import SHAPES

SURROUNDINGS = (9, 5)  # cells beside and above the board, within which panels are looked for
SWAY = 2  # cells around the board, into which it may move
SHAPE = f"(?:{'|'.join(SHAPES)})"
GUESSED = "?"

Milliseconds = Annotated[float, Field(ge=0, le=60_000)]
ShapeName = Annotated[str, StringConstraints(pattern=f"^{SHAPE}$")]
PoseText = Annotated[str, StringConstraints(pattern=rf"^{SHAPE} -?\d{{1,3}} -?\d{{1,3}}$")]
KickText = Annotated[str, StringConstraints(pattern=rf"^{SHAPE} rotate_cc?w -?\d -?\d$")]
TintText = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6} #[0-9a-fA-F]{6}$")]
TileText = Annotated[
    str, StringConstraints(pattern=rf"^(#[0-9a-fA-F]{{6}}|[A-Za-z0-9+/]{{{SIDE * SIDE * 4}}})$")
]
MapRow = Annotated[str, StringConstraints(pattern=r"^\d{1,5}\??( \d{1,5}\??)*$")]
FootprintRow = Annotated[str, StringConstraints(pattern=f"^[#.]{{{SIDE}}}$")]
Turns = dict[ShapeName, tuple[PoseText, ...]]


class Rules(Table):
    soft_drop: Annotated[Literal["tap", "hold", "instant"] | None, ANY_CASE] = Field(
        default=None,
        description="The quicker way down: tap or hold the key. Instant: one tap lands",
    )
    tap_to_lock: bool | None = Field(
        default=None, description="Whether soft drop hastens the next piece"
    )
    tucks: bool | None = Field(
        default=None, description="Whether a piece that has landed can still move"
    )
    to_wall: Annotated[Literal["tap", "hold"] | None, ANY_CASE] = Field(
        default=None, description="The quicker way to a wall: tap or hold the key"
    )
    kicks: bool | None = Field(default=None, description="Whether turns kick as in SRS")
    missing_kicks: tuple[KickText, ...] = Field(
        default=(), description="Those of them that failed: shape, turn, columns right, rows down"
    )
    roof: bool = Field(
        default=False, description="Whether a turn fails if it would reach above the board"
    )
    spawn: dict[Piece, PoseText] = Field(
        default={}, description="Shape, column and row in which each piece comes in"
    )
    rotate_cw: Turns = Field(
        default={}, description="Shape = new shape, columns right, rows down; kicks"
    )
    rotate_ccw: Turns = Field(default={}, description="As rotate_cw")


class Timing(Table):
    tap_ms: Annotated[float, Field(ge=1, le=1000)] = Field(
        default=34, description="How long a key stays down, and then up"
    )
    overlap: bool = Field(
        default=True, description="Whether a turn and a shift may be pressed together"
    )
    latency_ms: Milliseconds = Field(
        default=60, description="From a key to its effect on the screen"
    )
    gravity_ms: Milliseconds | None = Field(default=None, description="For a piece to fall one row")
    lock_delay_ms: Milliseconds | None = Field(
        default=None, description="Longest rest that a piece outlived"
    )
    pause_after_drop_ms: Milliseconds = Field(
        default=0, description="While a new piece ignores keys"
    )
    pause_after_clear_ms: Milliseconds = Field(
        default=0, description="The same, after rows were cleared"
    )


class Looks(Table):
    blocks: tuple[TintText, ...] = Field(
        default=(), description="Colours of a block's middle and rim"
    )
    ghosts: tuple[TintText, ...] = Field(default=(), description="The same for the ghost")
    bold_ghost: bool = Field(
        default=False, description="Whether the ghost can look just like a block"
    )
    contrast: Annotated[float, Field(ge=0, le=255)] = Field(
        description="How far a pale block is from an empty cell, of 255"
    )
    footprint: tuple[FootprintRow, ...] = Field(
        min_length=SIDE, max_length=SIDE, description="The part of its cell that a block paints"
    )
    seek_panels: bool = Field(
        default=False, description="Whether play still looks for next and hold"
    )
    empty_map: tuple[MapRow, ...] = Field(description="Each cell's empty tile; ? marks a guess")
    empty_tiles: tuple[TileText, ...] = Field(description="A colour, or 6x6 BGR pixels in base64")

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if "#" not in "".join(self.footprint):
            raise ValueError("footprint needs at least one #")
        numbers = (int(word.rstrip(GUESSED)) for row in self.empty_map for word in row.split())
        if max(numbers, default=0) >= len(self.empty_tiles):
            raise ValueError("empty_map names a tile that empty_tiles lacks; the first is 0")
        return self

    def fits(self, cols: int, rows: int) -> bool:
        return [len(row.split()) for row in self.empty_map] == [cols] * rows


class TetrisProfile(Profile):
    game: str = "tetris"
    rules: Rules = Field(Rules(), description="Learnt by playing")
    timing: Timing = Field(Timing(), description="Learnt by playing")
    looks: Looks | None = Field(default=None, description="Learnt by watching; relearnt if removed")

    @property
    def surroundings(self) -> Box:
        grid = self.grid
        across, down = SURROUNDINGS[0] * grid.cell_width, SURROUNDINGS[1] * grid.cell_height
        box = grid.box
        return Box(box.left - across, box.top - down, box.width + 2 * across, box.height + 2 * down)

    @property
    def view(self) -> Box:
        seeking = self.looks.seek_panels if self.looks else not self.panels
        sway = self.grid.box.grown(SWAY * self.grid.cell_height)
        return super().view.union(self.surroundings if seeking else sway)
