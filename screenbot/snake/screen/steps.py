"""Works out which cells the head has entered since the frame before."""

from collections.abc import Set
from dataclasses import dataclass

from screenbot.geometry import Cell
from screenbot.snake.screen.body import Body
from screenbot.snake.screen.head import INSIDE, Head
from screenbot.snake.screen.lattice import Lattice
from screenbot.snake.screen.scout import LONGEST_JUMP
from screenbot.snake.screen.things import Things
from screenbot.vision.ink import Ink
from screenbot.vision.palette import alike

FAINT_PULL = 0.15  # towards the head's colour: enough when something else shows that a tick passed
STRONG_PULL = 0.5
SLIGHT_PULL = 0.04  # enough when the head has gone, and nothing else ahead could be it
FOLLOWABLE = 2  # the cells at the tail that may have been left by the time the head comes


@dataclass(frozen=True, slots=True)
class Clues:
    ink: Ink
    before: Ink
    """The frame of the last step."""
    arrivals: Set[Cell]
    """The cells that have lit up in this very frame."""
    tail_moved: bool


class Steps:
    def __init__(self, lattice: Lattice, head: Head, body: Body, things: Things) -> None:
        self._lattice, self._head, self._body, self._things = lattice, head, body, things

    def first(self, ink: Ink) -> list[Cell]:
        """A snake that stood still shows its head by where it grows. Turns the body to match."""
        body, lattice = self._body, self._lattice
        cells = set(body.cells)
        starts = {near for cell in self._head.gained - cells for near in lattice.beside(cell)}
        ranked = sorted(starts & cells, key=lambda cell: (lattice.degree(cell, cells), cell))
        if len(self._head.likely_cells() & cells) < len(cells) / 2:
            ranked.insert(0, body.cells[0])  # the head has a look of its own
        for start in ranked:
            if entered := self._route(start, ink):
                body.lay([start], cells, sure=0)
                return entered
        return []

    def next(self, clues: Clues) -> list[Cell]:
        """The plainest explanation that there is, if any."""
        return (
            self._onto_food(clues)
            or self._route(self._body.cells[0], clues.ink)
            or self._turned_back(clues)
            or self._nosing_in(clues)
            or self._under_a_veil(clues)
            or self._in_a_new_colour(clues)
            or self._jumped(clues)
        )

    def _route(self, start: Cell, ink: Ink) -> list[Cell]:
        cells = self._body.cells
        if not self._head.gained:
            return []
        barred = set(cells[: max(3, len(cells) - FOLLOWABLE)] if self._body.sure else cells)
        # Where all cells look like the head, a tail that grows back would lead it astray.
        unmarked = {cell for cell in cells[-FOLLOWABLE:] if self._head.share(cell) >= INSIDE}
        through = ink.lit - self._things.scene.walls - barred - unmarked
        return self._head.route(start, through, barred)

    def _ahead(self, ink: Ink) -> list[Cell]:
        front = self._body.cells[:2]
        return [c for c in self._lattice.beside(front[0]) if c in ink.lit and c not in front]

    def _has_ticked(self, clues: Clues) -> bool:
        head = self._head
        return head.is_leaving(self._body.cells[0]) or (clues.tail_moved and not head.smooth)

    def _is_full(self, cell: Cell, clues: Clues) -> bool:
        return clues.ink.mass(cell) >= clues.before.mass(self._body.cells[0]) / 2

    def _turned_back(self, clues: Clues) -> list[Cell]:
        """Some games draw the head on its way into a cell before it is bound to go there."""
        cells, lit = self._body.cells, clues.ink.lit
        if len(cells) < 2 or cells[0] in lit or cells[1] not in lit:
            return []
        if turn := self._route(cells[1], clues.ink):
            self._body.retract()
        return turn

    def _nosing_in(self, clues: Clues) -> list[Cell]:
        """The first sign of a sliding head may be its eyes. Waiting for more makes keys late."""
        for cell in self._ahead(clues.ink) if self._head.smooth else ():
            move = self._lattice.move_between(self._body.cells[0], cell)
            fresh = cell in clues.arrivals and not self._things.is_veiled(cell)
            if fresh and move and clues.ink.comes_in(cell, move.delta):
                return [cell]
        return []

    def _under_a_veil(self, clues: Clues) -> list[Cell]:
        """Food, or the sparks of a meal, may be drawn over the head."""
        things, head, ahead = self._things, self._head, self._ahead(clues.ink)
        pulls = {
            cell: head.pull(cell, clues.ink, clues.before)
            for cell in ahead
            if cell in things.food_cells or things.is_veiled(cell)
        }
        least = FAINT_PULL if self._has_ticked(clues) else STRONG_PULL
        vanished = head.is_leaving(self._body.cells[0]) and clues.arrivals.isdisjoint(ahead)
        if vanished and not head.smooth and not any(map(things.is_veiled, pulls)):
            least = SLIGHT_PULL
        return [cell for cell, pull in pulls.items() if least <= pull == max(pulls.values())][:1]

    def _onto_food(self, clues: Clues) -> list[Cell]:
        """Food that looks just like the snake is seen to be eaten only when more appears."""
        ink, ahead = clues.ink, self._ahead(clues.ink)
        if len(clues.arrivals) != 1 or self._head.smooth:
            return []
        # What has appeared beside the head is the new food if the snake has grown for no reason.
        grew = not (clues.tail_moved or self._things.is_digesting)
        for cell in ahead:
            if cell in self._things.food_cells and self._is_full(cell, clues):
                beside = {*ahead, *self._lattice.beside(cell)}
                changed = not alike(ink.colour(cell), clues.before.colour(cell))
                twin = changed or self._head.share(cell) >= INSIDE
                if twin and (grew or clues.arrivals.isdisjoint(beside)):
                    return [cell]
        return []

    def _in_a_new_colour(self, clues: Clues) -> list[Cell]:
        fresh = [
            cell
            for cell in self._ahead(clues.ink)
            if cell in clues.arrivals and self._is_full(cell, clues)
        ]
        if len(fresh) != 1 or not self._has_ticked(clues) or self._things.is_veiled(fresh[0]):
            return []
        self._head.learn(clues.ink.main_colour(fresh[0]), clues.ink, fresh[0])
        return fresh

    def _jumped(self, clues: Clues) -> list[Cell]:
        """Across cells that show nothing: the snake is very short, or something lies over it."""
        lattice, head, cells = self._lattice, self._head, self._body.cells
        if not head.gained or not self._has_ticked(clues):
            return []
        ends = [cell for cell in head.gained.difference(cells) if head.share(cell) >= INSIDE]
        end = min(ends, key=lambda cell: lattice.distance(cells[0], cell), default=None)
        if end is None or lattice.distance(cells[0], end) > LONGEST_JUMP:
            return []
        way = [cells[0]]
        while way[-1] != end:
            way.append(min(lattice.beside(way[-1]), key=lambda cell: lattice.distance(cell, end)))
        return way[1:] if set(cells).isdisjoint(way[1:]) else []
