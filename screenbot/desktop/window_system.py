"""What we need to know of the windows on the screen, on any platform."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from screenbot.core.geometry import Box

Untyped: TypeAlias = Any
"""An object from Xlib, ctypes, PyObjC or pyautogui, none of which has type hints."""


@dataclass(frozen=True, slots=True)
class Window:
    """A top-level window."""

    id: int
    box: Box
    pid: int | None = None
    kind: str = ""
    """Its class or its program's name."""
    is_our_console: bool = False
    """The system itself says that this process was started from it."""


class WindowSystem(Protocol):
    def focused(self) -> Window | None:
        """The window that a key pressed now would reach."""

    def window_at(self, x: int, y: int) -> int | None:
        """The id of the topmost window at a point."""

    def pointer(self) -> tuple[int, int]: ...

    def activate(self, pids: Collection[int]) -> None:
        """Ask for the focus to go to a window of one of these processes, if there is one."""

    def close(self) -> None: ...
