"""The rules of the game being played, as odds that each step and each crash can move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules, State, follow, safe_moves
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.profile import GameRules
from screenbot.snake.screen.reading.meals import UNKNOWN_GROWTH
from screenbot.snake.screen.torus import crosses_edge
from screenbot.tracking.odds import Odds


@dataclass(frozen=True)
class RuleParameters:
    """Evidence, as logs of odds, and when a rule that is not known is put to the test."""

    survived: float = 3.0  # for a rule that a step has relied on
    crashed: float = -4.0  # against one that the last step of a life relied on
    slow_crossing: float = -1.0  # against wrap: some games keep the head off the board for a tick
    late_step: float = 1.7  # ticks after which a step has taken an extra one
    jumped: tuple[float, float] = (-1.5, 2.5)  # a meal without a jump, and with one
    roomy: float = 0.15  # share of the board up to which the snake can spare the outer cells
    caution: float = 1.5  # times the columns plus rows: steps without a meal for which it does
    last_cells: int = 3  # of an odd board, which only following the tail can fill


RULES = RuleParameters()


class RuleEstimator:
    """Odds on wrap, the tail rule, a jump at each meal, and each outer line being playable."""

    def __init__(self, saved: GameRules, cols: int, rows: int) -> None:
        self.wrap = Odds(-1, saved.wrap)
        self.tail_follows = Odds(0, saved.tail_follows)
        self.jumps = Odds(0.5)
        cells = Rules(cols, rows).open_cells()
        ends = (1, 0), (0, cols - 1), (1, rows - 1), (0, 0)
        self._lines = [(frozenset(c for c in cells if c[axis] == at), Odds()) for axis, at in ends]
        self._hungry = 0
        self._on_trust: list[Odds] = []
        """The rules that the latest step relied on. The next step proves them."""

    def stepped(self, seen: SnakeEstimate, before: SnakeEstimate, interval: float) -> None:
        """`interval` is the time since the step before, in ticks."""
        for odds in self._on_trust:
            odds.weigh(RULES.survived)
        head, steps = seen.body[0], seen.steps - before.steps
        self._hungry = self._hungry + 1 if seen.eaten == before.eaten else 0
        self._on_trust = [odds for line, odds in self._lines if head in line]
        if crosses_edge(*seen.path[:2]):
            if interval < RULES.late_step:
                self._on_trust.append(self.wrap)
            else:
                self.wrap.weigh(RULES.slow_crossing)
        if not seen.sliding and len(before.body) > 3 and head == before.body[-1] and steps == 1:
            self._on_trust.append(self.tail_follows)
        for step, _ in seen.eaten:
            if step == seen.steps - 1:
                self.jumps.weigh(RULES.jumped[steps == 2 and interval < RULES.late_step])

    def crashed(self, seen: SnakeEstimate, course: Sequence[Move]) -> None:
        """The snake died on its `course`, so what that took on trust is less likely."""
        cells = Rules(seen.cols, seen.rows, wrap=True).cells_along(seen.body[0], course)
        suspects, self._on_trust = self._on_trust, []
        if any(map(crosses_edge, (seen.body[0], *cells), cells)):
            suspects = [self.wrap]
        elif len(seen.body) > 3 and cells[:1] == seen.body[-1:]:
            suspects = [self.tail_follows]
        else:
            suspects += [odds for line, odds in self._lines if not line.isdisjoint(cells)]
        for odds in {id(odds): odds for odds in suspects if odds.value < RULES.survived}.values():
            odds.weigh(RULES.crashed)
        if suspects in ([self.wrap], [self.tail_follows]) and suspects[0].value > 0:
            suspects[0].weigh(RULES.crashed)

    def rules(self, seen: SnakeEstimate, food: frozenset[Cell], avoided: frozenset[Cell]) -> Rules:
        """The rules that are safe to plan by."""
        # Caution can put the food out of reach, so it lapses when the snake goes hungry.
        is_cautious = self._hungry < RULES.caution * (seen.cols + seen.rows)
        roomy = is_cautious and seen.full_length < RULES.roomy * seen.cols * seen.rows
        walls = set(avoided)
        for line, odds in self._lines:
            unproven = odds.value <= 0 and roomy and line.isdisjoint(food) and bool(food)
            if (unproven or odds.verdict is False) and line.isdisjoint(seen.body):
                walls |= line
        growth = UNKNOWN_GROWTH if seen.growth is None else seen.growth
        wrap, follows = bool(self.wrap.verdict), bool(self.tail_follows.verdict)
        rules = Rules(seen.cols, seen.rows, wrap, growth, follows and not seen.sliding)
        if self.jumps.verdict or (is_cautious and self.jumps.value > 0):
            walls |= _fatal_approaches(replace(rules, walls=avoided), food) - {*seen.body, *food}
        return replace(rules, walls=frozenset(walls))

    def daring(self, rules: Rules, state: State, avoided: frozenset[Cell]) -> Rules:
        """The rules, with what is not known to be false tried once there is nothing to lose."""
        area = rules.area
        ending = area % 2 and area - len(state.body) - state.pending <= RULES.last_cells
        if not ending and safe_moves(rules, state):
            return rules
        bolder = replace(rules, tail_follows=self.tail_follows.verdict is not False)
        options = (replace(rules, walls=avoided), bolder, replace(bolder, walls=frozenset()))
        open_ones = (option for option in options[ending:] if safe_moves(option, state))
        return next(open_ones, replace(bolder, wrap=True))

    def may_crash(self, seen: SnakeEstimate, course: Sequence[Move]) -> bool:
        """Whether a doubtful rule, or the loss of a key of its `course`, would stop the snake."""
        walls = {thing.cell for thing in seen.things if not thing.is_proven}
        walls.update(*(line for line, odds in self._lines if odds.value <= 0))
        strict = Rules(seen.cols, seen.rows, walls=frozenset(walls))
        steps, moves = max(1, len(course)) + seen.sliding, [seen.moves[0], *course]
        ways = [(moves[1 : i + 1] + [moves[i]] * steps)[:steps] for i in range(len(moves))]
        return seen.body[0] in walls or any(
            not follow(strict, State(seen.body), way) for way in ways
        )

    def taught(self, saved: GameRules) -> GameRules:
        verdicts = {"wrap": self.wrap.verdict, "tail_follows": self.tail_follows.verdict}
        return saved.model_copy(update=verdicts)


def _fatal_approaches(rules: Rules, food: frozenset[Cell]) -> set[Cell]:
    """The cells from which a head that jumps over the food would crash, if there are others."""
    fatal = set()
    for cell in food:
        sides = [
            (rules.neighbour(cell, move.opposite), rules.neighbour(cell, move)) for move in MOVES
        ]
        if any(rules.is_open(start) and rules.is_open(end) for start, end in sides):
            fatal |= {
                start for start, end in sides if rules.is_open(start) and not rules.is_open(end)
            }
    return fatal
