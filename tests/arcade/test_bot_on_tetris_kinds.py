"""The whole bot, told nothing, on each kind of Tetris that third-party sites have."""

from types import SimpleNamespace

import pytest

from screenbot.calibrate.fit import Hints
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.tetris.screen.profile import TetrisProfile
from tests.support.stepped_page import SteppedPage
from tests.support.tetris_kinds import KINDS

pytestmark = pytest.mark.browser

LINES = 4
SMALL = "cell=16&previews=0&hold=0&gravity_ms=400"


def play(page, options, hints=Hints()):  # noqa: B008
    game = SteppedPage(
        page,
        f"{SMALL}&{options}",
        latency=0.02,
        game="tetris",
        truth=lambda t: SimpleNamespace(**t),
    )
    scoreboard, said = Scoreboard("tetris"), {}  # each line, and the pieces played before it
    session = Session(
        Request(TetrisProfile(), hints, seconds=40),
        game.devices,
        scoreboard,
        say=lambda line: said.setdefault(line, game.truth.pieces),
        stopped=lambda: game.truth.games > 0 or (scoreboard.best == game.truth.score >= LINES),
    )
    return game, scoreboard, session.run().profile, said


@pytest.mark.parametrize("kind", KINDS)
def test_lines_are_cleared_in_the_first_life_and_counted_truly(page, kind):
    game, scoreboard, profile, _ = play(page, KINDS[kind])
    assert (game.truth.games, len(scoreboard.lives)) == (0, 1)
    assert scoreboard.best == game.truth.score >= LINES
    assert scoreboard.counts["misplaced"] == 0
    assert (profile.grid.cols, profile.grid.rows) == (10, 20)


@pytest.mark.parametrize("size", [(12, 20), (9, 18)])
def test_a_wrong_grid_is_reported_and_measured_again(page, size):
    page.page.set_viewport_size({"width": 640, "height": 480})
    region = page.open("tetris", SMALL).grid().box
    game, _, profile, said = play(page, "", Hints(region, size))
    assert min(n for line, n in said.items() if "wrong" in line or "does not fit" in line) <= 5
    assert (profile.grid.cols, profile.grid.rows) == (10, 20)
    assert game.truth.score >= LINES
