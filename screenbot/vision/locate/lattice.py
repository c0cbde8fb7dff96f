"""The pitch and phase of the cells in a rough box."""

from dataclasses import dataclass

import numpy as np

from screenbot.vision.locate.blobs import things_on
from screenbot.vision.locate.clues import Clues
from screenbot.vision.locate.evidence import Blobs, Evidence
from screenbot.vision.locate.pixels import Floats
from screenbot.vision.locate.priors import Sizes, plausibility, snugness, squareness
from screenbot.vision.locate.ruler import (
    FEWEST_CELLS,
    MOST_CELLS,
    SMALLEST_PITCH,
    Field,
    Lattice,
    Ruler,
    bounds_of,
    pixels_of,
)

PADDINGS = (-1, 0, 1, 2, 3, 4, 6, 8, 10)  # pixels between a frame and its cells
STILL_WORTH = 0.6  # of a blob that moved: what stands still may be a logo or a preview
PADDED_ALL_ROUND = 3.0  # padding on one axis makes it likely on the other
LIKE_PITCH = 0.005
MOST_CONTENDERS = 400
PHASES = 24
NUDGES = (1.0, 0.5, 0.25)  # pixels by which the ends of the best ruler are moved, in turn


@dataclass(frozen=True, slots=True)
class Fit:
    """The best lattice for a field, and its lead over the next."""

    lattice: Lattice
    support: float
    """How much better it explains the field than most lattices do."""
    lead: float
    """How much better than `rival`, the columns and rows of the best other lattice."""
    rival: tuple[int, int]


def fit_lattice(evidence: Evidence, field: Field, sizes: Sizes) -> Fit | None:
    fewest = sizes.told if sizes.told and field[0].whole else (FEWEST_CELLS, FEWEST_CELLS)
    if any(span.length < n * SMALLEST_PITCH for span, n in zip(field, fewest, strict=True)):
        return None
    shortest = min(span.length for span in field)
    blobs = _blobs_in(evidence, field)
    across, down = (_Axis(Clues(evidence, field, blobs, a), field, sizes, a) for a in (0, 1))
    pitches = [*across.clues.likely_pitches(), *down.clues.likely_pitches()]
    (xs, x_scores), (ys, y_scores) = across.contenders(pitches), down.contenders(pitches)
    ratios = np.divide.outer([x.pitch for x in xs], [y.pitch for y in ys])
    paddings = np.add.outer(across.padded(xs), down.padded(ys))
    scores = x_scores[:, None] + y_scores + PADDED_ALL_ROUND * (paddings == 2)
    scores += squareness(ratios, shortest, np.minimum(paddings, 1))
    i, j = np.unravel_index(np.argmax(scores), scores.shape)
    same = np.logical_and.outer([x.is_on(xs[i]) for x in xs], [y.is_on(ys[j]) for y in ys])
    others = np.where(same, -np.inf, scores)
    rival = np.unravel_index(np.argmax(others), others.shape)
    x, x_support = across.polished(xs[i], ys[j].pitch)
    y, y_support = down.polished(ys[j], x.pitch)
    support = x_support + y_support + float(squareness(np.array(x.pitch / y.pitch), shortest))
    lead = float(scores[i, j] - others[rival])
    return Fit((x, y), support, lead, (xs[rival[0]].count, ys[rival[1]].count))


def _blobs_in(evidence: Evidence, field: Field) -> Blobs:
    """What moved in the field, and what lies still in it: food, or a snake that waits."""
    across, down = pixels_of(field[0]), pixels_of(field[1])
    still = [
        b.shifted(across.start, down.start) for b in things_on(evidence.background[down, across])
    ]
    return evidence.moved.inside(bounds_of(field)).joined(Blobs.of([still]), STILL_WORTH)


class _Axis:
    """The search for a ruler along one axis of a field."""

    def __init__(self, clues: Clues, field: Field, sizes: Sizes, axis: int) -> None:
        self.clues, self._span, self._sizes, self._axis = clues, field[axis], sizes, axis
        self._told = sizes.told[axis] if sizes.told and self._span.whole else None
        most = min(MOST_CELLS, int(self._span.length / SMALLEST_PITCH))
        self._counts = np.arange(min(FEWEST_CELLS, most), most + 1.0)
        pitches = self._span.length / self._counts
        off_beat = self._span.start + pitches * (self._counts * 0.618 % 1)
        self._chance = float(np.median(clues.score(off_beat, pitches, self._counts)))

    def contenders(self, pitches: list[float]) -> tuple[list[Ruler], Floats]:
        """The best ruler for each count and pitch, and its score."""
        starts, steps, counts = np.concatenate([self._filling(), *map(self._sliding, pitches)], 1)
        scores = self._score(starts, steps, counts)
        if self._span.whole:
            scores += self._sizes.score(self._axis, counts)
        order = np.argsort(-scores, kind="stable")[:MOST_CONTENDERS]
        best = order[
            np.unique(
                (counts + 1j * np.round(np.log(steps) / LIKE_PITCH))[order], return_index=True
            )[1]
        ]
        return [Ruler(float(starts[i]), float(steps[i]), int(counts[i])) for i in best], scores[
            best
        ]

    def padded(self, rulers: list[Ruler]) -> Floats:
        spare = np.array([self._span.length - ruler.pitch * ruler.count for ruler in rulers])
        return np.asarray(self._span.whole & (spare > 3 * sum(self._span.slack)), np.float64)

    def polished(self, ruler: Ruler, other_pitch: float) -> tuple[Ruler, float]:
        """The best ruler near this one, and its support."""
        moves = np.array([(a, b) for a in (0, -1, 1, -2, 2) for b in (0, -1, 1, -2, 2)]).T
        counts = np.full(moves.shape[1], float(ruler.count))
        for nudge in NUDGES:
            starts, ends = ruler.start + nudge * moves[0], ruler.end + nudge * moves[1]
            pitches = np.maximum(ends - starts, 1) / counts
            scores = self._score(starts, pitches, counts)
            best = np.argmax(scores + squareness(pitches / other_pitch, self._span.length / 2))
            ruler = Ruler(float(starts[best]), float(pitches[best]), ruler.count)
        return ruler, float(scores[best]) - self._chance

    def _score(self, starts: Floats, pitches: Floats, counts: Floats) -> Floats:
        snug = snugness(self._span, starts, starts + pitches * counts, pitches)
        return (
            self.clues.score(starts, pitches, counts) + snug + plausibility(starts, pitches, counts)
        )

    def _filling(self) -> Floats:
        """Starts, pitches and counts of the rulers that fill the span, with even padding."""
        choices = [float(self._told)] if self._told else self._counts
        paddings, counts = (grid.ravel() for grid in np.meshgrid(PADDINGS, choices))
        pitches = (self._span.length - 2 * paddings) / counts
        rulers = np.array([self._span.start + paddings, pitches, counts])
        return np.asarray(rulers[:, (paddings < 0.7 * pitches)])

    def _sliding(self, pitch: float) -> Floats:
        """The same for rulers of one pitch at every phase, as long as the span has room for."""
        span = self._span
        before, after = (min(pitch / 2, 3 * slack) for slack in span.slack)
        starts = span.start - before + pitch * np.arange(PHASES) / PHASES
        counts = np.floor((span.end + after - starts) / max(pitch, SMALLEST_PITCH))
        rulers = np.array([starts, np.full(PHASES, pitch), counts])
        return np.asarray(rulers[:, (counts >= FEWEST_CELLS) & (pitch >= SMALLEST_PITCH)])
