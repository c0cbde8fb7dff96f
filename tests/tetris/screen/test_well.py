import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from screenbot.tetris import Board
from screenbot.tetris.screen.shapes import SHAPES
from screenbot.tetris.screen.well import Pose, Well

WELL = Well(6, 8)
cell_sets = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 7)))
poses = st.builds(Pose, st.sampled_from([*SHAPES.values()]), st.integers(0, 2), st.integers(-4, 4))


def test_there_are_nineteen_shapes_and_four_turns_come_full_circle():
    assert len({shape.cells for shape in SHAPES.values()}) == 19
    assert all(shape.turned(4) is shape.turned(1).turned(-1) is shape for shape in SHAPES.values())


@given(cell_sets)
def test_cells_masks_and_arrays_agree(cells):
    mask = WELL.mask(cells)
    flags = WELL.unpack(mask)
    assert set(WELL.cells(mask)) == cells == {(x, y) for y, x in np.argwhere(flags)}
    assert WELL.pack(flags) == mask


@given(poses)
def test_a_pose_is_known_by_its_cells(pose):
    assert WELL.pose(WELL.stamp(pose)) == pose


@given(cell_sets)
def test_finds_every_tetromino_and_none_that_wraps_round(cells):
    everywhere = (Pose(s, x, y) for s in SHAPES.values() for x in range(6) for y in range(8))
    expected = {WELL.stamp(pose) for pose in everywhere if set(pose.cells) <= cells}
    assert set(WELL.tetrominoes(WELL.mask(cells))) == expected


@given(cell_sets, poses)
def test_a_landing_is_where_the_rules_stop_the_piece(cells, pose):
    cells -= set(pose.cells)
    board = Board.empty(6, 8).with_blocks(cells)
    landing = WELL.landing(pose, WELL.mask(cells))
    assert all(board.fits(pose.moved(0, n).cells) for n in range(landing.row - pose.row + 1))
    assert not board.fits(landing.moved(0, 1).cells)


def test_clearing_closes_full_and_blank_rows():
    stack = WELL.mask([(0, 4), *((x, 6) for x in range(6)), (1, 7)])
    assert WELL.cells(WELL.floating(stack)) == [(0, 4)]
    assert WELL.cells(WELL.cleared(stack)) == [(0, 6), (1, 7)]
