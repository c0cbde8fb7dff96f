"""Reads a board wherever it goes on the screen. Live play and replay share it."""

import math
from collections.abc import Sequence
from typing import Generic

from screenbot.calibrate.refind import Refinder
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.stages import EstimateT, Game, NoBoard, ProfileT
from screenbot.vision.frames import BLACK, is_black
from screenbot.vision.locate import is_in_place
from screenbot.vision.outline import Outline
from screenbot.vision.outline_search import find_outline
from screenbot.vision.registration import REACH, Registration

OVERHANG_CELLS = 0.3  # a board at the screen's edge may be measured a little past it
COVER_SECONDS = 0.3  # for which a game's own banner may lie across the board's edge
RETRY_SECONDS = 0.5  # between searches of a frame in which the same sides are still missing
RESTING_LOOKS = 3  # in a row, that must find a board at one place within reach of its sway
RETURN_SECONDS = 10.0  # for which a frameless board that left the picture may be out of place
GONE = NoBoard("its edges are not at their place: it has moved, or is hidden")
COVERED = NoBoard("something lies across its edge, such as a notification or another window")


def holds_board(picture: Box, profile: ProfileT) -> bool:
    grid = profile.grid
    slack = OVERHANG_CELLS * min(grid.cell_width, grid.cell_height)
    return picture.grown(slack).contains(grid.box)


class Reader(Generic[ProfileT, EstimateT]):
    """A tracker that is given only frames in which the board is whole and in its place."""

    def __init__(self, game: Game[ProfileT, EstimateT], profile: ProfileT) -> None:
        self._game = game
        self.adopt(profile)

    def adopt(self, profile: ProfileT) -> None:
        """Start afresh, with another calibration."""
        self.profile, self._tracker = profile, self._game.tracker(profile)
        self.is_adrift = profile.edges is None
        """Whether it may be elsewhere: a side is missing, or its place has not been checked."""
        self._outline = Outline(profile.edges) if profile.edges else None
        self._registration = Registration(profile.grid)
        self._last_seen: Frame | None = None
        self._last_box: Box | None = None
        self._refinder: Refinder[ProfileT] | None = None
        self._near_at = self._uncovered_at = self._outside_at = -math.inf
        self._was_clean = False
        self._found: list[Box] = []
        """Where the last searches found it, if they agree."""
        self._searched = 0, -math.inf
        """The sides that were missing at the last search of a frame, and its time."""

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> EstimateT | NoBoard:
        seen = self._obstruction(frame) or self._tracker.read(frame, keys)
        self._was_clean = not isinstance(seen, NoBoard) and seen.confidence.fits
        if isinstance(seen, NoBoard):
            return NoBoard(BLACK) if is_black(frame) else seen
        # A page that is scrolling shows the board in part, or blurred.
        if self._last_box in (None, frame.box) and not self.is_adrift:
            self._last_seen = frame
        self._last_box, self._refinder = frame.box, None
        return seen

    def refresh(self) -> ProfileT:
        """Bring `profile` up to date with what the tracker has learnt."""
        self.profile = self._tracker.taught(self.profile)
        return self.profile

    def search(self, whole_screen: Frame) -> bool:
        """Look for the board elsewhere. True if it was found, and is now read there."""
        if self._outline is None or not self._outline.is_framed:
            return self._refind(whole_screen)
        is_lost = self.is_adrift or not holds_board(whole_screen.box, self.profile)
        if not is_lost:
            return False
        box = find_outline(self._outline, whole_screen, self.profile.grid.box, may_zoom=True)
        return self._follow(box, whole_screen)

    def move(self, box: Box) -> None:
        """The game goes on in another place."""
        self.profile = self.refresh().moved_to(box)
        self._tracker.move(self.profile)
        self._registration = Registration(self.profile.grid)
        self._last_seen = self._refinder = None
        self.is_adrift, self._outside_at = False, -math.inf

    def _obstruction(self, frame: Frame) -> NoBoard | None:
        now = math.inf if frame.time is None else frame.time
        if not holds_board(frame.box, self.profile):
            self._outside_at = now
            return NoBoard(f"the board's place ({self.profile.grid.box}) is outside the picture")
        if not self._is_back(frame, now):
            return GONE
        if (outline := self._outline) is None:
            return None
        lost, is_covered = outline.check(frame, self.profile.grid)
        if not lost:
            self._near_at, self._searched, self._found = now, (0, now), []
        elif not self._is_swaying(now) and self._look_nearby(outline, frame, lost, now):
            lost, is_covered = outline.check(frame, self.profile.grid)
        self.is_adrift = bool(lost) and not self._is_swaying(now)
        if self.is_adrift and lost > 1:
            return GONE
        if self._game.sway_seconds and outline.is_framed:
            if not (lost or is_covered or self._registration.knows_rest):
                self._registration.rests(frame)
            # A board that has swayed lies across its own edge.
            is_covered = is_covered and not self._is_whole_nearby(outline, frame)
        self._uncovered_at = self._uncovered_at if is_covered else now
        return COVERED if is_covered and not now - self._uncovered_at < COVER_SECONDS else None

    def _is_back(self, frame: Frame, now: float) -> bool:
        """A scroll cannot be measured while the board is away, so only its last picture tells."""
        is_framed = self._outline and self._outline.is_framed
        if self._last_seen and not is_framed and now - self._outside_at < RETURN_SECONDS:
            if not is_in_place(self._last_seen.cropped(self.profile.grid.box), frame):
                return False
            self._outside_at = -math.inf
        return True

    def _is_whole_nearby(self, outline: Outline, frame: Frame) -> bool:
        return not any(outline.check(frame, self._registration.locate(frame, may_jump=True)))

    def _is_swaying(self, now: float) -> bool:
        return now - self._near_at < self._game.sway_seconds

    def _look_nearby(self, outline: Outline, frame: Frame, lost: int, now: float) -> bool:
        """True if the board has moved within this frame."""
        if self._searched[0] == lost and now - self._searched[1] < RETRY_SECONDS:
            return False
        self._searched = lost, now
        box = find_outline(outline, frame, self.profile.grid.box, may_zoom=False)
        has_moved = self._follow(box, frame)
        # Edges between two pixels may not be found. A board that is still read has not gone far.
        is_near = self._is_near(box) if box else self._was_clean
        if not has_moved and (is_near or self._is_whole_nearby(outline, frame)):
            self._near_at = now
        return has_moved

    def _is_near(self, box: Box) -> bool:
        grid = self.profile.grid
        return grid.box.grown(REACH * grid.cell_height).contains(box)

    def _follow(self, box: Box | None, frame: Frame) -> bool:
        self._found = [] if box is None else [*(b for b in self._found if b == box), box]
        if box is None or box == self.profile.grid.box:
            return False
        may_sway = self._game.sway_seconds and math.isfinite(self._near_at)
        if may_sway and len(self._found) < (RESTING_LOOKS if self._is_near(box) else 2):
            return False
        if is_held := holds_board(frame.box, self.profile.moved_to(box)):
            self.move(box)
        return is_held

    def _refind(self, whole_screen: Frame) -> bool:
        """For a board whose edges do not show, or are not known."""
        self.is_adrift = False
        if self._refinder is None:
            self._refinder = Refinder(self._game, self.refresh(), self._last_seen)
        if found := self._refinder.look(whole_screen):
            self.move(found.grid.box)
        return found is not None
