import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.vision.scroll import FARTHEST, scroll_between

TOP, HEIGHT = 100, 260


def view(scroll=0, piece=150, stack=0):
    """A framed board on a page, seen with a margin of 20 pixels."""
    page = np.full((500, 200, 3), 30, np.uint8)
    page[TOP + 20 : TOP + 240, 10:190] = 230
    page[piece : piece + 60, 90:110] = (0, 200, 0)
    page[TOP + 240 - stack : TOP + 240, 10:190] = (200, 0, 0)
    return page[TOP - scroll : TOP - scroll + HEIGHT]


@given(st.integers(-FARTHEST, FARTHEST), st.sampled_from([130, 150, 170]))
def test_a_scroll_is_measured_while_the_pieces_move(scroll, piece):
    assert scroll_between(view(), view(scroll, piece)) == scroll


@pytest.mark.parametrize(
    "after", [view(piece=170), view(stack=20), 255 - view(), np.zeros_like(view())]
)
def test_a_step_a_cleared_row_a_flash_or_a_blank_page_is_no_scroll(after):
    assert scroll_between(view(stack=40), after) == 0
