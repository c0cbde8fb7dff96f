"""Calibration: the looks of a board whose place is known, and the panels beside it."""

from collections.abc import Sequence

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.geometry import Grid
from screenbot.stages import Correction, Mark
from screenbot.tetris.board import MAX_COLUMNS, MAX_ROWS, MIN_COLUMNS, MIN_ROWS
from screenbot.tetris.screen.background import guess_under
from screenbot.tetris.screen.colours import patches_of, tints_of
from screenbot.tetris.screen.eye import Eye
from screenbot.tetris.screen.follower import Follower
from screenbot.tetris.screen.looks import looks_of
from screenbot.tetris.screen.palette import MOST_VOTES
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.study import CHECK_BOX, first_eye, study
from screenbot.tetris.screen.survey import HOLD, Survey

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
    pictures = [patches_of(frame, grid) for frame in frames]
    eye, clip = first_eye(pictures)
    _correct(eye, grid, corrections)
    study(eye, clip)
    unseen = False
    if not profile.panels:
        survey = _survey(profile, eye, frames, pictures)
        profile = profile.changed(panels=survey.panels())
        unheld = HOLD in profile.keys and HOLD not in profile.panels
        unseen = unheld or survey.looks < ENOUGH_PIECES
    _correct(eye, grid, corrections)  # a person outvotes whatever the clip seemed to show
    return profile.changed(looks=looks_of(eye, seek_panels=unseen))


def _survey(
    profile: TetrisProfile, eye: Eye, frames: Sequence[Frame], pictures: Sequence[Image]
) -> Survey:
    survey, follower = Survey(profile), Follower(eye)
    for frame, picture in zip(frames, pictures, strict=True):
        if isinstance(seen := follower.read(picture), TetrisSighting):
            survey.note(frame, seen)
    return survey


def _correct(eye: Eye, grid: Grid, corrections: Sequence[Correction]) -> None:
    for correction in corrections:
        patches = patches_of(correction.frame, grid)
        cell = eye.well.mask([correction.cell])
        flags = eye.well.unpack(cell)
        if correction.mark is Mark.EMPTY:
            eye.adopt(patches, flags)
            continue
        if not eye.look(patches).marked & cell:  # it had been learnt as the empty cell
            eye.guessed |= flags
            eye.empty = guess_under(eye.empty, eye.guessed)
        sign = -1 if correction.mark is Mark.GHOST else 1
        eye.palette.vote(tints_of(patches[flags]), sign * 2 * MOST_VOTES)
