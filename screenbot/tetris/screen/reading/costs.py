"""How unlike a block, a piece or a ghost each cell of a frame looks."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from screenbot.tetris.screen.reading.appearance import Cells
from screenbot.tracking.beam import CellCosts

BLOCK, PIECE, GHOST, BLUR = "block", "piece", "ghost", "blur"
FULL_ROW, FADING = "full row", "fading"


class Evidence(NamedTuple):
    """A label's cost, as a log of odds, on each kind of cell."""

    blank: float
    marked: float
    filled: float
    bold: float
    block_tint: float
    ghost_tint: float

    def discounted(self, trust: float) -> "Evidence":
        """Among many stray marks, a mark in no known tint says little."""
        marked, filled, bold = (cost * trust for cost in self[1:4])
        return Evidence(self.blank, marked, filled, bold, self.block_tint, self.ghost_tint)


EVIDENCE = {
    BLOCK: Evidence(4.5, 0.2, -1.5, -2.5, -4.5, 1.0),
    PIECE: Evidence(4.5, -0.6, -1.5, -2.5, -4.5, 1.0),
    GHOST: Evidence(1.0, -1.2, -1.5, -2.5, -4.2, -3.2),
    BLUR: Evidence(1.0, -0.7, -0.7, -0.7, -3.7, 0.0),  # the cells that a gliding piece is entering
    FULL_ROW: Evidence(0.0, 0.0, -1.5, -2.5, -4.5, 0.0),  # it may blink or break up
    # Effects can look like anything, so they must lose to a stack that explains the same blocks.
    FADING: Evidence(0.0, 0.0, -1.5, -2.5, -3.7, 0.0),
}
BOLD_GHOST = EVIDENCE[GHOST]._replace(block_tint=-4.5)
OMITTED = Evidence(0.0, 0.5, 1.5, 2.5, 4.5, 0.5)
USUAL_STRAYS = 10  # cells of unknown tint outside the stack: a new piece and its ghost
STEADY_SECONDS, STRANGE_SECONDS = 0.25, 1.5  # for a known look and for any other: beyond an effect


class Steady(NamedTuple):
    """The cells that have been so for longer than sparks, flashes and words last."""

    empty: int
    filled: int
    marked: int


class SteadinessFilter:
    """Remembers the cells of the last frames."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, int, int, int, int]] = deque()

    def note(self, cells: Cells, now: float | None) -> Steady:
        if now is None:
            return Steady(0, 0, 0)
        frames, empty = self._frames, cells.well.board & ~cells.marked | cells.ghosts
        frames.append((now, empty, cells.blocks, cells.filled & ~cells.ghosts, cells.marked))
        while len(frames) > 1 and frames[1][0] <= now - STRANGE_SECONDS:
            frames.popleft()
        empty, blocks = self._throughout(now - STEADY_SECONDS, 1)
        filled, marked = self._throughout(now - STRANGE_SECONDS, 3)
        return Steady(empty, blocks | filled, marked)

    def _throughout(self, since: float, field: int) -> tuple[int, int]:
        """What this field and the next have had in every frame that has shown since then."""
        first = second = -1
        for frame in reversed(self._frames):
            first, second = first & int(frame[field]), second & int(frame[field + 1])
            if frame[0] <= since:
                return first, second
        return 0, 0


@dataclass(frozen=True)
class TetrisCosts(CellCosts):
    """The same costs by cell for the beam, and by mask for the search."""

    cells: Cells
    steady: Steady
    kinds: tuple[int, ...]
    """The cells of each kind, in the order of `Evidence`."""
    evidence: dict[str, Evidence]

    def total(self, label: str, mask: int) -> float:
        pairs = zip(self.evidence[label], self.kinds, strict=True)
        return sum([cost * (mask & kind).bit_count() for cost, kind in pairs]) if mask else 0.0


def costs_of(cells: Cells, steady: Steady, stack: int) -> TetrisCosts:
    well, known = cells.well, cells.blocks | cells.ghosts
    faint, bold = cells.marked & ~cells.filled & ~known, cells.bold & ~known
    pale = cells.filled & ~known & ~bold
    kinds = (well.board & ~cells.marked, faint, pale, bold, cells.blocks, cells.ghosts)
    listed = [well.cells(kind) for kind in kinds[1:]]
    strays = (cells.marked & ~known & ~stack & ~well.around(cells.filled)).bit_count()
    trust = 1 / (1 + max(0, strays - USUAL_STRAYS) / USUAL_STRAYS)
    usual = EVIDENCE | {GHOST: BOLD_GHOST} if cells.bold_ghost else EVIDENCE
    evidence = {label: costs.discounted(trust) for label, costs in usual.items()}

    def by_cell(costs: Evidence) -> dict[tuple[int, int], float]:
        return {cell: cost for cost, kind in zip(costs[1:], listed, strict=True) for cell in kind}

    likely = by_cell(OMITTED)
    for cell in well.cells(faint & well.around(cells.filled)):  # blocks bleed and glow
        del likely[cell]
    labels = {label: by_cell(costs) for label, costs in evidence.items()}
    blank = {label: costs.blank for label, costs in evidence.items()}
    return TetrisCosts(labels, blank, likely, cells, steady, kinds, evidence)
