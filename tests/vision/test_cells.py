import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.vision.cells import cell_patches

sides = st.floats(10, 40)


@given(sides, sides, st.floats(-50, 50), st.integers(2, 6))
def test_each_patch_shows_its_own_cell(width, height, left, size):
    grid = Grid(Box(left, 7.3, 5 * width, 4 * height), 5, 4)
    colours = np.random.default_rng(0).integers(0, 256, (4, 5, 3), dtype=np.uint8)
    cols = ((np.arange(-60, 260) + 0.5 - left) // width).clip(0, 4).astype(int)
    rows = ((np.arange(200) + 0.5 - 7.3) // height).clip(0, 3).astype(int)
    frame = Frame(np.ascontiguousarray(colours[rows][:, cols]), origin=(-60, 0))
    patches = cell_patches(frame, grid, size)
    assert patches.shape == (4, 5, size, size, 3)
    assert (patches[:, :, size // 2, size // 2] == colours).all()
