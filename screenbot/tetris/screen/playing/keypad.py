"""Pressing the key for an action, and waiting for its effect."""

import math
from collections.abc import Callable, Sequence
from itertools import count

from screenbot.control.frame_clock import FRAME, FrameClock
from screenbot.control.key_map import SILENT, KeyMap
from screenbot.control.scheduler import KeyScheduler
from screenbot.core.stages import KeyEvent
from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import HALF_TURN, SHIFTS
from screenbot.tetris.screen.playing.hearing import Hearing
from screenbot.tetris.screen.playing.observation import Observation, Routine
from screenbot.tetris.screen.playing.pace import SURE_TAP, Pace
from screenbot.tetris.screen.profile import TetrisProfile

MOMENT = 1e-4  # seconds
LONGEST_PROBE = 5  # times the usual wait for a key


class Keypad:
    """Sends actions by the likeliest keys, at the pace that the game takes."""

    def __init__(self, profile: TetrisProfile) -> None:
        keys = dict(profile.keys)
        self.rare = KeyMap({HALF_TURN: keys.pop(HALF_TURN)} if HALF_TURN in keys else {})
        """Keys that stand for no `Action`, and that play can do without."""
        self.map, self.pace = KeyMap(keys), Pace(profile.timing)
        self.scheduler, self.hearing = KeyScheduler(), Hearing(self.map)
        self.frames = FrameClock()
        self._wake_at = math.inf
        self._answered = -math.inf
        """The capture time of the latest change that a key has answered, or that is past that."""

    @property
    def due(self) -> float:
        """When the loop should next turn, whether or not the screen changes."""
        return min(self.scheduler.due, self._wake_at)

    def catch_up(self, view: Observation, at: float | None = None) -> Routine[Observation]:
        """Take the next turn `at` the latest, or at once.

        After slow work that tells the time, since a tap timed from before it would be short.
        """
        self._wake_at = view.now + MOMENT if at is None else at if at > view.now else math.inf
        try:
            return (yield)
        finally:
            self._wake_at = math.inf

    def has(self, action: Action) -> bool:
        return action in self.map.keys

    def silent(self, action: Action) -> None:
        """Its key had no effect, though the game was running."""
        if self.has(action) and not self.hearing.is_deaf:
            self.map.weigh(self.map.keys[action], action, SILENT)

    def events(self, now: float) -> list[KeyEvent]:
        scheduler, keys = self.scheduler, self.hearing.unanswered

        def may_press(key: str) -> bool:
            if is_allowed := self.hearing.may_press(key, now):
                keys.sent(key, now)
            return is_allowed

        is_overdue = now - keys.last_at > self.pace.patience
        if is_overdue and not all(map(keys.allows, scheduler.next_keys)):
            scheduler.stop()
        return scheduler.events(now, may_press)

    def await_answer(self, view: Observation, least: int = 2) -> Routine[tuple[Observation, bool]]:
        """After `least` keys with no effect, shift to and fro until one has.

        With True if the game was deaf. Two such shifts leave a caret where it was.
        """
        hearing, was_deaf = self.hearing, False
        shifts = [shift for shift in SHIFTS if self.map.is_proven(shift)]
        for tries in count():
            was_deaf |= hearing.is_deaf
            well, stack, poses = view.seen.well, view.seen.stack, view.seen.poses
            free = [
                s for s in shifts if any(well.fits(p.moved(SHIFTS[s], 0), stack) for p in poses)
            ]
            if len(hearing.unanswered.keys) < least or not (free or (shifts and hearing.is_deaf)):
                break
            choices = free or shifts
            self.press_firmly(view, choices[tries % len(choices)])
            view = yield
            seconds = self.pace.patience * min(tries + 1, LONGEST_PROBE)
            view = yield from self.until(view, lambda _: not hearing.unanswered.keys, seconds)
        if tries:
            self.scheduler.stop()
        return view, was_deaf

    def press(self, view: Observation, *lanes: Sequence[str], least: float = 0.0) -> None:
        keys = [self._keys(lane) for lane in lanes]
        self.scheduler.tap(keys, max(least, self.pace.tap), self._cause(view))

    def press_in_step(self, view: Observation, *lanes: Sequence[str]) -> None:
        """Each key is down for just one of the game's frames. Call this at a slot of `frames`."""
        keys = [self._keys(lane) for lane in lanes]
        self.scheduler.tap(keys, FRAME, self._cause(view), self.frames.slot)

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

    def _keys(self, actions: Sequence[str]) -> list[str]:
        """A key may have been given up since its action was planned."""
        keys = self.rare.keys | self.map.keys
        return [keys[action] for action in actions if action in keys]

    def _cause(self, view: Observation) -> float | None:
        answered, self._answered = self._answered, view.captured
        return view.captured if view.captured > answered else None
