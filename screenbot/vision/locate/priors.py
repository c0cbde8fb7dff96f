"""What boards are like before one is seen. Every score in this package is a log of odds."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.pixels import Floats, bell, normal
from screenbot.vision.locate.ruler import FEWEST_CELLS, MOST_CELLS, Span

TYPICAL_COUNT, COUNT_SPREAD = 21, 0.55  # cells a side, and the spread of its logarithm
UNUSUAL_ODDS, UNUSUAL_SPREAD = 0.03, 0.25  # of each count near a game's usual one
WHOLE_PIXELS = 1.0
SMALL_PITCH, SMALLNESS = 11, 0.6  # against each pixel by which a cell is smaller than this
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
            odds = np.where(ratio, UNUSUAL_ODDS * (bell(ratio, UNUSUAL_SPREAD) + 0.05 * odds**2), 1)
        return np.where((counts >= FEWEST_CELLS) & (counts <= MOST_CELLS), np.log(odds), IMPOSSIBLE)


def squareness(ratio: Floats, pixels: float, padded: Floats | float = 0.0) -> Floats:
    """For a cell's width over its height, measured over so many pixels.

    Most cells are square. Some are stretched to fill a box, which then has no padding, and a
    terminal's are about 1 by 2.
    """
    skew, error = np.log(ratio), 1.5 / pixels
    stretched = (1 - 0.9 * padded) * (0.1 * normal(skew, 0.07) + 0.01 * normal(skew, 0.35))
    in_terminal = 0.01 * normal(skew + np.log(2), 0.15)
    return np.asarray(np.log(bell(skew, error) + (stretched + in_terminal) / normal(0, error)))


def plausibility(starts: Floats, pitches: Floats, counts: Floats) -> Floats:
    """Cells are seldom as small as text, and are whole pixels unless the page is zoomed."""
    drift = counts * (pitches - np.round(pitches))
    whole = bell(drift, 0.4) * (WHOLE_PIXELS + bell(starts - np.round(starts), 0.2) / 2)
    return np.asarray(whole - SMALLNESS * np.maximum(0, SMALL_PITCH - pitches))


def snugness(span: Span, starts: Floats, ends: Floats, pitches: Floats) -> Floats:
    """Cells mostly fill their box. Otherwise it is padded alike at both ends, or anyhow."""
    if not span.whole:
        return np.zeros_like(starts)
    gaps = np.array([starts - span.start, span.end - ends])
    slack = np.array(span.slack)[:, None]
    padded = (gaps > 0) & (gaps < pitches)
    filled = (bell(gaps, slack) + 0.05 * bell(gaps, 3 * slack) + 0.02 * padded).prod(axis=0)
    even = bell(gaps[0] - gaps[1], 1.0) * (gaps[0] < 0.7 * pitches)
    return np.asarray(np.log(filled + padded.all(axis=0) * (0.06 * even + 0.003) + 1e-12))
