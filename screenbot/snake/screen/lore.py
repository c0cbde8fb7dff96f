"""The rules of the game being played, learnt from what happens in it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from screenbot.geometry import Cell
from screenbot.snake.rules import Move, Rules, State, follow, safe_moves
from screenbot.snake.screen.growth import Growth
from screenbot.snake.screen.lattice import crosses_edge
from screenbot.snake.screen.profile import GameRules
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.vision.palette import Colour, Palette, alike

FOOD_MEMORY_STEPS = 6  # food may blink
LAST_CELLS = 3
ROOMY_SHARE = 0.2
DESPERATE_STEPS = 30  # more than the body could hide food for: then some verdict was wrong


class Lore:
    def __init__(self, known: GameRules) -> None:
        self.wrap = known.wrap
        self.tail_follows = known.tail_follows
        self.harmful = Palette(known.harmful)
        self.growth = Growth(known.growth)
        self.begin(0)

    @property
    def as_table(self) -> GameRules:
        return GameRules(
            wrap=self.wrap,
            growth=self.growth.learnt,
            tail_follows=self.tail_follows,
            harmful=self.harmful.as_hex(),
        )

    @property
    def _is_desperate(self) -> bool:
        return self.hungry_steps > self.growth.length + DESPERATE_STEPS

    def begin(self, length: int) -> None:
        """A life begins."""
        self.growth.begin(length)
        self._tasted: Colour | None = None
        """The untried food that the latest step ate."""
        self._food: frozenset[Cell] = frozenset()
        self._tail: Cell | None = None
        self._entered_tail = False
        self.hungry_steps = 0
        """The steps since food was last in sight."""

    def stepped(self, seen: SnakeSighting, before: SnakeSighting) -> None:
        if shrinker := self.growth.stepped(seen):
            self.harmful.add(shrinker)
        self._tasted = seen.ate if _unknown(before).keys() & set(seen.entered) else None
        # It lived to take another step.
        if self._entered_tail and self.tail_follows is None:
            self.tail_follows = True
        self._entered_tail = seen.entered == (self._tail,)
        self._tail = seen.body[self.growth.length - 1] if self.growth.length > 3 else None
        self.hungry_steps = 0 if self._menu(seen) else self.hungry_steps + len(seen.entered)
        if self._is_desperate and (things := _unknown(seen) | dict(seen.food)):
            self.harmful.discard(things[min(things)])

    def crossed_edge(self, *, on_time: bool) -> None:
        """Some games keep the snake off the board for a tick, where a turn would lose it."""
        self.wrap = on_time and self.wrap is not False

    def picture(self, seen: SnakeSighting, heading: Move | None) -> tuple[Rules, State]:
        """What the solver is to be told."""
        growth = self.growth
        if food := self._menu(seen):
            self._food = food
        elif growth.eaten or self.hungry_steps > FOOD_MEMORY_STEPS:
            self._food = frozenset()
        walls = seen.walls.union(seen.food) - self._food
        follows = bool(self.tail_follows)
        rules = Rules(seen.cols, seen.rows, bool(self.wrap), growth.per_meal, follows, walls)
        # A sliding tail may be drawn ahead of the logic, so its last cell counts while room lasts.
        exact = seen.smooth and growth.length > ROOMY_SHARE * rules.area
        body = seen.body[: growth.length] if exact else seen.body
        return rules, State(body, self._food - {body[0]}, growth.pending, heading)

    def dare(self, rules: Rules, state: State) -> Rules:
        """The rules, with what is not known to be false tried out once there is nothing to lose."""
        # A board with an odd number of cells can only be filled by following the tail.
        ending = rules.area % 2 and rules.area - len(state.body) <= LAST_CELLS
        if not ending and safe_moves(rules, state):
            return rules
        bolder = replace(rules, tail_follows=self.tail_follows is not False)
        return bolder if safe_moves(bolder, state) else replace(bolder, wrap=True)

    def is_full(self, seen: SnakeSighting) -> bool:
        """Whether the snake fills the board. Many games stop before they draw the last step."""
        coming = self.growth.pending if self.growth.learnt else 0
        free = seen.cols * seen.rows - len(seen.walls) - len(seen.body) - coming
        return free <= 0 or (free == 1 and bool(seen.food))

    def is_over(self, seen: SnakeSighting, heading: Move | None, course: Sequence[Move]) -> bool:
        """Whether a snake that stopped here has come to an end, and is not merely paused.

        `course` is the moves that were to follow. Any of their keys may have been lost.
        """
        if self.is_full(seen) or heading is None or self._tasted:
            return True
        rules, state = self.picture(seen, heading)
        walls = rules.walls.union(_unknown(seen))
        doubtful = replace(rules, wrap=False, tail_follows=False, walls=walls)
        steps = max(1, len(course)) + seen.smooth
        moves = [heading, *course]
        ways = [(moves[1 : i + 1] + [moves[i]] * steps)[:steps] for i in range(len(moves))]
        return any(follow(doubtful, state, way) is None for way in ways)

    def crashes_ahead(self, seen: SnakeSighting, heading: Move | None, steps: int) -> bool:
        """Whether going straight on would crash within so many steps."""
        ahead = [heading] * steps if heading else []
        return follow(*self.picture(seen, heading), ahead) is None

    def blame(self, seen: SnakeSighting, heading: Move | None, course: Sequence[Move]) -> None:
        """The snake died on its `course`, so what that took on trust is false."""
        rules, state = self.picture(seen, heading)
        cells = rules.cells_along(state.head, course)
        unknown = _unknown(seen)
        if self._tasted:
            self.harmful.add(self._tasted)
        elif touched := [unknown[cell] for cell in cells if cell in unknown]:
            self.harmful.add(touched[0])
        elif any(map(crosses_edge, (state.head, *cells), cells)):
            self.wrap = False
        elif self._entered_tail or (
            follow(replace(rules, tail_follows=True), state, course)
            and not follow(replace(rules, tail_follows=False), state, course)
        ):
            self.tail_follows = False

    def _menu(self, seen: SnakeSighting) -> frozenset[Cell]:
        """The food to go for: what is known to be good, or else the likeliest kind of the rest."""
        wholesome = {
            cell: colour for cell, colour in seen.food.items() if colour not in self.harmful
        }
        if proven := wholesome.keys() - seen.untried:
            return frozenset(proven)
        if not wholesome and (seen.food or self._is_desperate):
            wholesome = {
                c: colour for c, colour in seen.obstacles.items() if colour not in self.harmful
            }
        return _likeliest_food(wholesome)


def _unknown(seen: SnakeSighting) -> dict[Cell, Colour]:
    return {cell: seen.food[cell] for cell in seen.untried} | dict(seen.obstacles)


def _likeliest_food(things: Mapping[Cell, Colour]) -> frozenset[Cell]:
    """Food is rarer than obstacles are, and brighter in colour."""
    counts = Counter(things.values())
    best = min(counts, key=lambda colour: (counts[colour], min(colour) - max(colour)), default=None)
    return frozenset(cell for cell, colour in things.items() if best and alike(colour, best))
