"""Reads a board wherever it goes on the screen. Live play and replay share it."""

from collections.abc import Sequence
from typing import Generic

from screenbot.calibrate.refind import Refinder
from screenbot.devices import Frame
from screenbot.geometry import Box
from screenbot.stages import EstimateT, Game, NoBoard, ProfileT

OVERHANG_CELLS = 0.3  # a board at the screen's edge may be measured a little past it


def holds_board(picture: Box, profile: ProfileT) -> bool:
    grid = profile.grid
    slack = OVERHANG_CELLS * min(grid.cell_width, grid.cell_height)
    return picture.grown(slack).contains(grid.box)


class Reader(Generic[ProfileT, EstimateT]):
    """A tracker, which is replaced when its board is found in a new place."""

    def __init__(self, game: Game[ProfileT, EstimateT], profile: ProfileT) -> None:
        self.profile = profile
        self._game = game
        self._tracker = game.tracker(profile)
        self._last_seen: Frame | None = None
        self._refinder: Refinder[ProfileT] | None = None

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> EstimateT | NoBoard:
        if not holds_board(frame.box, self.profile):
            return self.out_of_sight()
        seen = self._tracker.read(frame, keys)
        if not isinstance(seen, NoBoard):
            self._last_seen, self._refinder = frame, None
        return seen

    def out_of_sight(self) -> NoBoard:
        return NoBoard(f"the board's place ({self.profile.grid.box}) is outside the picture")

    def refresh(self) -> ProfileT:
        """Bring `profile` up to date with what the tracker has learnt."""
        self.profile = self._tracker.taught(self.profile)
        return self.profile

    def search(self, whole_screen: Frame) -> bool:
        """Look for the board elsewhere. True if it was found, and is now read there."""
        if self._refinder is None:
            self._refinder = Refinder(self._game, self.refresh(), self._last_seen)
        found = self._refinder.look(whole_screen)
        if found is not None:
            self.adopt(found)
        return found is not None

    def adopt(self, profile: ProfileT) -> None:
        self.profile, self._tracker = profile, self._game.tracker(profile)
        self._last_seen = self._refinder = None
