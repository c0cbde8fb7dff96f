import os

import pytest

from screenbot.core.geometry import Box
from screenbot.desktop.guard import FocusGuard, terminal_pids
from screenbot.desktop.window_system import Window

MONITORS = [Box(0, 0, 1920, 1080), Box(-1280, -200, 1280, 1024)]
GAME = Window(1, Box(-1200, -100, 800, 700), pid=50, kind="browser")
BOARD = Box(-1000, -50, 400, 400)


class FakeWindows:
    def __init__(self, focus=GAME, at=(5, 5)):
        self.focus, self.at = focus, at

    def focused(self):
        return self.focus

    def window_at(self, x, y):
        return self.focus.id

    def pointer(self):
        return self.at


def test_a_board_on_a_monitor_at_a_negative_position_can_be_played():
    assert FocusGuard(FakeWindows(), MONITORS, ()).obstacle(BOARD) is None


def test_a_told_box_may_overhang_its_window_a_little():
    guard = FocusGuard(FakeWindows(), MONITORS, ())
    assert guard.obstacle(GAME.box.grown(4)) is None
    assert guard.obstacle(GAME.box.grown(100))


def test_a_window_of_an_ancestor_is_our_terminal():
    assert "terminal" in FocusGuard(FakeWindows(), MONITORS, {50}).obstacle(BOARD)


def test_a_game_in_another_terminal_can_be_played():
    windows = FakeWindows(Window(2, GAME.box, kind="xterm"))
    assert FocusGuard(windows, MONITORS, ()).obstacle(BOARD) is None  # we have no terminal
    guard = FocusGuard(windows, MONITORS, {7})
    assert guard.obstacle(BOARD)
    windows.focus = Window(3, GAME.box, kind="xterm")
    assert guard.obstacle(BOARD) is None


@pytest.mark.parametrize("has_terminal", [True, False])
def test_ancestors_count_only_when_there_is_a_terminal(monkeypatch, has_terminal):
    monkeypatch.setattr(os, "isatty", lambda _: has_terminal)
    assert (os.getppid() in terminal_pids()) == has_terminal


@pytest.mark.parametrize(
    ("at", "stops"),
    [
        *[
            (corner, True)
            for corner in [(0, 0), (1919, 1079), (1918, 0), (-1280, -200), (-1280, 823)]
        ],
        *[(edge, False) for edge in [(0, 500), (900, 0), (3, 3), (-1280, 0)]],
    ],
)
def test_every_monitors_corners_stop_the_bot(at, stops):
    assert FocusGuard(FakeWindows(at=at), MONITORS, ()).stop_requested() == stops
