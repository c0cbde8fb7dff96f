"""Calibration that steers, on simulated games of which it is told nothing."""

import pytest

from screenbot.control.keys import ARROWS, LETTERS
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Grid
from screenbot.core.profile import Board
from screenbot.loop import exploration, session
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.snake.screen.game import GAME
from screenbot.snake.screen.playing.explorer import SnakeExplorer
from screenbot.snake.screen.profile import SnakeProfile
from tests.snake.screen.clips import COLS, ROWS, Scene
from tests.snake.screen.painting import LOOKS, paint, profile_of
from tests.snake.screen.simulated import Habits, SimulatedSnake
from tests.support.fakes import FakeClock, FakeGuard, devices_of

CHANGE = [(0, 0, 1, 1)]


def play(game, guard=None):
    """Until five meals, or the end of the first life."""
    playing = Session(
        Request(SnakeProfile(), seconds=20),
        devices_of(game, game.clock, guard),
        Scoreboard("snake"),
        say=lambda _: None,
        stopped=lambda: game.scores[0] >= 5 or game.ended_at is not None,
    )
    return playing.run().profile


@pytest.mark.parametrize("keys", [ARROWS, LETTERS], ids=["arrows", "letters"])
@pytest.mark.parametrize("waits", [False, True], ids=["running", "waiting"])
def test_the_grid_and_the_keys_are_found_in_the_first_life(keys, waits):
    habits = Habits(cols=20, rows=16, tick=0.12, keys=keys, waits=waits, look=LOOKS["marked"])
    game = SimulatedSnake(FakeClock(), habits)
    profile = play(game)
    assert (profile.grid.cols, profile.grid.rows, profile.keys) == (20, 16, keys)
    assert game.scores == [5]
    assert not game.held


def test_no_key_is_sent_without_the_focus():
    game, guard = SimulatedSnake(FakeClock(), Habits(look=LOOKS["marked"])), FakeGuard()
    guard.reason = "Another window has the keyboard focus."
    with pytest.raises(Unsure):
        play(game, guard)
    assert game.log == []


@pytest.mark.parametrize("wrong", [(22, 18), (21, 16)])
def test_a_wrong_count_of_cells_is_noticed_in_play_and_put_right(wrong, monkeypatch):
    habits = Habits(cols=20, rows=16, tick=0.12, length=1, again_after=1, look=LOOKS["marked"])
    game, said = SimulatedSnake(FakeClock(), habits), []
    board = Board.of(Grid(profile_of(20, 16).grid.box, *wrong))
    fits = [lambda *_, **__: SnakeProfile(board=board), exploration.explore_and_fit]
    monkeypatch.setattr(session, "explore_and_fit", lambda *a, **k: fits.pop(0)(*a, **k))
    request, devices = Request(SnakeProfile(), seconds=20), devices_of(game, game.clock)
    outcome = Session(request, devices, Scoreboard("snake"), said.append).run()
    assert session.OFF_GRID in said
    assert (outcome.profile.grid.cols, outcome.profile.grid.rows) == (20, 16)


def offered(scene, rivals=1, is_sure=True):
    """An explorer that has been offered the scene as a board at rest."""
    explorer = SnakeExplorer(SnakeProfile())
    explorer.step(scene.frame(), [], 0.0)
    profile = GAME.learn([scene.frame()], profile_of(COLS, ROWS), ())
    explorer.offer([profile] * rivals, is_sure=is_sure)
    return explorer


def test_one_step_confirms_a_board_at_rest():
    scene = Scene()
    explorer = offered(scene)
    explorer.step(scene.move(">"), CHANGE, 0.1)
    assert explorer.confirmed.grid == profile_of(COLS, ROWS).grid


@pytest.mark.parametrize("shift", [0, 0.25])
def test_only_an_exact_step_confirms_a_doubtful_grid(shift):
    scene = Scene(body=[(4, 4)])
    explorer = offered(scene, is_sure=False)
    scene.body = [(5 + shift, 4)]
    explorer.step(scene.frame(), CHANGE, 0.1)
    assert bool(explorer.confirmed) == (not shift)


def test_rival_grids_get_a_key_and_are_left_for_movement_to_decide():
    scene = Scene()
    explorer = offered(scene, rivals=2)
    assert any(event.down for event in explorer.step(scene.frame(), [], 2.0))
    explorer.step(scene.move("v"), CHANGE, 2.1)
    assert explorer.confirmed is None


@pytest.mark.parametrize("cols", [range(2, 4), range(3, 5), range(2, 8), range(6, 9)])
def test_a_word_that_fades_or_spreads_is_not_a_snake_setting_off(cols):
    scene = Scene(food=[(10, 9)])
    explorer = offered(scene)
    word = paint(scene.look, COLS, ROWS, [(col, 4) for col in cols], scene.food)
    explorer.step(word, CHANGE, 0.1)
    assert explorer.confirmed is None
