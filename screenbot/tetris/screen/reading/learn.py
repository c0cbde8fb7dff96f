"""Calibration: the looks of a board whose place is known, and the panels beside it."""

from collections.abc import Sequence

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Grid
from screenbot.core.profile import Board
from screenbot.core.stages import Correction, Mark
from screenbot.tetris.board import MAX_COLUMNS, MAX_ROWS, MIN_COLUMNS, MIN_ROWS
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.alignment import aligned
from screenbot.tetris.screen.reading.appearance import TetrisAppearance
from screenbot.tetris.screen.reading.board_tracker import BoardTracker
from screenbot.tetris.screen.reading.colours import patches_of, tints_of
from screenbot.tetris.screen.reading.looks import looks_of
from screenbot.tetris.screen.reading.palette import MOST_VOTES
from screenbot.tetris.screen.reading.study import (
    CHECK_BOX,
    first_appearance,
    still_appearance,
    study,
)
from screenbot.tetris.screen.reading.survey import HOLD, PanelFinder
from screenbot.vision.frames import is_lone_screenshot

ENOUGH_PIECES = 4  # for panels that did not show themselves to be taken as absent


def learn(
    frames: Sequence[Frame], profile: TetrisProfile, corrections: Sequence[Correction]
) -> TetrisProfile:
    grid = profile.grid
    if not (MIN_COLUMNS <= grid.cols <= MAX_COLUMNS and MIN_ROWS <= grid.rows <= MAX_ROWS):
        raise Unsure(
            f"A Tetris board has {MIN_COLUMNS} to {MAX_COLUMNS} columns and {MIN_ROWS} to "
            f"{MAX_ROWS} rows, not {grid.cols}x{grid.rows}. {CHECK_BOX}"
        )
    if not corrections and (moved := aligned(frames, grid)) != grid:
        grid, profile = moved, profile.changed(board=Board.of(moved))
    pictures = [patches_of(frame, grid) for frame in frames]
    if is_lone_screenshot(frames):
        appearance = still_appearance(pictures[0])
    else:
        appearance, clip = first_appearance(pictures)
        _correct(appearance, grid, corrections)
        study(appearance, clip)
    unseen = False
    if not profile.panels:
        survey = _survey(profile, appearance, frames, pictures)
        profile = profile.changed(panels=survey.panels())
        unheld = HOLD in profile.keys and HOLD not in profile.panels
        unseen = unheld or survey.looks < ENOUGH_PIECES
    _correct(appearance, grid, corrections)  # a person outvotes whatever the clip seemed to show
    return profile.changed(looks=looks_of(appearance, seek_panels=unseen))


def _survey(
    profile: TetrisProfile,
    appearance: TetrisAppearance,
    frames: Sequence[Frame],
    pictures: Sequence[Image],
) -> PanelFinder:
    survey, tracker = PanelFinder(profile), BoardTracker(appearance)
    for frame, picture in zip(frames, pictures, strict=True):
        if isinstance(seen := tracker.read(picture), TetrisEstimate):
            survey.note(frame, seen)
    return survey


def _correct(appearance: TetrisAppearance, grid: Grid, corrections: Sequence[Correction]) -> None:
    for correction in corrections:
        patches = patches_of(correction.frame, grid)
        cell = appearance.well.mask([correction.cell])
        flags = appearance.well.unpack(cell)
        if correction.mark is Mark.EMPTY:
            appearance.adopt(patches, flags)
            continue
        if not appearance.look(patches).marked & cell:  # it had been learnt as the empty cell
            appearance.cover(flags)
        sign = -1 if correction.mark is Mark.GHOST else 1
        appearance.palette.vote(tints_of(patches[flags]), sign * 2 * MOST_VOTES)
