"""What the loop sees, presses and waits on. Real, recorded and simulated ones are alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from screenbot.core.geometry import Box

Image = NDArray[np.uint8]
"""Rows x columns x (blue, green, red)."""


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """A picture of part of the screen. Nobody writes to `image`, so it can be kept uncopied."""

    image: Image
    time: float | None = None
    """Seconds on the clock when capture began. Loose screenshots have none."""
    origin: tuple[int, int] = (0, 0)
    """The screen position of the top left pixel."""
    name: str = ""

    @property
    def box(self) -> Box:
        return Box(*self.origin, self.image.shape[1], self.image.shape[0])

    def cropped(self, box: Box) -> "Frame":
        """A view of the part of `box` that this frame holds."""
        left, top, width, height = box.clipped(self.box).pixels()
        x, y = left - self.origin[0], top - self.origin[1]
        return Frame(self.image[y : y + height, x : x + width], self.time, (left, top), self.name)

    def pasted_on(self, background: "Frame") -> "Frame":
        """A copy of `background`, which must contain this frame, with this frame in its place."""
        whole = Frame(background.image.copy(), self.time, background.origin, self.name)
        whole.cropped(self.box).image[:] = self.image
        return whole


class Screen(Protocol):
    @property
    def bounds(self) -> Box:
        """All that can be captured."""

    def grab(self, box: Box) -> Frame:
        """Capture the whole pixels that cover `box`, which must lie within `bounds`."""


class Keyboard(Protocol):
    """Keys go by pyautogui's names."""

    def down(self, key: str) -> None: ...

    def up(self, key: str) -> None: ...

    def click(self, x: float, y: float) -> None: ...

    def scroll(self, x: float, y: float, notches: int) -> None:
        """Turn the mouse wheel there. Above zero, the page's contents move down."""

    def release_all(self) -> None:
        """Let go of every held key. This works even while the fail-safe is tripped."""


Rectangle = tuple[int, int, int, int]
"""Left, top, width and height, in screen pixels."""


class Overlay(Protocol):
    """A window of one colour above all others, which takes neither clicks nor the focus."""

    def show(self, shape: Sequence[Rectangle]) -> None:
        """Cover these pixels, and no others."""

    def close(self) -> None: ...


class Guard(Protocol):
    """Decides whether it is safe to type."""

    def obstacle(self, board: Box) -> str | None:
        """Why keys would not reach the window that shows `board`, or None if they would."""

    def focused_window(self) -> int | None:
        """A number that tells the window with the keyboard focus from every other."""

    def stop_requested(self) -> bool:
        """True when the pointer is in a corner of the screen."""


@dataclass(frozen=True, slots=True)
class Gesture:
    """A key that the person pressed, or a click of theirs. Most keys go unnamed."""

    time: float
    """Seconds on the clock."""
    key: str | None = None
    click: tuple[float, float] | None = None


class Person(Protocol):
    """Whoever else is at the keyboard and the mouse."""

    def gestures(self) -> list[Gesture]:
        """Those since the last call, oldest first. The bot's own are left out."""


class Nobody:
    """For where the keyboard and the mouse are not watched."""

    def gestures(self) -> list[Gesture]:
        return []


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...
