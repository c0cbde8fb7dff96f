"""Colours, and the ones that a kind of thing has been seen in."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]
"""Blue, green, red."""

SAME_COLOUR, OTHER_COLOUR = 16, 56  # gaps between which likeness falls from 1 to 0
MOST_COLOURS = 16


def gap(first: ArrayLike, second: ArrayLike) -> NDArray[np.int16]:
    """The largest difference in any channel, which is the last axis of both."""
    apart = np.abs(np.asarray(first, np.int16) - np.asarray(second, np.int16))
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def colour_gap(first: Colour, second: Colour) -> int:
    """`gap` for two single colours, on which NumPy is slow."""
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]), abs(first[2] - second[2]))


def to_hex(colour: Colour) -> str:
    return "#" + bytes(colour[::-1]).hex()


def from_hex(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return blue, green, red


class Palette:
    """The colours lately seen, newest first. Old ones go, so that a wrong one does not last."""

    def __init__(self, colours: Iterable[str] = (), memory: float = math.inf) -> None:
        """A colour is forgotten when it has been none of the last `memory` added."""
        self._memory, self._count = memory, 0
        self._keep({from_hex(colour): 0 for colour in colours})

    def _keep(self, colours: dict[Colour, int]) -> None:
        self._colours, self._array = colours, np.array(list(colours), np.int16)

    def __bool__(self) -> bool:
        return bool(self._colours)

    @property
    def hues(self) -> int:
        """How many sixths of the colour wheel its vivid colours lie in."""
        vivid = (colour for colour in self._colours if max(colour) - min(colour) > OTHER_COLOUR)
        return len({tuple(sorted(range(3), key=colour.__getitem__)) for colour in vivid})

    def gap_to(self, colour: Colour) -> int:
        return min([colour_gap(colour, known) for known in self._colours], default=255)

    def add(self, colour: Colour) -> None:
        same = (known for known in self._colours if colour_gap(colour, known) <= SAME_COLOUR)
        newest, self._count = next(same, colour), self._count + 1
        recent = [(c, at) for c, at in self._colours.items() if self._count - at < self._memory]
        others = [(known, at) for known, at in recent if known != newest]
        self._keep(dict([(newest, self._count), *others][:MOST_COLOURS]))

    def discard(self, colour: Colour, within: int = SAME_COLOUR) -> None:
        self._keep({c: at for c, at in self._colours.items() if colour_gap(colour, c) > within})

    def likeness(self, colours: NDArray[np.int16], scale: ArrayLike = 1) -> NDArray[np.float32]:
        """For each of many colours, from 0 (unlike all) to 1. Gaps are multiplied by `scale`."""
        if not self._colours:
            return np.zeros(len(colours), np.float32)
        nearest = gap(colours[:, None], self._array).min(axis=1) * np.asarray(scale)
        return np.asarray(np.interp(nearest, (SAME_COLOUR, OTHER_COLOUR), (1, 0)), np.float32)

    def as_hex(self) -> tuple[str, ...]:
        return tuple(map(to_hex, self._colours))
