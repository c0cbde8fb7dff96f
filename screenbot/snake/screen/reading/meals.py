"""Counts meals by the growth that follows them, and so knows the snake's true length."""

from collections import deque
from collections.abc import Set
from statistics import median_high

from screenbot.core.geometry import Cell
from screenbot.snake.screen.reading.things import Thing

UNKNOWN_GROWTH = 5  # the most that is usual, as it is safer to expect too much
REMEMBERED_MEALS = 5
SETTLING_STEPS = 3  # at one length, after which no more growth is to come
FOOD_AHEAD_STEPS = 5  # by which the next food may show before the head is seen to eat
TAPERED_FROM = 12  # cells. The tail of a longer sliding snake may be too thin to place exactly


class MealCounter:
    """A meal counts once the snake has grown, so nothing that it merely passes over is scored."""

    def __init__(self, growth: int | None) -> None:
        self._growths = deque([] if growth is None else [growth] * 2, REMEMBERED_MEALS)
        self.begin()

    def begin(self) -> None:
        """A life begins."""
        self.first_length = self._length = self._longest = self._meals = 0
        self._eaten: list[Thing] = []
        """Since the length last settled."""
        self._undigested = 0
        """The meals whose growth has not shown. In some games it waits for the tail."""
        self._foods: deque[Set[Cell]] = deque([set()], FOOD_AHEAD_STEPS)
        self._old_food: Set[Cell] = set()
        """From a little before the meal, but after the one before it."""
        self._food_went = False
        """Since the snake last grew."""
        self._lengths: deque[int] = deque(maxlen=SETTLING_STEPS)

    @property
    def growth(self) -> int | None:
        return median_high(self._growths) if self._growths else None

    @property
    def score(self) -> int:
        """Food of a proven kind counts at once, and is taken back if nothing comes of it."""
        if self.growth is None:
            return self._meals - self._undigested
        return self._meals + sum(item.is_proven for item in self._eaten)

    def full_length(self, showing: int, sliding: bool) -> int:
        """The length once all that was eaten has been added."""
        growth = UNKNOWN_GROWTH if self.growth is None else self.growth
        expected = self._length + growth * len(self._eaten)
        return max(expected, showing - sliding, 1)

    def ate(self, item: Thing) -> None:
        if all(item.cell != other.cell for other in self._eaten[-1:]):
            self._old_food = self._old_food if self._eaten else self._foods[0]
            self._eaten.append(item)
            self._food_went |= item.is_proven
            self._lengths.clear()

    def missed(self, item: Thing) -> None:
        self._eaten = [other for other in self._eaten if other.cell != item.cell]

    def stepped(self, length: int, sliding: bool, food: Set[Cell]) -> tuple[list[Thing], int]:
        """Note the least length during a step. Returns items just judged, and the growth."""
        self._food_went |= not food or not self._foods[-1] <= food
        self._foods.append(food)
        self._lengths.append(length)
        if self._lengths.count(length) < SETTLING_STEPS:
            return [], 0
        was_replaced = not food <= self._old_food
        expected = self.full_length(0, sliding) if was_replaced else self._length
        # The next food may be hidden, as under the snake. Food that went still explains growth.
        has_grown = self._food_went and length > expected == self._length
        if sliding and expected >= TAPERED_FROM and abs(length - expected) <= 1 and not has_grown:
            length = expected
        eaten, gain, self._eaten = self._eaten, length - self._length, []
        if not self.first_length:
            self.first_length, self._meals, gain = length, len(eaten), 0
        elif eaten and (gain > 0 or self.growth == 0):
            if gain:  # the rest may be sparks from the first
                del eaten[self._meals_in(gain) :]
            self._meals += len(eaten)
            self._growths.append(max(0, round(gain / len(eaten))))
        elif eaten and was_replaced and all(t.food_odds > 0 and t.is_showing for t in eaten):
            # Not all food adds length. What was there, like food, and is replaced, was a meal.
            self._meals += len(eaten)
            self._undigested += len(eaten)
        elif length > self._longest:
            self._grew_without_eating(length - self._longest)
        if eaten:
            self._foods = deque([food], FOOD_AHEAD_STEPS)
        self._food_went &= length <= self._longest
        self._length, self._longest = length, max(self._longest, length)
        return eaten, gain

    def _meals_in(self, gain: int) -> int:
        usual = (self.growth or 1) if len(self._growths) > 1 else 1
        return max(1, round(gain / usual))

    def _grew_without_eating(self, gain: int) -> None:
        """From an earlier meal, or from one that was not seen."""
        if late := min(self._undigested, self._meals_in(gain)):
            self._undigested -= late
            self._growths.append(round(gain / late))
        elif self.growth and self._food_went:
            self._meals += gain // self.growth
