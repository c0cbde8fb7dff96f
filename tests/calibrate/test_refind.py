import functools

import cv2
import numpy as np
import pytest

from screenbot.calibrate.fit import Hints, fit
from screenbot.calibrate.refind import Refinder
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.games import game_of
from tests.vision.locate.scenes import Scene, error_of

SCENES = {
    "snake": Scene("snake", Grid(Box(80, 100, 340, 300), 17, 15), ground="checker"),
    "tetris": Scene("tetris", Grid(Box(200, 60, 200, 400), 10, 20)),
}
kinds = pytest.mark.parametrize("kind", SCENES)


@functools.cache
def calibrated(kind):
    game, frames = game_of(kind), SCENES[kind].frames(16)
    return game, fit(game, frames[:12], game.profile_type(game=kind), Hints()), frames[11:]


def first_find(kind, redraw, remembered=True):
    game, profile, (last_seen, *later) = calibrated(kind)
    refinder = Refinder(game, profile, last_seen if remembered else None)
    return next(filter(None, (refinder.look(Frame(redraw(f.image))) for f in later)), None)


@kinds
@pytest.mark.parametrize("remembered", [True, False])
@pytest.mark.parametrize(("zoom", "right", "down"), [(1, 213, 57), (0.75, 40, 0), (1.25, 0, -20)])
def test_the_board_is_found_after_a_move_or_a_zoom(kind, remembered, zoom, right, down):
    def moved(image):
        matrix = np.array([[zoom, 0, right + (zoom - 1) / 2], [0, zoom, down + (zoom - 1) / 2]])
        return cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    old = SCENES[kind].grid
    left, top, width, height = (zoom * n for n in old.box.pixels())
    new = Grid(Box(left + right, top + down, width, height), old.cols, old.rows)
    assert error_of(first_find(kind, moved, remembered).grid, new) <= 1.5


@kinds
@pytest.mark.parametrize("remembered", [True, False])
def test_a_dimmed_or_hidden_board_has_not_moved(kind, remembered):
    assert first_find(kind, lambda image: image // 2, remembered) is None
    assert first_find(kind, np.zeros_like, remembered) is None


@kinds
def test_a_board_of_another_game_is_not_taken_for_it(kind):
    def in_other_colours(image):
        return np.roll(255 - image, 200, axis=1)

    assert first_find(kind, in_other_colours) is None
