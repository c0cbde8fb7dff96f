from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenbot.calibrate.fit import Hints, best_guess, fit
from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.games import game_of
from tests.vision.locate.scenes import Scene, error_of

SNAKE = game_of("snake")
BASE = SNAKE.profile_type(game="snake")
SCENE = Scene("snake", Grid(Box(80, 100, 408, 360), 17, 15))
FRAMES = SCENE.frames(14)
DRAGGED = Box(76, 103, 415, 353)


@pytest.mark.parametrize(
    "hints", [Hints(), Hints(size=(17, 15)), Hints(DRAGGED), Hints(DRAGGED, (17, 15))]
)
def test_any_hints_lead_to_the_exact_board(hints):
    assert error_of(fit(SNAKE, FRAMES, BASE, hints).grid, SCENE.grid) <= 0.5


def test_a_region_chooses_between_two_boards():
    other = Scene("snake", Grid(Box(540, 200, 300, 300), 12, 12))
    frames = [
        Frame(np.hstack([one.image[:, :520], two.image[:, 520:]]))
        for one, two in zip(FRAMES, other.frames(14), strict=True)
    ]
    for scene in (SCENE, other):
        found = fit(SNAKE, frames, BASE, Hints(scene.grid.box.grown(3)))
        assert error_of(found.grid, scene.grid) <= 1


def test_a_wrong_grid_is_refused_and_the_right_one_named():
    with pytest.raises(Unsure, match=r"look like 17x15 .* not 20x20"):
        fit(SNAKE, FRAMES, BASE, Hints(SCENE.grid.box, (20, 20)))


def test_a_persons_word_stands_where_the_screen_says_nothing():
    blank = [Frame(np.zeros((640, 900, 3), np.uint8))]
    told = Grid(DRAGGED, 17, 15)
    assert best_guess(SNAKE, blank, Hints(DRAGGED, (17, 15))) == told


@pytest.mark.parametrize(("shade", "advice"), [(90, "Start the game"), (0, "Wayland.*locked")])
def test_an_empty_screen_says_what_to_do(shade, advice):
    with pytest.raises(Unsure, match=advice):
        fit(SNAKE, [Frame(np.full((640, 900, 3), shade, np.uint8))], BASE, Hints())


@pytest.mark.parametrize("kind", ["snake", "tetris"])
def test_a_desktop_with_a_video_and_a_terminal_is_no_board(kind):
    game, random = game_of(kind), np.random.default_rng(0)
    frames = SCENE.changed(clutter=True).frames(12)
    for frame in frames:
        shot = random.integers(0, 256, (9, 12, 3), np.uint8)
        picture = cv2.resize(shot, None, fx=random.uniform(45, 70), fy=random.uniform(45, 70))
        frame.image[90:470, 60:540] = picture[-380:, -480:]
    with pytest.raises(Unsure):
        fit(game, frames, game.profile_type(game=kind), Hints())


def test_cells_that_do_not_behave_like_the_game_are_refused():
    def learn(frames, profile, corrections):
        raise Unsure("That is no snake.")

    with pytest.raises(Unsure, match="no snake"):
        fit(replace(SNAKE, learn=learn), FRAMES, BASE, Hints())


@settings(max_examples=40)
@given(st.data())
def test_no_pictures_or_hints_break_the_search(data):
    width, height = data.draw(st.tuples(st.integers(1, 260), st.integers(1, 260)))
    random = np.random.default_rng(data.draw(st.integers(0, 1000)))
    frames = [Frame(np.zeros((height, width, 3), np.uint8))]
    for _ in range(data.draw(st.integers(0, 5))):
        image = frames[-1].image.copy()
        for x, y, across, down in random.integers(0, [width, height, 90, 90], (3, 4)):
            image[y : y + down, x : x + across] = random.integers(0, 256, 3)
        frames.append(Frame(image))
    places, lengths = st.integers(-5, 200), st.integers(1, 300)
    region = data.draw(st.none() | st.builds(Box, places, places, lengths, lengths))
    size = data.draw(st.none() | st.tuples(st.integers(2, 60), st.integers(2, 60)))
    guess = best_guess(SNAKE, frames, Hints(region, size))
    if guess:
        assert guess.box.width > 0 < guess.box.height
        assert size in (None, (guess.cols, guess.rows))
