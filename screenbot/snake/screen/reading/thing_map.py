"""Follows the cells that the snake does not explain. Time is counted in the snake's steps."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

from screenbot.core.geometry import Cell
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.reading.things import THINGS, Kind, Spot, Thing, ThingClassifier
from screenbot.snake.screen.torus import spans
from screenbot.vision.background import Foreground
from screenbot.vision.palette import OTHER_COLOUR, SAME_COLOUR, colour_gap


@dataclass(frozen=True)
class SpotParameters:
    """When something that is drawn is believed to be a thing, and not a passing effect."""

    settling: int = 3  # steps for which a doubtful one must stay
    unchanged: float = 0.01  # in cover and offset. One step is then enough, as effects move
    faint: float = 0.25  # of the head's mass, below which it may be a spark anywhere
    middle: tuple[float, float] = (0.5, 0.12)  # least cover and greatest offset of a real thing
    tongue: int = 3  # cells
    sparks: tuple[int, int] = (6, 12)  # cells and steps around a meal
    spark_speed: int = 2  # cells a step
    memory: int = 2  # steps for which one that has gone can still be eaten
    swelling: float = 1.25  # times its greatest cover, at which it has become something else
    spawn: int = 8  # steps for which a change in a wall must stay, to be food


SPOTS = SpotParameters()


class ThingMap:
    """What lies on the board, what the head has met, and what has proved to be only a picture."""

    def __init__(self, looks: Looks) -> None:
        self._classifier = ThingClassifier(looks)
        self.food = self._classifier.food
        self._pictures: set[Cell] = set()
        """Cells with a drawing that the snake can pass through, and so may hide under."""
        self.clear()

    def clear(self) -> None:
        self.things: tuple[Thing, ...] = ()
        self._spots: dict[Cell, Spot] = {}
        self._groups: dict[Cell, set[Cell]] = {}
        self._passed: dict[Cell, tuple[Spot, set[Cell]]] = {}
        """What the snake is lying on, with the group that it was in."""
        self._altered: dict[Cell, int] = {}
        """The step since which each part of a wall has looked different."""
        self._eaten: dict[Cell, Spot] = {}
        self.remains: set[Cell] = set()
        """The other cells of the last meal, for as long as something shows in them."""
        self._meal: tuple[Thing, int] | None = None
        self._meals = self._step = 0

    @property
    def cells(self) -> Collection[Cell]:
        return self._spots.keys()

    def holds(self, cell: Cell) -> bool:
        return cell in self._spots and self._spots[cell].is_believed

    def hiding(self, seen: Foreground) -> dict[Cell, bool]:
        """The cells whose things could cover the snake, and whether each has changed."""
        changed = dict.fromkeys(self._pictures - seen.index.keys(), False)
        # What came with the last step may be the head, unless that step was a meal.
        has_eaten = self._meal is not None and self._step - self._meal[1] <= 1
        for cell, spot in self._spots.items():
            if (spot.born < self._step or has_eaten) and cell in seen.index and spot.is_believed:
                colours = spot.colour, seen.colour(cell)
                pulses = colour_gap(*colours) > SAME_COLOUR >= max(map(self.food.gap_to, colours))
                changed[cell] = not (pulses or _is_as_before(spot, seen, cell))
        return changed

    def entered(self, cell: Cell) -> Thing | None:
        """The item that the head has met in this cell, if any."""
        spot, group = self._spots.pop(cell, None), self._groups.get(cell, set())
        if spot is None or not spot.is_believed:
            return None
        self._passed[cell] = spot, group
        item = next((t for t in self.things if t.cell in group and t.kind is Kind.ITEM), None)
        if item and self._was_mouth(item, spot):
            item = None
        elif item:
            self.remains, self._meal = group - {cell}, (item, self._step)
            self._meals += 1
            self._classifier.food_may_be_large = len(group) > THINGS.largest_fruit
            parts = {part: self._spots.pop(part) for part in group & self._spots.keys()}
            self._eaten = parts | {cell: spot}
        self._classify()
        return item

    def _was_mouth(self, item: Thing, spot: Spot) -> bool:
        """A mouth can have the food's colour. But with food in sight, only a meal brings more."""
        follows_meal = self._meal is not None and spot.born - self._meal[1] <= SPOTS.settling
        has_rival = any(thing.is_proven and thing is not item for thing in self.things)
        return spot.born >= self._step - 1 and has_rival and not follows_meal

    def missed(self, cell: Cell) -> None:
        """The head only seemed to enter this cell. Its item is put back."""
        self._passed.pop(cell, None)
        self._spots |= self._eaten
        self.remains, self._meal, self._meals = set(), None, self._meals - 1
        self._classify()

    def fed(self, item: Thing) -> None:
        """The item made the snake grow."""
        self.food.add(item.colour)
        self._classifier.walls.discard(item.colour)
        self._passed.pop(item.cell, None)
        self._classify()

    def update(self, seen: Foreground, snake: Sequence[Cell], step: int, mass: float) -> set[Cell]:
        """Take in a frame, given the head's usual `mass`. Returns the newly proven pictures."""
        self._step, taken = step, set(snake)
        self.remains &= seen.index.keys()
        pictures = self._spawned_on(seen, taken)
        for cell in self._passed.keys() - taken:
            spot, group = self._passed.pop(cell)
            if _is_as_before(spot, seen, cell):  # and what holds for one cell holds for its group
                pictures |= {cell, *(group & self._spots.keys())}
        changed, showing = bool(pictures), seen.index.keys() - taken - self.remains - pictures
        for cell in showing:
            changed |= self._see(cell, seen, snake[0], mass)
        if changed:
            lines = seen.lines(showing)
            for cell in showing & self._spots.keys():
                self._spots[cell].is_line = cell in lines
        for cell in self._spots.keys() - showing:
            spot = self._spots[cell]
            changed |= spot.is_showing and spot.is_believed
            spot.is_showing = False
            is_remembered = spot.is_believed and 0 <= step - spot.seen <= SPOTS.memory
            if cell in taken or cell in pictures or not is_remembered:
                changed |= self._spots.pop(cell).is_believed
        self._pictures |= pictures - taken
        if changed:
            self._classify()
        return pictures - taken

    def _spawned_on(self, seen: Foreground, snake: Set[Cell]) -> set[Cell]:
        """The rest of each wall in which something new has stayed, while no food is in sight.

        Food never appears in a real wall, so that is a shadow or a score box.
        """
        is_hungry = all(thing.food_odds <= 0 for thing in self.things)
        walls = {t.cell for t in self.things if is_hungry and t.kind is not Kind.ITEM}
        self._altered = {
            cell: self._altered.get(cell, self._step)
            for cell in self._spots.keys() & seen.index.keys() & (walls - snake)
            if not _is_as_before(self._spots[cell], seen, cell)
        }
        cells = {cell for cell, since in self._altered.items() if self._step - since > SPOTS.spawn}
        for cell in cells:
            del self._spots[cell]
        return {part for cell in cells for part in self._groups[cell]} - cells

    def _see(self, cell: Cell, seen: Foreground, head: Cell, mass: float) -> bool:
        """Whether the things have changed by what this cell shows."""
        index, colour, spot = seen.index[cell], seen.colour(cell), self._spots.get(cell)
        cover, offset = float(seen.cover[index]), float(seen.offset[index])
        is_own = seen.own[index] > 0.5
        if spot is None or not (spot.is_believed or colour_gap(colour, spot.colour) < SAME_COLOUR):
            if not is_own:
                return False
            spot = Spot(colour, cover, offset, self._step, self._meals, self._step)
            self._spots[cell] = spot
        changed, age = spot.is_believed and not spot.is_showing, self._step - spot.born
        is_still = max(abs(cover - spot.cover), abs(offset - spot.offset)) < SPOTS.unchanged
        spot.seen, spot.is_showing = self._step, True
        if age <= 1:  # it may pop up or fade in. Later changes are the head's doing, or a pulse
            changed |= spot.is_believed and colour_gap(colour, spot.colour) > SAME_COLOUR / 2
            spot.colour = colour
        if not spot.is_believed or age <= 1:
            spot.offset = offset
        # Out of the head's reach, a thing that swells is still only itself.
        is_alone = max(spans((cell, head))) > SPOTS.tongue
        is_same = colour_gap(colour, spot.colour) < SAME_COLOUR
        is_same &= is_alone or age <= 1 or cover < spot.cover + 0.2
        if is_same or not spot.is_believed:
            spot.cover = max(spot.cover, cover)
        if is_own and not spot.is_believed:
            is_faint = bool(seen.mass[index] < SPOTS.faint * mass)
            has_stayed = age >= (1 if is_still and not is_faint else SPOTS.settling)
            changed = has_stayed or not self._may_be_effect(cell, spot, head, is_faint)
            spot.is_believed = changed
        return changed

    def _may_be_effect(self, cell: Cell, spot: Spot, head: Cell, is_faint: bool) -> bool:
        """Whether it could be a tongue, or a spark from a meal."""
        apart, is_centred = self.food.gap_to(spot.colour), spot.offset < THINGS.centred
        is_spark = False
        if self._meal:
            eaten, age = self._meal[0], self._step - self._meal[1]
            apart = min(apart, colour_gap(spot.colour, eaten.colour))
            flown = min(SPOTS.sparks[0], SPOTS.spark_speed * age)
            is_near = age <= SPOTS.sparks[1] and max(spans((cell, eaten.cell))) <= flown + 1
            is_spark = is_near or is_faint
        # Either can have the food's colour, and there is no hurry while other food is in sight.
        is_tongue = max(spans((cell, head))) <= SPOTS.tongue and spot.cover < THINGS.block_cover
        can_wait = (is_spark or is_tongue) and any(thing.food_odds > 0 for thing in self.things)
        # What fills the very middle of its cell is neither.
        can_wait &= is_faint or spot.cover < SPOTS.middle[0] or spot.offset > SPOTS.middle[1]
        is_plain = spot.cover > THINGS.block_cover or apart <= SAME_COLOUR / 2
        if is_centred and is_plain and not can_wait:
            return False
        from_head = abs(cell[0] - head[0]) + abs(cell[1] - head[1])
        reach = bool(self.things) if is_centred else SPOTS.tongue
        return can_wait or is_spark or spot.offset > 1 or from_head <= reach

    def _classify(self) -> None:
        spots = {cell: spot for cell, spot in self._spots.items() if spot.is_believed}
        groups = list(self._classifier.groups(spots))
        self._groups = {cell: group for group in groups for cell in group}
        self.things = self._classifier.classify(spots, groups, self._meals)


def _is_as_before(spot: Spot, seen: Foreground, cell: Cell) -> bool:
    if cell not in seen.index:
        return False
    tolerance = min(OTHER_COLOUR / 2, seen.contrast[seen.index[cell]] / 4)
    is_same = colour_gap(seen.colour(cell), spot.colour) <= tolerance
    return bool(is_same and seen.cover[seen.index[cell]] < SPOTS.swelling * spot.cover)
