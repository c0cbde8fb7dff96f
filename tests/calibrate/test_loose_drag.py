from functools import cache

import pytest

from screenbot.calibrate.fit import Hints, guesses
from screenbot.calibration_window.editor import BOARD, Editor
from screenbot.core.geometry import Box, Grid
from screenbot.games import game_of
from screenbot.vision.locate import Evidence
from tests.vision.locate.scenes import Scene, error_of

CELL = 24
TETRIS = Scene("tetris", Grid(Box(200, 80, 10 * CELL, 20 * CELL), 10, 20))
WALLED = Scene("snake", Grid(Box(80, 100, 17 * CELL, 15 * CELL), 17, 15), frame="thick")


@cache
def evidence_of(scene):
    return Evidence.of(scene.frames(14))


def dragged(scene, *cells):
    """Too large by so many cells at the left, top, right and bottom."""
    box, (left, top, right, bottom) = scene.grid.box, (CELL * n for n in cells)
    return Box(box.left - left, box.top - top, box.width + left + right, box.height + top + bottom)


def guess_for(scene, region):
    return guesses(game_of(scene.kind), evidence_of(scene), Hints(region))[0]


@pytest.mark.parametrize("scene", [TETRIS, WALLED], ids=["tetris", "walled"])
@pytest.mark.parametrize("cells", [(1, 1, 1, 1), (-1, -1, -1, -1), (1.5, -1.5, -0.6, 1.2)], ids=str)
def test_a_loose_drag_snaps_to_the_board(scene, cells):
    guess = guess_for(scene, dragged(scene, *cells))
    assert guess.doubt is None
    assert error_of(guess.grid, scene.grid) <= 1


def test_a_careful_box_may_take_in_a_row_that_ends_at_a_line():
    grid = guess_for(WALLED, dragged(WALLED, 0, 1, 0, 0)).grid
    assert (grid.cols, grid.rows) == (17, 16)


def test_a_loose_drag_snaps_after_the_size_was_chosen():
    game = game_of("tetris")
    editor = Editor(game, TETRIS.frames(14), game.profile_type(), None)
    editor.resize(0, 0)
    editor.set_box(BOARD, dragged(TETRIS, 1, 1, 1, 1))
    editor.snap()
    assert error_of(editor.grid, TETRIS.grid) <= 1
