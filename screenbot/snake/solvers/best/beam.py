"""A beam search through time for routes from the head to a goal. It knows no rules, only tables.

Layer t holds the most promising routes of t steps. No route crosses itself, or comes back to one
of its own faces by another junction. Every layer keeps a route that is free of debt, if there is
one, and on streets such a route can always go on. So from a tidy body the search cannot fail.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from screenbot.snake.solvers.best.streets import NONE, WAYS, Ints, Streets

STEP = 16  # the cost of one step, against which all tolls are set
RANKS = 256  # scores are sorted into this many buckets: exactly in the first half, then by STEP
SOON = 10  # a body cell that is left within this many steps of the meal counts as half free

# The last step of a route. `parent` is its place in the layer before.
TIP = np.dtype([(name, np.int32) for name in ("cell", "way", "parent", "debt", "toll", "score")])
Tips = NDArray[Any]
Trails = NDArray[np.int64]
"""[place in the layer, word]: one bit for each cell and face that the route has touched."""


class Style(NamedTuple):
    width: int
    """Routes in a layer."""
    per_cell: int
    """Routes in a layer that may end on one cell."""
    slack: int
    """How many steps longer than the shortest a route may be."""
    sprawl: int
    """The toll for entering a new face. Few faces make a compact body, seldom in the way."""
    turn: int
    """The toll for turning."""
    risk: int
    """The toll for a step after which a key that lands a tick late would crash."""
    exposure: int = 0
    """The toll for each free cell beside a step. A body that hugs itself leaves few pockets."""
    inland: int = 0
    """The toll for a step in the middle of the board, where the body is most in the way."""


class Quest(NamedTuple):
    streets: Streets
    ground: Ints
    """[cell, move]: the neighbour, street or no street."""
    free_at: Ints
    opens_at: Ints
    """[cell]: the first step that may enter it."""
    dues: Ints
    tolls: Ints
    """[cell, move]: any further toll."""
    to_go: Ints
    """[cell]: an estimate of the steps to a goal, which is 0 on the goals alone."""
    expected: int
    """An estimate of the steps that the route will take."""


class Route(NamedTuple):
    cells: Ints
    ways: Ints
    toll: int


def search(quest: Quest, style: Style, head: int, heading: int, horizon: int) -> list[Route]:
    """The routes found to a goal. Failing that, the longest found, up to `horizon` steps."""
    layers = np.empty((horizon + 1, style.width), TIP)
    layers[0, 0] = head, heading, NONE, 0, 0, 0
    children = np.empty(WAYS * style.width, TIP)
    trails = np.zeros((2, style.width, len(quest.free_at) // 64 + 1), np.int64)
    ends = np.empty(((style.slack + 1) * style.width, 2), np.int32)
    routes = []
    for time, place in ends[: _grow(quest, style, layers, children, trails, ends)].tolist():
        cells, ways = np.empty(time, np.int32), np.empty(time, np.int32)
        routes.append(Route(cells, ways, _trace(layers, place, cells, ways)))
    return routes


@njit(cache=True)
def _grow(
    quest: Quest, style: Style, layers: Tips, children: Tips, trails: Trails, ends: Ints
) -> int:
    """Fill in the layers. Lists the time and place of the routes' `ends`, and counts them."""
    faces, to_go = quest.streets.faces, quest.to_go
    crowd = np.zeros(len(to_go), np.int32)
    _mark(trails[0], 0, faces, layers[0, 0]["cell"])
    time, stop, size, found = 0, len(layers) - 1, 1, 0
    while time < stop:
        old, new = trails[time & 1], trails[~time & 1]
        count = _extend(quest, style, layers[time], size, old, time + 1, children)
        if count == 0:
            break
        time += 1
        size = _select(to_go, style, children, count, time, crowd, layers[time])
        for place in range(size):
            tip = layers[time, place]
            for word in range(old.shape[1]):
                new[place, word] = old[tip["parent"], word]
            _mark(new, place, faces, tip["cell"])
            if to_go[tip["cell"]] == 0:
                stop = min(stop, time + style.slack)
                ends[found, 0], ends[found, 1] = time, place
                found += 1
    for place in range(size if time and not found else 0):
        if layers[time, place]["debt"] < time:
            ends[found, 0], ends[found, 1] = time, place
            found += 1
    return found


@register_jitable
def _extend(
    quest: Quest, style: Style, tips: Tips, size: int, trails: Trails, time: int, children: Tips
) -> int:
    """Write every legal next step of the routes into `children`, and count them."""
    (exits, gates, partner, _), ground, free_at, opens_at, dues, tolls, to_go, expected = quest
    count = 0
    for place in range(size):
        tip = tips[place]
        cell, heading = tip["cell"], tip["way"]
        for way in range(WAYS if to_go[cell] else 0):
            near, face = exits[cell, way], gates[cell, way]
            if way == heading ^ 2 or _blocked(opens_at, trails, place, near, time):
                continue
            debt, toll = tip["debt"], tip["toll"] + tolls[cell, way]
            if face != NONE and _touched(trails, place, face):
                if not _touched(trails, place, partner[cell]):
                    continue
            elif face != NONE:
                debt = max(debt, dues[cell, way])
                if dues[cell, way] or free_at[face] <= expected:
                    toll += style.sprawl
            if to_go[near] == 0 and debt >= time:
                continue
            turns = heading != NONE and way != heading
            toll += style.turn * turns
            if style.exposure:
                sides = _free_sides(ground, free_at, trails, place, near, time, expected)
                toll += style.exposure * (sides - 2) // 2  # one side is the way on
            if style.risk:
                # A late next key repeats this move. A late turn is made one cell further on.
                for late in range(1 + turns):
                    at = ground[cell, heading] if late else near
                    if at != NONE and _blocked(opens_at, trails, place, ground[at, way], time + 1):
                        toll += style.risk
            child = children[count]
            child["cell"], child["way"], child["parent"] = near, way, place
            child["debt"], child["toll"] = debt, toll
            child["score"] = STEP * max(time + to_go[near], debt + 1, expected) + toll
            count += 1
    return count


@register_jitable
def _select(
    to_go: Ints, style: Style, children: Tips, count: int, time: int, crowd: Ints, layer: Tips
) -> int:
    """Copy the best children into the layer, and count them. A sort by linked buckets."""
    first, following = np.full(RANKS, NONE, np.int32), np.empty(count, np.int32)
    lowest = soonest = children[0]["score"]
    for index in range(count):
        lowest = min(lowest, children[index]["score"])
        soonest = min(soonest, children[index]["score"] - children[index]["toll"])
        crowd[children[index]["cell"]] = 0
    for index in range(count):
        behind = children[index]["score"] - lowest
        rank = min(behind, RANKS // 2 + behind // STEP, RANKS - 1)
        following[index], first[rank] = first[rank], index
    # Where risks cost much, the quickest route is kept too. Else routes that merely put off an
    # unavoidable risk, such as food in a corner, would crowd out all that face it.
    size, has_solvent, has_quickest = 0, False, style.risk == 0
    room = style.width - (1 if has_quickest else 2)
    for rank in range(RANKS):
        index = first[rank]
        while index != NONE:
            child = children[index]
            index = following[index]
            cell, solvent = child["cell"], child["debt"] < time
            quota = style.per_cell * (1 if to_go[cell] else 2)
            quickest = child["score"] - child["toll"] == soonest
            needed = (solvent and not has_solvent) or (quickest and not has_quickest)
            if needed or (size < room and crowd[cell] < quota):
                has_solvent |= solvent
                has_quickest |= quickest
                crowd[cell] += 1
                layer[size] = child
                size += 1
    return size


@register_jitable
def _free_sides(
    ground: Ints, free_at: Ints, trails: Trails, place: int, cell: int, time: int, expected: int
) -> int:
    """How many of the cell's neighbours are free, in halves."""
    halves = 0
    for way in range(WAYS):
        near = ground[cell, way]
        if near != NONE and free_at[near] <= expected + SOON and not _touched(trails, place, near):
            halves += 1 if free_at[near] > time else 2
    return halves


@register_jitable
def _blocked(opens_at: Ints, trails: Trails, place: int, cell: int, time: int) -> bool:
    return cell == NONE or opens_at[cell] > time or _touched(trails, place, cell)


@register_jitable
def _touched(trails: Trails, place: int, item: int) -> bool:
    return bool(trails[place, item >> 6] >> (item & 63) & 1)


@register_jitable
def _mark(trails: Trails, place: int, faces: Ints, cell: int) -> None:
    for item in (cell, faces[cell, 0], faces[cell, 1]):
        if item != NONE:
            trails[place, item >> 6] |= 1 << (item & 63)


@njit(cache=True)
def _trace(layers: Tips, place: int, cells: Ints, ways: Ints) -> int:
    """Fill in the route that ends at that place in layer `len(cells)`. Returns its toll."""
    toll = layers[len(cells), place]["toll"]
    for time in range(len(cells), 0, -1):
        tip = layers[time, place]
        cells[time - 1], ways[time - 1], place = tip["cell"], tip["way"], tip["parent"]
    return int(toll)
