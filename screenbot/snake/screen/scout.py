"""Finds a snake by behaviour alone: cells that light up one after another, each beside the last."""

from dataclasses import dataclass

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice
from screenbot.vision.ink import Ink
from screenbot.vision.palette import Colour

MOST_ARRIVALS = 8  # more new cells in one frame are a menu, or an explosion
MOST_PLACES = 2  # a head, and a new piece of food
LONGEST_JUMP = 3  # a snake of one cell leaves no trace of the ticks between two frames
PATIENCE = 3  # arrivals elsewhere after which a trail is given up
KEPT_CELLS = 8


@dataclass(slots=True)
class Trail:
    cells: list[Cell]
    """Newest first."""
    links: int = 1
    """The frames in which it grew, since the tracker last followed a step of its own."""
    mass: int = 0
    colour: Colour = (0, 0, 0)
    """The look of its tip, when that was fullest."""
    idle: int = 0


class Scout:
    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._lit: set[Cell] | None = None
        self._trails: list[Trail] = []
        self.arrivals: set[Cell] = set()
        """The cells that lit up in the latest frame."""

    def watch(self, ink: Ink) -> Trail | None:
        """The longest trail that grew in this frame."""
        self.arrivals = set() if self._lit is None else ink.lit - self._lit
        self._lit = ink.lit
        places = self._places() if len(self.arrivals) <= MOST_ARRIVALS else None
        if places is None or len(places) > MOST_PLACES:
            self._trails = []
            return None
        for trail in self._trails:
            trail.idle += bool(places)
        grown = [longer for place in places if (longer := self._extend(place, ink))]
        self._trails = [trail for trail in self._trails if trail.idle < PATIENCE]
        for trail in self._trails:
            tip = trail.cells[0]
            if tip in ink.lit and (mass := ink.mass(tip)) > trail.mass:
                trail.mass, trail.colour = mass, ink.main_colour(tip)
        return max(grown, key=lambda trail: trail.links, default=None)

    def rest(self) -> None:
        """The snake is being followed, so all trails so far are either it or of no account."""
        self._trails = []

    def _places(self) -> list[set[Cell]]:
        places, left = [], set(self.arrivals)
        while left:
            places.append(self._lattice.spread(min(left), lambda _, cell: cell in self.arrivals))
            left -= places[-1]
        return places

    def _extend(self, place: set[Cell], ink: Ink) -> Trail | None:
        lattice = self._lattice
        for trail in sorted(self._trails, key=lambda trail: -trail.links):
            tip = trail.cells[0]
            first = min(place, key=lambda cell: lattice.distance(tip, cell))
            reach = 1 if tip in ink.lit else LONGEST_JUMP
            if lattice.distance(tip, first) <= reach and first not in trail.cells[:3]:
                chain = [first, *lattice.thread(first, place)]
                trail.cells = (chain[::-1] + trail.cells)[:KEPT_CELLS]
                trail.links += 1
                trail.idle = 0
                return trail
        # Which end of a new place leads is not known, so each end starts a trail.
        self._trails += [Trail([cell]) for cell in place if lattice.degree(cell, place) <= 1]
        return None
