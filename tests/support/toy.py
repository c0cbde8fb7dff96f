"""The smallest game there can be: a white dot that the right arrow moves to the far wall."""

from dataclasses import dataclass, replace

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board, Profile
from screenbot.core.stages import (
    Confidence,
    Game,
    KeyEvent,
    Mark,
    NoBoard,
    Phase,
    Plan,
    Scene,
    Status,
)
from tests.support.fakes import FakeKeyboard

GRID = Grid(Box(40, 30, 80, 40), 8, 4)
PROFILE = Profile(game="toy", board=Board.of(GRID), keys={"right": "right"})
HOLD_SECONDS = 0.1
FLOOR = 60


def screenshot(col, grid=GRID, name=""):
    """With no `col`, the board is covered."""
    image = np.zeros((120, 200, 3), np.uint8)
    if col is not None:
        for box, shade in ((grid.box, FLOOR), (grid.cell_box((col, 1)), 255)):
            left, top, width, height = box.pixels()
            image[top : top + height, left : left + width] = shade
    return Frame(image, name=name)


class ToyScreen(FakeKeyboard):
    bounds = Box(0, 0, 200, 120)

    def __init__(self, clock):
        super().__init__(clock)
        self.col, self.covered, self.grid = 0, False, GRID

    def pressed(self, key):
        if key == "right":
            self.col = min(self.col + 1, GRID.cols - 1)
        elif key == "enter":
            self.col, self.covered = 0, False

    def grab(self, box):
        assert self.bounds.contains(box)
        frame = screenshot(None if self.covered else self.col, self.grid)
        return replace(frame, time=self.clock.now()).cropped(box)

    def downs(self):
        return [key for _, what, key in self.log if what == "down"]


@dataclass(frozen=True)
class Dot:
    col: int
    grid: Grid
    confidence = Confidence()

    def as_json(self):
        return {"body": [(self.col, 1)], "food": [], "walls": []}

    def picture(self):
        cols, rows = range(self.grid.cols), range(self.grid.rows)
        return ["".join("@" if (c, r) == (self.col, 1) else "." for c in cols) for r in rows]


class Tracker:
    def __init__(self, profile):
        self.grid = profile.grid

    def read(self, frame, keys=()):
        boxes = [self.grid.cell_box((col, 1)).grown(-3) for col in range(self.grid.cols)]
        shades = [int(frame.cropped(box).image.min()) for box in boxes]
        if min(shades) < FLOOR or max(shades) < 255:
            return NoBoard("there is no dot")
        return Dot(shades.index(255), self.grid)

    def move(self, profile):
        self.grid = profile.grid

    def taught(self, profile):
        return profile


class Pilot:
    """It presses whatever it sees, so that only the loop stands between it and the keyboard."""

    def __init__(self, profile, options):
        self.status = Status()
        self.interruptions = 0
        self.down, self.next_at = False, 0.0

    def step(self, seen, captured, now):
        if isinstance(seen, Dot):
            phase = Phase.LOST if seen.col == GRID.cols - 1 else Phase.PLAYING
            self.status = Status(phase, seen.col, advise(seen))
        if now < self.next_at or self.status.phase is Phase.LOST:
            return [KeyEvent("right", False)] if self.down and now >= self.next_at else []
        self.down, self.next_at = not self.down, now + HOLD_SECONDS
        return [KeyEvent("right", self.down, captured if self.down else None)]

    def interrupt(self):
        self.interruptions += 1
        self.down = False

    def taught(self, profile):
        return profile.changed(description="taught")


def advise(seen):
    return Plan("right", "right", ((seen.col + 1, 1),))


def learn(frames, profile, corrections):
    if isinstance(Tracker(profile).read(frames[-1]), NoBoard):
        raise Unsure("There is no dot in that box.")
    return profile.changed(description=" ".join(f"{c.cell}{c.mark}" for c in corrections))


GAME = Game(
    kind="toy",
    profile_type=Profile,
    usual_keys={"left": "left", "right": "right", "hard_drop": "space"},
    marks=(Mark.EMPTY, Mark.MOVER, Mark.FOOD),
    learn=learn,
    tracker=Tracker,
    pilot=Pilot,
    adviser=lambda profile, solver: advise,
    warm_up=lambda solver: None,
    simulate=lambda solver: (Scene({(col, 1): 1}, Dot(col, GRID).picture()) for col in range(8)),
    panels=("next",),
)
