"""Sending turns and shifts, watching for their effect, and learning from what came instead."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.descent import Descent
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, Routine
from screenbot.tetris.screen.playing.rule_estimator import QUARTERS, SHIFTS, RuleEstimator
from screenbot.tetris.screen.well import Pose

Keys = Sequence[Action]
MID_TURN_SECONDS = 0.1
OPPOSITE = dict(zip(QUARTERS, reversed(QUARTERS), strict=True))


class Steering:
    """Moves a piece to a column and a shape, as many keys at once as can be foreseen."""

    def __init__(self, keypad: Keypad, rules: RuleEstimator, descent: Descent) -> None:
        self.missed_keys = 0
        self._keypad, self._rules, self._descent = keypad, rules, descent
        self._first: bool | None = None
        """Before a piece's first move: whether rows were just cleared."""
        self._checked_keys: set[str] = set()
        """Those seen to turn a piece that shows the way of a turn."""
        self._has_missed = False

    def new_piece(self, after_clear: bool) -> None:
        self._first, self._has_missed = after_clear, False

    def move(self, view: Observation, pose: Pose, keys: Keys) -> Routine[tuple[Observation, bool]]:
        """With True unless a key failed. The piece may have gone only a part of the way."""
        rules, seen = self._rules, view.seen
        path = rules.path(seen.well, seen.stack, pose, keys)
        known = [rules.knows(p.shape, key) for p, key in zip(path[:-1], keys, strict=False)]
        count = [*known, False].index(False)
        if rules.has_roof and pose.row < 2 and _above_board(path, keys):
            return (yield from self._descent.nudge(view)), True
        if count:
            return (yield from self._burst(view, path[: count + 1], keys[:count]))
        return (yield from self._measure(view, pose, keys[0]))

    def _burst(
        self, view: Observation, path: list[Pose], keys: Keys
    ) -> Routine[tuple[Observation, bool]]:
        keypad, pace = self._keypad, self._keypad.pace

        def is_there(seen: TetrisEstimate) -> bool:
            return not keypad.scheduler.sending and seen.pose_at(path[-1]) is not None

        keypad.press(view, *self._lanes(view.seen, path, keys))
        view = yield from self._first_answer(view, path[0])
        if not view.seen.pose_at(path[0]):
            view = yield from keypad.until(view, is_there, pace.patience)
        if is_there(view.seen) and self._has_missed:  # a key that was given up on may yet arrive
            view = yield from keypad.until(view, lambda seen: not is_there(seen), pace.latency)
        keypad.scheduler.stop()
        if not is_there(view.seen):
            return (yield from self._missed(view, path, keys)), False
        self._rules.confirm(path, keys, _above_board(path, keys))
        for action in keys:
            keypad.map.worked(action)
        self._worked(len(keys) > 1)
        return view, True

    def _first_answer(self, view: Observation, start: Pose) -> Routine[Observation]:
        keypad = self._keypad
        view = yield from keypad.until(
            view, lambda _: not keypad.scheduler.sending or keypad.scheduler.began, 0
        )
        sent = keypad.scheduler.began or view.now

        def has_moved(seen: TetrisEstimate) -> bool:
            return bool(seen.poses) and not seen.pose_at(start)

        view = yield from keypad.until(view, has_moved, keypad.pace.patience)
        if has_moved(view.seen) and view.captured > sent:
            keypad.pace.answered(view.captured - sent)
        return view

    def _lanes(self, seen: TetrisEstimate, path: list[Pose], keys: Keys) -> list[Keys]:
        """Turns and shifts go side by side where the order between them cannot matter."""
        turns, shifts = [k for k in keys if k in QUARTERS], [k for k in keys if k in SHIFTS]
        if not (turns and shifts and self._keypad.pace.overlap):
            return [keys]
        for first, second in ((turns, shifts), (shifts, turns)):
            woven = list(filter(None, chain.from_iterable(zip_longest(first, second))))
            poses = self._rules.path(seen.well, seen.stack, path[0], woven)
            if len(poses) != len(path) or poses[-1].place != path[-1].place:
                return [keys]
        return [turns, shifts]

    def _measure(
        self, view: Observation, before: Pose, action: Action
    ) -> Routine[tuple[Observation, bool]]:
        """A turn whose effect is not known yet goes alone."""
        keypad, rules = self._keypad, self._rules
        keypad.press(view, [action])
        view = yield from self._first_answer(view, before)
        expected = rules.tries(before, action)[0]
        if not view.seen.poses or view.seen.pose_at(before):
            return (yield from self._missed(view, [before, expected], [action])), False
        view = yield from keypad.until(view, lambda seen: seen.is_crisp, keypad.pace.patience)
        is_in_view = view.seen.pose and view.seen.piece and before.row > -before.shape.height
        view, after = yield from self._descent.reveal(view)
        if action not in QUARTERS or after.shape.kind is not before.shape.kind:
            return view, False
        after = after if is_in_view else after._replace(row=expected.row)
        if after.shape is before.shape.turned(QUARTERS[action]):
            rules.saw_turn(view.seen.well, view.seen.stack, before, action, after)
            keypad.map.worked(action)
            if before.shape.turned(2) is not before.shape and keypad.has(action):
                self._checked_keys.add(keypad.map.keys[action])
        elif after.shape is before.shape.turned(-QUARTERS[action]):
            view = yield from keypad.wait(view, MID_TURN_SECONDS)  # it may have been misread
            if not view.seen.pose_at(after):
                return view, False
            self._swap_turn_keys(action)
        else:
            return view, False
        self._worked(False)
        return view, True

    def _swap_turn_keys(self, action: Action) -> None:
        """The key for `action` turns the other way, and so may one that has not been checked."""
        key_map, other = self._keypad.map, OPPOSITE[action]
        key, other_key = key_map.keys[action], key_map.keys.get(other)
        key_map.saw(key, other)
        self._checked_keys.add(key)
        if other_key and other_key not in self._checked_keys:
            key_map.saw(other_key, action)
        self._rules.forget_turns()

    def _worked(self, is_telling: bool) -> None:
        pace, first, self._first = self._keypad.pace, self._first, None
        if first is not None:
            pace.started(first, missed=False)
        if is_telling or pace.slow:
            pace.worked()

    def _missed(self, view: Observation, path: list[Pose], keys: Keys) -> Routine[Observation]:
        """Put a failed move down to the likeliest of its causes."""
        keypad, rules, seen, (start, *_, goal) = self._keypad, self._rules, view.seen, path
        pose, self._has_missed = seen.pose or start, True
        view, was_deaf = yield from keypad.await_answer(view)
        if was_deaf:  # that says nothing of the keys
            return view
        if pose.shape is not goal.shape and _above_board(path, keys):
            rules.refused_above()
            view = yield from self._descent.nudge(view)
        elif pose.shape is not goal.shape and (away := self._away_from_wall(seen, pose)):
            keypad.press(view, [away])  # the turn may need more room than its two shapes take
            view = yield from self._first_answer(view, pose)
            if not view.seen.pose_at(pose):
                return view
        lowered = rules.path(seen.well, seen.stack, start._replace(row=pose.row), keys)
        fell_beside_block = len(lowered) < len(path)
        if fell_beside_block or (pose.shape is goal.shape and rules.doubt(path, keys)):
            return view
        self.missed_keys += 1
        first, self._first = self._first, None
        if (pose.col - goal.col) * (keys.count(Action.RIGHT) - keys.count(Action.LEFT)) > 0:
            keypad.pace.overshot()
        elif first is None or not keypad.pace.started(first, missed=True):
            keypad.pace.fell_short()
        return view

    def _away_from_wall(self, seen: TetrisEstimate, pose: Pose) -> Action | None:
        right_gap = seen.well.cols - pose.col - pose.shape.width
        away = Action.RIGHT if pose.col < right_gap else Action.LEFT
        return away if min(pose.col, right_gap) <= 1 and self._keypad.has(away) else None


def _above_board(path: list[Pose], keys: Keys) -> bool:
    """Whether a turn on the way reaches above the top row."""
    return any(key in QUARTERS and pose.row < 0 for pose, key in zip(path[1:], keys, strict=False))
