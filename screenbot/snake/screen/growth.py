"""Learns how much a meal makes the snake grow, and keeps count of the growth still to come."""

from collections import deque
from statistics import median_high

from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.vision.palette import Colour

CAREFUL_GROWTH = 5
REMEMBERED_MEALS = 5
DIGESTED_STEPS = 3  # a meal has done all it will when the length holds for this many steps


class Growth:
    def __init__(self, known: int | None) -> None:
        self._measured = deque([] if known is None else [known], REMEMBERED_MEALS)
        self.begin(0)

    @property
    def learnt(self) -> int | None:
        return median_high(self._measured) if self._measured else None

    @property
    def per_meal(self) -> int:
        return CAREFUL_GROWTH if self.learnt is None else self.learnt

    @property
    def pending(self) -> int:
        return self._owed(self.length)

    def begin(self, length: int) -> None:
        """A life begins."""
        self.length = length
        """The snake's length in the game's logic."""
        self.eaten: list[Colour] = []
        """The meals that are still being digested."""
        self._settled = self._shortest = self._before_meals = length
        self._steady_steps = 0

    def saw(self, seen: SnakeSighting) -> None:
        """A frame between two steps."""
        self._shortest = min(self._shortest, len(seen.body))

    def stepped(self, seen: SnakeSighting) -> Colour | None:
        """Returns the colour of a meal that turns out to have shrunk the snake."""
        # The ends of a sliding snake take up a cell each, so its true length is its shortest.
        settled = self._shortest if seen.smooth else len(seen.body)
        if seen.ate and not self.eaten:
            self._before_meals = settled if seen.smooth else self._settled
        self.eaten += [seen.ate] if seen.ate else []
        changing = seen.ate or settled > self._settled
        self._steady_steps = 0 if changing else self._steady_steps + len(seen.entered)
        self._settled, self._shortest = settled, len(seen.body)
        self.length = min(len(seen.body), settled + min(self._owed(settled), len(seen.entered)))
        return self._digest() if self.eaten and self._steady_steps >= DIGESTED_STEPS else None

    def _owed(self, length: int) -> int:
        grown = length - self._before_meals
        return max(0, len(self.eaten) * self.per_meal - grown) if self.eaten else 0

    def _digest(self) -> Colour | None:
        grown, eaten, self.eaten = self._settled - self._before_meals, self.eaten, []
        if grown > 0:
            self._measured.append(round(grown / len(eaten)) or 1)
        return eaten[0] if grown < 0 and len(eaten) == 1 else None
