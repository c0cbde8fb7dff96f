"""Follows the snake from frame to frame, on one ground."""

from collections.abc import Sequence
from itertools import pairwise

from screenbot.devices import Image
from screenbot.geometry import Cell
from screenbot.snake.screen.body import Body
from screenbot.snake.screen.head import INSIDE, Head
from screenbot.snake.screen.lattice import Lattice, bounds, crosses_edge
from screenbot.snake.screen.profile import Looks
from screenbot.snake.screen.scout import LONGEST_JUMP, Scout, Trail
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.snake.screen.things import Scene, Things
from screenbot.stages import NoBoard
from screenbot.vision.ground import POINTS, mean_colours
from screenbot.vision.ink import Ground, Ink
from screenbot.vision.palette import Colour, alike

OTHER_PICTURE = NoBoard("the board is hidden or dimmed, as by a menu or another window")
NO_SNAKE = NoBoard("there is no snake on the board")
COVERED = NoBoard("a message lies over the board, and the snake is not moving")

FIRST_LINKS = 2  # a trail of so many links is the snake, when nothing is known of its looks
RIVAL_LINKS = 4  # and of so many, even against the one that is believed in
LONGEST_AT_START = 10
SUDDEN_LOSS = 3  # a snake that loses more cells than this at once is another snake
MESSAGE_CELLS = 8
RECENT_FRAMES = 12
FAINT_PULL = 0.15  # towards the head's colour: enough when something else shows that a tick passed
STRONG_PULL = 0.5


class Follower:
    def __init__(self, ground: Image, looks: Looks) -> None:
        self._looks = looks
        self._lattice = lattice = Lattice(*ground.shape[:2])
        self.ground = Ground(ground, hollow=looks.hollow)
        self.things = Things(lattice, self.ground, looks)
        self._head = Head(lattice, looks)
        self._body = Body(lattice, looks, self.things.food)
        self._scout = Scout(lattice)
        self._ink: Ink | None = None
        self._ink_at_step: Ink | None = None
        self._idle_frames = 0
        self._length_at_step = 0
        self.steps = 0
        """The frames in which the snake was seen to move,"""
        self.clean_steps = 0
        """and those of them in which nothing else lit up."""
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
                "head_cover": round(self._head.size / POINTS * 8 + 0.49) / 8,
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
        self._idle_frames = 0 if entered else self._idle_frames + 1
        self._head.stayed(body.cells[0])
        scene = self.things.sort(ink, body.cells)
        self._ink = ink
        return COVERED if self._is_covered(scene) else self._sighting(scene, entered, ate)

    def _taken(self, samples: Image) -> int:
        if self._body.cells:
            return len(self._body.cells)
        return int(self._body.palette.matches(mean_colours(samples)).sum())

    def _follow(self, ink: Ink) -> list[Cell]:
        """Move the body to where the head has gone, if it has gone anywhere that makes sense."""
        body = self._body
        if not body.cells or self._ink is None:
            return []
        if not body.sure or self._ink_at_step is None:
            entered = self._first_step(ink)
        else:
            entered = self._route(body.cells[0], ink) or self._odd_step(ink, self._ink_at_step)
        if not entered:
            return []
        dark = len(set(body.cells) - ink.lit)
        if dark > len(entered) + SUDDEN_LOSS and 2 * dark > len(body.cells):
            return []
        on_time = body.sure and (len(body.cells) >= self._length_at_step or self._head.smooth)
        self.wraps |= bool(on_time) and any(
            crosses_edge(*pair) for pair in pairwise([body.cells[0], *entered])
        )
        body.push(entered)
        return entered

    def _route(self, start: Cell, ink: Ink) -> list[Cell]:
        cells = self._body.cells
        if not self._head.gained:
            return []
        tail = set(cells[max(3, len(cells) - 2) :]) if self._body.sure else set()
        barred = set(cells) - tail
        through = ink.lit - self.things.scene.walls
        return self._head.route(start, through - barred, barred)

    def _first_step(self, ink: Ink) -> list[Cell]:
        """A snake that stood still shows its head by where it grows."""
        body, lattice = self._body, self._lattice
        cells = set(body.cells)
        starts = {near for cell in self._head.gained - cells for near in lattice.beside(cell)}
        ranked = sorted(starts & cells, key=lambda cell: (lattice.degree(cell, cells), cell))
        marked = len(self._head.likely_cells() & cells) < len(cells) / 2
        for start in body.cells[:1] * marked + ranked:
            if entered := self._route(start, ink):
                body.lay([start], cells, sure=0)
                return entered
        return []

    def _odd_step(self, ink: Ink, before: Ink) -> list[Cell]:
        """A step that does not show as the head's colour in a cell beside the head."""
        body, head, lattice = self._body, self._head, self._lattice
        start = body.cells[0]
        if start not in ink.lit:
            if ink.lit.intersection(body.cells[1:2]) and (turn := self._route(body.cells[1], ink)):
                body.retract()
                return turn
            if jump := self._jump(start):
                return jump
        arrivals = self._scout.arrivals
        ahead = [cell for cell in lattice.beside(start) if cell not in body.cells[:2]]
        # The first sign of a sliding head may be its eyes, and each frame of delay costs a key.
        for cell in arrivals.intersection(ahead) if head.smooth else ():
            move = lattice.move_between(start, cell)
            if move and ink.comes_in(cell, move.delta) and not self.things.is_veiled(cell):
                return [cell]
        tail_moved = len(body.cells) < self._length_at_step or body.cells[-1] not in ink.lit
        ticked = head.is_leaving(start) or (tail_moved and not head.smooth)
        food = self.things.food_cells
        veiled = [cell for cell in ahead if cell in food or self.things.is_veiled(cell)]
        pull, cell = max(((head.pull(c, ink, before), c) for c in veiled), default=(0.0, start))
        if pull >= (FAINT_PULL if ticked else STRONG_PULL) and cell in ink.lit:
            return [cell]
        # Food that looks just like the snake is seen to be eaten only when more appears.
        full = [c for c in ahead if c in ink.lit and ink.mass(c) >= before.mass(start) / 2]
        for cell in food & set(full) if arrivals and arrivals.isdisjoint(ahead) else ():
            if head.share(cell) >= INSIDE or not alike(ink.colour(cell), before.colour(cell)):
                return [cell]
        fresh = [cell for cell in full if cell in arrivals]
        if len(fresh) == 1 and ticked and not self.things.is_veiled(fresh[0]):
            head.learn(ink.main_colour(fresh[0]), ink, fresh[0])
            return fresh
        return []

    def _jump(self, start: Cell) -> list[Cell]:
        """The way that a very short snake went while frames were dropped."""
        lattice = self._lattice
        ends = [cell for cell in self._head.gained if self._head.share(cell) >= INSIDE]
        end = min(ends, key=lambda cell: lattice.distance(start, cell), default=None)
        if end is None or lattice.distance(start, end) > LONGEST_JUMP:
            return []
        way = [start]
        while way[-1] != end:
            way.append(min(lattice.beside(way[-1]), key=lambda cell: lattice.distance(cell, end)))
        return way[1:]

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
        dark = len(set(body.cells) - ink.lit)
        if ink.lit.isdisjoint(body.cells[:2]) or dark > max(SUDDEN_LOSS, len(body.cells) / 2):
            return False
        body.trim(ink)
        return True

    def _guess(self, ink: Ink) -> bool:
        """Pick out a snake by its looks or, if those are not known, by its shape."""
        head, lattice = self._head, self._lattice
        seeds = head.likely_cells() if head.palette else set(ink.lit)
        walls = {cell for cell in self.things.scene.walls if ink.colour(cell) in self.things.wall}
        groups = []
        while seeds:
            groups.append(self._body.gather(max(seeds, key=head.share), ink, walls))
            seeds -= groups[-1]
        if not head.palette:
            groups = [part for cells in groups for part in self._starting_snakes(cells, ink)]
        if not groups:
            return False
        middle = (lattice.cols // 2, lattice.rows // 2)
        cells = max(groups, key=lambda g: (len(g), -lattice.distance(min(g), middle)))
        fullest = max(map(head.share, cells))
        likely = [cell for cell in cells if head.share(cell) >= INSIDE * fullest]
        start = min(likely, key=lambda cell: (lattice.degree(cell, cells), -cell[0], cell))
        if self._body.sure:
            head.settle()
            self.things.forget()
        self._body.lay([start], cells, sure=0)
        return True

    def _starting_snakes(self, cells: set[Cell], ink: Ink) -> list[set[Cell]]:
        """The group if it is a short straight line, or else that but for some food beside it."""
        if len(cells) > LONGEST_AT_START:
            return []
        whole = _is_line(cells) and (cells != ink.lit or len(cells) == 1)
        parts = [cells] if whole else [cells - {cell} for cell in sorted(cells, key=ink.mass)]
        return [
            part
            for part in parts
            if _is_line(part) and all(map(ink.is_centred, sorted(part)[1:-1]))
        ]

    def _note_step(self, entered: Sequence[Cell], length: int, ink: Ink) -> Colour | None:
        body, things = self._body, self.things
        known = things.scene.walls.union(things.food_cells)
        ate = things.enter(entered, self._length_at_step or length, self._ink or ink)
        body.trim(ink)
        if not things.is_veiled(body.cells[-1]):
            body.regrow(ink, known)
        self.steps += 1
        self.clean_steps += self._scout.arrivals <= set(body.cells)
        # One cell a step is enough to learn from. The ends may be only partly filled.
        inner = body.cells[1 + self._head.smooth : body.sure - self._head.smooth]
        if inner and not ate:
            cell = inner[-1 - self.steps % len(inner) * (self.steps % 2)]
            over_food = ink.colour(cell) in things.food and self._head.share(cell) < INSIDE
            if not over_food and not things.is_veiled(cell):
                body.learn(ink, cell)
        self._head.stepped(body.cells[0])
        self._scout.rest()
        self.ground.accept_tint()
        self._length_at_step, self._ink_at_step = len(body.cells), ink
        return ate

    def _is_covered(self, scene: Scene) -> bool:
        """Whether a message shows. One that asks for a first key is no reason to hold back."""
        body = self._body
        if body.sure and self._idle_frames == 0:
            return False
        if not body.sure and len(body.cells) <= LONGEST_AT_START:
            return False
        if body.sure and self._idle_frames < RECENT_FRAMES and not self._scout.arrivals:
            return False
        return any(len(blob) >= MESSAGE_CELLS for blob in scene.clutter)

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


def _is_line(cells: set[Cell]) -> bool:
    return sorted(map(len, bounds(cells))) == [1, len(cells)]
