import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.vision.empty_board import FAINTEST
from screenbot.vision.samples import POINTS, SIDE, from_text, mean_colours, sample, to_text

SAMPLES = arrays(
    np.uint8, st.tuples(st.integers(1, 7), st.integers(1, 7), *map(st.just, (POINTS, 3)))
)


@given(st.integers(0, 4), st.integers(0, 3))
def test_samples_are_indexed_by_cell_on_fractional_cells_in_a_cropped_frame(col, row):
    grid = Grid(Box(103.5, 52.25, 5 * 12.8, 4 * 17.3), 5, 4)
    frame = Frame(np.zeros((90, 80, 3), np.uint8), origin=(100, 50))
    frame.cropped(grid.cell_box((col, row))).image[:] = (10, 20, 250)
    expected = np.zeros((5, 4, POINTS, 3), np.uint8)
    expected[col, row] = (10, 20, 250)
    assert (sample(frame, grid) == expected).all()


def test_the_points_of_a_cell_run_across_and_then_down():
    image = np.zeros((48, 48, 3), np.uint8)
    image[:24, 24:] = 255
    points = sample(Frame(image), Grid(Box(0, 0, 48, 48), 1, 1))[0, 0, :, 0].reshape(SIDE, SIDE)
    assert points[:: SIDE - 1, :: SIDE - 1].tolist() == [[0, 255], [0, 0]]


def test_an_outline_shows_only_when_rims_are_asked_for():
    image = np.full((40, 40, 3), 255, np.uint8)
    image[1:19, 1:19] = 0
    frame, grid = Frame(image), Grid(Box(0, 0, 40, 40), 2, 2)
    assert not sample(frame, grid)[0, 0].any()
    assert sample(frame, grid, rims=True)[0, 0].max() > FAINTEST


@given(SAMPLES)
def test_a_mean_colour_is_the_mean_of_a_cells_points(samples):
    assert np.abs(mean_colours(samples) - samples.mean(axis=2)).max() <= 0.5


@given(SAMPLES)
def test_the_text_form_round_trips(samples):
    assert np.array_equal(from_text(to_text(samples), *samples.shape[:2]), samples)


def test_text_in_saved_profiles_keeps_its_meaning():
    saved = (
        "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAECAIAAAA8r+mnAAAAGklEQVQImWNkAAFGGOKFs1kYGFiQJFgo"
        "kAAAD70AS07SrK4AAAAASUVORK5CYII="
    )
    assert np.array_equal(from_text(saved, 2, 1)[..., 0].ravel(), np.arange(2 * POINTS))


@pytest.mark.parametrize(
    "text", ["", "é", "abc", "bm8gcGljdHVyZQ==", to_text(np.zeros((5, 7, POINTS, 3), np.uint8))]
)
def test_text_that_is_no_picture_of_this_board_gives_nothing(text):
    assert from_text(text, 7, 5) is None
