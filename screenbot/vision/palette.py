"""A short list of the colours that one kind of thing has been seen in."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]
"""Blue, green, red."""

SAME_COLOUR = 40  # colours count as one when no channel differs by more
MOST_COLOURS = 12


def gap(first: ArrayLike, second: ArrayLike) -> NDArray[np.int16]:
    """The largest difference in any channel, which is the last axis of both."""
    apart = np.abs(np.asarray(first, np.int16) - np.asarray(second, np.int16))
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def alike(first: Colour, second: Colour, within: int = SAME_COLOUR) -> bool:
    # Written out, as it is called for many cells of every frame.
    return (
        abs(first[0] - second[0]) <= within
        and abs(first[1] - second[1]) <= within
        and abs(first[2] - second[2]) <= within
    )


def to_hex(colour: Colour) -> str:
    return "#" + bytes(colour[::-1]).hex()


def from_hex(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return blue, green, red


class Palette:
    """Newest first. When it is full the oldest colour goes, so a wrong one does not last."""

    def __init__(self, colours: Iterable[str] = (), room: int = MOST_COLOURS) -> None:
        self.colours = [from_hex(colour) for colour in colours]
        self._room = room

    def __bool__(self) -> bool:
        return bool(self.colours)

    def __contains__(self, colour: Colour) -> bool:
        return any(alike(colour, known) for known in self.colours)

    def holds_closely(self, colour: Colour) -> bool:
        return any(alike(colour, known, SAME_COLOUR // 2) for known in self.colours)

    def add(self, colour: Colour) -> None:
        if colour not in self:
            self.colours = [colour, *self.colours][: self._room]

    def discard(self, colour: Colour, within: int = SAME_COLOUR) -> None:
        self.colours = [known for known in self.colours if not alike(colour, known, within)]

    def matches(self, colours: ArrayLike, within: float = SAME_COLOUR) -> NDArray[np.bool_]:
        """Which of many colours are in the palette."""
        found = np.zeros(np.shape(colours)[:-1], bool)
        for known in self.colours:
            found |= gap(colours, known) <= within
        return found

    def as_hex(self) -> tuple[str, ...]:
        return tuple(map(to_hex, self.colours))
