"""Sorts what is on the board, other than the snake, into food, walls, debris and clutter."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice, blobs, bounds
from screenbot.snake.screen.profile import Looks
from screenbot.vision.ink import Ground, Ink, cells_of, index_of
from screenbot.vision.palette import SAME_COLOUR, Colour, Palette, alike, gap

WIDEST_FRUIT = 4
FRUIT_CORE = 0.8  # cells with this share of a fruit's fullest cell stand for the fruit
FRUIT_COVER = 0.25  # and a speck, beside a fuller piece of food, is none
UNIFORM = 0.7  # the share of a wall's cells that look the same
MANY = 3  # so many things of one untried look, beside a rarer one, are obstacles
DEBRIS_STEPS = 20
DEBRIS_REACH = 6
SETTLED_STEPS = 3  # what lasts for this many steps is no passing effect
WRITING_REACH = 2  # a score grows by digits
PROOF_STEPS = 3  # real food makes the snake grow within this many steps


@dataclass(frozen=True, slots=True)
class Fruit:
    cells: frozenset[Cell]
    """Where the head eats it."""
    core: tuple[Cell, ...]
    colour: Colour
    mass: int


@dataclass(frozen=True, slots=True)
class Meal:
    fruit: Fruit
    step: int
    length: int
    others: frozenset[Cell]
    """The cores of the other fruit at the time."""
    count: int


@dataclass(slots=True)
class Scene:
    fruit: list[Fruit] = field(default_factory=list)
    walls: set[Cell] = field(default_factory=set)
    clutter: set[Cell] = field(default_factory=set)
    """Writing or a dialog."""


class Things:
    def __init__(self, lattice: Lattice, ground: Ground, looks: Looks) -> None:
        self._lattice, self._ground = lattice, ground
        self.food, self.wall = Palette(looks.food), Palette(looks.wall)
        self.scene = Scene()
        self._steps = 0
        self._since: dict[Cell, int] = {}
        self._meal: Meal | None = None
        self._crossed: dict[Cell, Colour] = {}
        self._messy = False

    @property
    def food_cells(self) -> set[Cell]:
        return {cell for fruit in self.scene.fruit for cell in fruit.cells}

    def in_debris(self, cell: Cell) -> bool:
        """Whether the cell may show what is left of the last meal."""
        meal = self._meal
        if meal is None or self._steps - meal.step > DEBRIS_STEPS:
            return False
        col, row = meal.fruit.core[0]
        return max(abs(cell[0] - col), abs(cell[1] - row)) <= DEBRIS_REACH

    def is_veiled(self, cell: Cell) -> bool:
        """Whether debris has in fact been seen near the cell."""
        return self._messy and self.in_debris(cell)

    def forget(self) -> None:
        """Another game has begun."""
        self._meal, self._crossed, self._since = None, {}, {}

    def enter(self, cells: Sequence[Cell], length: int, before: Ink) -> Colour | None:
        """The head has entered these cells. Returns the colour of what it ate there."""
        self._steps += len(cells)
        for cell in self.scene.walls.intersection(cells) & before.lit:
            self._crossed[cell] = before.colour(cell)
        fruit = self.scene.fruit
        eaten = next((one for one in fruit if not one.cells.isdisjoint(cells)), None)
        if eaten is None:
            return None
        others = frozenset(cell for one in fruit if one is not eaten for cell in one.core)
        self._meal = Meal(eaten, self._steps, length, others, len(fruit))
        self._crossed[eaten.core[0]] = eaten.colour
        return eaten.colour

    def sort(self, ink: Ink, snake: Sequence[Cell]) -> Scene:
        body = set(snake)
        cells = ink.lit - body
        self._since = {cell: self._since.get(cell, self._steps) for cell in cells}
        self._prove(len(body))
        cells -= self._harmless(ink, cells, body)
        scene = Scene(walls=cells & self._of_wall_colour(ink))
        for blob in blobs(cells - scene.walls):
            self._place(blob, ink, scene)
        scene.fruit = self._without_debris(self._without_obstacles(scene, ink))
        shown = scene.walls.union(*(fruit.cells for fruit in scene.fruit))
        self._messy = any(map(self.in_debris, cells - shown))
        # A head that is sliding in, or its glow, would spoil the colour of the food before it.
        near = {one.core: one for one in self.scene.fruit if self._is_beside(one, snake[0])}
        scene.fruit = [near.get(one.core, one) for one in scene.fruit]
        self.scene = scene
        return scene

    def _is_beside(self, fruit: Fruit, head: Cell) -> bool:
        return fruit.core[0] in self._lattice.beside(head)

    def _of_wall_colour(self, ink: Ink) -> set[Cell]:
        if not self.wall:
            return set()
        colours, mask = ink.colours[ink.mask], ink.mask.copy()
        mask[mask] = self.wall.matches(colours, SAME_COLOUR / 2) & ~self.food.matches(colours)
        return cells_of(mask)

    def _settled(self, cells: Iterable[Cell]) -> bool:
        return all(self._steps - self._since[cell] >= SETTLED_STEPS for cell in cells)

    def _prove(self, length: int) -> None:
        meal = self._meal
        if meal and self._steps - meal.step <= PROOF_STEPS and length > meal.length:
            self.food.add(meal.fruit.colour)
            self.wall.discard(meal.fruit.colour)
            self._crossed.pop(meal.fruit.core[0], None)

    def _harmless(self, ink: Ink, cells: Set[Cell], body: Set[Cell]) -> set[Cell]:
        """What is still there when the snake has passed over it is part of the ground."""
        found = set()
        for cell in [cell for cell in self._crossed if cell not in body]:
            if cell in cells and not self._settled([cell]):
                continue
            colour = self._crossed.pop(cell)
            if cell in cells and gap(ink.colour(cell), colour) <= SAME_COLOUR / 4:
                found.add(cell)
                if colour in self.wall:
                    self.wall.discard(colour)
                    found |= {other for other in cells if alike(ink.colour(other), colour)}
        self._ground.absorb(ink, found)
        return found

    def _place(self, blob: set[Cell], ink: Ink, scene: Scene) -> None:
        cols, rows = bounds(blob)
        squarish = abs(len(cols) - len(rows)) <= 1 and max(len(cols), len(rows)) <= WIDEST_FRUIT
        if len(blob) == 1:
            scene.fruit.append(_fruit(blob, ink))
            return
        known = {cell for cell in blob if ink.colour(cell) in self.food}
        tiles = _same_tiles(blob, ink)
        uniform = len(tiles) >= max(2, UNIFORM * len(blob))
        if uniform and tiles <= known and len(blob) <= WIDEST_FRUIT:
            scene.fruit += [_fruit({cell}, ink) for cell in blob]
        elif squarish and not (uniform and len(blob) < len(cols) * len(rows)):
            scene.fruit.append(_fruit(blob, ink))
        elif any(map(self.in_debris, blob)) and not self._settled(blob):
            return
        elif uniform:
            scene.walls |= blob - (known - tiles)
            scene.fruit += [_fruit({cell}, ink) for cell in known - tiles]
            if self._settled(tiles) and not tiles & known:
                self.wall.add(ink.colour(min(tiles)))
        else:
            food = known if len(known) == 1 else set()
            scene.fruit += [_fruit({cell}, ink) for cell in food]
            scene.clutter |= blob - food
            if self._settled(blob) and not any(map(self.in_debris, blob)):
                self._ground.absorb(ink, blob - food)

    def _without_obstacles(self, scene: Scene, ink: Ink) -> list[Fruit]:
        """Move untried things that are many and alike to the walls, and drop changed writing."""
        fruit = [one for one in scene.fruit if one.colour in self.food or not self._is_writing(one)]
        if len(fruit) <= MANY:
            return fruit
        colours = np.array([one.colour for one in fruit])
        counts = (gap(colours[:, None], colours) <= SAME_COLOUR / 2).sum(axis=1).tolist()
        kept = []
        for one, count in zip(fruit, counts, strict=True):
            rarest = count == min(counts) and not any(f.colour in self.food for f in fruit)
            if count < MANY or rarest or one.colour in self.food or self._is_fresh_debris(one):
                kept.append(one)
            else:
                scene.walls |= one.cells & ink.lit
        return kept

    def _is_writing(self, fruit: Fruit) -> bool:
        col, row = fruit.core[0]
        reach = range(col - WRITING_REACH, col + WRITING_REACH + 1)
        return any((near, row) in self._ground.decor for near in reach)

    def _is_fresh_debris(self, fruit: Fruit) -> bool:
        meal, cell = self._meal, fruit.core[0]
        return meal is not None and self.in_debris(cell) and self._since[cell] >= meal.step

    def _without_debris(self, fruit: list[Fruit]) -> list[Fruit]:
        """Near a meal, believe in no more new fruit than it takes to replace the one eaten."""
        meal = self._meal
        if meal is None or self._steps - meal.step > DEBRIS_STEPS:
            return fruit
        kept, suspects = [], []
        for one in fruit:
            if not self.in_debris(one.core[0]) or meal.others.intersection(one.core):
                kept.append(one)
            elif one.cells.isdisjoint(meal.fruit.cells) or self._is_same_again(one, meal):
                lasting = self._settled(one.core) and one.mass >= meal.fruit.mass / 2
                (kept if lasting and not self._messy else suspects).append(one)
        suspects.sort(key=lambda one: (one.colour not in self.food, -one.mass))
        wanted = suspects[: max(0, meal.count - len(kept))]
        return kept + [one for one in wanted if one.mass >= FRUIT_COVER * meal.fruit.mass]

    def _is_same_again(self, fruit: Fruit, meal: Meal) -> bool:
        """Whether a fruit in the place of the last one is as fresh as that was."""
        return abs(fruit.mass - meal.fruit.mass) <= (1 - FRUIT_CORE) * meal.fruit.mass


def _fruit(blob: Set[Cell], ink: Ink) -> Fruit:
    masses = Counter({cell: ink.mass(cell) for cell in sorted(blob)})
    ranked = masses.most_common()
    core = tuple(cell for cell, mass in ranked if mass >= FRUIT_CORE * ranked[0][1])
    large = masses.total() > 2 * ranked[0][1]  # and not one cell's fruit with a leaf or a glow
    cells = _square_around(masses) if large else core
    return Fruit(frozenset(cells), core, ink.colour(core[0]), masses.total())


def _square_around(masses: Counter[Cell]) -> Iterable[Cell]:
    """The square that a large fruit takes, though its picture may be narrower."""
    spans = bounds(masses)
    side = max(map(len, spans))
    centre = np.average(list(masses), axis=0, weights=list(masses.values()))
    left, top = (
        min(max(round(middle - (side - 1) / 2), span.stop - side), span.start)
        for middle, span in zip(centre.tolist(), spans, strict=True)
    )
    return product(range(left, left + side), range(top, top + side))


def _same_tiles(blob: Set[Cell], ink: Ink) -> set[Cell]:
    """The cells that look like the blob's typical cell, point for point."""
    cells = list(blob)
    samples = ink.samples[index_of(cells)]
    misfit = gap(samples, np.median(samples, axis=0)).mean(axis=-1)
    strength = ink.contrast[index_of(cells)].mean(axis=-1)
    return {cell for cell, same in zip(cells, misfit <= strength / 5, strict=True) if same}
