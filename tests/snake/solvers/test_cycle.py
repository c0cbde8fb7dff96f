from itertools import product

import pytest
from hypothesis import given

from screenbot.snake import Rules, from_text
from screenbot.snake.solvers.cycle import find_cycle
from tests.support.snakes import positions


def check(rules, cycle):
    assert sorted([*cycle.cells, *cycle.twins]) == sorted(rules.open_cells())
    for spare, twin in [(None, None), *cycle.twins.items()]:
        cells = [spare if cell == twin else cell for cell in cycle.cells]
        assert all(rules.distance(cells[i - 1], cells[i]) == 1 for i in range(len(cells)))


@pytest.mark.parametrize("wrap", [False, True])
def test_every_plain_board_has_one(wrap):
    for cols, rows in product(range(2, 10), repeat=2):
        rules = Rules(cols, rows, wrap)
        cycle = find_cycle(rules)
        check(rules, cycle)
        assert len(cycle.twins) == (cols * rows % 2 and not wrap)


@given(positions())
def test_a_cycle_runs_along_the_body(position):
    rules, state = position
    if cycle := find_cycle(rules, state.body):
        check(rules, cycle)
        assert tuple(cycle.ahead()[cell] for cell in state.body[1:]) == state.body[:-1]


def test_it_goes_round_obstacles_that_cut_across_blocks():
    rules, _ = from_text("@.......\n........\n...##...\n........\n........\n........")
    check(rules, find_cycle(rules))


@pytest.mark.parametrize("text", ["@ . . .", "@ . #\n. . .\n. . #\n. . #", "@ . # . .\n. . # . ."])
def test_dead_ends_and_islands_have_none(text):
    assert find_cycle(from_text(text)[0]) is None
