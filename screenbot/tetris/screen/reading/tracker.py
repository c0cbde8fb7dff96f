"""From frames to estimates: the board, the panels beside it, and recovery when its looks change."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.stages import NoBoard
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import usual_meanings
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.appearance import TetrisAppearance
from screenbot.tetris.screen.reading.board_tracker import BoardTracker
from screenbot.tetris.screen.reading.colours import patches_of
from screenbot.tetris.screen.reading.looks import appearance_of, looks_of
from screenbot.tetris.screen.reading.previews import read_panel
from screenbot.tetris.screen.reading.study import differ, first_appearance, study
from screenbot.tetris.screen.reading.survey import HOLD, MOST_LOOKS, NEXT, PanelFinder
from screenbot.tetris.screen.well import PIECE_CELLS
from screenbot.vision.frames import same_pixels
from screenbot.vision.registration import Registration

UNKNOWN_LOOKS = NoBoard("the board's looks are not known yet: waiting for a piece to fall")
KEY_SECONDS = 0.4  # within which a key shows its effect
EFFECT_SECONDS = 0.7  # for which an effect may hide the piece
LOST_PICTURES = 8  # the most that are kept, of those in a row that showed no piece
RELEARN_EVERY = 4  # such pictures
PATIENCE = 12  # such pictures, if they at least seemed to show the board


class Panel:
    """Reads a box only when its pixels have changed."""

    def __init__(self, box: Box, grid: Grid) -> None:
        self._box, self._grid = box, grid
        self._last: Frame | None = None
        self._pieces: tuple[Piece, ...] = ()

    def read(self, frame: Frame) -> tuple[Piece, ...]:
        part, was = frame.cropped(self._box), self._last
        if not part.image.size:
            return ()
        if was is None or not same_pixels(was, part):
            self._last, self._pieces = part, read_panel(part, self._grid)
        return self._pieces


class TetrisTracker:
    """Reads one Tetris board and its panels."""

    def __init__(self, profile: TetrisProfile) -> None:
        self._grid, looks = profile.grid, profile.looks
        usable = looks is not None and looks.fits(self._grid.cols, self._grid.rows)
        self.move(profile)
        self._board = BoardTracker(appearance_of(looks)) if looks and usable else None
        self._meanings = usual_meanings() | {key: name for name, key in profile.keys.items()}
        self._pressed: dict[str, float] = {}
        """When each action was last sent."""
        self._lost: deque[Image] = deque(maxlen=LOST_PICTURES)
        self._lost_count = self._locks = 0
        self._read_at = -math.inf

    def move(self, profile: TetrisProfile) -> None:
        self._grid, looks = profile.grid, profile.looks
        is_seeking = looks.seek_panels if looks else not profile.panels
        self._survey = PanelFinder(profile) if is_seeking else None
        self._areas = dict(profile.panels)
        self._panels = {name: Panel(area.box, self._grid) for name, area in self._areas.items()}
        self._registration, self._rested_at = Registration(self._grid), -1

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> TetrisEstimate | NoBoard:
        (patches, is_at_rest), now = self._patches(frame), frame.time or 0.0
        self._pressed |= {self._meanings.get(key, key): now for key in keys}
        actions = [action for action, time in self._pressed.items() if now - time < KEY_SECONDS]
        seen = self._board.read(patches, frame.time, actions) if self._board else UNKNOWN_LOOKS
        is_blind = isinstance(seen, NoBoard) or seen.is_cluttered
        if isinstance(seen, TetrisEstimate) and seen.poses and not is_blind:
            self._lost.clear()
            self._lost_count, self._read_at = 0, now
            if is_at_rest and seen.is_clean and seen.locks != self._rested_at:
                self._registration.rests(frame)
                self._rested_at = seen.locks
        elif appearance := self._new_appearance(patches, frame.time, is_blind):
            self._board = self._board or BoardTracker(appearance)
            self._board.repaint(appearance, patches)
            seen = self._board.read(patches, frame.time, actions)
            if isinstance(seen, TetrisEstimate) and seen.piece:  # a ghost may have lain there
                appearance.guessed |= seen.well.unpack(seen.well.dropped(seen.piece, seen.stack))
        if isinstance(seen, NoBoard):
            return seen
        if seen.locks > self._locks and seen.poses:  # the keys so far were for the last piece
            self._pressed, self._locks = {}, seen.locks
        self._seek_panels(frame, seen)
        shown = {name: panel.read(frame) for name, panel in self._panels.items()}
        return replace(seen, next=shown.get(NEXT, ()), hold=next(iter(shown.get(HOLD, ())), None))

    def taught(self, profile: TetrisProfile) -> TetrisProfile:
        if self._board is None:
            return profile
        looks = looks_of(self._board.appearance, seek_panels=self._survey is not None)
        return profile.changed(looks=looks, panels=profile.panels | self._areas)

    def _patches(self, frame: Frame) -> tuple[Image, bool]:
        """Those of the board where it now lies, and whether that is its own place."""
        patches = patches_of(frame, self._grid)
        if self._board is None or self._board.misfit(patches) <= 2 * PIECE_CELLS:
            return patches, True
        if (moved := self._registration.locate(frame)) == self._grid:
            return patches, True
        return min(patches, patches_of(frame, moved), key=self._board.misfit), False

    def _new_appearance(
        self, patches: Image, now: float | None, blind: bool
    ) -> TetrisAppearance | None:
        """Learnt from nothing, if a piece falls in pictures that the old looks cannot read."""
        if self._lost and not differ(self._lost[-1], patches):
            return None
        self._lost.append(patches)
        self._lost_count += 1
        if now is not None and now - self._read_at < EFFECT_SECONDS:
            return None
        if self._lost_count % RELEARN_EVERY or not (blind or self._lost_count >= PATIENCE):
            return None
        try:
            appearance, clip = first_appearance(list(self._lost))
            study(appearance, clip)
        except Unsure:
            return None
        return appearance

    def _seek_panels(self, frame: Frame, seen: TetrisEstimate) -> None:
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
