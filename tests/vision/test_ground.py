import numpy as np
import pytest

from screenbot.devices import Frame
from screenbot.geometry import Box, Grid
from screenbot.vision import ground


def flat(colour, cols=12, rows=9):
    return np.full((cols, rows, ground.POINTS, 3), colour, np.uint8)


def chequered():
    samples = flat((80, 215, 170))
    samples[::2, ::2] = samples[1::2, 1::2] = (40, 160, 120)
    return samples


def shaded():
    samples = flat(0)
    samples[:] = np.linspace(20, 160, len(samples))[:, None, None, None]
    return samples


def test_samples_are_indexed_by_cell_on_fractional_cells_in_a_cropped_frame():
    grid = Grid(Box(103.5, 52.25, 5 * 12.8, 4 * 17.3), 5, 4)
    image = np.zeros((90, 80, 3), np.uint8)
    left, top, width, height = grid.cell_box((3, 1)).pixels()
    image[top - 50 : top - 50 + height, left - 100 : left - 100 + width] = (10, 20, 250)
    expected = flat(0, 5, 4)
    expected[3, 1] = (10, 20, 250)
    assert (ground.sample(Frame(image, origin=(100, 50)), grid) == expected).all()


def test_an_outline_shows_only_when_rims_are_asked_for():
    image = np.full((40, 40, 3), 255, np.uint8)
    image[1:19, 1:19] = 0
    frame, grid = Frame(image), Grid(Box(0, 0, 40, 40), 2, 2)
    assert not ground.sample(frame, grid)[0, 0].any()
    assert ground.sample(frame, grid, rims=True)[0, 0].max() > ground.FAINTEST


@pytest.mark.parametrize("empty", [flat((30, 30, 30)), chequered(), shaded()])
def test_things_are_painted_over_with_the_pattern_of_the_board(empty):
    samples = empty.copy()
    samples[1:7, 2:5] = (255, 0, 0)
    samples[10, 8] = (0, 0, 255)
    assert np.abs(ground.bare(samples).astype(int) - empty).max() < ground.FAINTEST / 2


def test_the_text_form_round_trips():
    samples = np.random.default_rng(1).integers(0, 256, (7, 5, ground.POINTS, 3), np.uint8)
    assert (ground.from_text(ground.to_text(samples), 7, 5) == samples).all()


@pytest.mark.parametrize("text", ["", "é", "abc", "bm8gcGljdHVyZQ==", ground.to_text(flat(0))])
def test_text_that_is_no_picture_of_this_board_gives_nothing(text):
    assert ground.from_text(text, 7, 5) is None
