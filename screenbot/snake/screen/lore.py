"""The rules of the game being played, learnt from what happens in it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from screenbot.geometry import Cell
from screenbot.snake.rules import Move, Rules, State
from screenbot.snake.screen.lattice import crosses_edge
from screenbot.snake.screen.profile import GameRules
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.steering import after
from screenbot.vision.palette import Colour, Palette

CAREFUL_GROWTH = 5
REMEMBERED_MEALS = 5
DIGESTED_STEPS = 3  # a meal has done all it will when the length holds for this many steps
FOOD_MEMORY_STEPS = 6  # food may blink
DESPERATE_STEPS = 150  # with only harmful food for so long, the verdict on it was wrong


class Lore:
    def __init__(self, known: GameRules) -> None:
        self.wrap = known.wrap
        self.tail_follows = known.tail_follows
        self.harmful = Palette(known.harmful)
        self._growths = deque([] if known.growth is None else [known.growth], REMEMBERED_MEALS)
        self.begin(0)

    @property
    def growth(self) -> int | None:
        return median_high(self._growths) if self._growths else None

    @property
    def as_table(self) -> GameRules:
        return GameRules(
            wrap=self.wrap,
            growth=self.growth,
            tail_follows=self.tail_follows,
            harmful=self.harmful.as_hex(),
        )

    def begin(self, length: int) -> None:
        """A life begins."""
        self.length = length
        self._eaten: list[Colour] = []
        self._length_before = length
        self._steady_steps = 0
        self._just_ate_untried = False
        self._food: frozenset[Cell] = frozenset()
        self.hungry_steps = 0
        """The steps since food was last in sight."""

    def stepped(self, seen: SnakeSighting, before: SnakeSighting) -> None:
        steps, length = len(seen.entered), len(seen.body)
        self._just_ate_untried = not before.untried.isdisjoint(seen.entered)
        if seen.ate and not self._eaten:
            self._length_before = len(before.body) if seen.smooth else self.length
        if seen.ate:
            self._eaten.append(seen.ate)
            self._steady_steps = 0
        if seen.smooth and steps == 1:
            # Both ends of a sliding snake take up a cell. Just before a step, its length was true.
            self.length = len(before.body)
            length = min(length, self.length + bool(self._pending()))
        self._steady_steps = 0 if length > self.length else self._steady_steps + steps
        self.length = length
        if self._eaten and self._steady_steps >= DIGESTED_STEPS:
            self._digest()
        self.hungry_steps = 0 if self._wholesome(seen) else self.hungry_steps + steps
        if self.hungry_steps > DESPERATE_STEPS and seen.food:
            self.harmful.discard(next(iter(seen.food.values())))

    def picture(self, seen: SnakeSighting, heading: Move | None) -> tuple[Rules, State]:
        """What the solver is to be told."""
        if food := self._wholesome(seen):
            self._food = (food - seen.untried) or food
        elif self._eaten or self.hungry_steps > FOOD_MEMORY_STEPS:
            self._food = frozenset()
        walls = seen.walls | (seen.food.keys() - self._food)
        growth = CAREFUL_GROWTH if self.growth is None else self.growth
        rules = Rules(
            seen.cols, seen.rows, self.wrap, growth, bool(self.tail_follows), frozenset(walls)
        )
        body = seen.body[: self.length] if seen.smooth and self.length else seen.body
        return rules, State(body, self._food - {body[0]}, self._pending(), heading)

    def is_full(self, seen: SnakeSighting) -> bool:
        """Whether the snake fills the board. Many games stop before they draw the last step."""
        free = seen.cols * seen.rows - len(seen.walls) - len(seen.body) - self._pending()
        return free <= 0 or (free == 1 and bool(seen.food))

    def is_over(self, seen: SnakeSighting, heading: Move | None, course: Sequence[Move]) -> bool:
        """Whether a snake that stopped here has come to an end, and is not merely paused.

        `course` is the moves that were to follow. Any of their keys may have been lost.
        """
        if self.is_full(seen) or heading is None:
            return True
        rules, state = self.picture(seen, heading)
        doubtful = replace(rules, wrap=False, tail_follows=False, walls=rules.walls | seen.untried)
        steps = max(1, len(course)) + seen.smooth
        moves = [heading, *course]
        ways = [(moves[1 : i + 1] + [moves[i]] * steps)[:steps] for i in range(len(moves))]
        return self._has_eaten_untried() or any(after(doubtful, state, w) is None for w in ways)

    def blame(self, seen: SnakeSighting, heading: Move | None, course: Sequence[Move]) -> None:
        """The snake died. If its course was safe by the rules believed, one of them is wrong."""
        rules, state = self.picture(seen, heading)
        if not course or after(rules, state, course) is None:
            return
        cells = rules.cells_along(state.head, course)
        if self._has_eaten_untried():
            self.harmful.add(self._eaten[-1])
        elif untried := seen.untried.intersection(cells):
            self.harmful.add(seen.food[min(untried)])
        elif any(map(crosses_edge, (state.head, *cells), cells)):
            self.wrap = False
        elif after(replace(rules, tail_follows=False), state, course) is None:
            self.tail_follows = False

    def _has_eaten_untried(self) -> bool:
        return bool(self._eaten) and self._just_ate_untried

    def _wholesome(self, seen: SnakeSighting) -> frozenset[Cell]:
        return frozenset(cell for cell, colour in seen.food.items() if colour not in self.harmful)

    def _pending(self) -> int:
        growth = CAREFUL_GROWTH if self.growth is None else self.growth
        owed = len(self._eaten) * growth - (self.length - self._length_before)
        return max(0, owed) if self._eaten else 0

    def _digest(self) -> None:
        grown, meals = self.length - self._length_before, len(self._eaten)
        if grown > 0:
            self._growths.append(round(grown / meals) or 1)
        elif grown < 0 and meals == 1:
            self.harmful.add(self._eaten[0])
        self._eaten = []
