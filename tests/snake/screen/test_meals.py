from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.snake.screen.reading.meals import SETTLING_STEPS, MealCounter
from screenbot.snake.screen.reading.things import Kind, Thing


def item(number, odds=2.0):
    return Thing((number, 0), (40, 40, 230), Kind.ITEM, odds)


def go_on(counter, length, food):
    for _ in range(SETTLING_STEPS):
        counter.stepped(length, False, {food.cell})


@given(st.integers(1, 5), st.integers(1, 6), st.integers(1, 12))
def test_meals_and_growth_are_counted_from_the_length(growth, length, meals):
    counter = MealCounter(None)
    go_on(counter, length, item(0))
    for number in range(meals):
        counter.ate(item(number))
        for _ in range(growth):
            length += 1
            counter.stepped(length, False, {item(number + 1).cell})
        go_on(counter, length, item(number + 1))
    assert (counter.score, counter.growth) == (meals, growth)


@pytest.mark.parametrize("growth", [None, 1])
def test_a_picture_that_the_snake_passes_over_is_not_scored(growth):
    counter = MealCounter(growth)
    go_on(counter, 3, item(0))
    go_on(counter, 3, item(0))
    for number in range(1, 40):
        counter.ate(item(number))
        go_on(counter, 3, item(0))
    assert counter.score == 0


def test_food_that_moves_away_just_before_the_head_comes_is_not_scored():
    counter = MealCounter(1)
    go_on(counter, 3, item(0))
    go_on(counter, 3, item(0))
    counter.ate(replace(item(0, odds=7.0), is_showing=False))
    go_on(counter, 3, item(1))
    assert counter.score == 0


def test_sparks_that_are_met_after_a_meal_are_not_more_meals():
    counter = MealCounter(3)
    go_on(counter, 3, item(0))
    for number in range(3):
        counter.ate(item(number))
    go_on(counter, 6, item(9))
    assert counter.score == 1


def test_a_meal_that_was_not_seen_is_counted_from_the_growth():
    counter = MealCounter(2)
    go_on(counter, 3, item(0))
    go_on(counter, 5, item(1))
    assert counter.score == 1


def test_growth_that_comes_only_when_the_tail_reaches_the_meal_is_counted_once():
    counter = MealCounter(1)
    for length in (9, 9):
        go_on(counter, length, item(0))
    counter.ate(item(1, odds=7.0))
    for length in (9, 10, 10):
        go_on(counter, length, item(0))
    assert counter.score == 1


def test_growth_that_always_comes_late_is_measured():
    counter = MealCounter(None)
    go_on(counter, 3, item(0))
    for number in range(4):
        counter.ate(item(number))
        go_on(counter, 3 + 2 * number, item(number + 1))
        assert counter.score == number + bool(number)  # nothing counts until something has grown
        go_on(counter, 5 + 2 * number, item(number + 1))
    assert (counter.score, counter.growth) == (4, 2)


def test_a_sliding_meal_is_counted_though_the_next_food_showed_well_before_it():
    counter = MealCounter(1)
    for food in [{0}] * 6 + [{0, 1}] * 3:
        counter.stepped(15, True, {item(number).cell for number in food})
    counter.ate(item(0, odds=7.0))
    for _ in range(SETTLING_STEPS):
        counter.stepped(16, True, {item(1).cell})
    assert (counter.score, counter.full_length(16, True)) == (1, 16)


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_long_sliding_snake_grows_though_the_next_food_is_hidden(is_seen):
    counter = MealCounter(1)
    for _ in range(6):
        counter.stepped(30, True, {item(0).cell})
    if is_seen:
        counter.ate(item(0, odds=7.0))
    for _ in range(SETTLING_STEPS):
        counter.stepped(31, True, set())
    assert (counter.score, counter.full_length(31, True)) == (1, 31)


def test_a_long_sliding_tail_that_looks_a_cell_longer_is_no_meal():
    counter = MealCounter(1)
    for length in [30] * 6 + [31] * 6:
        counter.stepped(length, True, {item(0).cell})
    assert (counter.score, counter.full_length(31, True)) == (0, 30)


def test_a_tongue_is_no_meal_though_a_long_sliding_tail_is_hard_to_place():
    counter = MealCounter(1)
    for step in range(9):
        if step == 5:
            counter.ate(item(1, odds=7.0))
        counter.stepped(90, True, {item(0).cell})
    assert (counter.score, counter.full_length(90, True)) == (0, 90)
