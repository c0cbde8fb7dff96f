"""What the pilot's routines share: the latest view, the time, the keys and what is known.

A routine is a generator. Each `yield` hands control back to the loop for a few milliseconds, so it
reads from top to bottom and still never sleeps.
"""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.fingers import Fingers
from screenbot.tetris.screen.gauge import Gauge
from screenbot.tetris.screen.mechanics import Mechanics
from screenbot.tetris.screen.pace import SURE_TAP, Pace
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.sighting import TetrisSighting
from screenbot.tetris.screen.well import Pose, Well

T = TypeVar("T")
Routine = Generator[None, None, T]

DROPS = (Action.SOFT_DROP, Action.HARD_DROP)


class Seat:
    def __init__(self, profile: TetrisProfile) -> None:
        self.keys = {Action(action): key for action, key in profile.keys.items()}
        self.fingers = Fingers()
        self.pace = Pace(profile.timing)
        self.gauge = Gauge(profile.timing)
        self.mechanics = Mechanics(profile.rules)
        self.well = Well(profile.grid.cols, profile.grid.rows)
        self.seen = TetrisSighting(self.well, 0, 0, 0, (), foreseen=False)
        self.now = self.captured = 0.0
        self.missed_keys = 0
        self.stack = 0
        """The stack that the present piece is being played on."""
        self.kind: Piece | None = None
        """The present piece, once known."""
        self._pushed_until = 0.0
        self._fresh = False

    def show(self, seen: TetrisSighting, captured: float) -> None:
        if (seen.stack, seen.poses) != (self.seen.stack, self.seen.poses):
            self.captured, self._fresh = captured, True
            self.gauge.watch(seen, captured, captured < self._pushed_until)
        self.seen = seen

    @property
    def same_piece(self) -> bool:
        return self.seen.stack == self.stack

    @property
    def poses(self) -> list[Pose]:
        poses = self.seen.poses
        return [pose for pose in poses if pose.shape.kind is self.kind] or list(poses)

    @property
    def pose(self) -> Pose | None:
        poses = self.poses
        return poses[0] if len(poses) == 1 else None

    def fall(self, pose: Pose) -> int:
        return self.well.fall(self.well.stamp(pose), self.stack)

    def until(self, done: Callable[[], object], seconds: float) -> Routine[bool]:
        """Wait for `done`, for at most `seconds` after the last key has gone down."""
        began = self.now
        while not done():
            waited = self.now - max(began, self.fingers.last_press)
            if waited >= seconds and not self.fingers.sending:
                self._fresh = False  # what is sent next answers the silence
                return False
            yield
        return True

    def change(self, seconds: float) -> Routine[bool]:
        """Wait for the piece or the stack to change."""
        before = self.seen.piece, self.seen.stack
        return (
            yield from self.until(lambda: (self.seen.piece, self.seen.stack) != before, seconds)
        )

    def wait(self, seconds: float) -> Routine[None]:
        yield from self.until(lambda: False, seconds)

    def press(self, *lanes: Sequence[Action], seconds: float | None = None) -> None:
        keys = [[self.keys[action] for action in lane] for lane in lanes]
        self.fingers.tap(keys, seconds or self.pace.tap, self._cause())
        if any(action in DROPS for lane in lanes for action in lane):
            self.pushing()

    def press_firmly(self, action: Action) -> None:
        """For a key whose loss would cost much time."""
        self.press([action], seconds=max(self.pace.tap, SURE_TAP))

    def hold(self, action: Action) -> None:
        self.fingers.hold(self.keys[action], self._cause())

    def pushing(self) -> None:
        self._pushed_until = self.now + self.pace.patience

    def _cause(self) -> float | None:
        fresh, self._fresh = self._fresh, False
        return self.captured if fresh else None
