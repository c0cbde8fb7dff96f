"""Steers a moving snake: at most one key a tick, aimed at the state in which it will land."""

from collections.abc import Sequence

from screenbot.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, follow, step
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.lag import Lag
from screenbot.snake.screen.lattice import Lattice, crosses_edge
from screenbot.snake.screen.lore import Lore
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.steering import Steering, plan_of, trial_turn
from screenbot.snake.screen.ticks import TickLock
from screenbot.snake.screen.turns import Turn, Turns
from screenbot.stages import KeyEvent, Plan

LATE_TICKS = 0.7  # a step that shows so late took an extra tick
SEARCH_AFTER_STEPS = 10  # beyond those in which the body could have been hiding the food


class Helm:
    def __init__(
        self, lattice: Lattice, steering: Steering, lore: Lore, keys: Keys, lag: Lag
    ) -> None:
        self._lattice, self._steering, self._lore = lattice, steering, lore
        self._keys, self._lag = keys, lag
        self.turns = Turns(keys, lag)
        self.stepped_at = 0.0
        """The capture that showed the latest step."""
        self.begin(None)

    def begin(self, period: float | None) -> None:
        self.ticks = TickLock(period)
        self.heading: Move | None = None
        self.course: list[Move] = []
        """The moves that should show next."""
        self.plan = Plan()
        self._foreseen: tuple[Rules, State] | None = None
        self.let_go()

    def let_go(self) -> None:
        self.turns.clear()
        self.ticks.release()
        self._wait: float | None = None
        """How long after the latest step to decide the next, until that has been done."""

    def stepped(
        self, seen: SnakeSighting, before: SnakeSighting, captured: float, looked: float, now: float
    ) -> None:
        """Count the ticks that a sighting shows, and match its turns with the keys sent."""
        steps, start = len(seen.entered), self._start(seen, before)
        turned_back = before.has_moved and start in before.body[1:2]
        on_time = captured - self.stepped_at < (steps + LATE_TICKS) * self.ticks.period
        if steps > turned_back:
            self.ticks.tick(steps - turned_back, captured, looked)
        for tick, cell in enumerate(seen.entered, self.ticks.count - steps + 1):
            move = start and self._lattice.move_between(start, cell)
            if move:
                self.turns.shown(tick, move, turned=self.heading not in (None, move))
            if start and before.has_moved and crosses_edge(start, cell):
                self._lore.crossed_edge(on_time=on_time)
            self.heading, start = move, cell
            self._steering.visited(cell)
        self.stepped_at = captured
        if self.ticks.latest is not None and self.heading:
            self._wait = self._lag.aim(now - self.ticks.latest, self.ticks.period).wait

    def steer(self, seen: SnakeSighting, now: float) -> list[KeyEvent]:
        if self._wait is None or self.ticks.latest is None or self.heading is None:
            self._think_ahead()
        elif (waited := now - self.ticks.latest) >= self._wait:
            self._wait = None
            if turn := self._decide(seen, self.heading, waited):
                self.turns.sent(turn)
                return self._keys.press(turn.move, now, self.stepped_at)
        return []

    def _start(self, seen: SnakeSighting, before: SnakeSighting) -> Cell | None:
        """The cell that the head came from."""
        neck = seen.body[len(seen.entered) :][:1]
        places = [*before.body[:2], *neck] if before.has_moved else [*neck, *before.body[:1]]
        return next((c for c in places if self._lattice.move_between(c, seen.entered[0])), None)

    def _think_ahead(self) -> None:
        if self._foreseen:
            self._steering.moves(*self._foreseen)
            self._foreseen = None

    def _decide(self, seen: SnakeSighting, heading: Move, waited: float) -> Turn | None:
        tick, period = self.ticks.count, self.ticks.period
        expected = self.turns.expected(tick)
        rules, shown = self._lore.picture(seen, heading)
        if self._lore.hungry_steps > len(shown.body) + SEARCH_AFTER_STEPS:
            shown = self._steering.searching(rules, shown)
        # These steps are past changing. If they crash, the best hope is that the key is in time.
        bound = [heading]
        for ahead in range(1, self._lag.lead(waited, period) + 1):
            bound.append(expected.get(tick + ahead, bound[-1]))
        if (state := follow(rules, shown, bound[1:])) is None:
            state, bound = shown, bound[:1]
        rules, due = self._lore.dare(rules, state), tick + len(bound)
        late = expected.get(due)
        moves = self._choose(rules, state, late)
        self.course = [*bound[1:], moves[0]]
        self.plan = plan_of(rules, shown, [*bound[1:], *moves])
        following = step(rules, state, moves[0])
        self._foreseen = (rules, following) if following else None
        # A late key is sent again only if its having been lost would be fatal.
        if moves[0] is (late or bound[-1]) and step(rules, state, bound[-1]):
            return None
        return Turn(moves[0], tick, due, waited, period) if following else None

    def _choose(self, rules: Rules, state: State, late: Move | None) -> Sequence[Move]:
        """The solver's moves, unless a late key has decided, or the keys are yet to be tried."""
        if late and step(rules, state, late):
            return [late]
        untried = not self._keys.are_proven and not self.turns.flying
        if untried and (turn := trial_turn(rules, state)):
            return [turn]
        return self._steering.moves(rules, state)
