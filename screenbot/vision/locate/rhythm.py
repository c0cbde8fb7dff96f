"""How well a profile repeats itself at each pitch."""

import numpy as np

from screenbot.vision.locate.pixels import Floats, peaks, sampled, smoothed
from screenbot.vision.locate.ruler import LARGEST_PITCH, SMALLEST_PITCH

PITCHES = np.exp(np.arange(np.log(SMALLEST_PITCH), np.log(LARGEST_PITCH), 0.002))
MULTIPLES = np.arange(1, 13)  # of the pitch, at which the profile is compared with itself
SHARPNESS, TREND = 0.8, 12.0  # pixels: what is finer or coarser than these is left out
FEW_REPEATS = 1.5  # a profile with only this many repeats scores half
FRACTION_COST = 0.6  # for repeating at a half or a third of the pitch as well


class Rhythm:
    """Scores near 1 at the pitch of a regular profile, and half that at its double or half."""

    def __init__(self, profile: Floats) -> None:
        signal = smoothed(profile, SHARPNESS) - smoothed(profile, TREND)
        self._scores = np.zeros_like(PITCHES)
        if np.abs(signal).max() < 1e-6:
            return
        self._matched = _autocorrelation(signal)
        # What a perfect repeat would give at each lag, since a trail covers only part of a board.
        self._possible = _autocorrelation(np.sqrt(smoothed(signal**2, TREND)))
        halves = self._agreement(MULTIPLES - 1 / 2)
        thirds = self._agreement(np.concatenate([MULTIPLES - 1 / 3, MULTIPLES - 2 / 3]))
        fractions = np.maximum(0, np.maximum(halves, thirds))
        self._scores = np.clip(self._agreement(MULTIPLES * 1.0) - FRACTION_COST * fractions, 0, 1)

    def score(self, pitches: Floats) -> Floats:
        return np.asarray(np.interp(pitches, PITCHES, self._scores))

    def best_pitches(self, count: int) -> list[float]:
        return [float(PITCHES[i]) for i in peaks(self._scores)[:count] if self._scores[i] > 0.1]

    def _agreement(self, multiples: Floats) -> Floats:
        lags = PITCHES[:, None] * multiples
        possible = sampled(self._possible, lags).sum(axis=1) + FEW_REPEATS * self._possible[0]
        return np.asarray(sampled(self._matched, lags).sum(axis=1) / possible)


def _autocorrelation(signal: Floats) -> Floats:
    spectrum = np.fft.rfft(signal, 1 << (2 * len(signal)).bit_length())
    return np.asarray(np.fft.irfft(np.abs(spectrum) ** 2)[: len(signal)], np.float64)
