"""Follows every snake from frame to frame.

All snakes step together, which checks each frame: one in which only some have stepped is torn,
and one in which some change while none steps is partly covered. Both are passed over.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

from screenbot.geometry import Cell
from screenbot.snake.screen.lattice import Lattice, crosses_edge
from screenbot.versus.rules import FULL_HEALTH, Board, Rules, Snake
from screenbot.versus.screen.chains import (
    Body,
    attached,
    fewest_steps,
    first_seen,
    groups,
    is_joined,
    slid,
    threaded,
)
from screenbot.versus.screen.hues import Hue, Patch, patches
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision.ink import Ink

LARGEST_FOOD_GROUP = 3  # more cells that touch, and never move, are a wall
SHORTEST_AT_REST = 3


@dataclass(frozen=True, slots=True)
class _Track:
    body: Body
    owed: bool = False
    """Whether its tail will stay on the next step, for a meal."""


class Follower:
    def __init__(self, cols: int, rows: int, wrap: bool) -> None:
        self._lattice = Lattice(cols, rows)
        self._tracks: dict[str, _Track] = {}
        self._patches: dict[str, Patch] = {}
        self._hues: dict[str, Hue] = {}
        self._was_torn = False
        self.seen = VersusSighting(Rules(cols, rows, wrap, hazard_damage=FULL_HEALTH), Board(()))

    def read(self, ink: Ink) -> VersusSighting:
        found = patches(ink, self._hues)
        pairs = {
            name: (track.body, attached(self._lattice, found[name].cells, track.body))
            for name, track in self._tracks.items()
            if name in found
        }
        counts = {name: fewest_steps(self._lattice, *pair) for name, pair in pairs.items()}
        # The most, since a snake that chases its own tail seems to stand still.
        steps = max(filter(None, counts.values()), default=0)
        bodies = {
            n: body for n, pair in pairs.items() if (body := slid(self._lattice, *pair, steps))
        }
        odd = pairs.keys() - bodies.keys()
        torn = any(counts[name] == 0 for name in odd) and not self._was_torn
        covered = not steps and 0 < len(bodies) < len(self._tracks)
        self._was_torn = torn
        if torn or covered:
            return self.seen
        if bodies:  # the game goes on, so a snake that fits no number of steps was misread
            misread = {name: pairs[name] for name in odd if counts[name] != 0}
            bodies |= {n: threaded(self._lattice, c, set(b)) for n, (b, c) in misread.items()}
        newcomers = self._newcomers(found, bodies)
        self._patches = found
        if bodies:
            self._accept(bodies | newcomers, steps, self.seen.game)
        elif newcomers:
            self._tracks, self._hues = {}, {}
            self._accept(newcomers, 1, self.seen.game + 1)
        else:
            self._rest()
        return self.seen

    def _newcomers(self, found: dict[str, Patch], followed: dict[str, Body]) -> dict[str, Body]:
        """Other patches that have just slid, or grown, like a snake."""
        bodies = {}
        for patch in (patch for name, patch in found.items() if name not in followed):
            kin = [p.cells for p in self._patches.values() if patch.is_like(p)]
            before, cells = frozenset[Cell]().union(*kin), patch.cells
            kept = len(cells & before)
            has_moved = kept >= (1 if before - cells else SHORTEST_AT_REST) and cells - before
            if has_moved and is_joined(self._lattice, cells) and is_joined(self._lattice, before):
                bodies[patch.name] = first_seen(self._lattice, cells, before)
        return bodies

    def _accept(self, bodies: dict[str, Body], steps: int, game: int) -> None:
        before, food = self._tracks, self.seen.board.food
        fed = frozenset(name for name, body in bodies.items() if food.intersection(body[:steps]))
        self._tracks = {}
        for name, body in bodies.items():
            old = before.get(name, _Track(body))
            due = len(old.body) + old.owed + len(food.intersection(body[:steps]))
            owed = body[0] in food and len(body) < due if steps else old.owed
            self._tracks[name] = _Track(body, owed)
            self._hues.setdefault(name, self._patches[name].hue)
        links = {name: list(pairwise(body[: steps + 2][::-1])) for name, body in bodies.items()}
        moves = {
            name: tuple(filter(None, (self._lattice.move_between(*link) for link in latest)))
            for name, latest in links.items()
        }
        # Only a followed head is proof: a guessed order may join the edges by chance.
        wrapped = any(
            crosses_edge(old.body[0], bodies[name][0]) and bodies[name][1:2] == old.body[:1]
            for name, old in before.items()
            if moves.get(name)
        )
        rules = replace(self.seen.rules, wrap=self.seen.rules.wrap or wrapped)
        snakes = [Snake(n, t.body + t.body[-1:] * t.owed) for n, t in self._tracks.items()]
        self.seen = VersusSighting(rules, self._board(snakes), moves, steps, fed, game)

    def _rest(self) -> None:
        """No snake is known to be moving. The tracks are kept, in case this is only a pause."""
        snakes = [
            Snake(name, threaded(self._lattice, patch.cells, frozenset()))
            for name, patch in self._patches.items()
            if len(patch.cells) >= SHORTEST_AT_REST and is_joined(self._lattice, patch.cells)
        ]
        self.seen = VersusSighting(self.seen.rules, self._board(snakes), game=self.seen.game)

    def _board(self, snakes: list[Snake]) -> Board:
        names = {snake.name for snake in snakes}
        food: set[Cell] = set()
        walls: set[Cell] = set()
        for patch in (patch for name, patch in self._patches.items() if name not in names):
            for group in groups(self._lattice, patch.cells):
                (food if len(group) <= LARGEST_FOOD_GROUP else walls).update(group)
        return Board(tuple(snakes), frozenset(food), dict.fromkeys(walls, 1))
