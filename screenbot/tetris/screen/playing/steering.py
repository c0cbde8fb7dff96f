"""Sending turns and shifts, watching for their effect, and learning from what came instead."""

from collections.abc import Sequence
from itertools import chain, groupby, zip_longest

from screenbot.tetris import Action
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import HALF_TURN, QUARTERS, SHIFTS
from screenbot.tetris.screen.playing.descent import Descent
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, Routine
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.playing.shortcuts import Shortcuts
from screenbot.tetris.screen.well import Pose

Keys = Sequence[Action]
MID_TURN_SECONDS = 0.1
WALL_SECONDS = 0.9  # the longest that auto-repeat takes to get there
OPPOSITE = dict(zip(QUARTERS, reversed(QUARTERS), strict=True))


class Steering:
    """Moves a piece to a column and a shape, as many keys at once as can be foreseen."""

    def __init__(
        self, keypad: Keypad, rules: RuleEstimator, descent: Descent, shortcuts: Shortcuts
    ) -> None:
        self.missed_keys, self.odd_turns, self._shortcuts = 0, 0, shortcuts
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
        if not count:
            return (yield from self._measure(view, pose, keys[0]))
        path, keys, began = path[: count + 1], keys[:count], view.now
        way = self._shortcuts.way_to_wall(seen.well, path[-1], keys)
        view, worked = yield from (self._slide if way == "hold" else self._burst)(view, path, keys)
        if way and (worked or way == "hold"):
            self._shortcuts.to_wall.record(way, (view.now - began) / count)
        return view, worked

    def tuck(self, view: Observation, pose: Pose, keys: Keys) -> Routine[tuple[Observation, bool]]:
        """Land the piece at each soft drop, and move it from there."""
        for is_drop, run in groupby(keys, lambda key: key is Action.SOFT_DROP):
            seen, moves, worked = view.seen, list(run), True
            goal = self._rules.path(seen.well, seen.stack, pose, moves)[-1]
            if is_drop:
                view = yield from self._descent.land(view, pose)
            else:
                view, worked = yield from self.move(view, pose, moves)
            moved = view.seen.pose_at(goal)
            if not (worked and moved) or (is_drop and view.seen.fall(moved)):
                return view, False
            pose = moved
        return view, True

    def _slide(
        self, view: Observation, path: list[Pose], keys: Keys
    ) -> Routine[tuple[Observation, bool]]:
        keypad = self._keypad
        keypad.hold(view, keys[0])
        view = yield from keypad.until(view, lambda seen: seen.pose_at(path[-1]), WALL_SECONDS)
        keypad.scheduler.stop()
        return view, view.seen.pose_at(path[-1]) is not None

    def _burst(
        self, view: Observation, path: list[Pose], keys: Keys
    ) -> Routine[tuple[Observation, bool]]:
        keypad, pace = self._keypad, self._keypad.pace

        def is_there(seen: TetrisEstimate) -> bool:
            return not keypad.scheduler.sending and seen.pose_at(path[-1]) is not None

        kicks = self._rules.kicks_on(view.seen.well, view.seen.stack, path[0], keys)
        first, *others = self.lanes(view.seen, path, keys)
        may_join = not kicks and view.seen.fall(path[0]) > 1  # a half turn has kicks of its own
        sent = self._shortcuts.with_half_turn(first, may_fail=True) if may_join else first
        keypad.press(view, sent, *others)
        view = yield from self._first_answer(view, path[0])
        if not view.seen.pose_at(path[0]):
            view = yield from keypad.until(view, is_there, pace.patience)
        if is_there(view.seen) and self._has_missed:  # a key that was given up on may yet arrive
            view = yield from keypad.until(view, lambda seen: not is_there(seen), pace.latency)
        keypad.scheduler.stop()
        if HALF_TURN in sent:
            has_turned = any(pose.shape is path[-1].shape for pose in view.seen.poses)
            self._shortcuts.half_turned(has_turned)
            if not has_turned:
                return view, False
        if not is_there(view.seen):
            # Under strong gravity a piece may have taken another path, on which it had no kick.
            is_sure = self._rules.kicks.odds.verdict or self._rules.rows_a_key > 1
            pose = view.seen.pose
            if failed := [kick for kick, start in kicks.items() if start == pose or not is_sure]:
                self._rules.kicks.failed(failed[0])
                self.odd_turns += 1
                return view, False
            return (yield from self._missed(view, path, keys)), False
        if kicks:
            self._rules.kicks.worked()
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
            keypad.frames.saw_answer(sent, view.captured)
        return view

    def lanes(self, seen: TetrisEstimate, path: list[Pose], keys: Keys) -> list[Keys]:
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
            self.odd_turns += not fell_beside_block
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
