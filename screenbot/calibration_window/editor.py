"""A calibration being corrected. It knows nothing of windows, mice or keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from screenbot.calibrate.fit import Hints, best_guess, with_edges
from screenbot.calibration_window.key_choice import KeyChoice
from screenbot.calibration_window.stills import are_still, without_looks
from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput, Unsure
from screenbot.core.geometry import Box, Cell, Grid
from screenbot.core.profile import MAX_CELLS_PER_SIDE, SMALLEST_CELL, Area, Board, Profile, Restart
from screenbot.core.stages import Correction, Game, Mark, NoBoard, StateEstimate

BOARD = "board"
FIRST_SIZE = (10, 20)
NO_BOX = "Drag a box around the playable cells."


@dataclass(frozen=True, slots=True)
class _Edits:
    """All that undo brings back."""

    boxes: dict[str, Box | None]
    size: tuple[int, int]
    size_chosen: bool
    corrections: dict[tuple[int, Cell], Mark]
    keys: KeyChoice
    restart: Restart


class Editor:
    """A change marks the reading `stale`, and `reread` brings it up to date."""

    def __init__(
        self, game: Game[Any, Any], frames: Sequence[Frame], base: Profile, guess: Grid | None
    ) -> None:
        self.game, self.frames = game, frames
        self.keys, self.restart = KeyChoice.of(base, game.usual_keys), base.restart
        self.size = (guess.cols, guess.rows) if guess else FIRST_SIZE
        self.frame_index = len(frames) - 1
        self.doubt = NO_BOX
        self.stale = True
        self.lacks_looks = False
        """Whether the board would be saved on the person's word alone."""
        self._base, self._guess = base, guess
        self._size_chosen = False
        self._boxes: dict[str, Box | None] = {BOARD: guess.box if guess else None}
        """What the person has drawn or cleared. Learning looks for the other panels."""
        self._corrections: dict[tuple[int, Cell], Mark] = {}
        self._learnt: Profile | None = None
        self._readings: list[StateEstimate | NoBoard] = []
        self._steps = [self._edits()]
        """The edits as they stood at first, and after each gesture."""

    @property
    def frame(self) -> Frame:
        return self.frames[self.frame_index]

    @property
    def grid(self) -> Grid | None:
        box = self._boxes[BOARD]
        return Grid(box, *self.size) if box else None

    @property
    def seen(self) -> StateEstimate | NoBoard | None:
        return None if self.stale or not self._readings else self._readings[self.frame_index]

    def box(self, name: str) -> Box | None:
        if name in self._boxes:
            return self._boxes[name]
        found = self._learnt.panels.get(name) if self._learnt else None
        return found.box if found else None

    def end_step(self) -> None:
        """Make all changes since the last call one step for `undo`."""
        if (edits := self._edits()) != self._steps[-1]:
            self._steps.append(edits)

    def undo(self) -> None:
        self.end_step()
        if len(self._steps) == 1:
            return
        self._steps.pop()
        edits = self._steps[-1]
        self._boxes, self._corrections = dict(edits.boxes), dict(edits.corrections)
        self.size, self._size_chosen = edits.size, edits.size_chosen
        self.keys, self.restart, self.stale = edits.keys, edits.restart, True

    def take_frames(self, frames: Sequence[Frame], guess: Grid | None) -> None:
        """The new guess replaces only a board that the person has not touched."""
        self.frames, self.frame_index, self.stale = frames, len(frames) - 1, True
        self._corrections.clear()  # they were about cells of the old frames
        steps = (replace(edits, corrections={}) for edits in self._steps)
        self._steps = [edits for edits, _ in groupby(steps)]
        if guess and self.grid in (None, self._guess):
            self._guess, self._boxes[BOARD] = guess, guess.box
            if not self._size_chosen:
                self.size = guess.cols, guess.rows
        self.end_step()

    def set_box(self, name: str, box: Box | None) -> None:
        box = box and box.clipped(self.frame.box)
        if box is None or min(box.width, box.height) >= 2 * SMALLEST_CELL:
            self._boxes[name] = box
            self.stale = True

    def resize(self, more_cols: int, more_rows: int) -> None:
        size = self.size[0] + more_cols, self.size[1] + more_rows
        if all(2 <= cells <= MAX_CELLS_PER_SIDE for cells in size):
            self.size, self._size_chosen, self.stale = size, True, True
            self._corrections.clear()

    def snap(self) -> None:
        """Refine the box from the frames, and count its cells unless the person has."""
        box = self._boxes[BOARD]
        guess = best_guess(self.game, self.frames, Hints(box))
        # A box with a size is taken almost as it is, so that is asked only if the count differs.
        if self._size_chosen and (guess is None or (guess.cols, guess.rows) != self.size):
            guess = best_guess(self.game, self.frames, Hints(box, self.size))
        if guess:
            self.size = guess.cols, guess.rows
            self.set_box(BOARD, guess.box)
        self._corrections.clear()

    def turn_frame(self, step: int) -> None:
        self.frame_index = (self.frame_index + step) % len(self.frames)

    def corrected_cells(self) -> dict[Cell, Mark]:
        return {cell: m for (at, cell), m in self._corrections.items() if at == self.frame_index}

    def relabel(self, cell: Cell) -> None:
        """Give a cell the next label after the one that it has."""
        marks, seen, present = self.game.marks, self.seen, Mark.EMPTY
        if seen is not None and not isinstance(seen, NoBoard):
            present = Mark(seen.picture()[cell[1]][cell[0]])
        present = self.corrected_cells().get(cell, present)
        index = marks.index(present) + 1 if present in marks else 0
        self._corrections[self.frame_index, cell] = marks[index % len(marks)]
        self.stale = True

    def set_key(self, action: str, key: str | None) -> None:
        """None says that the game lacks this action."""
        self.keys = self.keys.without(action) if key is None else self.keys.with_key(action, key)

    def set_restart_key(self, key: str | None) -> None:
        self.restart = Restart(click=self.restart.click, keys=(key,) if key else ())

    def set_restart_click(self, point: tuple[float, float] | None) -> None:
        click = point and (round(point[0]), round(point[1]))
        self.restart = Restart(click=click, keys=self.restart.keys)

    def reread(self) -> None:
        self.stale, self._learnt, self._readings = False, None, []
        self.lacks_looks = False
        try:
            self._learnt = self._learn()
        except (Unsure, BadInput) as doubt:
            self.doubt = str(doubt)
            return
        self.doubt = ""
        if not self.lacks_looks:
            tracker = self.game.tracker(self._learnt)
            self._readings = [tracker.read(frame) for frame in self.frames]

    def result(self) -> Profile | None:
        """None while there is a `doubt`: a wrong profile is never saved as a good one."""
        if self.stale:
            self.reread()
        return self._learnt and with_edges(self._learnt, self.frames).changed(
            keys=dict(self.keys.named), seek_keys=self.keys.is_partial, restart=self.restart
        )

    def _edits(self) -> _Edits:
        boxes, corrections = dict(self._boxes), dict(self._corrections)
        return _Edits(boxes, self.size, self._size_chosen, corrections, self.keys, self.restart)

    def _learn(self) -> Profile:
        grid = self.grid
        if grid is None:
            raise Unsure(NO_BOX)
        if min(grid.cell_width, grid.cell_height) < SMALLEST_CELL:
            raise Unsure("The cells are too small. Widen the box, or lower the columns or rows.")
        drawn = {name: box for name, box in self._boxes.items() if name != BOARD}
        given = {name: Area.around(box) for name, box in drawn.items() if box}
        corrections = [
            Correction(self.frames[index], cell, mark)
            for (index, cell), mark in self._corrections.items()
        ]
        base = self._base.changed(board=Board.of(grid), panels=given)
        try:
            learnt: Profile = self.game.learn(self.frames, base, corrections)
        except Unsure:
            if not are_still(self.frames, grid) or (bare := without_looks(base)) is None:
                raise
            self.lacks_looks = True
            return bare
        found = {name: area for name, area in learnt.panels.items() if name not in drawn}
        return learnt.changed(panels=found | given)
