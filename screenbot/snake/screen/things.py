"""Sorts what is on the board, other than the snake, by how it has behaved."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field
from statistics import median_low

import numpy as np

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.meal import DEBRIS_STEPS, Meal
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.shapes import Fruit, is_grey_block, shapes_of
from screenbot.snake.screen.writing import scraps_of_writing
from screenbot.vision.ink import Ground, Ink, cells_of
from screenbot.vision.palette import SAME_COLOUR, Colour, Palette, alike, gap

MANY = 3  # so many things of one untried look, beside a rarer one, are obstacles
SETTLED_STEPS = 3  # what lasts for this many steps is no passing effect
WHOLE_MASS = 0.6  # of the fruit just eaten
PROOF_STEPS = 3  # real food makes the snake grow within this many steps


@dataclass(slots=True)
class Scene:
    fruit: list[Fruit] = field(default_factory=list)
    obstacles: list[Fruit] = field(default_factory=list)
    walls: set[Cell] = field(default_factory=set)
    message: set[Cell] = field(default_factory=set)
    """Writing or a dialog that has come up since the last step."""


class Things:
    def __init__(self, lattice: Lattice, ground: Ground, looks: Looks) -> None:
        self._lattice, self._ground = lattice, ground
        self.food, self.wall = Palette(looks.food), Palette(looks.wall)
        self.obstacle = Palette(looks.obstacle)
        self.scene = Scene()
        self._steps = 0
        self._since: dict[Cell, int] = {}
        self._edible: dict[Cell, Fruit] = {}
        """What has shown since the last step. A sliding snake's food goes before its head comes."""
        self._meal: Meal | None = None
        self._crossed: dict[Cell, Colour] = {}
        self._first_looks: dict[Cell, tuple[int, Fruit]] = {}
        self._counts: deque[int] = deque(maxlen=SETTLED_STEPS)
        self._messy = False

    @property
    def food_cells(self) -> Set[Cell]:
        return self._edible.keys()

    def is_veiled(self, cell: Cell) -> bool:
        """Whether debris of the last meal may lie over the cell."""
        return self._messy and self._is_near_meal(cell)

    @property
    def is_digesting(self) -> bool:
        """Whether the last meal could still be holding the tail back."""
        return self._meal is not None and self._steps - self._meal.step < PROOF_STEPS * 2

    def forget(self) -> None:
        """Another game has begun."""
        self._meal, self._crossed, self._since, self._edible = None, {}, {}, {}

    def enter(self, cells: Sequence[Cell], length: int, before: Ink) -> Colour | None:
        """The head has entered these cells. Returns the colour of what it ate there."""
        self._steps += len(cells)
        if self._meal and self._steps - self._meal.step > DEBRIS_STEPS:
            self._meal = None
        for cell in self.scene.walls.intersection(cells) & before.lit:
            self._crossed[cell] = before.colour(cell)
        eaten = next((self._edible[cell] for cell in cells if cell in self._edible), None)
        self._counts.append(len(self.scene.fruit))
        if eaten:
            others = tuple(one for one in self.scene.fruit if one.cell not in eaten.cells)
            self._meal = Meal(eaten, others, max(1, median_low(self._counts)), self._steps, length)
            self._crossed[eaten.cell] = eaten.colour
            self._since[eaten.cell] = self._steps  # a large fruit may linger beside the head
        self._edible = {}
        return eaten.colour if eaten else None

    def sort(self, ink: Ink, snake: Sequence[Cell]) -> Scene:
        body = set(snake)
        cells = ink.lit - body
        self._since = {cell: self._since.get(cell, self._steps) for cell in cells}
        self._prove(len(body))
        cells -= self._harmless(ink, cells, body)
        walls = cells & self._of_wall_colour(ink)
        cells -= walls
        cells -= {cell for cell in cells if self._is_spill(cell, ink, body)}
        scene = self._judge(cells, ink)
        scene.walls |= walls
        # A head that is sliding in, or its glow, would spoil the colour of the food before it.
        ahead = self._lattice.beside(snake[0])
        clean = {one.cell: one for one in self.scene.fruit if one.cell in ahead}
        scene.fruit = [clean.get(one.cell, one) for one in scene.fruit]
        shown = {cell: one for one in scene.fruit + scene.obstacles for cell in one.cells}
        self._messy = any(
            map(self._is_near_meal, cells - scene.walls - scene.message - shown.keys())
        )
        self._edible |= shown
        self.scene = scene
        return scene

    def _is_near_meal(self, cell: Cell) -> bool:
        return self._meal is not None and self._meal.is_near(cell)

    def _is_spill(self, cell: Cell, ink: Ink, body: Set[Cell]) -> bool:
        """Whether the cell shows only the tip of a sliding snake, or the edge of a large one."""
        if body.isdisjoint(self._lattice.beside(cell)) or ink.is_centred(cell):
            return False
        return not any(cell in one.cells for one in self.scene.fruit)

    def _of_wall_colour(self, ink: Ink) -> set[Cell]:
        if not self.wall:
            return set()
        colours, mask = ink.colours[ink.mask], ink.mask.copy()
        close = SAME_COLOUR / 2
        mask[mask] = self.wall.matches(colours, close) & ~self.food.matches(colours, close)
        return cells_of(mask)

    def _settled(self, cells: Iterable[Cell]) -> bool:
        steps = self._steps
        return all(steps - self._since.get(cell, steps) >= SETTLED_STEPS for cell in cells)

    def _is_fixture(self, cells: Collection[Cell]) -> bool:
        """Whether something is lasting enough, and far enough from debris, to learn a look from."""
        return self._settled(cells) and not any(map(self._is_near_meal, cells))

    def _prove(self, length: int) -> None:
        meal = self._meal
        if meal and self._steps - meal.step <= PROOF_STEPS and length > meal.length:
            self.food.add(meal.fruit.colour)
            self.wall.discard(meal.fruit.colour, SAME_COLOUR // 2)
            self.obstacle.discard(meal.fruit.colour)
            self._crossed.pop(meal.fruit.cell, None)

    def _harmless(self, ink: Ink, cells: Set[Cell], body: Set[Cell]) -> set[Cell]:
        """What is still there when the snake has passed over it is part of the ground."""
        found = set()
        for cell in [cell for cell in self._crossed if cell not in body]:
            if cell in cells and not self._settled([cell]):
                continue
            colour = self._crossed.pop(cell)
            if cell in cells and gap(ink.colour(cell), colour) <= SAME_COLOUR / 4:
                found.add(cell)
                if self.wall.holds_closely(colour):
                    self.wall.discard(colour)
                    found |= {other for other in cells if alike(ink.colour(other), colour)}
        self._ground.absorb(ink, found)
        return found

    def _judge(self, cells: Set[Cell], ink: Ink) -> Scene:
        shapes, scene = shapes_of(cells, ink, self.food), Scene()
        for wall in shapes.walls:
            colour = ink.colour(min(wall))
            # In a game of one colour, only shape tells a wall from food.
            distinct = not all(alike(colour, one.colour) for one in shapes.fruit)
            if distinct and self._is_fixture(wall):
                self.wall.add(colour)
            if self._settled(wall) or not any(map(self.is_veiled, wall)):
                scene.walls |= wall
        for blob in shapes.clutter:
            bursting = self._messy or (self._meal and self._steps - self._meal.step <= 1)
            if not (bursting and any(map(self._is_near_meal, blob))):
                scene.message |= {cell for cell in blob if self._since[cell] == self._steps}
                if self._settled(blob):
                    self._ground.absorb(ink, blob)
        fruit = self._without_writing(shapes.fruit, ink)
        scene.obstacles = self._obstacles(fruit, ink)
        scene.fruit = [one for one in fruit if one not in scene.obstacles]
        self._first_looks = {
            one.cell: self._first_looks.get(one.cell, (self._steps, one)) for one in fruit
        }
        if self._meal:
            scene.fruit = self._meal.without_debris(scene.fruit, self._lasts)
        return scene

    def _lasts(self, fruit: Fruit) -> bool:
        """Whether a thing is too solid to be a spark, or has kept its place and looks too long."""
        meal = self._meal
        if meal and fruit.is_whole and fruit.mass >= WHOLE_MASS * meal.fruit.mass:
            return True
        step, first = self._first_looks.get(fruit.cell, (self._steps, fruit))
        return self._steps - step >= SETTLED_STEPS and first.is_like(fruit)

    def _without_writing(self, fruit: Sequence[Fruit], ink: Ink) -> list[Fruit]:
        writing = scraps_of_writing(fruit, ink, self.food, self._ground.decor)
        lasting = [one for one in writing if self._settled([one.cell])]
        cells = {cell for one in lasting for cell in one.cells if not self.is_veiled(cell)}
        self._ground.absorb(ink, cells & ink.lit & self._since.keys())
        return [one for one in fruit if one not in writing]

    def _obstacles(self, fruit: Sequence[Fruit], ink: Ink) -> list[Fruit]:
        """Untried things that are many and alike, or grey blocks, beside likelier food."""
        meal = self._meal
        lasting = [
            one
            for one in fruit
            if not (meal and self.is_veiled(one.cell) and self._since[one.cell] >= meal.step)
        ]
        if len(lasting) < 2 or all(one.colour in self.food for one in lasting):
            return []
        colours = np.array([one.colour for one in lasting])
        counts = (gap(colours[:, None], colours) <= SAME_COLOUR / 2).sum(axis=1)
        many = (counts >= MANY) & (bool(self.food) | (counts > counts.min()))
        found = [
            one
            for one, is_many in zip(lasting, many, strict=True)
            if one.colour not in self.food
            and (is_many or one.colour in self.obstacle or is_grey_block(one, ink))
        ]
        if len(found) == len(lasting) and not self.food:
            return []
        if self.food and len(found) >= MANY and self._is_fixture([found[0].cell]):
            self.obstacle.add(found[0].colour)
        return found
