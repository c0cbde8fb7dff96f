"""What boards are like before one is seen. Every score in this package is a log of odds."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.pixels import Floats, bell
from screenbot.vision.locate.ruler import FEWEST_CELLS, MOST_CELLS, Span

TYPICAL_COUNT, COUNT_SPREAD = 21, 0.55  # cells a side, and the spread of its logarithm
UNUSUAL_ODDS, UNUSUAL_SPREAD = 0.03, 0.25  # of each count near a game's usual one
WHOLE_PIXELS = 1.0
IMPOSSIBLE = -1000.0


@dataclass(frozen=True, slots=True)
class Sizes:
    """The columns and rows that are usual for the game, and those that a person gave."""

    usual: tuple[int, int] | None = None
    told: tuple[int, int] | None = None

    def score(self, axis: int, counts: Floats) -> Floats:
        if self.told:
            return np.where(counts == self.told[axis], 0.0, IMPOSSIBLE)
        ratio = np.log(np.maximum(counts, 1) / (self.usual[axis] if self.usual else TYPICAL_COUNT))
        odds = bell(ratio, COUNT_SPREAD)
        if self.usual:
            odds = np.where(ratio, UNUSUAL_ODDS * (bell(ratio, UNUSUAL_SPREAD) + 0.05 * odds), 1)
        return np.where((counts >= FEWEST_CELLS) & (counts <= MOST_CELLS), np.log(odds), IMPOSSIBLE)


def squareness(ratio: Floats, pixels: float) -> Floats:
    """For a cell's width over its height, measured over so many pixels.

    Most cells are square, some are stretched a little, and a terminal's are about 1 by 2.
    """
    skew = np.log(ratio)
    nearly = 0.03 * bell(skew, 0.07) + 0.002 * bell(skew, 0.35)
    return np.log(bell(skew, 1.5 / pixels) + nearly + 0.002 * bell(skew + np.log(2), 0.15))


def roundness(starts: Floats, pitches: Floats, counts: Floats) -> Floats:
    """Unless the page is zoomed, cells are mostly a whole number of pixels."""
    drift = counts * (pitches - np.round(pitches))
    return np.asarray(bell(drift, 0.4) * (WHOLE_PIXELS + bell(starts - np.round(starts), 0.2) / 2))


def snugness(span: Span, starts: Floats, ends: Floats, pitches: Floats) -> Floats:
    """Cells mostly fill their box. Otherwise it is padded alike at both ends, or by chance."""
    if not span.whole:
        return np.zeros_like(starts)
    gaps = starts - span.start, span.end - ends
    odds = [
        bell(gap, slack) + 0.05 * bell(gap, 3 * slack) + 0.01 * ((gap > 0) & (gap < pitches))
        for gap, slack in zip(gaps, span.slack, strict=True)
    ]
    padded = 0.04 * bell(gaps[0] - gaps[1], 1.0) * ((gaps[0] > 0) & (gaps[0] < 0.7 * pitches))
    return np.log(odds[0] * odds[1] + padded + 1e-12)
