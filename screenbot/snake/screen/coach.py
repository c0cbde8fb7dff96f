"""Advice for a person who plays Snake, and the verdict on each of their steps."""

import math

from screenbot.control.lifecycle import LifeCycle
from screenbot.core.devices import Frame
from screenbot.core.stages import KeyEvent, NoBoard, Phase, PilotOptions, Plan, Status, Verdict
from screenbot.snake.rules import Move, Rules, State, step
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.planner import MovePlanner
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.solvers.ladder import make_solver, warm_up
from screenbot.snake.solvers.safe import room


class SnakeCoach:
    """A pilot that plans from each step, and follows the lives."""

    def __init__(self, profile: SnakeProfile, options: PilotOptions) -> None:
        grid = profile.grid
        warm_up(options.solver, Rules(grid.cols, grid.rows, bool(profile.rules.wrap)))
        self._planner = MovePlanner(profile, make_solver(options.solver))
        self._life, self._plan = LifeCycle(), Plan()
        self._seen: SnakeEstimate | None = None
        self._stepped_at = -math.inf

    @property
    def status(self) -> Status:
        life = self._life
        return Status(life.phase, life.score, self._plan, life=life.number, is_watching=True)

    def step(self, seen: SnakeEstimate | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        last, life = self._seen, self._life
        if isinstance(seen, SnakeEstimate) and (last is None or _scene(seen) != _scene(last)):
            if seen.moves and seen.life and life.is_replaced_by(seen.life):
                life.stopped(Phase.LOST)
                return []
            if seen.moves and seen.life and (last is None or seen.steps != last.steps):
                life.moved(seen.life, seen.score)
                self._planner.targets.stepped(seen)
                self._stepped_at = captured
            self._seen, self._plan = seen, self._planner.advise(seen)
        elif last and life.phase is Phase.PLAYING and self._has_stopped(last, now):
            has_crashed = last.moves and self._planner.rules.may_crash(last, last.moves[:1])
            life.stopped(Phase.LOST if has_crashed else Phase.PAUSED)
            self._plan = Plan() if has_crashed else self._plan
        return []

    def interrupt(self) -> None:
        """It holds no key."""

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        return profile

    def _has_stopped(self, last: SnakeEstimate, now: float) -> bool:
        return now - self._stepped_at > last.ticks.longest_step


class SnakeCritic:
    """A step costs the room that it gives up, and a crash costs more than any."""

    def __init__(self) -> None:
        self._last: tuple[SnakeEstimate, Plan, Frame] | None = None
        self._steps = 0

    def watch(self, seen: SnakeEstimate, advice: Plan, frame: Frame) -> Verdict | None:
        last, verdict = self._last, None
        if last and seen.steps == last[0].steps:
            return None
        if last and seen.moves and seen.path[1:2] == last[0].body[:1]:
            verdict = self._judge(seen.moves[0], is_last=False)
        self._steps += max(1, seen.steps - last[0].steps) if last else 0
        self._last = (seen, advice, frame) if seen.moves and advice.move else None
        return verdict

    def lost(self) -> Verdict | None:
        return self._judge(self._last[0].moves[0], is_last=True) if self._last else None

    def _judge(self, move: Move, *, is_last: bool) -> Verdict | None:
        assert self._last
        seen, advice, frame = self._last
        rules = Rules(seen.cols, seen.rows, tail_follows=True, walls=frozenset(seen.walls))
        state = State(seen.body, frozenset(seen.food), heading=seen.moves[0])
        played, better = (step(rules, state, each) for each in (move, Move(advice.move)))
        if better is None or (played is None) != is_last:
            return None
        if played is None:
            cost, reason = 2 * rules.area, f"going {move} crashed"
        else:
            left = room(rules, played)
            cost, reason = room(rules, better) - left, f"going {move} shut it into {left} cells"
        cell = rules.neighbour(state.head, move)
        return Verdict(self._steps + 1, cost, reason, frame, seen, (cell,), advice)


def _scene(seen: SnakeEstimate) -> object:
    return seen.steps, seen.body[0], seen.food
