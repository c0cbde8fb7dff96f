"""The devices that tests of the Snake bot play on."""

import numpy as np
import pytest

from tests.support.stepped_page import SteppedPage

pytestmark = pytest.mark.browser


def test_keys_and_sleeps_drive_the_page_and_grabs_match_screenshots(page):
    game = SteppedPage(page, "cols=10&rows=8&cell=20&tick_ms=95&smooth=1", latency=0.1)
    page.load(body=[[3, 4], [2, 4]], food=[[4, 4]])
    first = game.grab(game.bounds)
    kept = first.image.copy()
    game.keyboard.down("up")
    game.keyboard.up("up")
    heads = []
    for _ in range(6):
        game.clock.sleep(0.1)
        assert np.array_equal(game.grab(game.bounds).image, page.frame().image)
        heads.append(game.truth.body[0])
    assert heads == [(4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (4, 0)]
    assert (game.truth.meals, game.truth.over) == (1, True)
    assert np.array_equal(first.image, kept)
    board = game.grab(game.grid.box)
    assert (board.box, board.time) == (game.grid.box, game.clock.now())
