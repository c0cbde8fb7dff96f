"""Puts an estimate to the solver, as the rules and the state that it is to plan from."""

from collections.abc import Sequence

from screenbot.core.stages import Plan
from screenbot.snake.rules import Move, Rules, State, follow, safe_moves, step
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.rule_estimator import RuleEstimator
from screenbot.snake.screen.playing.targets import TargetChooser
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.solver import Solver

LAST_CELLS = 4  # of an odd board
NO_MEAL = 1000  # steps, longer than any growth takes


class MovePlanner:
    """Holds what is believed of the rules and the food, and asks the solver under those."""

    def __init__(self, profile: SnakeProfile, solver: Solver) -> None:
        self.rules = RuleEstimator(profile.rules, profile.grid.cols, profile.grid.rows)
        self.targets = TargetChooser(profile.rules.harmful)
        self._solver = solver
        self._asked: tuple[Rules, State] | None = None
        self._answer: Sequence[Move] = ()

    def position(
        self, seen: SnakeEstimate, bound: Sequence[Move] = ()
    ) -> tuple[Rules, State] | None:
        """After the moves that are past changing, or None if those crash."""
        food, avoided = self.targets.choose(seen)
        rules = self.rules.rules(seen, food, avoided)
        length = min(seen.full_length, rules.area - 1)  # if it is really full, any plan will do
        if seen.sliding and rules.area % 2 and rules.area - length <= LAST_CELLS:
            # The tail is still drawn in the cell that it has left, which the last meals need.
            length = min(seen.full_length, rules.area) - 1
        body = seen.body[:length]
        since_meal = min((seen.steps - at for at, _ in seen.eaten), default=NO_MEAL)
        if len(body) < length and (seen.sliding or since_meal > 2 * rules.growth):
            # The tail is there, though it is too faint to show.
            showing = length - max(0, rules.growth - 1 - since_meal)
            body = tuple(dict.fromkeys(seen.path[: max(len(body), showing)]))
        heading = seen.moves[0] if seen.moves else None
        state = State(body, food - {body[0]}, length - len(body), heading)
        lenient = Rules(rules.cols, rules.rows, rules.wrap, rules.growth, tail_follows=True)
        after = follow(lenient, state, bound)
        return (self.rules.daring(rules, after, avoided), after) if after else None

    def moves(self, rules: Rules, state: State) -> Sequence[Move]:
        """The solver's plan. Asking ahead of time, for the state expected, makes this instant."""
        if self._asked != (rules, state):
            self._asked, self._answer = (rules, state), self._solver.plan(rules, state)
        move = self._answer[0]
        if self.rules.jumps.verdict and rules.neighbour(state.head, move) in state.food:
            ahead = rules.cells_along(state.head, [move] * 2)[-1]
            others = [other for other in safe_moves(rules, state) if other is not move]
            if ahead in state.body and others:
                return [max(others, key=lambda other: free_run(rules, state, other))]
        return self._answer

    def advise(self, seen: SnakeEstimate) -> Plan:
        """The plan from a frame as it stands."""
        position = self.position(seen)
        return plan_of(*position, self.moves(*position)) if position else Plan()


def plan_of(rules: Rules, state: State, moves: Sequence[Move]) -> Plan:
    path = rules.cells_along(state.head, moves)
    return Plan(moves[0].value, moves[0].value, tuple(filter(rules.is_open, path)), is_path=True)


def free_run(rules: Rules, state: State, move: Move) -> int:
    """The steps that the snake could take in a straight line."""
    for steps in range(max(rules.cols, rules.rows)):
        if (after := step(rules, state, move)) is None:
            return steps
        state = after
    return steps
