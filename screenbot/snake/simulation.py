"""A whole seeded game: where the snake starts, where food falls, and how it ends."""

import random
from dataclasses import dataclass, replace
from enum import StrEnum

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, step
from screenbot.snake.solvers.cycle import find_cycle

LONGEST_SIDE = 200
HUNGER = 10  # boards' worth of steps without a meal, after which a game is given up
BLIND_DRAWS = 8  # random cells tried for food, before the free ones are listed


class Outcome(StrEnum):
    WON = "won"
    CRASHED = "crashed"
    STALLED = "stalled"


@dataclass(frozen=True, slots=True)
class Setup:
    rules: Rules
    foods: int = 1
    start_length: int = 1
    obstacles: int = 0
    """Walls added on random cells, anew for each game."""

    def __post_init__(self) -> None:
        rules = self.rules
        if max(rules.cols, rules.rows) > LONGEST_SIDE:
            raise BadInput(f"The board is too large. Give sides of at most {LONGEST_SIDE}.")
        for name, value, least in (
            ("growth", rules.growth, 1),
            ("foods", self.foods, 1),
            ("start length", self.start_length, 1),
            ("obstacles", self.obstacles, 0),
        ):
            if value < least:
                raise BadInput(f"The {name} cannot be {value}. Give {least} or more.")
        if self.start_length + self.obstacles >= rules.area:
            raise BadInput(
                f"A snake of {self.start_length} and {self.obstacles} obstacles leave no cell for "
                f"food on a {rules.cols}x{rules.rows} board. Give a larger board."
            )


class Game:
    """A solver is shown `rules` and `state`, and nothing of the dice."""

    def __init__(self, setup: Setup, seed: int = 0) -> None:
        self._dice = random.Random(f"game {seed}")  # unlike any solver's dice of the same seed
        self._foods = setup.foods
        body = self._first_body(setup.rules, setup.start_length)
        vacant = sorted(set(setup.rules.open_cells()) - set(body))
        walls = setup.rules.walls.union(self._dice.sample(vacant, setup.obstacles))
        self.rules = replace(setup.rules, walls=walls)
        self._cells = self.rules.open_cells()
        heading = self.rules.move_between(body[1], body[0]) if len(body) > 1 else None
        self.state = self._fed(State(body, heading=heading))
        self.steps = self.score = self._last_meal = 0
        self.outcome: Outcome | None = None

    def play(self, move: Move) -> None:
        """Make one move, unless the game is over. After a crash, `state` is the last living one."""
        if self.outcome:
            return
        self.steps += 1
        if not (state := step(self.rules, self.state, move)):
            self.outcome = Outcome.CRASHED
            return
        if state.head in self.state.food:
            self.score, self._last_meal = self.score + 1, self.steps
            state = self._fed(state)
        self.state = state
        if len(state.body) == len(self._cells):
            self.outcome = Outcome.WON
        elif self.steps - self._last_meal >= HUNGER * len(self._cells):
            self.outcome = Outcome.STALLED

    def _first_body(self, rules: Rules, length: int) -> tuple[Cell, ...]:
        """Straight and facing right if there is room ahead, or else along a Hamiltonian cycle."""
        ahead = int(length > 1)
        heads = [
            (col, row)
            for col, row in rules.open_cells()
            if all(rules.is_open((col + shift, row)) for shift in range(1 - length, 1 + ahead))
        ]
        if heads:
            col, row = self._dice.choice(heads)
            return tuple((col - back, row) for back in range(length))
        if not (cycle := find_cycle(rules)):
            raise BadInput(f"A snake of {length} cannot be laid on this board. Start shorter.")
        head = self._dice.randrange(len(cycle.cells))
        return tuple(cycle.cells[head - back] for back in range(length))

    def _fed(self, state: State) -> State:
        food = set(state.food)
        while len(food) < min(self._foods, len(self._cells) - len(state.body)):
            food.add(self._vacant_cell(state.body, food))
        return replace(state, food=frozenset(food))

    def _vacant_cell(self, body: tuple[Cell, ...], food: set[Cell]) -> Cell:
        for _ in range(BLIND_DRAWS):
            if (cell := self._dice.choice(self._cells)) not in food and cell not in body:
                return cell
        taken = food.union(body)
        return self._dice.choice([cell for cell in self._cells if cell not in taken])
