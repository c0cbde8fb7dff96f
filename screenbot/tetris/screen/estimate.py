"""What is believed about a Tetris game at one frame."""

import math
from dataclasses import dataclass
from typing import Any

from screenbot.core.stages import Confidence, Mark
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.well import Pose, Well


@dataclass(frozen=True, slots=True)
class TetrisEstimate:
    """The tracker's best state, with what its history adds up to. Masks are those of `well`."""

    well: Well
    stack: int
    piece: int
    """The falling piece's cells on the board."""
    ghost: int
    poses: tuple[Pose, ...]
    """Where the whole piece may be: several places while part of it is above the board."""
    life: int = 0
    lines: int = 0
    locks: int = 0
    """The pieces that have locked, over all lives."""
    locked: int = 0
    """Where the last of them did, or 0 if the rules do not lead to this stack."""
    is_sound: bool = True
    """Whether the frame shows nearly all that the state draws."""
    is_clean: bool = True
    """Whether the state also accounts for nearly all that the frame shows."""
    is_cluttered: bool = False
    """Whether it leaves out so much that the board may have been repainted."""
    is_crisp: bool = True
    """Whether the piece fills its cells, and is not on its way between them."""
    is_guessed: bool = False
    """Whether the pose rests on a ghost, where blocks or debris can pass for one."""
    margin: float = math.inf
    """Its lead over the next best state, as a log of odds."""
    next: tuple[Piece, ...] = ()
    hold: Piece | None = None

    @property
    def confidence(self) -> Confidence:
        return Confidence(self.margin, self.is_clean)

    @property
    def pose(self) -> Pose | None:
        return self.poses[0] if len(self.poses) == 1 and not self.is_guessed else None

    def pose_at(self, other: Pose) -> Pose | None:
        """The piece, if it may have the shape and the column of `other`."""
        return next((pose for pose in self.poses if pose.place == other.place), None)

    def fall(self, pose: Pose) -> int:
        return self.well.fall(self.well.stamp(pose), self.stack)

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
