"""From frames to sightings: the board, the panels beside it, and recovery when its looks change."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.geometry import Box, Grid
from screenbot.stages import NoBoard
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.colours import patches_of
from screenbot.tetris.screen.follower import Follower
from screenbot.tetris.screen.looks import eye_of, looks_of
from screenbot.tetris.screen.previews import read_panel
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.study import differ, first_eye, study
from screenbot.tetris.screen.survey import HOLD, MOST_LOOKS, NEXT, Survey

LOST_PICTURES = 8  # the most that are kept, of those in a row that showed no piece
RELEARN_EVERY = 4  # such pictures
PATIENCE = 12  # such pictures, if they at least seemed to show the board


class Panel:
    """Reads a box only when its pixels have changed."""

    def __init__(self, box: Box, grid: Grid) -> None:
        self._box, self._grid = box, grid
        self._image: Image | None = None
        self._pieces: tuple[Piece, ...] = ()

    def read(self, frame: Frame) -> tuple[Piece, ...]:
        part, was = frame.cropped(self._box), self._image
        if not part.image.size:
            return ()
        if was is None or was.shape != part.image.shape or cv2.norm(was, part.image, cv2.NORM_INF):
            self._image, self._pieces = part.image, read_panel(part, self._grid)
        return self._pieces


class TetrisTracker:
    def __init__(self, profile: TetrisProfile) -> None:
        self._grid, looks = profile.grid, profile.looks
        usable = looks is not None and looks.fits(self._grid.cols, self._grid.rows)
        self._follower = Follower(eye_of(looks)) if looks and usable else None
        self._survey = Survey(profile) if looks and looks.seek_panels else None
        self._areas = dict(profile.panels)
        self._panels = {name: Panel(area.box, self._grid) for name, area in self._areas.items()}
        self._lost: deque[Image] = deque(maxlen=LOST_PICTURES)
        self._lost_count = 0

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> TetrisSighting | NoBoard:
        patches = patches_of(frame, self._grid)
        seen = self._read_board(patches)
        if isinstance(seen, TetrisSighting) and seen.poses and seen.foreseen:
            self._lost.clear()
            self._lost_count = 0
        elif self._relearn(patches, isinstance(seen, NoBoard)):
            seen = self._read_board(patches)
        if isinstance(seen, NoBoard):
            return seen
        self._seek_panels(frame, seen)
        shown = {name: panel.read(frame) for name, panel in self._panels.items()}
        return replace(seen, next=shown.get(NEXT, ()), hold=next(iter(shown.get(HOLD, ())), None))

    def taught(self, profile: TetrisProfile) -> TetrisProfile:
        if self._follower is None:
            return profile
        looks = looks_of(self._follower.eye, seek_panels=self._survey is not None)
        return profile.changed(looks=looks, panels=profile.panels | self._areas)

    def _read_board(self, patches: Image) -> TetrisSighting | NoBoard:
        if self._follower is None:
            return NoBoard("the board's looks are not known yet: waiting for a piece to fall")
        return self._follower.read(patches)

    def _relearn(self, patches: Image, blind: bool) -> bool:
        """Start again from nothing if a piece falls in pictures that the old looks cannot read."""
        if self._lost and not differ(self._lost[-1], patches):
            return False
        self._lost.append(patches)
        self._lost_count += 1
        if self._lost_count % RELEARN_EVERY or not (blind or self._lost_count >= PATIENCE):
            return False
        try:
            eye, clip = first_eye(list(self._lost))
            study(eye, clip)
        except Unsure:
            return False
        self._follower = Follower(eye)
        return True

    def _seek_panels(self, frame: Frame, seen: TetrisSighting) -> None:
        if self._survey is None:
            return
        looks = self._survey.looks
        self._survey.note(frame, seen)
        if self._survey.looks == looks:
            return
        for name, area in self._survey.panels().items():
            known = self._areas.get(name)
            if known is None or self._survey.looks >= MOST_LOOKS:
                self._areas[name], self._panels[name] = area, Panel(area.box, self._grid)
        if self._survey.looks >= MOST_LOOKS:
            self._survey = None
