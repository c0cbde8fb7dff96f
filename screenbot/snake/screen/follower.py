"""Follows the snake from frame to frame, on one ground."""

from collections.abc import Sequence
from itertools import pairwise, starmap

from screenbot.devices import Image
from screenbot.geometry import Cell
from screenbot.snake.rules import Move
from screenbot.snake.screen.body import Body
from screenbot.snake.screen.head import INSIDE, Head
from screenbot.snake.screen.lattice import Lattice, crosses_edge
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.scout import Scout, Trail
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.standing import LONGEST_AT_START, standing_snake
from screenbot.snake.screen.steps import Clues, Steps
from screenbot.snake.screen.things import Scene, Things
from screenbot.stages import NoBoard
from screenbot.vision.ground import POINTS, mean_colours
from screenbot.vision.ink import Ground, Ink
from screenbot.vision.palette import SAME_COLOUR, Colour

OTHER_PICTURE = NoBoard("the board is hidden or dimmed, as by a menu or another window")
NO_SNAKE = NoBoard("there is no snake on the board")
COVERED = NoBoard("a message lies over the board, and the snake is not moving")

FIRST_LINKS = 2  # a trail of so many links is the snake, when nothing is known of its looks
RIVAL_LINKS = 4  # and of so many, even against the one that is believed in
OFF_LINE = 0.55  # in half cells
MESSAGE_CELLS = 8


class Follower:
    def __init__(self, ground: Image, looks: Looks) -> None:
        self._looks = looks
        self._lattice = lattice = Lattice(*ground.shape[:2])
        self.ground = Ground(ground, hollow=looks.hollow)
        self.things = Things(lattice, self.ground, looks)
        self._head = Head(lattice, looks)
        self._body = Body(lattice, looks, self.things.food)
        self._scout = Scout(lattice)
        self._steps = Steps(lattice, self._head, self._body, self.things)
        self._ink: Ink | None = None
        self._ink_at_step: Ink | None = None
        self._length_at_step = 0
        self.steps = 0
        """The frames in which the snake was seen to move,"""
        self.clean_steps = 0
        """and those of them that looked like nothing but a snake."""
        self.clean_run = 0
        """How many of the latest steps were all clean."""
        self.wraps = False

    @property
    def looks(self) -> Looks:
        """The looks that it began with, and what it has learnt, save for the ground."""
        return self._looks.model_copy(
            update={
                "head": self._head.palette.as_hex(),
                "body": self._body.palette.as_hex(),
                "food": self.things.food.as_hex(),
                "wall": self.things.wall.as_hex(),
                "obstacle": self.things.obstacle.as_hex(),
                "head_cover": self._head.size / POINTS,
                "smooth": self._head.smooth,
            }
        )

    def read(self, samples: Image) -> SnakeSighting | NoBoard:
        ink = self.ground.ink(samples, self._taken(samples))
        if ink is None:
            return OTHER_PICTURE
        body, length = self._body, len(self._body.cells)
        self._head.look(ink)
        trail = self._scout.watch(ink)
        entered = self._follow(ink) or self._adopt(trail, ink)
        if not entered and not self._stands(ink) and not self._guess(ink):
            return NO_SNAKE
        ate = self._note_step(entered, length, ink) if entered else None
        self._head.stayed(body.cells[0])
        scene = self.things.sort(ink, body.cells)
        self._ink = ink
        if not entered and self._is_covered(scene):
            return COVERED
        return self._sighting(scene, entered, ate)

    def _taken(self, samples: Image) -> int:
        if self._body.cells:
            return len(self._body.cells)
        return int(self._body.palette.matches(mean_colours(samples)).sum())

    def _follow(self, ink: Ink) -> list[Cell]:
        """Move the body to where the head has gone, if it has gone anywhere that makes sense."""
        body = self._body
        if not body.cells:
            return []
        shrunk = len(body.cells) < self._length_at_step
        if body.sure and self._ink_at_step:
            tail_moved = shrunk or body.cells[-1] not in ink.lit
            clues = Clues(ink, self._ink_at_step, self._scout.arrivals, tail_moved)
            entered = self._steps.next(clues)
        else:
            entered = self._steps.first(ink)
        if not entered or body.is_gone(ink, len(entered)):
            return []
        if body.sure and (self._head.smooth or not shrunk):
            self.wraps |= any(starmap(crosses_edge, pairwise([body.cells[0], *entered])))
        body.push(entered)
        return entered

    def _adopt(self, trail: Trail | None, ink: Ink) -> list[Cell]:
        """Believe the scout, when it sees a snake move that is not being followed."""
        needed = RIVAL_LINKS - (not self._body.sure) if self._head.palette else FIRST_LINKS
        if trail is None or trail.links < needed:
            return []
        tip = trail.cells[0]
        self._head.learn(trail.colour, ink, tip)
        self.things.wall.discard(trail.colour)
        front = [cell for cell in trail.cells if cell in ink.lit]
        cells = self._body.gather(tip, ink, self.things.scene.walls - set(self._body.cells))
        self._body.lay(front, cells, sure=len(front))
        self.things.forget()
        return [tip]

    def _stands(self, ink: Ink) -> bool:
        """Whether the snake is still where it was, less what its tail has left."""
        body = self._body
        if not body.cells or self._ink is None:
            return False
        if not body.sure:
            return ink.lit == self._ink.lit
        if ink.lit.isdisjoint(body.cells[:2]) or body.is_gone(ink, 0):
            return False
        body.trim(ink)
        return True

    def _guess(self, ink: Ink) -> bool:
        things = self.things
        walls = {cell for cell in things.scene.walls if ink.colour(cell) in things.wall}
        found = standing_snake(self._lattice, self._head, self._body, ink, walls)
        if found is None:
            return False
        if self._body.sure:
            self._head.settle()
            things.forget()
        self._body.lay([found[0]], found[1], sure=0)
        return True

    def _note_step(self, entered: Sequence[Cell], length: int, ink: Ink) -> Colour | None:
        body, things = self._body, self.things
        known = things.scene.walls.union(things.food_cells)
        ate = things.enter(entered, self._length_at_step or length, self._ink or ink)
        body.trim(ink)
        if not things.is_veiled(body.cells[-1]):
            body.regrow(ink, known)
        self.steps += 1
        clean = self._is_clean(entered[-1], ink)
        self.clean_steps += clean
        self.clean_run = self.clean_run + 1 if clean else 0
        if not ate:
            self._learn_body(ink)
        self._head.stepped(body.cells[0])
        self._scout.rest()
        self.ground.accept_tint()
        self.ground.forget_vanished_decor(ink)
        self._length_at_step, self._ink_at_step = len(body.cells), ink
        return ate

    def _is_clean(self, head: Cell, ink: Ink) -> bool:
        """Whether the step kept to the middle of a line of cells, as on the right grid."""
        behind = [*self._body.cells[1:2], *(self._ink.lit if self._ink else ())]
        move = next(filter(None, (self._lattice.move_between(cell, head) for cell in behind)), None)
        sideways = ink.lean(head)[move in (Move.LEFT, Move.RIGHT)]
        return abs(sideways) < OFF_LINE and self._scout.arrivals <= set(self._body.cells)

    def _learn_body(self, ink: Ink) -> None:
        """One cell a step is enough. The ends of a sliding snake are only partly filled."""
        body, things, ends = self._body, self.things, self._head.smooth
        if inner := body.cells[1 + ends : body.sure - ends]:
            cell = inner[-1] if self.steps % 2 else inner[self.steps // 2 % len(inner)]
            over_food = ink.colour(cell) in things.food and self._head.share(cell) < INSIDE
            if cell in ink.lit and not over_food and not things.is_veiled(cell):
                body.palette.add(ink.colour(cell))
                things.wall.discard(ink.colour(cell), SAME_COLOUR // 2)

    def _is_covered(self, scene: Scene) -> bool:
        """Whether a message has come up, other than one that may ask for a first key."""
        starting = not self._body.sure and len(self._body.cells) <= LONGEST_AT_START
        return len(scene.message) >= MESSAGE_CELLS and not starting

    def _sighting(self, scene: Scene, entered: Sequence[Cell], ate: Colour | None) -> SnakeSighting:
        food = {fruit.cell: fruit.colour for fruit in scene.fruit}
        obstacles = {cell: one.colour for one in scene.obstacles for cell in one.cells}
        return SnakeSighting(
            self._lattice.cols,
            self._lattice.rows,
            tuple(self._body.cells),
            food,
            frozenset(cell for cell, colour in food.items() if colour not in self.things.food),
            frozenset(scene.walls.union(obstacles)),
            obstacles,
            has_moved=self._body.sure > 0,
            entered=tuple(entered),
            ate=ate,
            smooth=self._head.smooth,
        )
