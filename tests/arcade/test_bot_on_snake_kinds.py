"""The whole bot, told nothing, on each kind of Snake that third-party sites have."""

import pytest

from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.snake.screen.profile import SnakeProfile
from tests.support.snake_kinds import KINDS
from tests.support.stepped_page import SteppedPage

pytestmark = pytest.mark.browser

MEALS = 10


def play(page, options, observers=()):
    game = SteppedPage(page, f"{options}&again_ms=500", latency=0.02)
    scoreboard = Scoreboard("snake")
    session = Session(
        Request(SnakeProfile(), seconds=60),
        game.devices,
        scoreboard,
        say=lambda _: None,
        stopped=lambda: game.truth.meals >= MEALS or game.truth.games > 0,
    )
    return game, scoreboard, session.run(observers).profile


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_life_is_long_and_is_counted_truly(page, kind):
    size = "cols=14&rows=12&seed=1" + "&cell=20" * (kind != "tiny")
    game, scoreboard, _ = play(page, f"{KINDS[kind]}&{size}")
    assert (game.truth.games, game.truth.meals) == (0, MEALS)
    assert scoreboard.best in (MEALS - 1, MEALS)
