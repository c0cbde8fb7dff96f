"""Finding a game's keys by pressing one at a time, and seeing what the piece does."""

import math
from collections import Counter
from dataclasses import dataclass

from screenbot.control.answers import is_character
from screenbot.control.key_map import SILENT
from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import (
    CANDIDATES,
    DROPS,
    PAUSE_KEY,
    QUARTERS,
    RARE_CANDIDATES,
    SHIFTS,
    TURNS,
)
from screenbot.tetris.screen.playing.descent import Descent
from screenbot.tetris.screen.playing.gravity import GravityEstimator
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, PieceLocked, Routine
from screenbot.tetris.screen.well import Pose
from screenbot.tracking.odds import LIMIT

Trial = tuple[str, Action]
"""A key, and the action that it is tried for."""


@dataclass(frozen=True)
class TrialParameters:
    """How keys are tried."""

    tap: float = 0.05  # seconds
    push: float = 0.12  # seconds, for a soft drop, which some games read only while it is held
    patience: float = 0.35  # seconds: the least for which an effect is awaited
    settle: float = 0.1  # seconds for which it must last
    hiding: float = 0.6  # seconds within which a board that goes is the key's doing
    room: int = 3  # rows of free fall that any trial needs
    leap: int = 5  # rows beyond gravity's, at which a key has dropped the piece
    usual_gravity: float = 0.5  # seconds a row, until it has been timed
    slow_gravity: float = 0.6  # seconds for which a fall is awaited
    prompt_fall: tuple[float, float] = (0.8, 3.0)  # log odds: under fast gravity, and slow
    retry_pieces: int = 10  # between two searches for a key that turns or drops
    most_pushes: int = 3


TRIALS = TrialParameters()


class KeyDiscovery:
    """Chooses the keys to try, and turns what follows each into evidence."""

    def __init__(
        self, keypad: Keypad, descent: Descent, gravity: GravityEstimator, seeks_more: bool
    ) -> None:
        self._keypad, self._map, self._descent, self._gravity = keypad, keypad.map, descent, gravity
        self._given = {Action(action): key for action, key in self._map.keys.items()}
        self._seeks_all = seeks_more or not self._given
        self._tries = Counter[Trial]()
        self.suspects: set[Action] = set()
        """The actions that were part of a move which failed."""
        self._pause_key_at = -math.inf
        self._locks, self._retry_at = 0, 1

    @property
    def has_searched(self) -> bool:
        return any(self._given.get(action) != key for key, action in self._tries)

    def take_back(self, hidden_at: float, *, is_gone: bool) -> str | None:
        """The key on trial that has hidden the board then, by a pause or a scroll. Said once."""
        is_to_blame = 0 <= hidden_at - self._pause_key_at < TRIALS.hiding
        if not is_to_blame or PAUSE_KEY in self._given.values():
            return None
        trial = PAUSE_KEY, Action.HARD_DROP
        self._tries[trial] = _chances(trial)
        if not is_gone:
            return None
        self._pause_key_at = -math.inf
        self._map.weigh(*trial, -LIMIT)
        return PAUSE_KEY

    @property
    def wrong_keys(self) -> list[str]:
        """Those that were given, and do not do what they were said to."""
        return list(self._failed().values())

    def _failed(self) -> dict[Action, str]:
        return {a: key for a, key in self._given.items() if self._map.odds(key, a) <= 0}

    @property
    def is_done(self) -> bool:
        return not any(self._has_time_for(action) for _, action in self._wanted())

    @property
    def is_complete(self) -> bool:
        """Whether no key has been put off either."""
        return not self._wanted()

    def _has_time_for(self, action: Action) -> bool:
        """A trial that fails costs a quick piece its place, so keys that play can spare wait."""
        return action in (*SHIFTS, *TURNS) or not self._gravity.is_quick

    def next_trial(self, seen: TetrisEstimate, pose: Pose, *, is_placed: bool) -> Trial | None:
        """A key whose effect would show on this piece. Drops wait until it `is_placed`."""
        self._locks = seen.locks
        doubted = self.suspects | {Action.SOFT_DROP if not self._keypad.has(DROPS[0]) else DROPS[0]}
        checks = [(key, Action(action)) for action, key in self._map.keys.items()]
        checks = [(k, a) for k, a in checks if a in doubted and not self._map.is_proven(a)]
        trials = [trial for trial in checks if self._tries[trial] < TRIALS.most_pushes]
        for key, action in (*trials, *self._wanted()):
            if (action in DROPS) == is_placed and self._would_show(seen, pose, action):
                return key, action
        return None

    def _wanted(self) -> list[Trial]:
        """The keys that are left to try. They are all tried again while play needs one."""
        has, keys = self._keypad.has, self._map.keys
        can_shift = all(map(has, SHIFTS))
        lacking = self._failed()
        sought = {a for a in Action if not has(a) and (self._seeks_all or a in lacking)}
        needed = {a for a in SHIFTS if not has(a)}
        for kin in (TURNS, DROPS):
            if not any(map(has, kin)) and (lacking or self._seeks_all):
                needed.update(kin)
        if sought.intersection(TURNS):  # a key may turn either way
            sought.update(TURNS)
        sought |= needed
        listed = [trial for trial in CANDIDATES if trial[1] in sought]
        listed += [trial for trial in RARE_CANDIDATES if trial[1] in needed]
        listed += [(key, action) for action, key in lacking.items()]
        untaken = [
            (key, action)
            for key, action in listed
            if not self._map.is_known(key) and (can_shift or action in SHIFTS)
        ]
        trials = [trial for trial in untaken if self._tries[trial] < _chances(trial)]
        if not trials and needed and (not can_shift or self._locks >= self._retry_at):
            self._retry_at = self._locks + TRIALS.retry_pieces
            trials = [trial for trial in untaken if trial[1] in needed and trial[0] != PAUSE_KEY]
            self._tries.subtract({trial: self._tries[trial] for trial in trials})
        pushes = [(keys[a], a) for a in DROPS[1:] if has(a) and not self._map.is_proven(a)]
        pushes = [trial for trial in pushes if 0 < self._tries[trial] < TRIALS.most_pushes]
        return pushes + trials

    def _would_show(self, seen: TetrisEstimate, pose: Pose, action: Action) -> bool:
        if not self._has_time_for(action):
            return False
        if action in SHIFTS:
            return seen.well.fits(pose.moved(SHIFTS[action], 0), seen.stack)
        if action in TURNS:
            is_clear = 0 < pose.col < seen.well.cols - pose.shape.width and pose.row > 0
            if not is_clear or pose.shape.turned(1) is pose.shape:
                return False
        return seen.fall(pose) >= (TRIALS.leap + TRIALS.room if action in DROPS else TRIALS.room)

    def run(
        self, view: Observation, trial: Trial, before: Pose
    ) -> Routine[tuple[Observation, bool]]:
        """With True if the key has dropped the piece."""
        (key, hoped), keypad = trial, self._keypad
        if hoped is Action.SOFT_DROP:  # just after a fall, gravity cannot be taken for the key
            view = yield from keypad.until_moved(view, TRIALS.slow_gravity)
            before = view.seen.pose_at(before) or before
        sent = view.now
        tap = TRIALS.push if hoped is Action.SOFT_DROP else TRIALS.tap
        keypad.scheduler.tap([[key]], max(tap, keypad.pace.tap), None)
        if key == PAUSE_KEY:
            self._pause_key_at = sent
        was_running, prompt = view.is_running, tap + keypad.pace.latency
        patience = max(TRIALS.patience, 2 * keypad.pace.patience)
        self._tries[trial] += 1

        def is_changed(seen: TetrisEstimate) -> bool:
            return seen.pose is not None and self._effect(seen, before, hoped, patience) is not None

        try:
            view = yield from keypad.until(view, is_changed, prompt)
            fell = (view.seen.pose_at(before) or before).row > before.row
            view = yield from keypad.until(view, is_changed, patience - prompt)
            effect, answered = self._effect(view.seen, before, hoped, patience), view.captured
            if effect is Action.SOFT_DROP and hoped is effect:  # unless it locks at once
                view = yield from keypad.wait(view, keypad.pace.patience)
            elif effect and effect is not Action.SOFT_DROP and self._seeks_all:
                view = yield from keypad.wait(view, TRIALS.settle)  # it is misread as it glides
                effect = self._effect(view.seen, before, hoped, patience)
        except PieceLocked as locked:
            unaided = self._unaided_rows(locked.view.now - sent)
            if self._given.get(Action.SOFT_DROP) == key:
                self._map.saw(key, hoped)
                self._descent.is_instant = True
            elif hoped in (*DROPS, *TURNS) and view.seen.fall(before) > TRIALS.leap + unaided:
                self._map.saw(key, Action.HARD_DROP)
            raise
        except GeneratorExit:
            self._tries[trial] -= key != PAUSE_KEY
            raise
        if effect is not hoped and not was_running and self._given.get(hoped) == key:
            effect = None  # the game may just have begun, with another piece in another place
        if effect:
            keypad.hearing.unanswered.answered()
        if effect is None and hoped is Action.SOFT_DROP and fell:
            is_telling = (self._gravity.seconds or TRIALS.usual_gravity) > prompt + TRIALS.tap
            self._map.weigh(key, hoped, TRIALS.prompt_fall[is_telling])
        elif effect is None:
            view, was_deaf = yield from keypad.await_answer(view, 2 - is_character(key))
            was_running &= not was_deaf
            self._map.weigh(key, hoped, SILENT * was_running)
            self._tries[trial] -= not was_running and trial[1] not in SHIFTS
        elif effect is Action.SOFT_DROP and hoped is not effect:
            self._map.saw(key, Action.HARD_DROP)
        elif effect not in SHIFTS or hoped in SHIFTS or not self._seeks_all:
            self._map.saw(key, effect)
            self._descent.is_instant |= effect is Action.SOFT_DROP
            if effect not in DROPS and answered > sent:
                keypad.pace.answered(answered - sent)
        return view, effect is Action.SOFT_DROP

    def _unaided_rows(self, seconds: float) -> float:
        return seconds / (self._gravity.seconds or TRIALS.usual_gravity)

    def _effect(
        self, seen: TetrisEstimate, before: Pose, hoped: Action, seconds: float
    ) -> Action | None:
        """A soft drop stands for any leap that has not locked the piece."""
        if after := seen.pose_at(before):
            unaided, rows = self._unaided_rows(seconds), after.row - before.row
            is_leap = rows > unaided and rows >= min(TRIALS.leap + unaided, seen.fall(before))
            is_down = is_leap and (hoped is not Action.SOFT_DROP or seen.fall(after) <= 1)
            return Action.SOFT_DROP if is_down else None
        after = next((pose for pose in seen.poses if pose.shape.kind is before.shape.kind), None)
        if after is None:
            return hoped if hoped is Action.HOLD else None
        if after.shape is before.shape:
            return Action.LEFT if after.col < before.col else Action.RIGHT
        ways = [turn for turn in TURNS if after.shape is before.shape.turned(QUARTERS[turn])]
        free = [turn for turn in ways if not self._keypad.has(turn)]
        return hoped if hoped in (free or ways) else next(iter(free or ways), None)


def _chances(trial: Trial) -> int:
    """A key may be lost, a piece may be swapped for its twin, and a pause must be undone."""
    return 2 if trial[0] in ("left", "right", "up", "down", "c", "space") else 1
