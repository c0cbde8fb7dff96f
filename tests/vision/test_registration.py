"""A board is found again after it sways, whatever its stack does."""

import random

import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.vision.registration import Registration

GRID = Grid(Box(60, 60, 200, 400), 10, 20)


def board(rows, right=0, down=0):
    image = np.full((520, 320, 3), 30, np.uint8)
    image[58:462, 58:262] = 220
    image[60:460, 60:260] = 10
    image[460 - 20 * rows : 460, 60:220] = 160
    return Frame(np.roll(image, (down, right), (0, 1)))


@pytest.mark.parametrize("seed", range(10))
def test_a_sway_is_measured(seed):
    chance, registration = random.Random(seed), Registration(GRID)
    right, down = chance.randint(-12, 12), chance.randint(-12, 12)
    registration.rests(board(chance.randrange(8)))
    box = registration.locate(board(chance.randrange(8), right, down)).box
    assert (box.left, box.top) == pytest.approx((60 + right, 60 + down), abs=0.5)


@pytest.mark.parametrize("rows", [2, 4])
def test_a_stack_that_sinks_or_rises_is_no_sway(rows):
    registration = Registration(GRID)
    registration.rests(board(3))
    assert registration.locate(board(rows)) == GRID


def open_well(right=0, down=0):
    """Its walls begin three rows down."""
    image = np.full((520, 320, 3), 10, np.uint8)
    image[120:460:20, 60:260] = 90
    image[120:462, [58, 59, 260, 261]] = image[460:462, 58:262] = 255
    return Frame(np.roll(image, (down, right), (0, 1)))


@pytest.mark.parametrize("right", [-14, -10, 3, 10, 14])
def test_an_open_well_is_followed_though_its_ground_is_that_of_the_page(right):
    registration = Registration(GRID)
    registration.rests(open_well())
    box = registration.locate(open_well(right, 13)).box
    assert (box.left, box.top) == pytest.approx((60 + right, 73), abs=0.5)
