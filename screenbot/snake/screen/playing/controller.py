"""Steers a moving snake: at most one key a tick, aimed at the state in which it will land."""

import math
from dataclasses import dataclass, replace

from screenbot.control.keys import KeyFinder
from screenbot.control.latency import Aim, LatencyEstimator
from screenbot.core.stages import Cause, KeyEvent, Plan
from screenbot.snake.rules import MOVES, Move, Rules, State, follow, step
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.loss import LossJudge
from screenbot.snake.screen.playing.planner import MovePlanner, free_run, plan_of
from screenbot.tracking.ticks import USUAL_PERIOD


@dataclass(frozen=True)
class TurnParameters:
    """Margins of the controller."""

    overdue: float = 0.3  # ticks for which a frame is awaited, when a turn cannot be late
    more_patience: float = 0.15  # ticks, each time that a turn which did not wait lands early
    last_chance: float = 0.6  # ticks after its moment, beyond which a key would miss its step
    between_keys: float = 0.15  # ticks, so that a flickering estimate cannot cause a burst
    frame_gap: tuple[float, float] = (0.016, 0.05)  # seconds: usual, and the most that is counted
    frames_averaged: int = 20  # for that gap
    new_period: float = 0.1  # share by which the tick must change for keys to be aimed anew
    late_steps: int = 1  # for which a turn that has not shown may still land
    trial_leads: int = 3  # that a trial turn must be safe for
    trial_run: int = 3  # free cells that it must lead into


TURNS = TurnParameters()


@dataclass(frozen=True, slots=True)
class Turn:
    """A key that has been sent, and whose effect has not shown yet."""

    move: Move
    after: int
    """The step that was showing."""
    wait: float
    """Ticks since then."""
    due: int
    way: int
    is_trial: bool = False


class TurnController:
    """Decides each step once, at the moment when a key is surest to land on it."""

    def __init__(self, planner: MovePlanner, keys: KeyFinder, latency: LatencyEstimator) -> None:
        self._planner, self._keys, self._latency = planner, keys, latency
        self.plan = Plan()
        self.missed, self.judge = 0, LossJudge()
        self._sent_at = -math.inf
        self._captured, self._frame_gap = -math.inf, TURNS.frame_gap[0]
        self._timed_from = 0
        self._aim = Aim(0, 0)
        self._probe: float | None = None
        self._aimed_for: tuple[float, bool] | None = None
        self._landed: list[tuple[float, float, int, bool, int | None]] = []
        self._patience = 0.0
        """Takes the place of `overdue` where a turn has room to land early."""
        self.let_go()

    def let_go(self) -> None:
        self.flying: list[Turn] = []
        self._decided = -1
        """The latest step whose move has been chosen."""
        self._prepared: object = None
        self._shown: Turn | None = None
        """The latest turn that showed, with the step on which it did."""
        self._given_up: dict[str | None, int] = {}
        """Each key since then that was taken to be lost, and the step that it followed."""

    def course(self, seen: SnakeEstimate, until: int | None = None) -> list[Move]:
        """The moves that should show next. A late key is expected on the next step."""
        moves, due, keyed = [seen.moves[0]], seen.steps, {}
        for turn in self.flying:
            due = max(turn.due, due + 1)
            keyed[due] = turn.move
        for number in range(
            seen.steps + 1, (max(due, seen.steps + 1) if until is None else until) + 1
        ):
            move = keyed.get(number, moves[-1])
            moves.append(moves[-1] if move is moves[-1].opposite else move)
        return moves[1:]

    def stepped(self, seen: SnakeEstimate, steps: int) -> None:
        """Match the turns that have shown with the keys that were sent."""
        if not seen.ticks.is_measured:
            self._timed_from = seen.steps + 1
        if steps <= 0:  # the estimate was revised, so what was decided from it may not hold
            self._decided = min(self._decided, seen.steps + self._aim.lead)
        if (shown := self._shown) and _is_taken_back(shown, seen):  # so its key is still on its way
            self.flying, self._shown = [replace(shown, due=seen.steps + 1), *self.flying], None
            self._decided = max(self._decided, seen.steps + 1)
            return
        for back in reversed(range(min(max(1, steps), len(seen.moves)))):
            move, number = seen.moves[back], seen.steps - back
            turn = next((t for t in self.flying if t.move is move and t.after <= number), None)
            # Some games let a key redirect the step that is already showing.
            if turn and (turn.after == number or seen.moves[back + 1 :][:1] not in ((), (move,))):
                self.missed += self.flying.index(turn)
                for _ in range(self.flying.index(turn)):
                    self.judge.note(Cause.LOST_KEY, number)
                del self.flying[: self.flying.index(turn) + 1]
                was_resent = any(t.move is move and t.due <= number for t in self.flying)
                self.flying = [t for t in self.flying if t.move is not move or t.due > turn.due + 1]
                self._keys.weigh(turn.way, worked=True)
                self._time(turn, number, seen)
                if number > turn.due and not (turn.is_trial or was_resent):
                    self.judge.note(Cause.LATE_KEY, number)
            elif not turn and self._given_up and seen.moves[back + 1 :][:1] not in ((), (move,)):
                self.judge.was_only_late(number)
        while self.flying and seen.steps >= self.flying[0].due + TURNS.late_steps:
            turn = self.flying.pop(0)
            if turn.move is not seen.moves[0]:
                self._keys.weigh(turn.way, worked=False)
                self._given_up[self._keys.key_of(turn.move, turn.way)] = turn.after
                self.missed += 1
                if self._keys.is_proven:
                    self.judge.note(Cause.LOST_KEY, seen.steps)

    def _time(self, turn: Turn, number: int, seen: SnakeEstimate) -> None:
        """The turn has shown on step `number`."""
        first = self._given_up.get(self._keys.key_of(turn.move, turn.way))
        self._shown, self._given_up = replace(turn, due=number), {}
        if number < turn.due:  # the step that it was meant for is open again
            self._decided = min(self._decided, seen.steps)
            if turn.wait > 1:
                self._patience = min(TURNS.overdue, self._patience + TURNS.more_patience)
        # The moment of a key means little until a sliding snake's beat is known.
        if turn.after >= self._timed_from or not seen.sliding:
            lead, first_lead = number - turn.after - 1, first and number - first - 1
            self._landed.append((turn.wait, seen.ticks.period, lead, seen.sliding, first_lead))

    def steer(self, seen: SnakeEstimate, captured: float, now: float) -> list[KeyEvent]:
        """`captured` is when the latest change on the screen showed."""
        ticks = seen.ticks
        if self._aimed_for is None:
            self._take_aim(seen)
        if now - self._sent_at < TURNS.between_keys * min(ticks.period, USUAL_PERIOD):
            return []
        if seen.sliding and captured > self._captured:
            gap, self._captured = min(captured - self._captured, TURNS.frame_gap[1]), captured
            self._frame_gap += (gap - self._frame_gap) / TURNS.frames_averaged
        times = now, captured + self._frame_gap / 2  # a key goes with the frame nearest its moment
        phase, shown = ((time - ticks.latest) / ticks.period for time in times)
        if any(turn.is_trial for turn in self.flying) and self._has_room(seen, 2):
            return []
        if not self.flying and (trial := self._trial(seen)):
            wait = self._probe or 0.0
            if not wait <= max(phase, 0) < wait + TURNS.last_chance:
                return []
            # A key that may be the wrong one is given up sooner, as a wall may be near.
            leads = TURNS.trial_leads - (not self._keys.is_proven and not seen.sliding)
            due = seen.steps + max(leads - TURNS.late_steps, 1 + self._aim.lead)
            self.plan = Plan(trial.value, f"{trial.value}, to time the keys")
            return self._send(
                Turn(trial, seen.steps, phase, due, self._keys.way, True), now, captured
            )
        # Step `first` is the one whose key is due `aim.wait` after the latest step showed.
        first = seen.steps + 1 + self._aim.lead
        in_time = first + int((phase - self._aim.wait - TURNS.last_chance) // 1) + 1
        number = max(
            self._decided + 1, seen.steps + 1, min(in_time, first + 1) if seen.sliding else first
        )
        moment = number - first + self._aim.wait
        # A frame proves that the game has come so far. The clock does not, if the game stalls.
        has_shown = number <= first and (not self._aim.wait or not seen.sliding)
        if (phase >= moment and has_shown) or (
            seen.sliding and shown >= moment and number <= first + 1
        ):
            return self._decide(seen, number, phase, now, captured)
        if number <= first + 1 and self._is_urgent(seen, number, phase - moment):
            return self._decide(seen, number, phase, now, None)
        self._prepare(seen, number)
        return []

    def _take_aim(self, seen: SnakeEstimate) -> None:
        while self._landed:
            self._latency.landed(*self._landed.pop(0))
        self._aimed_for = period, sliding = seen.ticks.period, seen.sliding
        self._aim, self._probe = (
            self._latency.aim(period, sliding),
            self._latency.probe(period, sliding),
        )

    def _prepare(self, seen: SnakeEstimate, number: int) -> None:
        """Do the slow work between keys: learn the delay, and plan the next step."""
        period, sliding = self._aimed_for or (0.0, False)
        has_new_period = abs(period / seen.ticks.period - 1) > TURNS.new_period
        if self._landed or sliding != seen.sliding or has_new_period:
            self._take_aim(seen)
        if self._prepared != (news := (number, seen.steps, seen.things)):
            self._prepared = news
            if position := self._planner.position(seen, self.course(seen, number - 1)):
                self._planner.moves(*position)

    def _is_urgent(self, seen: SnakeEstimate, number: int, overdue: float) -> bool:
        """Whether the turn on this step would be fatal if late, and harmless if early."""
        if not (TURNS.overdue if seen.sliding else self._patience) <= overdue < 1:
            return False
        bound = self.course(seen, number - 1)
        before, position = (self._planner.position(seen, moves) for moves in (bound[:-1], bound))
        if not (before and position and seen.ticks.is_measured and self._keys.is_proven):
            return False
        overrules = not seen.sliding and any(turn.due == number - 1 for turn in self.flying)
        if overrules or step(*position, position[1].heading or Move.UP):
            return False
        room = free_run(*before, self._planner.moves(*position)[0])
        return seen.sliding or room >= (TURNS.trial_run if overdue < TURNS.overdue else 1)

    def _has_room(self, seen: SnakeEstimate, steps: int) -> bool:
        return bool(self._planner.position(seen, [seen.moves[0]] * steps))

    def _trial(self, seen: SnakeEstimate) -> Move | None:
        """A turn that is safe whenever it lands, while the keys or their delay are in doubt."""
        if self._landed:
            self._take_aim(seen)
        if self._probe is None and self._keys.is_proven:
            return None
        if (position := self._planner.position(seen)) is None:
            return None
        rules, state = position
        rules = replace(
            rules, walls=frozenset(t.cell for t in seen.things if t.cell not in state.food)
        )
        heading = seen.moves[0]
        starts = [follow(rules, state, [heading] * lead) for lead in range(TURNS.trial_leads)]
        room = {
            move: min(free_run(rules, start, move) if start else 0 for start in starts)
            for move in MOVES
            if move not in (heading, heading.opposite)
        }
        move = max(room, key=room.__getitem__)
        return move if room[move] >= TURNS.trial_run else None

    def _decide(
        self, seen: SnakeEstimate, number: int, phase: float, now: float, cause: float | None
    ) -> list[KeyEvent]:
        self._decided = number
        *bound, expected = self.course(seen, number)
        # If the moves that are past changing crash, the best hope is that a key is still in time.
        while (position := self._planner.position(seen, bound)) is None:
            expected, number = bound.pop(), number - 1
        rules, state = position
        is_late = expected is not state.heading
        if is_late and step(rules, state, expected):
            moves = [expected]
        else:
            moves = list(self._planner.moves(rules, state))
        self.plan = plan_of(rules, State(seen.body), [*bound, *moves])
        # After a revised estimate a step is decided again. A second key could take up a tick.
        is_sent = any((turn.move, turn.due) == (moves[0], number) for turn in self.flying)
        if is_sent or not _needs_key(rules, state, moves[0], expected):
            return []
        return self._send(Turn(moves[0], seen.steps, phase, number, self._keys.way), now, cause)

    def _send(self, turn: Turn, now: float, cause: float | None) -> list[KeyEvent]:
        self.flying.append(turn)
        self._sent_at = now
        return self._keys.press(turn.move, now, cause)


def _is_taken_back(shown: Turn, seen: SnakeEstimate) -> bool:
    return seen.steps < shown.due or (seen.steps == shown.due and seen.moves[0] is not shown.move)


def _needs_key(rules: Rules, state: State, move: Move, expected: Move) -> bool:
    """A late key is sent again only if its having been lost would be fatal."""
    if step(rules, state, move) is None:
        return False
    return move is not expected or step(rules, state, state.heading or move) is None
