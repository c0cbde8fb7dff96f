"""What every profile holds. Each game adds its own tables in a subclass."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from screenbot.core.errors import suggestion
from screenbot.core.geometry import Box, Grid
from screenbot.core.keynames import field_name

FORMAT_VERSION = 1
MAX_CELLS_PER_SIDE = 200
MAX_PIXELS_PER_SIDE = 32768
SMALLEST_CELL = 3  # pixels
UNKNOWN_FIELD, REPEATED_FIELD = "unknown_field", "repeated_field"
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)

Position = Annotated[float, Field(ge=-MAX_PIXELS_PER_SIDE, le=MAX_PIXELS_PER_SIDE)]
Length = Annotated[float, Field(ge=1, le=MAX_PIXELS_PER_SIDE)]
CellCount = Annotated[int, Field(ge=2, le=MAX_CELLS_PER_SIDE)]
Offset = Annotated[int, Field(ge=-2, le=1000)]
Contrast = Annotated[int, Field(ge=0, le=255)]
Pixels = Annotated[str, Field(pattern=r"^([0-9a-f]{6}){4,}$", max_length=6000)]


class Table(BaseModel):
    """One TOML table. A field's `description` is saved as the comment above it."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _respelt(cls, table: object) -> object:
        """An alias would list some spellings, and could not suggest the field for a wrong one."""
        if not isinstance(table, dict):
            return table
        fields = {}
        for written, value in table.items():
            name = written if written in cls.model_fields else field_name(written)
            if name not in cls.model_fields:
                context = {"name": written, "cure": suggestion(name, cls.model_fields)}
                raise PydanticCustomError(UNKNOWN_FIELD, "no field {name}. {cure}", context)
            if name in fields:
                raise PydanticCustomError(REPEATED_FIELD, "{name} is given twice", {"name": name})
            fields[name] = value
        return fields


class Area(Table):
    """A box in screen pixels."""

    left: Position
    top: Position
    width: Length
    height: Length

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.width, self.height)

    @classmethod
    def around(cls, box: Box) -> "Area":
        left, top, width, height = (round(n, 2) for n in (box.left, box.top, box.width, box.height))
        return Area(left=left, top=top, width=width, height=height)


class Board(Area):
    columns: CellCount
    rows: CellCount

    @property
    def grid(self) -> Grid:
        return Grid(self.box, self.columns, self.rows)

    @classmethod
    def of(cls, grid: Grid) -> "Board":
        return Board(**Area.around(grid.box).model_dump(), columns=grid.cols, rows=grid.rows)


class Edges(Table):
    """Each list is for the left, top, right and bottom side."""

    width: Length = Field(description="The board's width when these were measured")
    offsets: tuple[Offset, ...] = Field(
        min_length=4, max_length=4, description="Pixels from the cells out to the side's line"
    )
    contrasts: tuple[Contrast, ...] = Field(
        min_length=4, max_length=4, description="Of that line, or 0 if none shows"
    )
    plain: tuple[bool, ...] = Field(
        min_length=4,
        max_length=4,
        description="Whether that line, or with no frame the page, is unbroken",
    )
    colours: tuple[Pixels, ...] = Field(
        min_length=4, max_length=4, description="Across the side, outwards, as BGR in hex"
    )

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if len(set(map(len, self.colours))) > 1:
            raise ValueError("colours must be of one length. Remove [edges], or calibrate again")
        return self


class Restart(Table):
    click: tuple[Position, Position] | None = Field(
        default=None, description="Where to click, first"
    )
    keys: tuple[str, ...] = Field(default=(), description="Keys to press in turn")


class Profile(Table):
    """All that is known about one site. A preset has no `board`, and calibration adds it."""

    format: int = FORMAT_VERSION
    game: str
    description: str = ""
    screen: tuple[int, int] | None = Field(
        default=None, description="The screen's size at calibration"
    )
    board: Board | None = Field(default=None, description="The playable cells, in screen pixels")
    edges: Edges | None = Field(default=None, description="By which a moved board is found")
    panels: dict[str, Area] = Field(default={}, description="Boxes beside the board: next, hold")
    keys: dict[str, str] = Field(
        default={}, description="Every action that the game has, and its key"
    )
    seek_keys: bool = Field(
        default=False, description="Whether play still looks for the keys that are not named"
    )
    restart: Restart = Field(default=Restart(), description="How to start the next game")

    @property
    def grid(self) -> Grid:
        if self.board is None:
            raise ValueError("a preset has no board until it is calibrated")
        return self.board.grid

    @property
    def view(self) -> Box:
        """The game's part of the screen: all that is captured in play, and recorded."""
        grid = self.grid
        box = grid.box.grown(max(grid.cell_width, grid.cell_height))
        for panel in self.panels.values():
            box = box.union(panel.box)
        return box

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def moved_to(self, board: Box) -> Self:
        """The same game after its window moved or its page was zoomed."""
        old = self.grid
        scale_x, scale_y = board.width / old.box.width, board.height / old.box.height

        def point(x: float, y: float) -> tuple[float, float]:
            across, down = (x - old.box.left) * scale_x, (y - old.box.top) * scale_y
            return board.left + across, board.top + down

        panels = {
            name: Area.around(Box(*point(a.left, a.top), a.width * scale_x, a.height * scale_y))
            for name, a in self.panels.items()
        }
        click = self.restart.click and point(*self.restart.click)
        return self.changed(
            board=Board.of(Grid(board, old.cols, old.rows)),
            panels=panels,
            restart=Restart(click=click, keys=self.restart.keys),
        )
