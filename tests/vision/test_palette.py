from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from screenbot.vision.palette import (
    MOST_COLOURS,
    SAME_COLOUR,
    Palette,
    colour_gap,
    from_hex,
    gap,
    to_hex,
)

COLOURS = st.tuples(*[st.integers(0, 255)] * 3)
DISTINCT = list(product((0, 85, 170, 255), repeat=3))


def palette_of(colours):
    palette = Palette()
    for colour in colours:
        palette.add(colour)
    return palette


def likeness(palette, *colours):
    return palette.likeness(np.array(colours, np.int16)).tolist()


def test_colours_are_saved_as_red_green_blue():
    assert from_hex("#FF8000") == (0, 128, 255)
    assert Palette(["#FF8000"]).as_hex() == ("#ff8000",)


@given(COLOURS)
def test_hex_round_trips(colour):
    assert from_hex(to_hex(colour)) == colour


@given(COLOURS, COLOURS)
def test_both_gaps_are_the_largest_difference_and_bytes_do_not_overflow(first, second):
    largest = max(abs(a - b) for a, b in zip(first, second, strict=True))
    assert gap(np.uint8(first), np.uint8(second)) == colour_gap(first, second) == largest


def test_an_empty_palette_is_like_nothing():
    assert not Palette()
    assert likeness(Palette(), (0, 0, 0)) == [0]
    assert Palette().gap_to((0, 0, 0)) > SAME_COLOUR


def test_likeness_falls_gradually_with_the_gap():
    values = likeness(Palette(["#000000"]), *[(level, 0, 0) for level in range(256)])
    assert values == sorted(values, reverse=True)
    assert (values[0], values[-1]) == (1, 0)
    assert len(set(values)) > 2


def test_a_near_colour_is_not_added_again():
    assert palette_of([(0, 0, 0), (SAME_COLOUR, 0, 1)]).as_hex() == ("#000000",)


def test_a_full_palette_drops_the_colour_that_was_seen_longest_ago():
    first, second, *_ = full = DISTINCT[:MOST_COLOURS]
    palette = palette_of([*full, first, DISTINCT[-1]])
    assert likeness(palette, first, second, DISTINCT[-1]) == [1, 0, 1]


@given(st.lists(COLOURS, min_size=1, max_size=40), COLOURS)
def test_the_latest_colour_is_known_until_discarded_and_saving_loses_nothing(colours, other):
    palette = palette_of(colours)
    assert likeness(palette, colours[-1]) == [1]
    assert likeness(Palette(palette.as_hex()), other) == likeness(palette, other)
    palette.discard(colours[-1])
    assert palette.gap_to(colours[-1]) > SAME_COLOUR
    assert likeness(palette, colours[-1]) < [1]
