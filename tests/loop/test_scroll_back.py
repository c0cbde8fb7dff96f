"""A board that a key has scrolled away is brought back, and nothing else moves the page."""

from types import SimpleNamespace

import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.loop.scroll_back import MOST_NOTCHES, ScrollBack
from screenbot.loop.scrolling_screen import ScrollingScreen


@pytest.mark.parametrize(
    ("scrolled_at", "back_after", "notches"), [(1, 3, 3), (1, 99, MOST_NOTCHES), (-9, 99, 0)]
)
def test_the_wheel_turns_until_the_board_shows(scrolled_at, back_after, notches):
    turned = []
    screen = SimpleNamespace(scrolled_at=scrolled_at, way=-1, key="down", watch=lambda *_: None)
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


def test_space_is_undone_once_the_page_rests_and_an_overshoot_is_wheeled_back():
    screen, sent = ScrollingScreen(None), []
    keys = SimpleNamespace(
        send=lambda events, board: sent.append((events[0].key, now)) or events,
        scroll=lambda notches, board: sent.append((notches, now)),
    )
    scroll_back, board = ScrollBack(screen, keys), Box(0, 0, 9, 9)
    scroll_back.act(board, 1.0, 0, is_shown=True)
    screen.pressed("space", 1.0)
    screen.key, screen.scrolled_at = "space", 1.1
    for now in (n / 10 for n in range(11, 24)):
        scroll_back.act(board, now, now, is_shown=False)
        assert scroll_back.is_gliding(now) or now >= 1.8
    assert [what for what, _ in sent] == ["pageup", -1, -1]
    assert sent[0][1] == 1.5


def test_the_wheel_does_not_turn_against_its_own_scroll():
    page = np.zeros((300, 300, 3), np.uint8)
    page[200:240] = 200
    images, bounds = [np.roll(page, down, axis=0) for down in (0, -30, -10)], Box(0, 0, 300, 300)
    real = SimpleNamespace(bounds=bounds, grab=lambda box: Frame(images.pop(0), 0).cropped(box))
    screen = ScrollingScreen(real)
    screen.pressed("down", 0)
    for _ in range(2):
        screen.grab(bounds)
    screen.watch(0, 1)
    screen.grab(bounds)
    assert (screen.way, screen.really_at(bounds).top) == (-1, -10)
