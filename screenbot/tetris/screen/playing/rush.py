"""Sprinting: steering each piece before the screen has shown the last one land.

Waiting to see a piece, and then to see it in place, takes longer than its keys do. So keys go by
the rules alone, and only each drop waits for the screen to bear out the one before.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from screenbot.control.frame_clock import FRAME
from screenbot.core.stages import Plan
from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, Routine
from screenbot.tetris.screen.playing.pace import SURE_TAP
from screenbot.tetris.screen.playing.planner import Route, Situation
from screenbot.tetris.screen.playing.queue import PieceQueue
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.playing.steering import Steering
from screenbot.tetris.screen.playing.tally import Tally
from screenbot.tracking.odds import Odds


@dataclass(frozen=True)
class RushParameters:
    """When keys may run ahead of the screen."""

    tap: float = 0.019  # seconds: over one frame, so that keys cannot change their order
    late: float = 0.004  # seconds after its slot, until which a key may still go
    entry: float = 0.025  # seconds beyond a key's latency, within which the next piece must show
    entry_evidence: float = 1.5  # log odds
    pause: float = 0.01  # seconds: the most for which a new piece may ignore keys
    trust: tuple[float, float, float] = (3.0, -1.5, 0.15)  # log odds: at first, astray, as aimed
    previews: int = 2  # beyond the piece in play
    height: float = 0.6  # share of the board that the stack may fill
    gravity: float = 0.25  # rows a key


RUSH = RushParameters()


@dataclass(frozen=True, slots=True)
class Drop:
    """The number of its lock, the stack that should follow, and the rows that should clear."""

    lock: int
    stack: int
    rows: int
    time: float


class Rush:
    """Plays piece after piece, for as long as each is foreseeable."""

    def __init__(
        self,
        keypad: Keypad,
        rules: RuleEstimator,
        steering: Steering,
        queue: PieceQueue,
        tally: Tally,
    ) -> None:
        self.is_running, self.plan = False, Plan()
        self.drop: Drop | None = None
        """The one that the screen has yet to bear out."""
        self.last_drop: Drop | None = None
        self._keypad, self._rules, self._steering = keypad, rules, steering
        self._queue, self._tally = queue, tally
        self._trust = Odds(RUSH.trust[0])
        self._prompt = Odds(), Odds()
        """That the next piece comes at once. The index is whether rows were cleared."""
        self._coming: tuple[Piece, ...] = ()

    def saw_entry(self, after_clear: bool, seconds: float) -> None:
        """A piece showed so long after the last was dropped."""
        is_prompt = seconds < self._keypad.pace.latency + RUSH.entry
        self._prompt[after_clear].weigh(RUSH.entry_evidence * (1 if is_prompt else -1))

    def accepts(self, seen: TetrisEstimate, now: Situation, route: Route) -> bool:
        well, rules, keypad = seen.well, self._rules, self._keypad
        start = rules.spawns.get(route.target.shape.kind) if route.hold else now.pose
        if start is None or route.tuck or (route.hold and not now.held) or rules.has_roof:
            return False
        path = rules.path(well, now.stack, start, route.keys)
        return (
            self._trust.value > 0
            and self._is_prompt(after_clear=False)
            and keypad.map.is_proven(Action.HARD_DROP)
            and len(now.queue) >= RUSH.previews
            and rules.rows_a_key < RUSH.gravity
            and well.rows - well.top(now.stack) < RUSH.height * well.rows
            and path[-1].place == route.target.place
            and all(map(rules.knows, (pose.shape for pose in path), route.keys))
        )

    def run(
        self, view: Observation, now: Situation, route: Route, plan: Callable[[Situation], Route]
    ) -> Routine[tuple[Observation, bool]]:
        """With True if it ends on a new piece that has had no key."""
        well, lock = view.seen.well, view.seen.locks
        self.is_running, self.drop, self._coming = True, None, now.queue
        try:
            while True:
                lock, self.plan = lock + 1, route.plan()
                cells = well.stamp(route.target) & well.board
                self._tally.aimed(lock, cells)
                view, held = yield from self._steer(view, now, route)
                view = yield from self._confirmation(view)
                if self.drop:
                    return view, False
                view = yield from self._send(view, [Action.HARD_DROP])
                rows, stack = well.full_rows(now.stack | cells), well.cleared(now.stack | cells)
                self.drop = self.last_drop = Drop(lock, stack, rows, view.now)
                view = yield from self._keypad.catch_up(view)  # the key goes out before the plan
                kind, self._coming = self._coming[0], self._coming[1:]
                if not self._is_prompt(rows > 0) or kind not in self._rules.spawns:
                    break
                spawn = self._rules.spawns[kind]
                now = replace(
                    now, stack=stack, pose=spawn, queue=self._coming, held=held, can_hold=True
                )
                if not self.accepts(view.seen, now, route := plan(now)):
                    break
                view = yield from self._keypad.catch_up(view)
            view = yield from self._confirmation(view)
            return view, self.drop is None
        finally:
            self.is_running = False

    def _is_prompt(self, after_clear: bool) -> bool:
        return (
            self._prompt[after_clear].value > 0
            and self._keypad.pace.pauses[after_clear] < RUSH.pause
        )

    def _steer(
        self, view: Observation, now: Situation, route: Route
    ) -> Routine[tuple[Observation, Piece | None]]:
        """With the piece that is held afterwards."""
        start, held, seen = now.pose, now.held, replace(view.seen, stack=now.stack)
        if route.hold:
            start, held = self._rules.spawns[route.target.shape.kind], start.shape.kind
            view = yield from self._send(view, [Action.HOLD])
            self._queue.swapped(held)
        if route.keys:
            path = self._rules.path(seen.well, seen.stack, start, route.keys)
            view = yield from self._send(view, *self._steering.lanes(seen, path, route.keys))
        return view, held

    def _send(self, view: Observation, *lanes: Sequence[Action]) -> Routine[Observation]:
        """Press them as the last key comes up, and in step with the game's frames if it can."""
        keypad, scheduler, frames = self._keypad, self._keypad.scheduler, self._keypad.frames
        while scheduler.sending:
            view = yield
            self._watch(view.seen)
        is_in_step = frames.is_locked and keypad.pace.tap < SURE_TAP
        due = scheduler.last_press + max(RUSH.tap, keypad.pace.tap)
        if is_in_step:
            due = frames.slot(max(scheduler.last_press + FRAME, view.now + FRAME / 2 - RUSH.late))
        while view.now < due:
            view = yield from keypad.catch_up(view, due)
            self._watch(view.seen)
        if is_in_step:
            keypad.press_in_step(view, *lanes)
        else:
            keypad.press(view, *lanes, least=RUSH.tap)
        return view

    def _confirmation(self, view: Observation) -> Routine[Observation]:
        """Wait for the last drop to show. If it does not, `drop` stays."""
        keypad = self._keypad
        self._watch(view.seen)
        while self.drop and view.now < self.drop.time + 2 * keypad.pace.patience:
            view = yield
            self._watch(view.seen)
            if self.drop and view.seen.locks >= self.drop.lock and view.seen.poses:
                break
        if self.drop:
            self._trust.weigh(RUSH.trust[1])
            keypad.scheduler.stop()
            keypad.pace.fell_short()
        return view

    def _watch(self, seen: TetrisEstimate) -> None:
        keypad, coming = self._keypad, self._coming
        if (
            self.drop
            and seen.locks >= self.drop.lock
            and seen.well.cleared(seen.stack) == self.drop.stack
        ):
            self.drop = None
            self._trust.weigh(RUSH.trust[2])
            keypad.hearing.unanswered.answered()
            if keypad.pace.tap > RUSH.tap:
                keypad.pace.worked()
        for behind in (1, 0):  # the panel still shows the piece in play until that has come in
            if len(coming) >= RUSH.previews and seen.next[behind:][: len(coming)] == coming:
                self._coming = seen.next[behind:]
