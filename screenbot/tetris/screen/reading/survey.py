"""Finding the next and hold panels: places near the board whose tetromino changes with play."""

from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box
from screenbot.core.profile import Area
from screenbot.tetris.pieces import Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.previews import (
    CELL,
    INK_LEVELS,
    LEAST_SCALE,
    Preview,
    ScaledView,
    commonest_colours,
    contrast_with,
    overlap,
    previews_on,
)

NEXT, HOLD = "next", "hold"
MOST_LOOKS = 12
PAPERS, LEAST_PAPER_SHARE = 4, 0.005
QUEUE_GAP = 2.6  # preview cells between two pieces of one queue, at most
PANEL_CELLS = 4.3  # a panel must hold an I that lies either way


@dataclass(eq=False)
class Slot:
    """One place that shows a piece."""

    box: Box
    shown: dict[int, Preview] = field(default_factory=dict)
    """By the number of the look."""

    @property
    def cell(self) -> float:
        return float(np.median([preview.cell for preview in self.shown.values()]))

    @property
    def is_print(self) -> bool:
        """Digits pass for an O or an I, but a tiny one, or of no steady size."""
        cells = [preview.cell for preview in self.shown.values()]
        plain = all(preview.kind in "OI" for preview in self.shown.values())
        return plain and min(cells) < LEAST_SCALE * max(CELL, 1.5 * max(cells))

    def kinds(self, looks: int) -> list[Piece | None]:
        return [self.shown[n].kind if n in self.shown else None for n in range(looks)]


class PanelFinder:
    """Notes the tetrominoes around the board for each of the first pieces."""

    def __init__(self, profile: TetrisProfile) -> None:
        self._grid, self._around = profile.grid, profile.surroundings
        self._slots: list[Slot] = []
        self._falling: list[Piece] = []
        self._sheets: list[ScaledView] = []
        self._last: tuple[int, Piece] | None = None

    @property
    def looks(self) -> int:
        return len(self._falling)

    def note(self, frame: Frame, seen: TetrisEstimate) -> None:
        """Look around once for each piece, as soon as its kind is known."""
        if seen.pose is None or self.looks >= MOST_LOOKS:
            return
        turn = seen.locks, seen.pose.shape.kind
        around = frame.cropped(self._around)
        if turn == self._last or (self._sheets and around.box != self._sheets[0].box):
            return
        self._last, sheet = turn, ScaledView.of(around, self._grid)
        papers = commonest_colours(sheet.image[::3, ::3].reshape(-1, 3), PAPERS, LEAST_PAPER_SHARE)
        for preview in previews_on(sheet.without(self._grid.box), papers):
            self._file(preview)
        self._falling.append(turn[1])
        self._sheets.append(sheet)

    def _file(self, preview: Preview) -> None:
        slot = next((slot for slot in self._slots if overlap(slot.box, preview.box)), None)
        if slot is None:
            self._slots.append(slot := Slot(preview.box))
        slot.box = slot.box.union(preview.box)
        slot.shown[self.looks] = preview

    def panels(self) -> dict[str, Area]:
        changing = [slot for slot in self._slots if not slot.is_print and self._changes(slot)]
        first = max(changing, key=self._foretold, default=None)
        if first is None or 3 * self._foretold(first)[0] < self.looks - 1:
            return {}
        queue = self._queue_from(first)
        found = {NEXT: queue}
        others = [s for s in changing if s not in queue and s.cell > LEAST_SCALE * first.cell]
        hold = max(others, key=lambda slot: (self._held(slot, first), slot.cell), default=None)
        if hold and self._held(hold, first) > 0:
            found[HOLD] = [hold]
        return {name: self._area(slots) for name, slots in found.items()}

    def _changes(self, slot: Slot) -> bool:
        """Whether the pixels change, and not only what is made of them."""
        left, top, width, height = slot.box.pixels()
        crops = [s.image[top : top + height, left : left + width] for s in self._sheets]
        moved = (
            np.abs(a.astype(np.int16) - b).max(axis=2) > INK_LEVELS[0] for a, b in pairwise(crops)
        )
        return len(set(slot.kinds(self.looks))) > 1 and any(each.mean() > 0.1 for each in moved)

    def _foretold(self, slot: Slot) -> tuple[int, int]:
        """How often the slot showed the piece that came next, then how often it showed any."""
        kinds = slot.kinds(self.looks)
        return sum(a == b for a, b in zip(kinds, self._falling[1:], strict=False)), len(slot.shown)

    def _held(self, slot: Slot, first: Slot) -> int:
        """Above 0 if the slot takes pieces out of play, and is never empty again."""
        kinds, coming = slot.kinds(self.looks), first.kinds(self.looks)
        steps = zip(pairwise(kinds), self._falling, coming, strict=False)
        changes = [bool(now) and now in played for (was, now), *played in steps if now != was]
        return sum(changes) - 2 * changes.count(False)

    def _queue_from(self, first: Slot) -> list[Slot]:
        """`first`, and the slots below it or to its right that are nearly always full."""
        queue = [first]
        rest = [slot for slot in self._slots if 2 * len(slot.shown) > self.looks]
        while True:
            last = queue[-1]
            reach = last.box.grown(QUEUE_GAP * last.cell)
            near = [s for s in rest if s not in queue and overlap(reach, s.box)]
            following = [slot for slot in near if self._feeds(slot, last)]
            if not following:
                return queue
            queue.append(min(following, key=lambda slot: slot.box.top + slot.box.left))

    def _feeds(self, slot: Slot, ahead: Slot) -> bool:
        pairs = zip(slot.kinds(self.looks), ahead.kinds(self.looks)[1:], strict=False)
        return 2 * sum(a == b for a, b in pairs) >= self.looks - 1 and self._changes(slot)

    def _area(self, slots: list[Slot]) -> Area:
        """The slots' box, grown over blank paper until any piece would fit in it."""
        box, cell = reduce(Box.union, (slot.box for slot in slots)), slots[0].cell
        left, top, width, height = box.pixels()
        sheets = self._sheets
        ring = np.concatenate([_edge(s.image, box.grown(2)) for s in sheets])
        paper = commonest_colours(ring, 1)[0]
        inked = np.max([contrast_with(s.image, paper) for s in sheets], axis=0) > INK_LEVELS[1]
        wide, tall = (round(max(cell, PANEL_CELLS * cell - side)) for side in (width, height))
        before, after = _blank_runs(inked[top : top + height].any(axis=0), left, width, wide)
        left, width = left - before, width + before + after
        before, after = _blank_runs(inked[:, left : left + width].any(axis=1), top, height, tall)
        return Area.around(
            sheets[0].on_screen(Box(left, top - before, width, height + before + after))
        )


def _edge(image: Image, box: Box) -> Image:
    left, top, width, height = box.clipped(Box(0, 0, image.shape[1], image.shape[0])).pixels()
    crop = image[top : top + height, left : left + width]
    return np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])


def _blank_runs(inked: Image, start: int, length: int, most: int) -> tuple[int, int]:
    """How many blank lines, up to `most`, come before and after a span. Its fringe is blank."""
    runs = []
    for side in (inked[:start][::-1], inked[start + length :]):
        fringe = min(1, len(side))
        runs.append(fringe + int(np.argmax([*side[fringe:most], True])))
    return runs[0], runs[1]
