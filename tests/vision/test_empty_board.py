import numpy as np
import pytest

from screenbot.vision.empty_board import FAINTEST, bare, empty_board
from screenbot.vision.palette import gap
from screenbot.vision.samples import POINTS

BLUE, RED = (255, 0, 0), (0, 0, 255)


def flat(colour=30):
    return np.full((12, 9, POINTS, 3), colour, np.uint8)


def chequered():
    samples = flat((80, 215, 170))
    samples[::2, ::2] = samples[1::2, 1::2] = (40, 160, 120)
    return samples


def ruled():
    samples = flat()
    samples[:, :, :4] = 120
    return samples


def shaded():
    samples = flat()
    samples[:] = np.linspace(20, 160, len(samples))[:, None, None, None]
    return samples


def photo():
    return np.random.default_rng(1).integers(90, 120, flat().shape, np.uint8)


@pytest.mark.parametrize("pattern", [flat, chequered, ruled, shaded, photo])
def test_an_empty_board_is_left_as_it_is(pattern):
    assert np.array_equal(bare(pattern()), pattern())


@pytest.mark.parametrize("pattern", [flat, chequered, ruled, shaded, photo])
def test_things_are_painted_over_with_the_pattern_of_the_board(pattern):
    samples = pattern()
    samples[1:7, 2:5], samples[10, 8] = BLUE, RED
    assert gap(bare(samples), pattern()).max() < (FAINTEST if pattern is photo else FAINTEST / 2)


def test_a_clip_loses_what_moves_what_lies_still_and_a_flash():
    clip = [chequered() for _ in range(6)]
    for step, samples in enumerate(clip):
        samples[step : step + 3, 4], samples[10, 8] = BLUE, RED
    assert gap(empty_board([*clip, flat(255)]), chequered()).max() < FAINTEST / 2


def test_one_glimpse_under_a_thing_is_preferred_to_a_guess():
    covered = photo()
    covered[5, 5] = RED
    assert np.array_equal(empty_board([covered] * 4 + [photo()]), photo())
