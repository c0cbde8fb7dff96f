"""When the tail will have left each cell and face, and what can be reached how soon.

Times count steps from now, on the assumption that nothing is eaten on the way. A step into a face
that the body still touches, other than back the way it left, runs up a debt: the body is not
tidy (see streets.py) until the time at which the tail leaves that face.
"""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from screenbot.snake.solvers.best.streets import NONE, WAYS, Ints, Streets


@njit(cache=True)
def lay_body(streets: Streets, body: Ints, pending: int, free_at: Ints) -> int:
    """Fill in `free_at`, which is zero for every cell and face. Returns the body's own debt."""
    exits, gates, partner, faces = streets
    debt, behind = 0, NONE
    for age in range(len(body)):
        cell = body[len(body) - 1 - age]
        if behind != NONE:
            owed = free_at[behind]  # unless the step follows a street
            for way in range(WAYS):
                if exits[behind, way] == cell:
                    owed = _due(free_at, gates[behind, way], partner[behind])
            debt = max(debt, owed)
        free_at[cell] = age + 1 + pending
        if faces[cell, 0] != NONE:
            free_at[faces[cell, 0]] = free_at[faces[cell, 1]] = free_at[cell]
        behind = cell
    return debt


@register_jitable
def _due(free_at: Ints, face: int, partner: int) -> int:
    return 0 if face == NONE or free_at[face] == free_at[partner] else int(free_at[face])


@njit(cache=True)
def list_dues(streets: Streets, free_at: Ints, forgiven: int, dues: Ints) -> None:
    """Fill in the debt of each [cell, move]. Debts up to `forgiven` are owed anyway."""
    _, gates, partner, _ = streets
    for cell in range(len(gates)):
        for way in range(WAYS):
            due = _due(free_at, gates[cell, way], partner[cell])
            dues[cell, way] = due if due > forgiven else 0


@njit(cache=True)
def time_arrivals(exits: Ints, free_at: Ints, dues: Ints, head: int, soonest: Ints) -> None:
    """Lower `soonest`, which is filled with a limit, to when each cell could be eaten free of debt.

    An estimate: the head may wait where it likes, and its own trail is ignored.
    This is Dijkstra's algorithm, with one linked list of cells for each time.
    """
    limit = soonest[head]
    first = np.full(limit, NONE, np.int32)
    queued = np.empty((WAYS * len(exits) + 1, 3), np.int32)  # cell, time of entry, next in list
    queued[0, 0], queued[0, 1], queued[0, 2] = head, 0, NONE
    first[0], soonest[head], count = 0, 0, 1
    for now in range(limit):
        while first[now] != NONE:
            entry = first[now]
            cell, time, first[now] = queued[entry, 0], queued[entry, 1], queued[entry, 2]
            for way in range(WAYS if soonest[cell] == now else 0):
                near = exits[cell, way]
                if near == NONE:
                    continue
                entered = max(time, free_at[near]) + 1
                eaten = max(entered, now, dues[cell, way] + 1)
                if eaten < soonest[near]:
                    queued[count, 0], queued[count, 1] = near, entered
                    queued[count, 2], first[eaten] = first[eaten], count
                    soonest[near] = eaten
                    count += 1


@njit(cache=True)
def count_back(
    exits: Ints, ground: Ints, free_at: Ints, dues: Ints, deadline: int, to_go: Ints
) -> None:
    """Lower `to_go`, which is 0 on the goals, to the steps that reach one by the deadline."""
    queue = np.empty(len(exits), np.int32)
    done = count = 0
    for cell in range(len(exits)):
        if to_go[cell] == 0 and free_at[cell] < deadline:
            queue[count] = cell
            count += 1
    while done < count:
        cell = queue[done]
        done += 1
        steps = to_go[cell] + 1
        for way in range(WAYS):
            near = ground[cell, way ^ 2]
            if near == NONE or to_go[near] <= steps or exits[near, way] != cell:
                continue
            if free_at[near] < deadline - steps and dues[near, way] < deadline:
                to_go[near] = steps
                queue[count] = near
                count += 1
