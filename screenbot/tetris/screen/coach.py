"""Advice for a person who plays Tetris, and the verdict on each piece that they place."""

from itertools import pairwise

from screenbot.core.devices import Frame
from screenbot.core.stages import KeyEvent, NoBoard, PilotOptions, Plan, Status, Verdict
from screenbot.tetris import Action, Piece, make_solver
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import USUAL_KEYS
from screenbot.tetris.screen.playing.life import LifeJudge
from screenbot.tetris.screen.playing.planner import Planner, Situation
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.playing.tally import Tally
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.survey import HOLD
from screenbot.tetris.screen.well import Pose, Well

GAP_COST = 5  # steps of the surface that are as bad as one covered gap
LEAST_COST = 3  # below which two moves are a matter of taste


class Adviser:
    """The solver's move for one estimate. Hold is offered only where its panel has been found."""

    def __init__(self, profile: TetrisProfile, solver: str) -> None:
        well = Well(profile.grid.cols, profile.grid.rows)
        self._planner = Planner(make_solver(solver), well, RuleEstimator(profile.rules))
        self._actions = frozenset(a for a in Action if a in (profile.keys or USUAL_KEYS))
        self._has_panel = HOLD in profile.panels

    def __call__(self, seen: TetrisEstimate) -> Plan:
        return Plan() if seen.pose is None else self.plan(seen, seen.pose)

    def plan(self, seen: TetrisEstimate, pose: Pose, *, can_hold: bool = True) -> Plan:
        actions = self._actions if self._has_panel or seen.hold else self._actions - {Action.HOLD}
        now = Situation(seen.stack, pose, seen.next, seen.hold, actions, can_hold=can_hold)
        return self._planner.route(now).plan()


class TetrisCoach:
    """A pilot whose advice stands while the piece is steered, until it may be out of reach."""

    def __init__(self, profile: TetrisProfile, options: PilotOptions) -> None:
        self._adviser, self._tally = Adviser(profile, options.solver), Tally()
        self._life = LifeJudge(options.goal)
        self._plan = Plan()
        self._seen: TetrisEstimate | None = None
        self._planned_for: object = None
        self._arrival: tuple[int, Piece] | None = None
        """The locks before the piece in play, and what it came in as."""

    @property
    def status(self) -> Status:
        life, seen = self._life, self._seen
        details = self._tally.details(*((seen.next, seen.hold) if seen else ()))
        return Status(
            *(life.phase, life.lines, Plan() if life.is_over else self._plan),
            note=life.note,
            counts=self._tally.counts,
            details=details,
            life=life.number,
            is_watching=True,
        )

    def step(self, seen: TetrisEstimate | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        self._life.watch(seen, now, 0)
        if isinstance(seen, TetrisEstimate) and seen is not self._seen:
            self._seen = seen
            self._tally.watch(seen, captured)
            self._advise(seen)
        return []

    def interrupt(self) -> None:
        """It holds no key."""

    def taught(self, profile: TetrisProfile) -> TetrisProfile:
        return profile

    def _advise(self, seen: TetrisEstimate) -> None:
        if (pose := _known_piece(seen)) is None:
            self._plan, self._planned_for = Plan(), None
            return
        if self._arrival is None or self._arrival[0] != seen.locks:
            self._arrival = seen.locks, pose.shape.kind
        place = None if _is_above_stack(seen, pose) else pose
        situation = seen.stack, pose.shape.kind, seen.next, seen.hold, place
        if situation != self._planned_for:
            is_swapped = seen.hold is self._arrival[1] and pose.shape.kind is not seen.hold
            self._plan = self._adviser.plan(seen, pose, can_hold=not is_swapped)
            self._planned_for = situation
            self._tally.aimed(seen.locks + 1, seen.well.mask(self._plan.cells))


class TetrisCritic:
    """Compares the stack that each piece left with the one that the advice would have left."""

    def __init__(self) -> None:
        self._advised: dict[int, tuple[TetrisEstimate, Plan, Frame]] = {}
        """By the locks before the piece."""

    def watch(self, seen: TetrisEstimate, advice: Plan, frame: Frame) -> Verdict | None:
        known, earlier = self._advised.get(seen.locks), self._advised.get(seen.locks - 1)
        self._advised = {n: each for n, each in self._advised.items() if n >= seen.locks - 1}
        if advice.cells and (pose := _known_piece(seen)):
            is_new = known and advice.cells != known[1].cells and _is_above_stack(seen, pose)
            if is_new or not known:
                self._advised[seen.locks] = seen, advice, frame
        if not earlier or not seen.locked or seen.locked & earlier[0].stack:
            return None
        (before, advice, frame), well = earlier, seen.well
        played, better = (
            _flaws(well, before.stack | cells) for cells in (seen.locked, well.mask(advice.cells))
        )
        gaps, steps = played[0] - better[0], played[1] - better[1]
        cost = GAP_COST * gaps + steps
        reason = (
            f"it left {gaps} more empty cell{'s' * (gaps > 1)} covered"
            if gaps > 0
            else f"it left the surface {steps} rows rougher"
        )
        cost *= cost >= LEAST_COST
        cells = tuple(well.cells(seen.locked))
        return Verdict(seen.locks, cost, reason, frame, before, cells, advice)

    def lost(self) -> None:
        """A stack is lost long before its last piece."""


def _known_piece(seen: TetrisEstimate) -> Pose | None:
    """One that is partly above the board will do, if its kind is beyond doubt."""
    kinds = {pose.shape.kind for pose in seen.poses}
    return seen.poses[0] if len(kinds) == 1 and not seen.well.full(seen.stack) else None


def _is_above_stack(seen: TetrisEstimate, pose: Pose) -> bool:
    return pose.row + pose.shape.height <= seen.well.top(seen.stack)


def _flaws(well: Well, stack: int) -> tuple[int, int]:
    """Once its full rows are gone: the covered gaps, and the steps between columns."""
    blocks = well.cells(well.cleared(stack))
    heights = [
        max((well.rows - row for col, row in blocks if col == column), default=0)
        for column in range(well.cols)
    ]
    return sum(heights) - len(blocks), sum(abs(a - b) for a, b in pairwise(heights))
