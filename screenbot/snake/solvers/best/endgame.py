"""The last meals on a board whose cycles leave one cell out, such as an odd x odd board.

That cell is a hole in the body, and food that falls in it costs a lap. But the head can take the
hole in place of a corner of the cycle, which makes that corner the hole. Along a zigzag such swaps
follow one another, so the hole is carried just ahead of the head and no lap is needed. The hole is
therefore kept at the start of a zigzag, until the game is likely to end within it.

A swap leaves the body on a cycle, so no choice made here can lose the game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules, State, follow
from screenbot.snake.solvers.cycle import find_cycle

LAST_CELLS = 20  # with no more free cells than this, a fixed cycle is as quick as any route
NEXT_SWAP = 4  # a swap carries the hole on if it comes within this many steps of the last
DARING = 8  # steps by which a zigzag may fall short of the expected need, and still be tried


class Ring(NamedTuple):
    """A cycle through every open cell but the hole."""

    cells: list[Cell]
    hole: Cell

    def from_head(self, body: Sequence[Cell]) -> "Ring | None":
        """The same ring with the head first, if the body lies on it."""
        if body[0] == self.hole:
            return None
        head = self.cells.index(body[0])
        cells = self.cells[head:] + self.cells[:head]
        return Ring(cells, self.hole) if cells[: -len(body) : -1] == list(body[1:]) else None

    def swapped(self, place: int) -> "Ring":
        return Ring([*self.cells[:place], self.hole, *self.cells[place + 1 :]], self.cells[place])

    def fits(self, rules: Rules, cell: Cell, place: int) -> bool:
        """Whether the cell could stand at that place."""
        sides = self.cells[place - 1], self.cells[(place + 1) % len(self.cells)]
        return all(rules.distance(cell, side) == 1 for side in sides)

    def reach(self, rules: Rules, hole: Cell, place: int) -> int:
        """The furthest place to which swaps after `place` can carry a hole."""
        holes = {place: hole}
        for ahead in range(place + 2, len(self.cells), 2):
            recent = [holes[at] for at in range(ahead - NEXT_SWAP, ahead, 2) if at in holes]
            if not recent:
                break
            if any(self.fits(rules, cell, ahead) for cell in recent):
                holes[ahead] = self.cells[ahead]
        return max(holes)


class Endgame:
    """Follows one ring to the food, and decides where to swap."""

    def __init__(self) -> None:
        # Every ring that the last route passes through, since the game may stop anywhere on it.
        self._rings: list[Ring] = []
        self._board: Rules | None = None

    def route(self, rules: Rules, state: State) -> list[Move]:
        """The moves to the next food, or none if this is no such endgame."""
        free = rules.area - len(state.body)
        if free > LAST_CELLS or rules.area % 2 == 0 or rules.growth != 1:
            return []
        if not (ring := self._ring_under(rules, state.body)):
            return []
        self._board, self._rings = rules.board(), [ring]
        need = _steps_to_fill(free, len(state.food))
        moves: list[Move] = []
        for place in range(1, len(ring.cells)):
            at = ring.cells[place - 1]
            if free > 1:
                swaps = _swaps(rules, ring, place, state.food, need)
            else:  # the last meal needs no way out
                swaps = ring.hole in state.food and rules.distance(at, ring.hole) == 1
            if swaps:
                self._rings.append(ring := ring.swapped(place))
            moves += [move for move in MOVES if rules.neighbour(at, move) == ring.cells[place]][:1]
            if ring.cells[place] in state.food or not state.food:
                break
        if free == 1:
            del self._rings[1:]
        return moves if follow(rules, state, moves) else []

    def _ring_under(self, rules: Rules, body: Sequence[Cell]) -> Ring | None:
        for known in self._rings if rules.board() == self._board else ():
            if ring := known.from_head(body):
                return ring
        cycle = find_cycle(rules, body)
        if cycle and len(cycle.twins) == 1:
            return Ring(cycle.cells, *cycle.twins).from_head(body)
        return None


def _swaps(rules: Rules, ring: Ring, place: int, food: frozenset[Cell], need: float) -> bool:
    """Whether to take the hole in place of this corner, with `need` steps left in the game."""
    if not ring.fits(rules, ring.hole, place):
        return False
    corner = ring.cells[place]
    if_swapped, if_not = (ring.reach(rules, hole, place) - place for hole in (corner, ring.hole))
    if ring.hole in food and not if_not:
        return True
    if corner in food and not if_swapped:
        return False
    if max(if_swapped, if_not) + DARING >= need:
        return if_swapped >= if_not
    # Too soon. A swap before the hole's last chance moves it back, which lengthens its run.
    return corner not in food and (if_not > 0 or if_swapped == 0)


def _steps_to_fill(free: int, foods: int) -> float:
    """The steps to expect if all free cells lie in a row ahead."""
    return sum((cells + 1) / (min(foods, cells) + 1) for cells in range(1, free + 1))
