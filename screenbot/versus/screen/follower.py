"""Follows every snake from frame to frame.

All snakes step together, which checks each frame: one in which they disagree is torn or covered,
and is passed over once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice, crosses_edge
from screenbot.versus.rules import FULL_HEALTH, Board, Rules, Snake
from screenbot.versus.screen.chains import Body, fewest_steps, slid, threaded
from screenbot.versus.screen.hues import Hue, Patch, patches
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision.ink import Ink

LARGEST_FOOD_GROUP = 3  # more cells that touch, and never move, are a wall
SHORTEST_AT_REST = 3


@dataclass(frozen=True, slots=True)
class _Track:
    hue: Hue
    body: Body
    owed: bool = False
    """Whether its tail will stay on the next step, for a meal."""


class Follower:
    def __init__(self, cols: int, rows: int, wrap: bool) -> None:
        self._lattice = Lattice(cols, rows)
        self._tracks: dict[str, _Track] = {}
        self._patches: dict[str, Patch] = {}
        self._doubted = False
        self.seen = VersusSighting(Rules(cols, rows, wrap, hazard_damage=FULL_HEALTH), Board(()))

    def read(self, ink: Ink) -> VersusSighting:
        hues = {name: track.hue for name, track in self._tracks.items()}
        found = patches(ink, hues)
        steps, bodies = self._followed(found)
        missing = self._tracks.keys() - bodies.keys()
        odd = missing & found.keys() if steps else missing
        if bodies and odd and not (self._doubted and steps):
            self._doubted = True
            return self.seen
        newcomers = self._newcomers(found, bodies)
        game = self.seen.game + bool(newcomers and not bodies)
        self._patches, self._doubted = found, False
        if bodies or newcomers:
            self._accept(bodies | newcomers, steps if bodies else 1, game)
        else:
            self._rest()
        return self.seen

    def _followed(self, found: dict[str, Patch]) -> tuple[int, dict[str, Body]]:
        """The steps that the snakes have made, and the bodies of those that fit that."""
        pairs = {n: (t.body, found[n].cells) for n, t in self._tracks.items() if n in found}
        # The most, since a snake that chases its own tail seems to stand still.
        steps = max((fewest_steps(self._lattice, *pair) or 0 for pair in pairs.values()), default=0)
        bodies = {name: slid(self._lattice, *pair, steps) for name, pair in pairs.items()}
        return steps, {name: body for name, body in bodies.items() if body and len(body) > 1}

    def _newcomers(self, found: dict[str, Patch], followed: dict[str, Body]) -> dict[str, Body]:
        """Other patches that have just slid like a snake: cells left, entered and kept."""
        bodies = {}
        for patch in (patch for name, patch in found.items() if name not in followed):
            kin = [p.cells for p in self._patches.values() if patch.is_like(p)]
            before, cells = frozenset().union(*kin), patch.cells
            has_slid = cells & before and cells - before and before - cells
            if has_slid and (body := threaded(self._lattice, cells, before)):
                bodies[patch.name] = body
        return bodies

    def _accept(self, bodies: dict[str, Body], steps: int, game: int) -> None:
        before, food = self._tracks, self.seen.board.food
        fed = frozenset(name for name, body in bodies.items() if food.intersection(body[:steps]))
        self._tracks = {}
        for name, body in bodies.items():
            old = before.get(name, _Track(self._patches[name].hue, body))
            due = len(old.body) + old.owed + len(food.intersection(body[:steps]))
            owed = body[0] in food and len(body) < due if steps else old.owed
            self._tracks[name] = _Track(old.hue, body, owed)
        links = {name: list(pairwise(body[: steps + 2][::-1])) for name, body in bodies.items()}
        moves = {
            name: tuple(filter(None, (self._lattice.move_between(*link) for link in latest)))
            for name, latest in links.items()
        }
        # Only a followed head is proof: a guessed order may join the edges by chance.
        wrapped = any(crosses_edge(*bodies[name][:2]) for name in bodies.keys() & before.keys())
        rules = replace(self.seen.rules, wrap=self.seen.rules.wrap or wrapped)
        snakes = [Snake(n, t.body + t.body[-1:] * t.owed) for n, t in self._tracks.items()]
        self.seen = VersusSighting(rules, self._board(snakes), moves, steps, fed, game)

    def _rest(self) -> None:
        """No snake is known to be moving. The tracks are kept, in case this is only a pause."""
        chains = {
            name: threaded(self._lattice, patch.cells, frozenset())
            for name, patch in self._patches.items()
            if len(patch.cells) >= SHORTEST_AT_REST
        }
        snakes = [Snake(name, body) for name, body in chains.items() if body]
        self.seen = VersusSighting(self.seen.rules, self._board(snakes), game=self.seen.game)

    def _board(self, snakes: list[Snake]) -> Board:
        names = {snake.name for snake in snakes}
        food: set[Cell] = set()
        walls: set[Cell] = set()
        for patch in (patch for name, patch in self._patches.items() if name not in names):
            for group in self._groups(patch.cells):
                (food if len(group) <= LARGEST_FOOD_GROUP else walls).update(group)
        return Board(tuple(snakes), frozenset(food), dict.fromkeys(walls, 1))

    def _groups(self, cells: frozenset[Cell]) -> Iterator[set[Cell]]:
        left = set(cells)
        while left:
            group = self._lattice.spread(left.pop(), lambda _, near: near in cells)
            left -= group
            yield group
