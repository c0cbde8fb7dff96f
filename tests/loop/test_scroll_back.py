"""A board that Space has scrolled away is wheeled back, and nothing else moves the wheel."""

from types import SimpleNamespace

import numpy as np
import pytest

from screenbot.devices import Frame
from screenbot.geometry import Box
from screenbot.loop.scroll_back import MOST_NOTCHES, ScrollBack
from screenbot.loop.scrolling_screen import ScrollingScreen


@pytest.mark.parametrize(
    ("scrolled_at", "back_after", "notches"), [(1, 3, 3), (1, 99, MOST_NOTCHES), (-9, 99, 0)]
)
def test_the_wheel_turns_until_the_board_shows(scrolled_at, back_after, notches):
    turned = []
    screen = SimpleNamespace(scrolled_at=scrolled_at, way=-1, watch=lambda now, way: None)
    scroll_back = ScrollBack(screen, SimpleNamespace(scroll=lambda n, board: turned.append(n)))
    for now in (n / 10 for n in range(10, 300)):
        is_shown = now == 1 or len(turned) >= back_after
        scroll_back.act(Box(0, 0, 9, 9), now, now // 0.5 * 0.5, is_shown=is_shown)
    assert turned == [1] * notches


@pytest.mark.parametrize(
    ("moving", "down", "scroll"), [("page", -9, -9), ("stack", -9, 0), ("page", 9, 0)]
)
def test_only_a_whole_page_that_moves_the_key_s_way_has_scrolled(moving, down, scroll):
    before = np.zeros((300, 300, 3), np.uint8)
    before[200:240, 100:200], before[100:120, 20:40] = 200, 255
    after = np.roll(before, down, axis=0)
    if moving == "stack":
        after[:, :100] = before[:, :100]
    images, bounds = [before, after], Box(0, 0, 300, 300)
    screen = ScrollingScreen(SimpleNamespace(bounds=bounds, grab=lambda _: Frame(images.pop(0), 0)))
    screen.pressed("space", 0)
    frames = [screen.grab(bounds, Box(100, 0, 100, 300)) for _ in range(2)]
    assert frames[1].origin == (0, -scroll)
