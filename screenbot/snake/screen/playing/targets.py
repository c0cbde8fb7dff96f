"""Chooses which things to eat and which to avoid."""

from collections.abc import Iterable, Sequence

from screenbot.core.geometry import Cell
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.reading.things import Kind, Thing
from screenbot.vision.palette import SAME_COLOUR, Palette

NEAR_THE_BEST = 1.0  # log odds below the likeliest food, down to which others are eaten too
PROVEN, HOPELESS = 4.0, -2.0  # log odds
BLINK_STEPS = 6  # for which food that has gone is still sought
SEARCH_STEPS = 12  # beyond those in which the body could have been hiding the food
HARMFUL = -12.0


class TargetChooser:
    """Goes for the likeliest food. The longer none is in sight, the less likely it may be."""

    def __init__(self, harmful: Iterable[str]) -> None:
        self.harmful = Palette(harmful)
        self._food: frozenset[Cell] = frozenset()
        self._hungry = 0
        """The steps since food was last in sight."""
        self._unfed = 0
        self._eaten: object = ()
        self._visits: dict[Cell, int] = {}

    def stepped(self, seen: SnakeEstimate) -> None:
        self._hungry += 1
        self._unfed, self._eaten = (self._unfed + 1) * (seen.eaten == self._eaten), seen.eaten
        self._visits[seen.body[0]] = seen.steps
        for colour in seen.shrinking:
            self.harmful.add(colour)

    def crashed(self, seen: SnakeEstimate, cells: Sequence[Cell]) -> bool:
        """Blame an untried thing that the snake had just met, or was about to. True if any."""
        met = [thing for step, thing in seen.eaten if step >= seen.steps - 1]
        met += [thing for thing in seen.things if thing.cell in cells]
        for thing in met:
            if thing.food_odds < PROVEN or thing.food_odds < self._best_odds(seen) - NEAR_THE_BEST:
                self.harmful.add(thing.colour)
                return True
        return False

    def choose(self, seen: SnakeEstimate) -> tuple[frozenset[Cell], frozenset[Cell]]:
        """The cells to go for, and those to keep out of."""
        best, starved = self._best_odds(seen), self._hungry - seen.full_length - SEARCH_STEPS
        tour = 2 * (seen.cols + seen.rows)
        if best > 0:
            self._hungry = 0
        # A doubtful thing can wait, since the real food may be about to show.
        is_worth_trying = best > HOPELESS and self._hungry > BLINK_STEPS
        if best > 0 or is_worth_trying or (starved > tour and seen.things):
            floor = min(PROVEN + 2, best - NEAR_THE_BEST * (best > PROVEN))
            self._food = frozenset(t.cell for t in seen.things if self._odds(t) >= floor)
        elif self._hungry > BLINK_STEPS or not self._food.isdisjoint(seen.body):
            self._food = frozenset()
        # Food may lie among writing, which is the least likely thing to be solid.
        solid = [t for t in seen.things if t.kind is not Kind.WRITING or self._unfed < tour]
        avoided = frozenset(t.cell for t in solid if t.is_showing) - self._food
        if not self._food and starved > 0:
            # Make-believe food in the cell longest unvisited makes the snake tour the board.
            cells = {(c, r) for c in range(seen.cols) for r in range(seen.rows)}
            free = cells - avoided - set(seen.body)
            return frozenset(sorted(free, key=lambda c: (self._visits.get(c, 0), c))[:1]), avoided
        return self._food, avoided

    def _best_odds(self, seen: SnakeEstimate) -> float:
        return max(map(self._odds, seen.things), default=HOPELESS)

    def _odds(self, thing: Thing) -> float:
        harmful = (
            self.harmful.gap_to(thing.colour) <= SAME_COLOUR / 2 and thing.food_odds < PROVEN + 2.5
        )
        return thing.food_odds + HARMFUL * harmful + 2 * (thing.kind is Kind.WRITING)
