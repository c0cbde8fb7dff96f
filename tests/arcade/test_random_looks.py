"""Calibration and reading hold for looks that they were not built on.

SCREENBOT_LOOKS=100:150 tries those seeds in place of the few that CI has time for.
"""

import os

import pytest

from screenbot.calibrate.fit import Hints, fit
from screenbot.games import game_of
from tests.support.films import film
from tests.support.truth import misreadings, read_frames

pytestmark = pytest.mark.browser

SEEDS = range(*map(int, os.environ.get("SCREENBOT_LOOKS", "0:8").split(":")))
RULES = {
    "snake": ["", "cols=20&rows=20", "smooth=1", "cols=17&rows=13&obstacles=5&foods=2"],
    "tetris": ["", "mode=classic", "spawn=peek&previews=3", "cols=12&rows=18"],
}
START_FRAMES, LATE_FRAMES = 30, 10
PIXELS_OFF = 3
MISREAD_SHARE = 0.05


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", RULES)
def test_a_random_look_is_found_and_read(page, kind, seed):
    game, options = game_of(kind), f"{RULES[kind][seed % 4]}&look=random&seed={seed}"
    start = film(page.open(kind, options), kind, START_FRAMES)
    profile = fit(game, [shot.frame for shot in start], game.profile_type(game=kind), Hints())
    found, true = profile.grid, page.grid()
    assert (found.cols, found.rows) == (true.cols, true.rows)
    assert found.box.pixels() == pytest.approx(true.box.pixels(), abs=PIXELS_OFF)

    late = film(page.open(kind, options), kind, LATE_FRAMES, late=True)
    faults = []
    for clip in (start, late):
        readings = read_frames(profile, [shot.frame for shot in clip])
        truths = [shot.truth for shot in clip]
        faults += misreadings(readings, truths, smooth="smooth" in options).items()
    assert len(faults) <= MISREAD_SHARE * len(start + late), faults
