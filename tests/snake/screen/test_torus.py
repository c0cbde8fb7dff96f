from itertools import combinations, pairwise, product

from hypothesis import given
from hypothesis import strategies as st

from screenbot.snake.rules import MOVES, Move
from screenbot.snake.screen.torus import Torus, crosses_edge, spans

COLS, ROWS = 9, 7
TORUS = Torus(COLS, ROWS)
CELLS = st.tuples(st.integers(0, COLS - 1), st.integers(0, ROWS - 1))


@given(CELLS, st.sampled_from(MOVES))
def test_every_step_can_be_named_and_taken_back(cell, move):
    col, row = cell[0] + move.delta[0], cell[1] + move.delta[1]
    near = col % COLS, row % ROWS
    assert TORUS.move_between(cell, near) is move
    assert TORUS.move_between(near, cell) is move.opposite
    assert crosses_edge(cell, near) == (near != (col, row))


def test_cells_that_are_not_neighbours_have_no_move_between_them():
    assert {TORUS.move_between((1, 1), end) for end in [(1, 1), (2, 2), (3, 1)]} == {None}


def test_a_spread_takes_only_the_steps_that_are_allowed():
    row = TORUS.spread((4, 2), lambda start, end: TORUS.move_between(start, end) is Move.RIGHT)
    assert row == {(col, 2) for col in range(COLS)}


def test_groups_join_round_the_edge_but_not_at_corners():
    groups = TORUS.groups({(0, 0), (1, 1), (COLS - 1, 0)})
    assert sorted(map(sorted, groups)) == [[(0, 0), (COLS - 1, 0)], [(1, 1)]]


@given(st.sets(CELLS))
def test_groups_hold_each_cell_once_and_do_not_touch(cells):
    groups = list(TORUS.groups(cells))
    assert sorted(cell for group in groups for cell in group) == sorted(cells)
    assert not any(TORUS.degree(cell, b) for a, b in combinations(groups, 2) for cell in a)


@given(st.sets(CELLS))
def test_threading_loses_no_cell(cells):
    assert sorted(TORUS.thread((0, 0), cells)) == sorted(cells - {(0, 0)})


def test_a_folded_block_is_threaded_into_one_chain():
    chain = [(1, 1), *TORUS.thread((1, 1), set(product(range(1, 7), range(1, 5))))]
    assert all(TORUS.move_between(*pair) for pair in pairwise(chain))


@given(CELLS, st.lists(st.sampled_from(MOVES), max_size=60))
def test_threading_keeps_an_order_that_still_fits(start, moves):
    order = [start]
    for move in moves:
        if (cell := TORUS.rules.neighbour(order[-1], move)) not in order:
            order.append(cell)
    assert TORUS.thread(start, set(order), order) == order[1:]


def test_spans_count_both_ends():
    assert spans([(2, 3)]) == (1, 1)
    assert spans([(5, 1), (2, 2)]) == (4, 2)
