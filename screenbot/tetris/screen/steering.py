"""Sending turns and shifts, watching for their effect, and learning from what came instead."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from screenbot.tetris import Action
from screenbot.tetris.screen.descent import Descent
from screenbot.tetris.screen.mechanics import QUARTERS, SHIFTS, Turn
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.well import Pose

Keys = Sequence[Action]
MOST_UNANSWERED = 3
RETRY_SECONDS = 0.1
OPPOSITE = dict(zip(QUARTERS, reversed(QUARTERS), strict=True))


class Steering:
    def __init__(self, seat: Seat, descent: Descent) -> None:
        self._seat, self._descent = seat, descent
        self._first: bool | None = None
        """Before a piece's first burst: whether rows were just cleared."""
        self._shaken = False
        self._unanswered = 0
        self._checked_turns: set[Action] = set()

    @property
    def listening(self) -> bool:
        return self._unanswered <= MOST_UNANSWERED

    def new_piece(self, after_clear: bool) -> None:
        self._first, self._shaken = after_clear, False

    def burst(self, pose: Pose, keys: Keys) -> Routine[bool]:
        """Send as many of `keys` as can be foreseen. True if all went, and did what was meant."""
        seat = self._seat
        path = seat.mechanics.path(seat.well, seat.stack, pose, keys)
        known = [
            seat.mechanics.knows(p.shape, key) for p, key in zip(path[:-1], keys, strict=False)
        ]
        count = [*known, False].index(False)
        if seat.mechanics.roof and pose.row < 2 and _above_board(path, keys):
            yield from self._descent.nudge()
            return False
        if not count:
            yield from self._lone_key(pose, keys[0])
            return False
        arrived = yield from self._send(path[: count + 1], keys[:count])
        return arrived and count == len(keys)

    def _send(self, path: list[Pose], keys: Keys) -> Routine[bool]:
        seat, goal = self._seat, path[-1].place
        seat.press(*self._lanes(path, keys))
        answered = yield from self._first_answer(path[0])

        def there() -> bool:
            return not seat.fingers.sending and any(pose.place == goal for pose in seat.poses)

        if answered:
            yield from seat.until(lambda: there() or not seat.same_piece, seat.pace.patience)
        if there() and self._shaken:  # a key that was given up on may yet arrive
            yield from seat.until(lambda: not there(), seat.pace.latency)
        seat.fingers.stop()
        if not seat.same_piece:
            return False
        turns = [
            (pose.shape, key) for pose, key in zip(path, keys, strict=False) if key in QUARTERS
        ]
        if not there():
            yield from self._missed(path, keys, turns)
            return False
        seat.mechanics.confirm(turns, _above_board(path, keys))
        self._worked(len(keys) > 1)
        return seat.pose is not None or not turns or seat.mechanics.proven(turns)

    def _first_answer(self, start: Pose) -> Routine[bool]:
        seat = self._seat
        yield from seat.until(lambda: seat.fingers.began is not None, 0)
        sent = seat.fingers.began or seat.now

        def moved() -> bool:
            return bool(seat.poses) and all(pose.place != start.place for pose in seat.poses)

        answered = yield from seat.until(lambda: moved() or not seat.same_piece, seat.pace.patience)
        if answered and seat.same_piece and seat.captured > sent:
            seat.pace.answered(seat.captured - sent)
        return answered

    def _lanes(self, path: list[Pose], keys: Keys) -> list[Keys]:
        """Turns and shifts go side by side where the order between them cannot matter."""
        seat = self._seat
        turns, shifts = [k for k in keys if k in QUARTERS], [k for k in keys if k in SHIFTS]
        if not (turns and shifts and seat.pace.overlap):
            return [keys]
        for first, second in ((turns, shifts), (shifts, turns)):
            woven = list(filter(None, chain.from_iterable(zip_longest(first, second))))
            poses = seat.mechanics.path(seat.well, seat.stack, path[0], woven)
            if len(poses) != len(path) or poses[-1].place != path[-1].place:
                return [keys]
        return [turns, shifts]

    def _lone_key(self, before: Pose, action: Action) -> Routine[None]:
        """A turn whose effect is not known yet goes alone, so that it can be measured."""
        seat, mechanics = self._seat, self._seat.mechanics
        seat.press([action])
        if not (yield from self._first_answer(before)):
            yield from self._missed([before, mechanics.tries(before, action)[0]], [action], [])
            return
        clear_view = seat.pose is not None and seat.seen.piece and before.row > -before.shape.height
        after = yield from self._descent.reveal()
        if after is None or action not in QUARTERS or after.shape.kind is not before.shape.kind:
            return
        if not clear_view:
            after = after._replace(row=mechanics.tries(before, action)[0].row)
        if after.shape is before.shape.turned(QUARTERS[action]):
            mechanics.saw_turn(seat.well, seat.stack, before, action, after)
            if before.shape.turned(2) is not before.shape:
                self._checked_turns.add(action)
        elif after.shape is before.shape.turned(-QUARTERS[action]):
            self._turn_key_round(action)
        self._worked(False)

    def _turn_key_round(self, action: Action) -> None:
        """The key for `action` turns the other way."""
        keys, other = self._seat.keys, OPPOSITE[action]
        key = keys.pop(action)
        if other not in self._checked_turns:
            if other in keys:
                keys[action] = keys[other]
            keys[other] = key
            self._checked_turns = {other}
            self._seat.mechanics.forget_turns()

    def _worked(self, telling: bool) -> None:
        pace, first, self._first = self._seat.pace, self._first, None
        self._unanswered = 0
        if first is not None:
            pace.started(first, missed=False)
        if telling or pace.slow:
            pace.worked()

    def _missed(self, path: list[Pose], keys: Keys, turns: list[Turn]) -> Routine[None]:
        seat, start, goal = self._seat, path[0], path[-1]
        self._shaken = True
        pose = seat.pose or start
        unmoved = pose.place == start.place
        self._unanswered = self._unanswered + 1 if unmoved and pose.row == start.row else 0
        if self._unanswered > MOST_UNANSWERED:  # a countdown or a pause says nothing of the keys
            yield from seat.until(
                lambda: seat.pose != pose, RETRY_SECONDS * min(self._unanswered, 20)
            )
            return
        if pose.shape is not goal.shape and _above_board(path, keys):
            seat.mechanics.refused_above()
            yield from self._descent.nudge()
        elif pose.shape is not goal.shape and (away := self._away_from_wall(pose)):
            seat.press([away])  # the turn may need more room than its two shapes take
            if (yield from self._first_answer(pose)):
                return
        lowered = seat.mechanics.path(seat.well, seat.stack, start._replace(row=pose.row), keys)
        if len(lowered) < len(path):
            return  # it fell beside a block on the way
        if pose.shape is goal.shape and seat.mechanics.doubt(turns):
            return
        seat.missed_keys += 1
        first, self._first = self._first, None
        if (pose.col - goal.col) * (keys.count(Action.RIGHT) - keys.count(Action.LEFT)) > 0:
            seat.pace.overshot()
        elif first is None or not seat.pace.started(first, missed=True):
            seat.pace.fell_short()

    def _away_from_wall(self, pose: Pose) -> Action | None:
        right_gap = self._seat.well.cols - pose.col - pose.shape.width
        away = Action.RIGHT if pose.col < right_gap else Action.LEFT
        return away if min(pose.col, right_gap) <= 1 and away in self._seat.keys else None


def _above_board(path: list[Pose], keys: Keys) -> bool:
    """Whether a turn on the way reaches above the top row."""
    return any(key in QUARTERS and pose.row < 0 for pose, key in zip(path[1:], keys, strict=False))
