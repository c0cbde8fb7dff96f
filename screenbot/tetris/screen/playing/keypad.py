"""Pressing the key for an action, and waiting for its effect."""

import math
from collections.abc import Callable, Sequence

from screenbot.control.key_map import SILENT, KeyMap
from screenbot.control.scheduler import KeyScheduler
from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.observation import Observation, Routine
from screenbot.tetris.screen.playing.pace import SURE_TAP, Pace
from screenbot.tetris.screen.profile import TetrisProfile


class Keypad:
    """Sends actions by the likeliest keys, at the pace that the game takes."""

    def __init__(self, profile: TetrisProfile) -> None:
        self.map, self.pace = KeyMap(profile.keys), Pace(profile.timing)
        self.scheduler = KeyScheduler()
        self._answered = -math.inf
        """The capture time of the latest change that a key has answered, or that is past that."""

    def has(self, action: Action) -> bool:
        return action in self.map.keys

    def silent(self, action: Action) -> None:
        """Its key had no effect, though the game was running."""
        if self.has(action):
            self.map.weigh(self.map.keys[action], action, SILENT)

    def press(self, view: Observation, *lanes: Sequence[Action], least: float = 0.0) -> None:
        keys = [self._keys(lane) for lane in lanes]
        self.scheduler.tap(keys, max(least, self.pace.tap), self._cause(view))

    def press_firmly(self, view: Observation, action: Action) -> None:
        """For a key whose loss would cost much time."""
        self.press(view, [action], least=SURE_TAP)

    def repeat(self, action: Action) -> None:
        """One tap of a series, which answers nothing on the screen."""
        self.scheduler.tap([self._keys([action])], self.pace.tap, None)

    def hold(self, view: Observation, action: Action) -> None:
        for key in self._keys([action]):
            self.scheduler.hold(key, self._cause(view))

    def until(
        self, view: Observation, done: Callable[[TetrisEstimate], object], seconds: float
    ) -> Routine[Observation]:
        """Wait for `done`, for at most `seconds` after the last key has gone down."""
        began, keys = view.now, self.scheduler
        while not done(view.seen):
            if view.now - max(began, keys.last_press) >= seconds and not keys.sending:
                self._answered = view.captured  # what is sent next answers the silence
                break
            view = yield
        return view

    def until_moved(self, view: Observation, seconds: float) -> Routine[Observation]:
        poses = view.seen.poses
        return (yield from self.until(view, lambda seen: seen.poses != poses, seconds))

    def wait(self, view: Observation, seconds: float) -> Routine[Observation]:
        return (yield from self.until(view, lambda _: False, seconds))

    def _keys(self, actions: Sequence[Action]) -> list[str]:
        """A key may have been given up since its action was planned."""
        return [self.map.keys[action] for action in actions if self.has(action)]

    def _cause(self, view: Observation) -> float | None:
        answered, self._answered = self._answered, view.captured
        return view.captured if view.captured > answered else None
