import numpy as np

from screenbot.vision.ground import POINTS, SIDE
from screenbot.vision.ink import Ground

EMPTY = np.full((8, 6, POINTS, 3), 60, np.uint8)
GREEN = (60, 250, 60)


def drawn(**rows):
    """A board with cell (2, 2) green, and cell (3, 2) as given."""
    samples = EMPTY.copy()
    samples[2, 2] = GREEN
    if rows:
        samples[3, 2, :, 1] = np.tile(rows["green"], SIDE)
    return samples


def test_a_thing_is_lit_in_its_own_colour_and_a_speck_is_not():
    samples = drawn()
    samples[5, 5, 0] = 255
    ink = Ground(EMPTY).ink(samples)
    assert ink.lit == {(2, 2)}
    assert ink.colour((2, 2)) == GREEN


def test_a_glow_is_not_lit_but_a_dim_neighbour_is():
    assert Ground(EMPTY).ink(drawn(green=[140, 110, 90, 75])).lit == {(2, 2)}
    assert Ground(EMPTY).ink(drawn(green=[120] * SIDE)).lit == {(2, 2), (3, 2)}


def test_a_thing_that_slides_in_shows_from_which_side():
    ink = Ground(EMPTY).ink(drawn(green=[250, 60, 60, 60]))
    assert ink.is_centred((2, 2)) and not ink.is_centred((3, 2))
    assert [ink.comes_in((3, 2), way) for way in [(1, 0), (-1, 0), (0, 1)]] == [True, False, False]


def test_the_main_colour_passes_over_eyes():
    samples = drawn()
    samples[2, 2, [5, 6]] = 255
    assert Ground(EMPTY).ink(samples).main_colour((2, 2)) == GREEN


def test_a_flash_is_read_through_but_a_dimmed_board_is_not():
    assert Ground(EMPTY).ink(drawn() - 35).lit == {(2, 2)}
    assert Ground(EMPTY + 100).ink(drawn()) is None


def test_decor_is_ground_whether_it_shows_or_not():
    ground = Ground(EMPTY)
    ground.absorb(ground.ink(drawn()), [(2, 2)])
    assert ground.ink(drawn()).lit == ground.ink(EMPTY).lit == set()
