"""What the tracker makes of one frame."""

from dataclasses import dataclass
from typing import Any

from screenbot.stages import Mark
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.well import Pose, Well


@dataclass(frozen=True, slots=True)
class TetrisSighting:
    well: Well
    stack: int
    piece: int
    """The falling piece's cells on the board. All masks are those of `well`."""
    ghost: int
    poses: tuple[Pose, ...]
    """Where the whole piece may be: several places while part of it is above the board."""
    foreseen: bool
    """Whether the rules lead here from an earlier frame. If not, this one may be torn."""
    next: tuple[Piece, ...] = ()
    hold: Piece | None = None

    @property
    def pose(self) -> Pose | None:
        return self.poses[0] if len(self.poses) == 1 else None

    def picture(self) -> list[str]:
        rows = [[Mark.EMPTY.value] * self.well.cols for _ in range(self.well.rows)]
        layers = {Mark.GHOST: self.ghost, Mark.SOLID: self.stack, Mark.MOVER: self.piece}
        for mark, mask in layers.items():
            for col, row in self.well.cells(mask):
                rows[row][col] = mark.value
        return ["".join(row) for row in rows]

    def as_json(self) -> dict[str, Any]:
        grid = [row.replace(Mark.GHOST, Mark.EMPTY) for row in self.picture()]
        return {"grid": grid, "next": list(self.next), "hold": self.hold}
