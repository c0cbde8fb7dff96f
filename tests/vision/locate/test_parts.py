from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.devices import Frame
from screenbot.vision.locate import changes_between, frames_in_play, is_in_place, place_of
from screenbot.vision.locate.pixels import median_picture
from screenbot.vision.locate.rhythm import Rhythm
from tests.vision.locate.scenes import random_scene

BLANK = np.zeros((200, 300, 3), np.uint8)


def drawn(*boxes):
    image = BLANK.copy()
    for left, top, right, bottom, level in boxes:
        image[top:bottom, left:right] = level
    return image


def changed_bounds(image):
    return sorted(blob.bounds for blob in changes_between(BLANK, image))


@given(st.sampled_from([1, 3, 5]), st.integers(0, 1000))
def test_the_median_picture_is_numpys(count, seed):
    images = np.random.default_rng(seed).integers(0, 256, (count, 4, 5, 3), np.uint8)
    assert np.array_equal(median_picture(list(images)), np.median(images, axis=0))


@given(st.integers(0, 200), st.integers(0, 100), st.integers(4, 100), st.integers(4, 100))
def test_a_changed_rectangle_is_one_blob(left, top, width, height):
    bounds = left, top, left + width, top + height
    assert changed_bounds(drawn((*bounds, 200))) == [bounds]


def test_a_glow_is_no_part_of_a_blob():
    assert changed_bounds(drawn((40, 40, 80, 80, 50), (50, 50, 70, 70, 250))) == [(50, 50, 70, 70)]


def test_a_fading_body_does_not_join_the_head_to_the_tail():
    image = drawn((20, 50, 140, 70, 25), (20, 50, 40, 70, 200), (120, 50, 140, 70, 250))
    assert changed_bounds(image) == [(20, 50, 40, 70), (120, 50, 140, 70)]


def test_a_row_of_narrow_glyphs_is_one_blob():
    image = drawn(*((x, 50, x + 3, 68, 255) for x in range(40, 100, 15)))
    assert changed_bounds(image) == [(40, 50, 88, 68)]


def test_the_background_comes_from_play_and_not_from_a_blinking_menu():
    moves = [changes_between(BLANK, drawn((x, 0, x + 20, 20, 255))) for x in range(0, 120, 20)]
    blinks = [changes_between(BLANK, drawn((50, 100, 150, 120, 255)))] * 30
    assert max(frames_in_play([[], *moves, *blinks])) <= len(moves)


@pytest.mark.parametrize("pitch", [9, 12.8, 20, 38.1])
def test_a_rhythm_is_not_taken_for_its_half_or_its_double(pitch):
    profile = np.zeros(600)
    profile[np.arange(3, 599, pitch).round().astype(int)] = 1
    assert Rhythm(profile).best_pitches(1) == [pytest.approx(pitch, rel=0.005)]


def test_a_flat_profile_has_no_rhythm():
    assert Rhythm(np.full(300, 7.0)).best_pitches(3) == []


def test_a_picture_is_found_after_a_move_though_the_game_went_on():
    scene = random_scene(0, "snake")
    first, *_, last = scene.frames(8)
    old = first.cropped(scene.grid.box.grown(10))
    assert is_in_place(old, Frame(last.image // 2))
    moved = Frame(np.roll(last.image, (-13, 47), axis=(0, 1)))
    assert not is_in_place(old, moved)
    assert place_of(old, moved) == replace(old.box, left=old.box.left + 47, top=old.box.top - 13)
    assert place_of(old, Frame(np.zeros_like(last.image))) is None
