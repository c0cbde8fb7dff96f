import random
from dataclasses import replace
from importlib.metadata import EntryPoint

import game2048
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import screenbot
from screenbot import games
from screenbot.calibrate.fit import Hints, first_learnt, guesses
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board
from screenbot.core.stages import NoBoard
from screenbot.turns.tracker import TurnProfile, TurnTracker
from screenbot.vision.locate import Evidence

GRID = Grid(Box(0, 0, 96, 96), 4, 4)
PROFILE = TurnProfile(game="2048", board=Board.of(GRID))


@pytest.fixture(autouse=True)
def no_game_is_loaded(monkeypatch):
    monkeypatch.setattr(games, "_outside", {})


def frame_of(cells, time=None):
    shades = np.array([tile.bit_length() * 20 for tile in cells], np.uint8).reshape(4, 4, 1)
    return Frame(shades.repeat(24, 0).repeat(24, 1).repeat(3, 2), time)


def boards(seed, count):
    dice, chances = random.Random(seed), game2048.starts()
    for _ in range(count):
        cells = dice.choices(*zip(*chances, strict=True))[0]
        yield cells
        chances = game2048.successors(cells, game2048.corner(cells))


@given(st.integers(0, 1000))
def test_the_rules_reveal_what_each_look_stands_for(seed):
    tracker = TurnTracker(game2048.GAME, PROFILE)
    for cells in boards(seed, 25):
        seen = tracker.read(frame_of(cells))
    assert seen.cells == cells
    assert (
        TurnTracker(game2048.GAME, tracker.taught(PROFILE)).read(frame_of(last := (2, 4) * 8)).cells
        == last
    )


def test_a_passing_picture_teaches_no_look():
    tracker, start = TurnTracker(game2048.GAME, PROFILE), (2, 2, *[0] * 14)
    tracker.read(frame_of(start, 0.0))
    tracker.read(frame_of((64, *[0] * 14, 2), 1.0), ["left"])  # a tile that flashes as it merges
    assert tracker.read(frame_of(after := (4, *[0] * 14, 2), 1.02)).cells == after


def test_a_game_under_way_is_refused_until_its_looks_are_known():
    *_, cells = boards(1, 30)
    assert isinstance(TurnTracker(game2048.GAME, PROFILE).read(frame_of(cells)), NoBoard)


def test_an_entry_point_names_a_game(monkeypatch):
    point = EntryPoint("2048", "game2048:GAME", games.ENTRY_POINTS)
    monkeypatch.setattr(games, "entry_points", lambda group: [point])
    picture = frame_of((2, 2, *[0] * 14)).image
    reading = screenbot.read(picture, "2048", region=(0, 0, 96, 96), grid=(4, 4))
    assert reading.to_json()["cells"][0] == [2, 2, 0, 0]


def test_a_profile_never_chooses_code_to_run(tmp_path):
    (path := tmp_path / "a.toml").write_text('game = "game2048:GAME"')
    with pytest.raises(screenbot.BadInput, match="no game called"):
        screenbot.load_profile(path)


@pytest.mark.parametrize(
    ("game", "cure"), [("game2048:SIDE", "is no game"), ("nowhere:GAME", "no module")]
)
def test_a_wrong_game_is_named(command, game, cure):
    code, _, errors = command("play", "--game", game)
    assert (code, cure in errors) == (2, True)


@pytest.mark.parametrize("fault", [{"name": "My Game"}, {"solvers": {}}, {"keys": {"up": "upp"}}])
def test_a_wrong_description_is_refused(fault):
    with pytest.raises(screenbot.BadInput):
        replace(game2048.GAME, **fault)


def test_a_board_at_rest_is_found_with_no_help():
    image = np.full((500, 640, 3), 245, np.uint8)
    image[60:460, 100:500] = 170
    for place, tile in enumerate((0, 2, *[0] * 9, 2, 0, 0, 0, 0)):
        top, left = 72 + place // 4 * 97, 112 + place % 4 * 97
        image[top : top + 85, left : left + 85] = 225 if tile else 190
    game = games.chosen_game(game2048.GAME)
    found = guesses(game, Evidence.of([Frame(image, 0.0)]), Hints())
    profile = first_learnt(game, found, TurnProfile(game="2048"), lambda _: [[Frame(image, 0.0)]])
    assert str(profile.grid) == "a 4x4 board at 106,66,388,388"
