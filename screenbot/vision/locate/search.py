"""From evidence to the likeliest boards."""

import math
from collections.abc import Iterator
from dataclasses import replace

from screenbot.vision.locate.candidate import Candidate, candidate_of
from screenbot.vision.locate.evidence import Evidence
from screenbot.vision.locate.extent import Extent, best_extent
from screenbot.vision.locate.fields import framed_fields, windows
from screenbot.vision.locate.lattice import fit_lattice
from screenbot.vision.locate.priors import Sizes
from screenbot.vision.locate.ruler import Field, Lattice, bounds_of
from screenbot.vision.locate.visits import busiest_part

MOST_FIELDS = 8
ROUNDS = 3


def find_boards(evidence: Evidence, sizes: Sizes) -> list[Candidate]:
    """Every different board that the evidence suggests, best first."""

    def promise(field: Field) -> float:
        activity = float(evidence.moved.inside(bounds_of(field)).solid_weights.sum())
        return (0.1 + activity) / math.pow(field[0].length * field[1].length, 0.25)

    fields = sorted(framed_fields(evidence), key=promise, reverse=True)[:MOST_FIELDS]
    tried: set[tuple[int, ...]] = set()
    found = [c for f in [*fields, *windows(evidence)] for c in _settle(evidence, f, sizes, tried)]
    distinct: list[Candidate] = []
    # One board is often reached from several fields, of which the best framed leaves least doubt.
    for candidate in sorted(found, key=lambda board: (board.doubt() is not None, -board.score)):
        if not any(candidate.is_like(kept.grid) for kept in distinct):
            distinct.append(candidate)
    return sorted(distinct, key=lambda board: -board.score)


def _settle(
    evidence: Evidence, field: Field, sizes: Sizes, tried: set[tuple[int, ...]]
) -> Iterator[Candidate]:
    """Fit cells to the field and the field to the cells, in turn, until they agree."""
    for _ in range(ROUNDS):
        if _key(field) in tried:
            return
        tried.add(_key(field))
        fit = fit_lattice(evidence, field, sizes)
        if fit is None:
            return
        core = busiest_part(evidence.moved, fit.lattice)
        start = fit.lattice if field[0].whole else core or fit.lattice
        across, down = _extents(evidence, start, core, sizes)
        lattice, spans = (across.ruler, down.ruler), (across.span, down.span)
        # A frame that is drawn over the outer cells leaves a field too small for them.
        if field[0].whole and (_same(fit.lattice, lattice) or _key(spans) == _key(field)):
            yield candidate_of(evidence, replace(fit, lattice=lattice), (across, down))
            return
        field = spans


def _key(field: Field) -> tuple[int, ...]:
    return tuple(round(n / 2) for n in bounds_of(field))


def _extents(
    evidence: Evidence, lattice: Lattice, core: Lattice | None, sizes: Sizes
) -> tuple[Extent, Extent]:
    left, top, right, bottom = bounds_of(core or lattice)
    home = (left + right) / 2, (top + bottom) / 2
    for _ in range(ROUNDS):
        across = best_extent(evidence, lattice, home[0], sizes, 0)
        down = best_extent(evidence, (across.ruler, lattice[1]), home[1], sizes, 1)
        before, lattice = lattice, (across.ruler, down.ruler)
        if _same(before, lattice):
            break
    return across, down


def _same(one: Lattice, other: Lattice) -> bool:
    return all(abs(a - b) < 1 for a, b in zip(bounds_of(one), bounds_of(other), strict=True))
