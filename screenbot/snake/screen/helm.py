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
OVERDUE_TICKS = 0.25  # for which a step is awaited, when the turn after it cannot be late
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
        self.let_go()

    def let_go(self) -> None:
        self.turns.clear()
        self.ticks.release()
        self._wait: float | None = None
        """How long after the latest step to decide the next, until that has been done."""
        self._foreseen: tuple[Rules, State, Turn] | None = None
        """The state in which the latest choice will act, and that choice."""
        self._urgent: Turn | None = None
        """The turn after that, if being late would be fatal and being early would not."""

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
        self.stepped_at, self._urgent = captured, None
        if self.ticks.latest is not None and self.heading:
            self._wait = self._lag.aim(now - self.ticks.latest, self.ticks.period).wait

    def steer(self, seen: SnakeSighting, now: float) -> list[KeyEvent]:
        if self.ticks.latest is None or self.heading is None:
            return []
        waited, turn = now - self.ticks.latest, None
        if self._wait is None:
            self._think_ahead(seen.smooth)
            if self._urgent and waited >= self._urgent.wait:
                turn, self._urgent = self._urgent, None
        elif waited >= self._wait:
            self._wait = None
            turn = self._decide(seen, self.heading, waited)
        if turn is None:
            return []
        self.turns.sent(turn)
        return self._keys.press(turn.move, now, None if turn.blind else self.stepped_at)

    def _start(self, seen: SnakeSighting, before: SnakeSighting) -> Cell | None:
        """The cell that the head came from."""
        neck = seen.body[len(seen.entered) :][:1]
        places = [*before.body[:2], *neck] if before.has_moved else [*neck, *before.body[:1]]
        return next((c for c in places if self._lattice.move_between(c, seen.entered[0])), None)

    def _think_ahead(self, smooth: bool) -> None:
        """Food or sparks can hide a step, so a turn that cannot wait for it is made ready."""
        if self._foreseen is None:
            return
        (rules, state, last), self._foreseen = self._foreseen, None
        if (following := step(rules, state, last.move)) is None:
            return
        move = self._steering.moves(rules, following)[0]
        steady = self.ticks.is_locked and self._keys.are_proven
        steady &= not self.turns.could_be_overruled(self.ticks.count)
        if steady and not step(rules, following, last.move) and step(rules, state, move):
            # A sliding head shows well after its step, and so leaves no time to wait longer.
            wait = last.wait + (1 if smooth else 1 + OVERDUE_TICKS) * last.period
            self._urgent = Turn(move, last.sent, last.due + 1, wait, last.period, blind=True)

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
        turn = Turn(moves[0], tick, due, waited, period)
        self._foreseen = rules, state, turn
        just_sent = any(sent.blind and sent.due == due for sent in self.turns.flying)
        # A late key is sent again only if its having been lost would be fatal.
        if moves[0] is (late or bound[-1]) and (just_sent or step(rules, state, bound[-1])):
            return None
        return turn if step(rules, state, moves[0]) else None

    def _choose(self, rules: Rules, state: State, late: Move | None) -> Sequence[Move]:
        """The solver's moves, unless a late key has decided, or the keys are yet to be tried."""
        if late and step(rules, state, late):
            return [late]
        untried = not self._keys.are_proven and not self.turns.flying
        if untried and (turn := trial_turn(rules, state)):
            return [turn]
        return self._steering.moves(rules, state)
