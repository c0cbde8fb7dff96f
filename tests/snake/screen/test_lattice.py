from itertools import pairwise, product

from hypothesis import given
from hypothesis import strategies as st

from screenbot.snake.screen.lattice import Lattice, blobs

LATTICE = Lattice(9, 7)


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 6))))
def test_threading_loses_no_cell(cells):
    assert sorted(LATTICE.thread((0, 0), cells)) == sorted(cells - {(0, 0)})


def test_a_folded_block_is_threaded_into_one_chain():
    chain = [(1, 1), *LATTICE.thread((1, 1), set(product(range(1, 7), range(1, 5))))]
    assert all(LATTICE.move_between(*pair) for pair in pairwise(chain))


def test_threading_keeps_an_order_that_still_fits():
    order = [(1, 1), (1, 2), (2, 2), (2, 1), (3, 1), (3, 2)]
    assert LATTICE.thread(order[0], set(order), order) == order[1:]


def test_blobs_touch_at_corners_but_not_round_the_edge():
    found = sorted(map(sorted, blobs([(0, 0), (1, 1), (8, 0)])))
    assert found == [[(0, 0), (1, 1)], [(8, 0)]]
