"""A board that Space has scrolled away is wheeled back, and nothing else moves the wheel."""

from types import SimpleNamespace

import pytest

from screenbot.geometry import Box
from screenbot.loop.scroll_back import MOST_NOTCHES, ScrollBack


@pytest.mark.parametrize(
    ("scrolled_at", "back_after", "notches"), [(1, 3, 3), (1, 99, MOST_NOTCHES), (-9, 99, 0)]
)
def test_the_wheel_turns_until_the_board_shows(scrolled_at, back_after, notches):
    turned = []
    screen = SimpleNamespace(scrolled_at=scrolled_at, way=-1, watch=lambda now: None)
    scroll_back = ScrollBack(screen, SimpleNamespace(scroll=lambda n, board: turned.append(n)))
    for now in (n / 10 for n in range(10, 300)):
        scroll_back.act(Box(0, 0, 9, 9), now, is_shown=now == 1 or len(turned) >= back_after)
    assert turned == [1] * notches
