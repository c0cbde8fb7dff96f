"""What the things beside the snake are, from their shapes and colours, and the odds of food."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum

from screenbot.core.geometry import Cell
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.torus import spans
from screenbot.vision.palette import OTHER_COLOUR, SAME_COLOUR, Colour, Palette, colour_gap

AROUND = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]


@dataclass(frozen=True)
class ThingParameters:
    """The shapes of things, and the evidence that one is food, as logs of odds."""

    tiled: float = 0.2  # the greatest offset of a piece of a wall
    leaning: float = 0.35  # the least of a part of something larger
    centred: float = 0.6  # the greatest of something that belongs to its cell
    spill: float = 0.4  # the greatest cover of what a small food spills into the next cell
    stroke: tuple[float, float] = (0.5, 0.12)  # greatest cover and least offset of small writing
    block_cover: float = 0.8
    odd: float = 4.0  # times the spread of a wall's colours, beyond which a cell is no part of it
    largest_fruit: int = 3  # cells a side
    prior: float = 1.0
    proven: float = 6.0  # in the colour of a meal
    known_wall: float = -6.0
    colourful: float = 1.5
    sole: float = 1.5  # the only item, and new since the last meal
    grey_block: float = -2.0
    off_centre: float = -2.0  # for each unit of offset
    each_twin: float = -1.2  # for each other thing of its colour, up to three
    outlasted: float = -0.4  # for each meal that it has stayed through, up to three
    intruder: float = -4.0  # it has no colour, and joined other items without a meal, as a pointer
    lettered: float = -2.6  # it touches writing, and came with it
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
class Spot:
    """The record of one cell in which something is drawn."""

    colour: Colour
    cover: float
    offset: float
    born: int
    """The step at which it appeared."""
    meals: int
    """The count of meals then."""
    seen: int
    is_showing: bool = True
    is_believed: bool = False
    is_line: bool = False
    """Whether it is a part of a line that has been drawn over the board."""


Spots = Mapping[Cell, Spot]


class ThingClassifier:
    """Groups spots into things, and weighs each by what is known of the game's food."""

    def __init__(self, looks: Looks) -> None:
        self.food, self.walls = Palette(looks.food), Palette((*looks.wall, *looks.obstacle))
        self.food_may_be_large = True

    def classify(self, spots: Spots, groups: list[set[Cell]], meals: int) -> tuple[Thing, ...]:
        things, items = [], {}
        strokes = {cell for cell, spot in spots.items() if self._is_stroke(spot)}
        if len(strokes) == len(spots) and (len(spots) == 1 or not self.food):  # one is the food
            strokes = set()
        for group in groups:
            members = [spots[cell] for cell in group]
            tiles = [s for s in members if colour_gap(s.colour, members[0].colour) <= SAME_COLOUR]
            blocks = sum(spot.cover > THINGS.block_cover for spot in tiles)
            is_small = _is_fruit_sized(group) and not group <= strokes
            if is_small and not len(group) == blocks > 1:
                items[_middle(group, spots)] = len(group) > THINGS.largest_fruit
                continue
            is_tiled = 2 * sum(spot.offset < THINGS.tiled for spot in members) > len(group)
            kind = Kind.WALL if is_tiled and not group <= strokes else Kind.WRITING
            for cell, spot in zip(group, members, strict=True):
                things.append(Thing(cell, spot.colour, kind, THINGS.in_group, spot.is_showing))
        writing = {t.cell: spots[t.cell].born for t in things if t.kind is Kind.WRITING}
        for cell, is_large in items.items():
            spot = spots[cell]
            others = [spots[other] for other in items if other != cell and spots[other].is_showing]
            odds = self._odds(spot, others, meals - spot.meals, is_large)
            near = (writing.get((cell[0] + a, cell[1] + d)) for a, d in AROUND)
            odds += THINGS.lettered * (spot.born in near and not self._is_like_food(spot))
            things.append(Thing(cell, spot.colour, Kind.ITEM, odds, spot.is_showing))
        return tuple(sorted(things, key=lambda thing: thing.cell))

    def groups(self, spots: Spots) -> Iterator[set[Cell]]:
        """Cells that touch, and look alike or are parts of one picture."""
        around = {
            (col, row): [near for a, d in AROUND if (near := (col + a, row + d)) in spots]
            for col, row in spots
        }
        food = {cell for cell, spot in spots.items() if self._is_like_food(spot)}

        def are_joined(cell: Cell, near: Cell) -> bool:
            one, other, foods = spots[cell], spots[near], (cell in food) + (near in food)
            leans = max(one.offset, other.offset) > THINGS.leaning
            is_small = not self.food_may_be_large and min(one.cover, other.cover) > THINGS.spill
            if one.is_line != other.is_line and not (
                self._is_stroke(one) and self._is_stroke(other)
            ):
                return False
            if (foods and is_small) or (foods == 2 and not leans):
                return False
            if colour_gap(one.colour, other.colour) <= SAME_COLOUR and sum(spans((cell, near))) < 4:
                return True
            is_patch = min(len(around[cell]), len(around[near])) >= 4
            return one.born == other.born and (leans or is_patch)

        left = set(spots)
        while left:
            queue = [left.pop()]
            for cell in queue:
                joined = [near for near in around[cell] if near in left and are_joined(cell, near)]
                left.difference_update(joined)
                queue += joined
            odd = _odd_ones(queue, spots)
            yield set(queue) - odd
            yield from self.groups({cell: spots[cell] for cell in odd})

    def _is_like_food(self, spot: Spot) -> bool:
        return spot.offset < THINGS.centred and self.food.gap_to(spot.colour) <= SAME_COLOUR

    def _is_stroke(self, spot: Spot) -> bool:
        cover, offset = THINGS.stroke
        is_thin = spot.cover < cover and spot.offset > offset
        return spot.is_line or (is_thin and not self._is_like_food(spot))

    def _odds(self, spot: Spot, others: list[Spot], outlasted: int, is_large: bool) -> float:
        p, chroma = THINGS, min(1, (max(spot.colour) - min(spot.colour)) / 100)
        is_late = any(o.born < spot.born - 1 and o.meals == spot.meals for o in others)
        is_intruder = is_late and chroma < 0.5 and spot.cover < p.block_cover
        chroma = max(chroma, is_large)  # the middle of a large fruit may be any colour
        proof = max(0, 1 - self.food.gap_to(spot.colour) / OTHER_COLOUR)
        twins = sum(colour_gap(spot.colour, other.colour) <= SAME_COLOUR for other in others)
        guess = (
            p.colourful * chroma
            + p.grey_block * (chroma < 0.3 and spot.cover > p.block_cover)
            + p.intruder * is_intruder
            + p.off_centre * spot.offset
            + p.each_twin * min(3, twins)
            + p.outlasted * min(3, outlasted)
            + p.known_wall * (self.walls.gap_to(spot.colour) <= SAME_COLOUR)
        )
        guess += p.sole * (not others and not outlasted and guess < 0)
        return p.prior + p.proven * proof + guess * (1 - proof)


def _odd_ones(group: list[Cell], spots: Spots) -> set[Cell]:
    """The few cells, or the one fruit, in another colour than a wall or a word that they touch."""
    if _is_fruit_sized(group):
        return set()
    blocks = [cell for cell in group if spots[cell].cover > THINGS.block_cover]
    main = group if not blocks or _is_fruit_sized(blocks) else blocks
    usual = sorted(spots[cell].colour for cell in main)[len(main) // 2]
    gaps = {cell: colour_gap(spots[cell].colour, usual) for cell in group}
    spread = sorted(gaps[cell] for cell in main)[3 * len(main) // 4]
    limit = min(max(SAME_COLOUR, THINGS.odd * spread), OTHER_COLOUR)
    odd = {cell for cell, gap in gaps.items() if gap > limit}
    return odd if 4 * len(odd) < len(group) or _is_fruit_sized(odd) else set()


def _is_fruit_sized(cells: Collection[Cell]) -> bool:
    return max(spans(cells)) <= THINGS.largest_fruit


def _middle(group: set[Cell], spots: Spots) -> Cell:
    """The cell nearest to the middle of what is drawn."""
    total = sum(spots[cell].cover for cell in group)
    col, row = (sum(cell[axis] * spots[cell].cover for cell in group) / total for axis in (0, 1))
    return min(group, key=lambda cell: (cell[0] - col) ** 2 + (cell[1] - row) ** 2)
