"""Everything on the board that is not the snake, with the odds that each is food."""

import math
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from enum import Enum

from screenbot.geometry import Cell
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.torus import spans
from screenbot.vision.background import Foreground
from screenbot.vision.palette import OTHER_COLOUR, SAME_COLOUR, Colour, Palette, colour_gap

AROUND = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]


@dataclass(frozen=True)
class ThingParameters:
    """What makes a thing, and the evidence that it is food, as logs of odds."""

    centred: float = 0.6  # the greatest offset at which a thing is no spark or tongue
    leaning: float = 0.35  # the least offset of a part of something larger
    faint: float = 0.25  # of the head's mass, below which it may be one anywhere
    settling: int = 3  # steps for which any other must stay
    spawn: int = 8  # steps for which a change in a wall must stay, to be food
    memory: int = 2  # steps for which one that has gone can still be eaten
    sparks: tuple[int, int] = (6, 12)  # cells and steps around a meal, in which less is believed
    swelling: float = 1.25  # times its greatest cover, at which a thing has become something else
    largest_fruit: int = 3  # cells a side
    block_cover: float = 0.8
    prior: float = 1.0
    proven: float = 6.0  # in the colour of a meal
    known_wall: float = -6.0
    colourful: float = 1.5
    sole: float = 1.5  # the only item, and new since the last meal
    grey_block: float = -2.0
    off_centre: float = -2.0  # for each unit of offset
    each_twin: float = -1.2  # for each other thing of its colour, up to three
    outlasted: float = -0.4  # for each meal that it has stayed through, up to three
    in_group: float = -8.0  # part of a wall, or of writing


THINGS = ThingParameters()


class Kind(Enum):
    """What a thing's shape suggests."""

    ITEM = "item"  # food, poison or a lone block
    WALL = "wall"
    WRITING = "writing"


@dataclass(frozen=True, slots=True)
class Thing:
    """One cell's worth of something. A large fruit is one thing, in its middle cell."""

    cell: Cell
    colour: Colour
    kind: Kind
    food_odds: float
    is_showing: bool = True

    @property
    def is_proven(self) -> bool:
        """Whether it looks like something that has made the snake grow."""
        return self.food_odds > THINGS.prior + THINGS.proven / 2


@dataclass(slots=True)
class _Spot:
    """The record of one cell in which something is drawn."""

    colour: Colour
    cover: float
    offset: float
    born: int
    meals: int
    """The count of meals when it appeared."""
    seen: int
    is_showing: bool = True
    is_believed: bool = False


class ThingMap:
    """Follows the cells that the snake does not explain. Time is counted in the snake's steps."""

    def __init__(self, looks: Looks) -> None:
        self.food, self.walls = Palette(looks.food), Palette((*looks.wall, *looks.obstacle))
        self.pictures: set[Cell] = set()
        """Cells with a drawing that the snake has passed through, and so may hide under."""
        self.clear()

    def clear(self) -> None:
        self.things: tuple[Thing, ...] = ()
        self._spots: dict[Cell, _Spot] = {}
        self._passed: dict[Cell, _Spot] = {}
        self._groups: dict[Cell, set[Cell]] = {}
        self._parts: dict[Cell, set[Cell]] = {}
        """For each cell in `_passed`, the group that it was in."""
        self._altered: dict[Cell, int] = {}
        """The step since which each part of a wall has looked different."""
        self._remains: set[Cell] = set()
        self._meal: tuple[Thing, int] | None = None
        self._meals = self._step = 0

    @property
    def cells(self) -> Collection[Cell]:
        return self._spots.keys()

    def holds(self, cell: Cell) -> bool:
        """Whether something has been in this cell since before the latest step."""
        return cell in self._spots and self._spots[cell].is_believed

    def hiding(self, seen: Foreground) -> dict[Cell, bool]:
        """The cells whose things could cover the snake, and whether each has changed."""
        changed = dict.fromkeys(self.pictures - seen.index.keys(), False)
        for cell, spot in self._spots.items():
            if spot.born < self._step and cell in seen.index and spot.is_believed:
                changed[cell] = not (_is_as_before(spot, seen, cell) or self._pulses(spot, seen, cell))
        return changed

    def _pulses(self, spot: _Spot, seen: Foreground, cell: Cell) -> bool:
        """Whether it has only gone from one of the food's colours to another."""
        colours = spot.colour, seen.colour(cell)
        is_food = all(self.food.gap_to(colour) <= SAME_COLOUR for colour in colours)
        return is_food and colour_gap(*colours) > SAME_COLOUR

    def entered(self, cell: Cell) -> Thing | None:
        """The item that the head has met in this cell, if any."""
        spot, group = self._spots.pop(cell, None), self._groups.get(cell, set())
        if spot is None or not spot.is_believed:
            return None
        self._passed[cell], self._parts[cell] = spot, group
        item = next((t for t in self.things if t.cell in group and t.kind is Kind.ITEM), None)
        if item:
            self._remains, self._meal = group - {cell}, (item, self._step)
            self._meals += 1
            for part in group:
                self._spots.pop(part, None)
        self._classify()
        return item

    def missed(self, cell: Cell) -> None:
        """The head only seemed to enter this cell. Its item will be seen afresh."""
        self._passed.pop(cell, None)
        self._remains, self._meal, self._meals = set(), None, self._meals - 1

    def fed(self, item: Thing) -> None:
        """The item made the snake grow."""
        self.food.add(item.colour)
        self.walls.discard(item.colour)
        self._passed.pop(item.cell, None)
        self._classify()

    def update(self, seen: Foreground, snake: Sequence[Cell], step: int, boldness: float) -> list[Cell]:
        """Take in a frame. Returns the cells whose things have proved to be mere pictures."""
        self._step, changed, pictures, taken = step, False, [], set(snake)
        self._remains &= seen.index.keys()
        for cell in self._passed.keys() - taken:
            if _is_as_before(self._passed.pop(cell), seen, cell):
                pictures.append(cell)
        # What holds for one cell of a wall or a word holds for the rest.
        groups = [self._parts.pop(cell, set()) for cell in pictures] + self._spawned_on(seen, taken)
        for cell in set[Cell]().union(*groups) - taken:
            if self._spots.pop(cell, None):
                changed = True
                pictures.append(cell)
        showing = seen.index.keys() - taken - self._remains
        for cell in showing.difference(pictures):
            changed |= self._see(cell, seen, snake[0], boldness)
        for cell in self._spots.keys() - showing:
            spot = self._spots[cell]
            changed |= spot.is_showing and spot.is_believed
            spot.is_showing = False
            if cell in taken or not spot.is_believed or not 0 <= step - spot.seen <= THINGS.memory:
                changed |= self._spots.pop(cell).is_believed
        self.pictures.update(pictures)
        if changed:
            self._classify()
        return pictures

    def _spawned_on(self, seen: Foreground, snake: Set[Cell]) -> list[set[Cell]]:
        """The rest of each wall in which something new has stayed, while no food is in sight.

        Food never appears in a real wall, so that is a shadow or a score box.
        """
        if any(thing.food_odds > 0 for thing in self.things):
            self._altered = {}
            return []
        walls = {t.cell for t in self.things if t.is_showing and t.kind is not Kind.ITEM}
        self._altered = {
            cell: self._altered.get(cell, self._step)
            for cell in self._spots.keys() & (walls - snake)
            if not _is_as_before(self._spots[cell], seen, cell)
        }
        cells = {cell for cell, since in self._altered.items() if self._step - since > THINGS.spawn}
        for cell in cells:
            del self._spots[cell]
        return [self._groups[cell] - cells for cell in cells]

    def _see(self, cell: Cell, seen: Foreground, head: Cell, boldness: float) -> bool:
        """Whether the things have changed by what this cell shows."""
        index, colour, spot = seen.index[cell], seen.colour(cell), self._spots.get(cell)
        is_own = seen.own[index] > 0.5
        if spot is None or not (spot.is_believed or colour_gap(colour, spot.colour) < SAME_COLOUR):
            if not is_own:
                return False
            spot = self._spots[cell] = _Spot(colour, 0, 9, self._step, self._meals, self._step)
        changed = spot.is_believed and not spot.is_showing
        spot.seen, spot.is_showing = self._step, True
        cover, offset = float(seen.cover[index]), float(seen.offset[index])
        # It may pop up or fade in. Later changes are the head's doing, or a pulse.
        if self._step - spot.born <= 1:
            changed |= spot.is_believed and colour_gap(colour, spot.colour) > SAME_COLOUR / 2
            spot.colour, spot.offset = colour, offset
        is_same = colour_gap(colour, spot.colour) < SAME_COLOUR and cover < spot.cover + 0.2
        if is_same or not spot.is_believed:
            spot.cover = max(spot.cover, cover)
        if is_own and not spot.is_believed:
            has_stayed = self._step - spot.born >= THINGS.settling
            is_faint = seen.mass[index] < THINGS.faint * boldness
            is_doubtful = self._may_be_effect(cell, spot, head, bool(is_faint))
            spot.is_believed = changed = has_stayed or not is_doubtful
        return changed

    def _may_be_effect(self, cell: Cell, spot: _Spot, head: Cell, is_faint: bool) -> bool:
        """Whether it could be a tongue, or a spark from a meal."""
        eaten, step = self._meal or (None, -math.inf)
        apart = self.food.gap_to(spot.colour)
        apart = min(apart, colour_gap(spot.colour, eaten.colour)) if eaten else apart
        is_centred = spot.offset < THINGS.centred
        if is_centred and (spot.cover > THINGS.block_cover or apart <= SAME_COLOUR / 2):
            return False
        if eaten and self._step - step <= THINGS.sparks[1]:
            is_faint |= max(spans((cell, eaten.cell))) <= THINGS.sparks[0] + 1
        from_head = abs(cell[0] - head[0]) + abs(cell[1] - head[1])
        is_stray = spot.offset > 1 or from_head <= (bool(self.things) if is_centred else 3)
        return is_stray or (is_faint and eaten is not None)

    def _classify(self) -> None:
        spots = {cell: spot for cell, spot in self._spots.items() if spot.is_believed}
        things, self._groups = [], {}
        items: dict[Cell, bool] = {}
        for group in self._grouped(spots):
            self._groups |= dict.fromkeys(group, group)
            members = [spots[cell] for cell in group]
            tiles = [s for s in members if colour_gap(s.colour, members[0].colour) <= SAME_COLOUR]
            blocks = sum(spot.cover > THINGS.block_cover for spot in tiles)
            if max(spans(group)) <= THINGS.largest_fruit and not len(group) == blocks > 1:
                items[_middle(group, spots)] = len(group) > 3
                continue
            kind = (
                Kind.WALL if 2 * sum(s.offset < 0.2 for s in members) > len(group) else Kind.WRITING
            )
            things += [
                Thing(c, spots[c].colour, kind, THINGS.in_group, spots[c].is_showing) for c in group
            ]
        for cell, is_large in items.items():
            spot = spots[cell]
            others = [spots[other] for other in items if other != cell and spots[other].is_showing]
            twins = sum(colour_gap(spot.colour, other.colour) <= SAME_COLOUR for other in others)
            odds = self._odds(spot, twins, is_large)
            odds += THINGS.sole * (not others and spot.meals == self._meals and odds < THINGS.prior)
            things.append(Thing(cell, spot.colour, Kind.ITEM, odds, spot.is_showing))
        self.things = tuple(sorted(things, key=lambda thing: thing.cell))

    def _grouped(self, spots: dict[Cell, _Spot]) -> Iterator[set[Cell]]:
        """Cells that touch, and look alike or are parts of one picture. Food stands alone."""

        def around(cell: Cell) -> list[Cell]:
            return [near for a, d in AROUND if (near := (cell[0] + a, cell[1] + d)) in spots]

        def is_food(spot: _Spot) -> bool:
            return spot.offset < THINGS.leaning and self.food.gap_to(spot.colour) <= SAME_COLOUR

        def are_joined(cell: Cell, near: Cell) -> bool:
            one, other = spots[cell], spots[near]
            if is_food(one) and is_food(other):
                return False
            if colour_gap(one.colour, other.colour) <= SAME_COLOUR and sum(spans((cell, near))) < 4:
                return True
            leans = max(one.offset, other.offset) > THINGS.leaning
            is_patch = min(len(around(cell)), len(around(near))) >= 4
            return one.born == other.born and (leans or is_patch)

        left = set(spots)
        while left:
            queue = [left.pop()]
            for cell in queue:
                joined = [near for near in around(cell) if near in left and are_joined(cell, near)]
                left.difference_update(joined)
                queue += joined
            odd = _odd_ones(queue, spots)
            yield set(queue) - odd
            yield from self._grouped({cell: spots[cell] for cell in odd})

    def _odds(self, spot: _Spot, twins: int, is_large: bool) -> float:
        p, chroma = THINGS, min(1, (max(spot.colour) - min(spot.colour)) / 100)
        chroma = max(chroma, is_large)  # the middle of a large fruit may be any colour
        proof = max(0, 1 - self.food.gap_to(spot.colour) / OTHER_COLOUR)
        guess = (
            p.colourful * chroma
            + p.grey_block * (chroma < 0.3 and spot.cover > p.block_cover)
            + p.off_centre * spot.offset
            + p.each_twin * min(3, twins)
            + p.outlasted * min(3, self._meals - spot.meals)
            + p.known_wall * (self.walls.gap_to(spot.colour) <= SAME_COLOUR)
        )
        return p.prior + p.proven * proof + guess * (1 - proof)

    def taught(self, looks: Looks) -> Looks:
        return looks.model_copy(update={"food": self.food.as_hex()})


def _is_as_before(spot: _Spot, seen: Foreground, cell: Cell) -> bool:
    if cell not in seen.index:
        return False
    tolerance = min(OTHER_COLOUR / 2, seen.contrast[seen.index[cell]] / 4)
    if colour_gap(seen.colour(cell), spot.colour) > tolerance:
        return False
    return bool(seen.cover[seen.index[cell]] < THINGS.swelling * spot.cover)


def _odd_ones(group: list[Cell], spots: dict[Cell, _Spot]) -> set[Cell]:
    """The few cells in another colour than a wall or a word that they touch."""
    if max(spans(group)) <= THINGS.largest_fruit:
        return set()
    usual = sorted(spots[cell].colour for cell in group)[len(group) // 2]
    odd = {cell for cell in group if colour_gap(spots[cell].colour, usual) > OTHER_COLOUR}
    return odd if 4 * len(odd) < len(group) else set()


def _middle(group: set[Cell], spots: dict[Cell, _Spot]) -> Cell:
    """The cell nearest to the middle of what is drawn."""
    total = sum(spots[cell].cover for cell in group)
    col, row = (sum(cell[axis] * spots[cell].cover for cell in group) / total for axis in (0, 1))
    return min(group, key=lambda cell: (cell[0] - col) ** 2 + (cell[1] - row) ** 2)
