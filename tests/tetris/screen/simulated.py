"""A Tetris that draws pixels and takes keys at 60 frames a second, with real games' quirks."""

import random
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.tetris import NO_KICKS, SRS, Piece, Position
from screenbot.tetris.screen.keys import USUAL_KEYS
from tests.support.fakes import FakeKeyboard

FRAME = 1 / 60
CELL, LEFT, TOP = 8, 56, 8
COLOURS = dict(
    zip(
        Piece,
        [
            *((230, 220, 0), (0, 220, 230), (200, 0, 170), (0, 200, 0)),
            *((0, 0, 220), (230, 60, 0), (0, 140, 240)),
        ],
        strict=True,
    )
)


@dataclass(frozen=True)
class Quirks:
    keys: dict = field(default_factory=lambda: dict(USUAL_KEYS))
    cols: int = 10
    rows: int = 20
    kicks: bool = True
    polled: bool = False
    spawn_row: int = 1
    """The row of a new piece's lowest cells."""
    random_spawn: bool = False
    roof: bool = False
    gravity: float = 0.5
    lock_delay: float = 0.5
    repeat: tuple = (0.17, 0.05)
    soft_drop: str = "step"  # or "faster", while held, or "instant"
    soft_drop_locks: bool = False
    entry_delay: float = 0.0
    deaf_for: float = 0.0
    """After a piece appears."""
    clear_seconds: float = 0.0
    flash_seconds: float = 0.0
    """For which rows that have gone still glow."""
    fade_in_seconds: float = 0.0
    """For which a locked piece does not show."""
    false_ghost_seconds: float = 0.0
    """After a clear, for which the ghost of a hidden piece looks like that of another."""
    ghost: bool = True
    ghost_colour: tuple = ()
    previews: int = 3
    garbage_every: int = 0
    goal: int = 0
    piece_after_goal: bool = False
    restart_after: float = 0.0
    lag_frames: int = 1


def without(*actions):
    return {action: key for action, key in USUAL_KEYS.items() if action not in actions}


class SimulatedTetris(FakeKeyboard):
    def __init__(self, clock, quirks=None, seed=0):
        super().__init__(clock)
        self.quirks = quirks = quirks or Quirks()
        self.random = random.Random(seed)
        self.rotation = SRS if quirks.kicks else NO_KICKS
        self.grid = Grid(
            Box(LEFT, TOP, quirks.cols * CELL, quirks.rows * CELL), quirks.cols, quirks.rows
        )
        self.bounds = Box(0, 0, (quirks.cols + 14) * CELL, (quirks.rows + 2) * CELL)
        self.time = clock.now()
        self.paper = (20, 20, 20)
        self.paused = False
        self.locks, self.finished, self.clears = [], [], []
        self.turned_to = None
        self.taps, self.repeats_at, self.polled = [], {}, set()
        self.shown = deque(maxlen=quirks.lag_frames + 1)
        self.drawn = None
        self.locked_at, self.gone_rows = -9, []
        self.new_game()
        self._draw()

    def new_game(self):
        self.stack, self.queue, self.hold = {}, [], None
        self.lines, self.over_at, self.resume_at = 0, None, 0.0
        self._spawn()

    def cells(self, position=None):
        return self.rotation[self.kind].cells(position or self.position) if self.kind else ()

    def picture(self):
        marks = dict.fromkeys(self.stack, "#") | dict.fromkeys(self.cells(), "@")
        cols, rows = range(self.quirks.cols), range(self.quirks.rows)
        return ["".join(marks.get((x, y), ".") for x in cols) for y in rows]

    def pressed(self, key):
        self.taps.append(key)

    def down(self, key):
        self.catch_up()
        super().down(key)

    def up(self, key):
        self.catch_up()
        super().up(key)

    def grab(self, box):
        self.catch_up()
        whole = Frame(self.shown[0], self.clock.now())
        return whole.cropped(box)

    def catch_up(self):
        while self.time + FRAME <= self.clock.now():
            self.time += FRAME
            if not self.paused:
                self._tick()
            self._draw()

    def _tick(self):
        quirks = self.quirks
        actions = self._actions()
        if self.over_at is not None:
            if quirks.restart_after and self.time > self.over_at + quirks.restart_after:
                self.new_game()
            return
        if self.kind is None:
            if self.time >= self.resume_at:
                self._clear_rows()
                self._spawn()
            return
        for action in actions:
            if self.kind and self.time >= self.spawned_at + quirks.deaf_for:
                self._act(action)
        if self.kind:
            self._gravity()

    def _actions(self):
        keys = sorted(self.held - self.polled) if self.quirks.polled else self.taps
        self.taps, self.polled = [], set(self.held)
        delay, every = self.quirks.repeat
        self.repeats_at = {k: t for k, t in self.repeats_at.items() if k in self.held}
        self.repeats_at |= dict.fromkeys(keys, self.time + delay)
        action_of = {key: action for action, key in self.quirks.keys.items()}
        for key, due in self.repeats_at.items():
            if self.time >= due and action_of.get(key) in ("left", "right", "soft_drop"):
                keys, self.repeats_at[key] = [*keys, key], self.time + every
        return [action_of[key] for key in keys if key in action_of]

    def _act(self, action):
        quirks = self.quirks
        if action in ("left", "right"):
            self._move(1 if action == "right" else -1, 0)
        elif action == "rotate_180":
            self._move(0, 0, (self.position.state + 2) % len(self.rotation[self.kind].shapes))
        elif action.startswith("rotate"):
            self._turn(action == "rotate_cw")
        elif action == "hard_drop":
            self.position = self._landing()
            self._lock()
        elif action == "hold" and self.can_hold:
            kind, self.hold = self.hold, self.kind
            self._spawn(kind)
            self.can_hold = False
        elif action == "soft_drop" and quirks.soft_drop == "instant":
            self.position = self._landing()
        elif action == "soft_drop" and quirks.soft_drop == "step":
            landed = not self._move(0, 1)
            if landed and quirks.soft_drop_locks:
                self._lock()

    def _gravity(self):
        quirks = self.quirks
        pushed = quirks.soft_drop == "faster" and quirks.keys.get("soft_drop") in self.held
        self.pushed_for = self.pushed_for + FRAME if pushed else 0
        row_seconds = min(quirks.gravity, 0.03) if self.pushed_for > 0.06 else quirks.gravity
        if self.time - self.fell_at >= row_seconds and self._move(0, 1):
            return
        resting = self._landing() == self.position
        if resting and self.time - self.fell_at >= (quirks.lock_delay or row_seconds):
            self._lock()

    def _fits(self, position):
        top, quirks = (0 if self.quirks.roof else -9), self.quirks
        return all(
            0 <= x < quirks.cols and top <= y < quirks.rows and (x, y) not in self.stack
            for x, y in self.cells(position)
        )

    def _move(self, right, down, state=None):
        column, row, old = self.position
        moved = Position(column + right, row + down, old if state is None else state)
        if not self._fits(moved):
            return False
        self.position = moved
        if down > 0:
            self.fell_at = self.time
        return True

    def _turn(self, clockwise):
        turns, state = self.rotation[self.kind], self.position.state
        after = (state + (1 if clockwise else -1)) % len(turns.shapes)
        if any(self._move(*kick, after) for kick in (turns.cw if clockwise else turns.ccw)[state]):
            self.turned_to = len(self.locks), self.position

    def _is_spin(self):
        column, row, _ = self.position
        corners = [(column + x, row + y) for x in (0, 2) for y in (0, 2)]
        cols, rows = self.quirks.cols, self.quirks.rows
        blocked = sum((x, y) in self.stack or not 0 <= x < cols or y >= rows for x, y in corners)
        has_turned = self.turned_to == (len(self.locks), self.position)
        return self.kind is Piece.T and has_turned and blocked >= 3

    def _landing(self):
        position = self.position
        while self._fits(lower := position._replace(row=position.row + 1)):
            position = lower
        return position

    def _full_rows(self):
        cols, rows = range(self.quirks.cols), range(self.quirks.rows)
        return [y for y in rows if all((x, y) in self.stack for x in cols)]

    def _lock(self):
        is_spin = self._is_spin()
        self.locks.append(self.cells())
        self.stack |= dict.fromkeys(self.cells(), COLOURS[self.kind])
        self.kind, self.locked_at, self.gone_rows = None, self.time, self._full_rows()
        self.clears += [(len(self.gone_rows), is_spin)] * bool(self.gone_rows)
        pause = self.quirks.entry_delay + self.quirks.clear_seconds * bool(self._full_rows())
        self.resume_at = self.time + pause
        if not pause:
            self._clear_rows()
            self._spawn()

    def _clear_rows(self):
        quirks = self.quirks
        for row in self._full_rows():
            self.stack = {(x, y + (y < row)): c for (x, y), c in self.stack.items() if y != row}
            self.lines += 1
        if quirks.garbage_every and len(self.locks) % quirks.garbage_every == 0:
            gap = self.random.randrange(quirks.cols)
            self.stack = {(x, y - 1): c for (x, y), c in self.stack.items()}
            self.stack |= {(x, quirks.rows - 1): (130,) * 3 for x in range(quirks.cols) if x != gap}

    def _spawn(self, kind=None):
        quirks = self.quirks
        if len(self.queue) < 7:
            self.queue += self.random.sample(list(Piece), 7)
        self.kind = kind or self.queue.pop(0)
        turns = self.rotation[self.kind]
        column, state = turns.start(quirks.cols).column, 0
        if quirks.random_spawn:
            column = self.random.randrange(quirks.cols - 3)
            state = self.random.randrange(len(turns.shapes))
        rows = [y for _, y in turns.shapes[state]]
        row = -min(rows) if quirks.roof else quirks.spawn_row - max(rows)
        self.position = Position(column, row, state)
        self.can_hold, self.pushed_for = True, 0
        self.spawned_at = self.fell_at = self.time
        if not self._fits(self.position) or 0 < quirks.goal <= self.lines:
            self.kind, self.over_at = self.kind if quirks.piece_after_goal else None, self.time
            self.finished.append(self.lines)

    def _ghost(self, age):
        kind, position = self.kind, self.position
        is_hidden = all(row < 0 for _, row in self.cells())
        if is_hidden and self.gone_rows and age < self.quirks.false_ghost_seconds:
            self.kind = Piece.T if kind is Piece.O else Piece.O
            self.position = Position(3, -3, 0)
        cells = self.cells(self._landing())
        self.kind, self.position = kind, position
        return cells

    def _draw(self):
        blocks, age = dict(self.stack), self.time - self.locked_at
        if age < self.quirks.flash_seconds:
            cols = range(self.quirks.cols)
            blocks = {(x, y): (190, 190, 190) for x in cols for y in self.gone_rows} | blocks
        if age < self.quirks.fade_in_seconds and not self.gone_rows:
            blocks = {cell: colour for cell, colour in blocks.items() if cell not in self.locks[-1]}
        if self.kind is None and int(self.time * 10) % 2:
            full = self._full_rows()
            blocks = {cell: colour for cell, colour in blocks.items() if cell[1] not in full}
        if self.kind:
            pale = self.quirks.ghost_colour or tuple(
                (a + 2 * b) // 3 for a, b in zip(COLOURS[self.kind], self.paper, strict=True)
            )
            blocks |= dict.fromkeys(self._ghost(age) if self.quirks.ghost else (), pale)
            blocks |= dict.fromkeys(self.cells(), COLOURS[self.kind])
        blocks = {cell: colour for cell, colour in blocks.items() if cell[1] >= 0}
        for n, kind in enumerate(self.queue[: self.quirks.previews]):
            blocks |= _preview(kind, self.quirks.cols + 2, 1 + 3 * n)
        blocks |= _preview(self.hold, -6, 1) if self.hold else {}
        if (blocks, self.paper) == self.drawn:
            self.shown.append(self.shown[-1])
            return
        self.drawn = blocks, self.paper
        image = np.full((int(self.bounds.height), int(self.bounds.width), 3), 70, np.uint8)
        image[TOP : int(self.grid.box.bottom), LEFT : int(self.grid.box.right)] = self.paper
        for (x, y), colour in blocks.items():
            left, top = LEFT + x * CELL, TOP + y * CELL
            image[top : top + CELL - 1, left : left + CELL - 1] = colour
        self.shown.append(image)


def _preview(kind, col, row):
    return {(col + x, row + y): COLOURS[kind] for x, y in SRS[kind].shapes[0]}
