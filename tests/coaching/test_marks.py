import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from screenbot.coaching.marks import COLOUR, marks, without_marks
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.core.stages import Plan
from tests.support.toy import Dot

cells = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3)), min_size=1, max_size=6)


@given(
    cells, st.booleans(), st.sampled_from(["", "HOLD", "UP"]), st.floats(8, 30), st.integers(0, 3)
)
def test_marks_show_and_are_taken_out_again(cells, is_path, sign, pitch, top):
    grid = Grid(Box(10, 10.5, 8 * pitch, 4 * pitch), 8, 4)
    columns = np.random.default_rng(0).integers(200, size=(1, 270, 3), dtype=np.uint8)
    clean = columns.repeat(160, axis=0)
    drawn = clean.copy()
    for left, row, width, height in marks(grid, Dot(0, grid), Plan(0, "", cells, is_path, sign)):
        drawn[row : row + height, left : left + width] = COLOUR
    for cell in cells:
        assert (Frame(drawn).cropped(grid.cell_box(cell)).image == COLOUR).all(axis=2).any()
    assert np.array_equal(without_marks(Frame(drawn[top:], origin=(0, top))).image, clean[top:])


def test_a_block_of_the_marks_own_colour_is_left_as_it_is():
    image = np.full((9, 9, 3), COLOUR, np.uint8)
    assert np.array_equal(without_marks(Frame(image)).image, image)
