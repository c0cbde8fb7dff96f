"""Finding a game's keys by trying the usual ones on a piece and seeing what it does."""

from collections import Counter

from screenbot.tetris import Action
from screenbot.tetris.screen.mechanics import QUARTERS
from screenbot.tetris.screen.pace import SURE_TAP
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.well import Pose

# Each key, in the order of trial, and the actions that it is tried for the lack of.
TURNS = tuple(QUARTERS)
CANDIDATES = {
    "left": (Action.LEFT,),
    "right": (Action.RIGHT,),
    "a": (Action.LEFT,),
    "d": (Action.RIGHT,),
    "up": (*TURNS, Action.HARD_DROP),
    "x": TURNS,
    "z": TURNS,
    "down": (Action.SOFT_DROP,),
    "w": (*TURNS, Action.HARD_DROP),
    "s": (Action.SOFT_DROP,),
    "c": (Action.HOLD,),
    "space": (Action.HARD_DROP,),
}
TRIES = 2
ROOM = 3  # rows of free fall, to tell a soft drop from a hard one
FIRM_TAP, LONG_TAP = 1.5 * SURE_TAP, 0.09
RACE_TAPS = 3


class Discovery:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._left = [] if seat.keys else list(CANDIDATES)
        self._silences = Counter[str]()

    @property
    def done(self) -> bool:
        return not self._left

    def next_key(self, pose: Pose) -> str | None:
        """A key whose effect would show on this piece, where it is."""
        seat = self._seat
        self._left = [key for key in self._left if not set(CANDIDATES[key]) <= set(seat.keys)]
        if not self._left and not {Action.LEFT, Action.RIGHT} <= set(seat.keys):
            self._silences.clear()  # the game was not listening
            self._left = [key for key in CANDIDATES if key not in seat.keys.values()]
        return next((key for key in self._left if self._would_show(key, pose)), None)

    def _would_show(self, key: str, pose: Pose) -> bool:
        seat, action = self._seat, CANDIDATES[key][0]
        if action in (Action.LEFT, Action.RIGHT):
            return len(seat.mechanics.path(seat.well, seat.stack, pose, [action])) > 1
        listening = Action.LEFT in seat.keys or Action.RIGHT in seat.keys
        if action in TURNS:  # only a T, J or L shows which way it turned
            clear_of_walls = 0 < pose.col < seat.well.cols - pose.shape.width - 1
            listening &= pose.shape.turned(2) is not pose.shape and pose.row > 0 and clear_of_walls
        elif action is Action.SOFT_DROP:
            listening &= seat.fall(pose) >= 3 * ROOM
        elif action is Action.HARD_DROP:  # it may pause the game instead, so it comes last
            listening &= all(CANDIDATES[other][0] in TURNS for other in self._left[:-1])
        return listening and seat.fall(pose) >= ROOM

    def trial(self, key: str, before: Pose) -> Routine[Action | None]:
        seat = self._seat
        if Action.SOFT_DROP in CANDIDATES[key]:
            action = yield from self._race_gravity(key, before)
        else:
            yield from self._try(key, before, FIRM_TAP, 2 * seat.pace.patience)
            action = self._effect(key, before)
        self._silences[key] += action is None
        if action:
            seat.keys.setdefault(action, key)
        if action or self._silences[key] >= TRIES:
            self._left.remove(key)
        return action

    def _try(self, key: str, before: Pose, tap: float, seconds: float) -> Routine[None]:
        seat = self._seat
        seat.fingers.tap([[key]], tap, None)
        seat.pushing()

        def changed() -> bool:
            return not seat.same_piece or all(p.place != before.place for p in seat.poses)

        if (yield from seat.until(changed, seconds)):
            yield from seat.wait(seat.pace.latency)

    def _race_gravity(self, key: str, before: Pose) -> Routine[Action | None]:
        """A soft drop lowers the piece further than the same time without it does."""
        seat = self._seat
        for _ in range(RACE_TAPS):
            yield from self._try(key, before, LONG_TAP, 2 * LONG_TAP)
            if not seat.same_piece or seat.pose is None or not seat.fall(seat.pose):
                return Action.SOFT_DROP if seat.same_piece else Action.HARD_DROP
        pushed = seat.pose or before
        if pushed.place != before.place or pushed.row - before.row < RACE_TAPS - 1:
            return None
        yield from seat.wait(2 * LONG_TAP * (RACE_TAPS + 1))
        unaided = (seat.pose or pushed).row - pushed.row
        return Action.SOFT_DROP if pushed.row - before.row > unaided + 1 else None

    def _effect(self, key: str, before: Pose) -> Action | None:
        seat, hoped = self._seat, CANDIDATES[key]
        kin = [pose for pose in seat.poses if pose.shape.kind is before.shape.kind]
        drop = Action.HARD_DROP if Action.HARD_DROP in hoped else None  # else it locked by itself
        if not seat.same_piece:
            return drop
        if not kin:
            return Action.HOLD if Action.HOLD in hoped else None
        after = min(kin, key=lambda pose: pose.place != before.place)
        if after.place == before.place:
            landed = not seat.fall(after) and after.row - before.row >= ROOM
            return drop if landed else None
        if after.shape is before.shape:
            if abs(after.col - before.col) > 1 or Action.HOLD in hoped:
                return None
            return Action.LEFT if after.col < before.col else Action.RIGHT
        ways = [turn for turn in TURNS if after.shape is before.shape.turned(QUARTERS[turn])]
        return ways[0] if len(ways) == 1 else None
