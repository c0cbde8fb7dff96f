"""Decides whether it is safe to type."""

import os
import re
from collections.abc import Collection, Iterable

import psutil

from screenbot.core.geometry import Box
from screenbot.desktop.window_system import Window, WindowSystem

CORNER_PIXELS = 2
OVERHANG = 0.05  # of the board's shorter side: a box that was told can be a little too large
TERMINAL_KINDS = re.compile(
    r"term|konsole|console|cascadia|kitty|alacritty|rxvt|ghostty|tilix|ptyxis|kgx|^st\b", re.I
)
CLICK = "Click on the game."


class FocusGuard:
    def __init__(
        self, windows: WindowSystem, monitors: Iterable[Box], terminal_pids: Collection[int]
    ) -> None:
        self._windows = windows
        self._terminal_pids = terminal_pids
        self._corners = [
            (x, y) for m in monitors for x in (m.left, m.right - 1) for y in (m.top, m.bottom - 1)
        ]
        # Under tmux or ssh the terminal is not our ancestor, but it has the focus as we start.
        first = windows.focused() if terminal_pids else None
        self._first_terminal = first.id if first and TERMINAL_KINDS.search(first.kind) else None

    def obstacle(self, board: Box) -> str | None:
        window = self._windows.focused()
        if window is None:
            return f"No window has the keyboard focus. {CLICK}"
        if self._is_our_terminal(window):
            return f"The terminal has the keyboard focus. {CLICK}"
        if not window.box.grown(OVERHANG * min(board.width, board.height)).contains(board):
            return f"Another window has the keyboard focus. {CLICK}"
        x, y = board.centre
        if self._windows.window_at(round(x), round(y)) != window.id:
            return f"The window with the keyboard focus is not the one on top. {CLICK}"
        return None

    def focused_window(self) -> int | None:
        window = self._windows.focused()
        return window.id if window else None

    def stop_requested(self) -> bool:
        x, y = self._windows.pointer()
        return any(
            abs(x - left) < CORNER_PIXELS and abs(y - top) < CORNER_PIXELS
            for left, top in self._corners
        )

    def _is_our_terminal(self, window: Window) -> bool:
        known = window.is_our_console or window.id == self._first_terminal
        return known or window.pid in self._terminal_pids


def terminal_pids() -> frozenset[int]:
    """The processes that may own our terminal's window: our ancestors, if we have a terminal."""
    if not any(map(os.isatty, range(3))):
        return frozenset()
    return frozenset(parent.pid for parent in psutil.Process().parents())
