from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.vision.background import BackgroundModel
from screenbot.vision.samples import POINTS, SIDE, from_text

COLS, ROWS = 8, 6
EMPTY = np.full((COLS, ROWS, POINTS, 3), 60, np.uint8)
GREEN = (60, 250, 60)
THING, BESIDE = (2, 2), (3, 2)
CELLS = list(product(range(COLS), range(ROWS)))


def drawn(cells=(THING,), beside=None):
    """A board with green cells. `beside` is the green of each column of points in that cell."""
    samples = EMPTY.copy()
    for cell in cells:
        samples[cell] = GREEN
    if beside:
        samples[BESIDE][:, 1] = np.tile(beside, SIDE)
    return samples


def subtracted(samples):
    return BackgroundModel(EMPTY).subtract(samples)


def saved(model):
    return from_text(model.as_text(), COLS, ROWS)


@given(st.sets(st.sampled_from(CELLS), max_size=10), st.sampled_from([EMPTY, None]))
def test_things_are_found_in_their_own_colour_with_or_without_a_saved_board(cells, empty):
    seen = BackgroundModel(empty).subtract(drawn(cells))
    assert {cell: seen.colour(cell) for cell in seen.cells} == dict.fromkeys(cells, GREEN)


def test_a_speck_is_not_a_thing():
    samples = drawn()
    samples[5, 5, 0] = 255
    assert subtracted(samples).cells == [THING]


@pytest.mark.parametrize(("beside", "is_own"), [([140, 110, 90, 75], False), ([120] * SIDE, True)])
def test_a_glow_is_told_from_a_dim_neighbour(beside, is_own):
    seen = subtracted(drawn(beside=beside))
    assert seen.own[seen.index[THING]] == 1
    assert (seen.own[seen.index[BESIDE]] > 0.5) == is_own


def test_a_dim_pattern_all_over_a_cell_is_drawn_there_but_a_glow_from_both_sides_is_not():
    face, glow = (
        subtracted(drawn(beside=[140, 70, 140, 90])),
        subtracted(drawn(beside=[140, 90, 90, 140])),
    )
    assert face.own[face.index[BESIDE]] > 0.5 > glow.own[glow.index[BESIDE]]


def test_a_thing_that_slides_in_is_small_and_off_centre_but_keeps_its_colour():
    seen = subtracted(drawn(beside=[250, 60, 60, 60]))
    assert seen.cells == [THING, BESIDE]
    assert seen.cover.tolist() == seen.bulk.tolist() == [1, 0.25]
    assert seen.offset.tolist() == [0, 1.5]
    assert seen.colour(BESIDE) == GREEN


def test_noise_over_the_whole_board_is_not_drawn():
    noise = np.random.default_rng(1).integers(-15, 16, EMPTY.shape)
    assert subtracted((drawn() + noise).clip(0, 255).astype(np.uint8)).cells == [THING]


def test_a_flash_is_read_through_and_leaves_the_background_as_it_was():
    model = BackgroundModel(EMPTY)
    assert (model.subtract(drawn() - 35).cells, model.is_stand_in) == ([THING], True)
    assert np.array_equal(saved(model), EMPTY)
    assert (model.subtract(drawn()).cells, model.is_stand_in) == ([THING], False)


def test_an_accepted_stand_in_is_the_background_and_is_saved():
    model = BackgroundModel(EMPTY + 100)
    assert np.array_equal(saved(model), EMPTY + 100)
    model.subtract(drawn())
    model.accept()
    assert not model.is_stand_in
    assert np.array_equal(saved(model), EMPTY)


@pytest.mark.parametrize("free", [0, 2, len(CELLS) // 2])
def test_a_crowded_board_is_not_another_background_if_the_crowd_is_expected(free):
    model, crowd = BackgroundModel(EMPTY), CELLS[free:]
    assert model.subtract(drawn(crowd), crowd).cells == crowd
    assert not model.is_stand_in


def test_absorbed_decor_is_background_and_the_callers_samples_are_untouched():
    empty = EMPTY.copy()
    model = BackgroundModel(empty)
    model.subtract(drawn())
    model.absorb(THING)
    assert model.subtract(drawn()).cells == []
    assert np.array_equal(saved(model), drawn())
    assert np.array_equal(empty, EMPTY)


def test_there_is_nothing_to_save_before_the_first_frame():
    assert BackgroundModel().as_text() == ""
