"""The files in calibration/, against the pages that they are for or that imitate their sites."""

import pytest

from screenbot import load_profile
from screenbot.calibrate.fit import Hints, fit
from screenbot.games import game_of
from screenbot.storage.profiles import bundled_folder
from tests.support.films import film
from tests.support.truth import misreadings, read_frames

pytestmark = pytest.mark.browser

PAGE_OPTIONS = {
    "bundled-snake": "",
    "bundled-smooth-snake": "mode=smooth",
    "bundled-tetris": "",
    "bundled-classic-tetris": "mode=classic",
    "google-snake": "mode=smooth",
    "jstris": "look=flat",
}


@pytest.mark.parametrize(
    "path", sorted(bundled_folder().glob("*.toml")), ids=lambda path: path.stem
)
def test_each_reads_its_game(page, path):
    saved, options = load_profile(path), PAGE_OPTIONS[path.stem]
    shots = film(page.open(saved.game, options), saved.game, 12)
    frames = [shot.frame for shot in shots]
    if path.stem.startswith("bundled-"):
        profile = saved.moved_to(page.grid().box)
    else:
        assert saved.board is None
        assert "Not tried on the live site" in saved.description
        profile = fit(game_of(saved.game), frames, saved, Hints())
    assert profile.keys == saved.keys != {}
    truths = [shot.truth for shot in shots]
    assert misreadings(read_frames(profile, frames), truths, smooth="smooth" in options) == {}
