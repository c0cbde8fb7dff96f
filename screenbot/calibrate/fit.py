"""From frames to a profile, asking nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from screenbot.devices import Frame
from screenbot.errors import Unsure
from screenbot.geometry import Box, Grid
from screenbot.profile import Board
from screenbot.stages import Game, ProfileT


@dataclass(frozen=True, slots=True)
class Hints:
    """What a person says about the board: its rough box, and its columns and rows."""

    region: Box | None = None
    size: tuple[int, int] | None = None


def best_guess(game: Game[Any, Any], frames: Sequence[Frame], hints: Hints) -> Grid | None:
    """The likeliest board, however weak the evidence."""
    return Grid(hints.region, *hints.size) if hints.region and hints.size else None


def fit(
    game: Game[ProfileT, Any], frames: Sequence[Frame], base: ProfileT, hints: Hints
) -> ProfileT:
    """`base` with the board that `frames` show and its looks. Raises `Unsure`."""
    grid = best_guess(game, frames, hints)
    if grid is None:
        raise Unsure("No board was found. Give --region and --grid.")
    return game.learn(frames, base.changed(board=Board.of(grid)), ())
