"""The reader against the bundled page's own state, in a real browser."""

import pytest

from screenbot.core.profile import Board
from screenbot.versus.screen.game import GAME
from screenbot.versus.screen.profile import VersusProfile
from tests.support.browser import game_page


def misread_steps(page, options, steps):
    page.open("versus", f"ready_ms=0&{options}")
    frames, truths = [page.frame()], []
    for _ in range(steps):
        truths.append(page.step())
        frames.append(page.frame())
    profile = GAME.learn(frames, VersusProfile(board=Board.of(page.grid())), ())
    tracker = GAME.tracker(profile)
    _, *read = (tracker.read(frame).as_json() for frame in frames)
    return [
        step
        for step, (seen, truth) in enumerate(zip(read, truths, strict=True))
        if sorted(seen["snakes"].values()) != sorted([truth["body"], *truth["rivals"]])
        or seen["food"] != sorted(truth["food"])
    ]


@pytest.mark.browser
def test_every_snake_and_food_is_read_as_the_page_has_it():
    with game_page() as page:
        for options in ("look=night&rivals=7", "look=meadow", "look=neon", "look=paper"):
            assert misread_steps(page, options, steps=6) == []
