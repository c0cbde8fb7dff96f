"""Paranoid alpha-beta search on bitboards. layout.py describes the records.

The three parts (rules, evaluation, search) share a file because numba's cache does not notice
a change to a callee in another. The search keeps its own stack, so it can pause at any node.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable

from screenbot.versus.engine.bitboard import (
    NARROW,
    beside,
    is_empty,
    links,
    loaded,
    narrow,
    over_the_edge,
    size,
    wide,
    with_cell,
)
from screenbot.versus.engine.layout import (
    DRAW,
    FEATURES,
    MAX_CHOICES,
    MAX_LENGTH,
    MAX_TURNS,
    NOWHERE,
    PLIES_PER_TURN,
    POINTS_PER_LOGIT,
    UNOPENED,
    WIN,
    Feature,
    Situation,
)
from screenbot.versus.rules import FULL_HEALTH

Record = Any
Records = Any
Bits = Any

FLOOD_STEPS = 16  # after which tails are taken to stand still
NO_FOOD = 30  # the steps that it is taken to cost, when no food is ours
HUNGRY_BELOW = 30
MEAL_DISCOUNT = 0.15  # a turn
CLOSE = 4  # rivals this near are searched in every combination
REDUCE_FROM = 6  # the plies left from which a later move is first tried a turn less deep
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # unsigned, since only that may overflow
MEAL, HEALTH, DEATH, OUR_MOVE = -1, -2, -3, -4
MELEE, CONSTRICTOR = Situation.MELEE.value, Situation.CONSTRICTOR.value
NO_HINT = -1
HINT_MERIT = 1 << 40
TURNS_TAKEN = np.fromfunction(
    lambda stride, count, index: index // stride.clip(1) % count.clip(1),
    (MAX_CHOICES + 1, 5, MAX_CHOICES),
    dtype=np.int8,
)
"""Which of a snake's `count` moves is in joint move `index`, if it changes every `stride`."""

# Nothing here allocates, so reference counting (_nrt) is left out.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": True}
part = register_jitable(forceinline=True, **OPTIONS)


def entry_point(function: Callable[..., bool]) -> Callable[..., bool]:
    return cast(Callable[..., bool], njit(cache=True, nogil=True, **OPTIONS)(function))


# Rules


@part
def _holds(rows: Records, cell: int) -> bool:
    return bool(rows[cell >> 5] >> (cell & 31) & 1)


@part
def _add(rows: Records, cell: int) -> None:
    rows[cell >> 5] |= 1 << (cell & 31)


@part
def _remove(rows: Records, cell: int) -> None:
    rows[cell >> 5] &= ~(1 << (cell & 31))


@part
def _hashed(fact: int, snake: int, cell: int) -> np.uint64:
    """`fact` is the trail's index of a body cell, or one of the negative constants."""
    mixed = np.uint64(fact << 16 | snake << 10 | cell) * HASH_MULTIPLIER
    return (mixed ^ mixed >> np.uint64(29)) * HASH_MULTIPLIER


@part
def _distance(game: Record, start: int, end: int) -> int:
    across, down = abs((start & 31) - (end & 31)), abs((start >> 5) - (end >> 5))
    if game.wrap:
        across, down = min(across, game.cols - across), min(down, game.rows - down)
    return across + down


@part
def _health_on(game: Record, position: Record, snake: int, cell: int) -> int:
    """After entering the cell: 0 or less if a wall, a body or hunger kills the snake."""
    if cell == NOWHERE or _holds(position.blocked, cell):
        return 0
    if _holds(position.food, cell):
        return FULL_HEALTH
    return int(min(FULL_HEALTH, position.health[snake] - game.cost[cell]))


@part
def _advance(game: Record, before: Record, after: Record, moves: int) -> None:
    """Make a joint move. `after` starts as a copy of `before`."""
    after.now += 1
    for snake in range(game.snakes):
        if before.health[snake]:
            cell = game.neighbours[game.trails[snake, before.now], moves >> 2 * snake & 3]
            game.trails[snake, after.now] = cell
            after.health[snake] = max(0, _health_on(game, before, snake, cell))
            if after.health[snake] and _holds(before.food, cell):
                _remove(after.food, cell)
                after.length[snake] += 1
                after.key += _hashed(MEAL, snake, cell)
                share = -1 / before.rivals if snake else 1
                after.early_meals += share / (1 + MEAL_DISCOUNT * (before.now - MAX_LENGTH))
    _collide(game, after)
    for snake in range(game.snakes):
        if after.health[snake]:
            _slide(game, before, after, snake)
        elif before.health[snake]:
            _bury(game, before, after, snake)


@part
def _collide(game: Record, position: Record) -> None:
    losers = 0
    for one in range(game.snakes):
        for other in range(one):
            met = game.trails[one, position.now] == game.trails[other, position.now]
            if met and position.health[one] and position.health[other]:
                lead = position.length[one] - position.length[other]
                losers |= (lead <= 0) << one | (lead >= 0) << other
    for snake in range(game.snakes):
        if losers >> snake & 1:
            position.health[snake] = 0


@part
def _slide(game: Record, before: Record, after: Record, snake: int) -> None:
    """Block the new head, and free the tail unless the snake grows."""
    head, tail = game.trails[snake, after.now], after.now - before.length[snake] + 1
    _add(after.blocked, head)
    if game.constrictor:
        after.health[snake] = FULL_HEALTH
    after.key += _hashed(after.now, snake, head)
    after.key += _hashed(HEALTH, snake, 0) * np.uint64(after.health[snake] - before.health[snake])
    if tail < after.now and game.trails[snake, tail] == game.trails[snake, tail + 1]:
        return  # the tail is stacked
    if game.constrictor:
        after.length[snake] += 1
    elif after.length[snake] == before.length[snake]:
        _remove(after.blocked, game.trails[snake, tail])
        after.key -= _hashed(tail, snake, game.trails[snake, tail])


@part
def _bury(game: Record, before: Record, after: Record, snake: int) -> None:
    for age in range(before.length[snake] - 1):
        _remove(after.blocked, game.trails[snake, before.now - age])
    after.rivals -= snake != 0
    after.key += _hashed(DEATH, snake, 0)


# Evaluation


@part
def _spread(game: Record, region: Bits, alive: bool, free: Bits, step: int) -> tuple[Bits, bool]:
    """One step of a flood. A region that cannot grow lives for as many steps as it has cells."""
    if not alive:
        return region, False
    near = beside(region)
    if game.wrap:
        near = near | over_the_edge(region, game.cols - 1, game.rows - 1)
    if is_empty(near & free):
        return region, size(region) > step
    return region | near & free, True


@part
def _with_tails_gone(game: Record, position: Record, free: Bits, step: int) -> Bits:
    for snake in range(game.snakes):
        tail = position.now - position.length[snake] + 1 + step
        if position.health[snake] and tail < position.now:
            cell = game.trails[snake, tail]
            if cell != game.trails[snake, tail + 1]:
                free = with_cell(free, cell)
    return free


@part
def _heads(game: Record, position: Record, empty: Bits) -> tuple[Bits, Bits, Bits]:
    """Those that would kill us head-on, ours, and those that we would kill."""
    strong = weak = empty
    for snake in range(1, game.snakes):
        if position.health[snake] and position.length[snake] >= position.length[0]:
            strong = with_cell(strong, game.trails[snake, position.now])
        elif position.health[snake]:
            weak = with_cell(weak, game.trails[snake, position.now])
    return strong, with_cell(empty, game.trails[0, position.now]), weak


@part
def _survey(game: Record, position: Record, longest: int, empty: Bits) -> tuple[int, int]:
    """Flood the board from all heads while the tails retreat, and fill in the features of space.

    Returns the steps to the nearest food that is ours, and to the nearest that is a rival's.
    """
    floor, food = loaded(empty, game.floor), loaded(empty, position.food)
    free = open_now = floor - loaded(empty, position.blocked)
    strong, ours, weak = _heads(game, position, empty)
    strong_alive = we_live = weak_alive = True
    retreat = 0 if game.constrictor else min(FLOOD_STEPS, max(longest, position.length[0]))
    level = longest == position.length[0]  # then a tied cell counts for both sides
    our_meal = their_meal = step = 1
    while True:
        strong, strong_alive = _spread(game, strong, strong_alive, free, step)
        ours, we_live = _spread(game, ours, we_live, free if level else free - strong, step)
        weak, weak_alive = _spread(game, weak, weak_alive, free - strong - ours, step)
        claimed = free & (strong | ours | weak)
        free = free - claimed
        our_meal += is_empty(ours & food)
        their_meal += is_empty((strong | weak) & food)
        if step < retreat:
            free = _with_tails_gone(game, position, free, step)
        elif is_empty(claimed):
            break
        step += 1

    theirs, hazards = strong | weak, loaded(empty, game.hazards)
    features, each, cells = game.features, 1 / max(1, position.rivals), size(floor)
    our_space, their_space = size(ours & open_now), size(theirs & open_now)
    our_tails, their_tails = size(ours) - our_space, size(theirs) - their_space
    game.crowding = 1 - size(open_now) / cells
    features[Feature.SPACE] = (our_space - their_space * each) / cells
    features[Feature.SPACE_SHARE] = _balance(our_space, their_space * each)
    features[Feature.ROOM_SHARE] = _balance(size(ours), size(theirs) * each)
    features[Feature.LINKS] = (links(ours & open_now) - links(theirs & open_now) * each) / cells
    features[Feature.TAILS] = (our_tails - their_tails * each) / cells
    features[Feature.HAZARD_SPACE] = (size(ours & hazards) - size(theirs & hazards) * each) / cells
    features[Feature.FOOD] = _balance(size(ours & food), size(theirs & food) * each)
    features[Feature.CRAMPED] = 0 if we_live else max(0, 1 - size(ours) / position.length[0])
    if position.rivals and not (strong_alive or weak_alive):
        features[Feature.CRAMPED] -= max(0, 1 - size(theirs) * each / longest)
    return NO_FOOD if our_meal > step else our_meal, NO_FOOD if their_meal > step else their_meal


@part
def _balance(ours: float, theirs: float) -> float:
    return (ours - theirs) / (ours + theirs + 2)


@part
def _weigh_snake(game: Record, position: Record, snake: int, meal: int, share: float) -> None:
    features, head = game.features, game.trails[snake, position.now]
    col, row, health = head & 31, head >> 5, position.health[snake]
    shortfall = 1 - (health - meal * game.step_cost) / HUNGRY_BELOW
    features[Feature.HUNGER] += share * min(2, max(0, shortfall)) ** 2
    features[Feature.HEALTH] += share * health / FULL_HEALTH
    features[Feature.FOOD_NEARNESS] += share * 4 / (4 + meal)
    features[Feature.LENGTH] += share * position.length[snake] / 10
    features[Feature.IN_HAZARD] += share * (game.cost[head] > 1)
    if not game.wrap:
        edges = (col == 0) + (row == 0) + (col == game.cols - 1) + (row == game.rows - 1)
        features[Feature.ON_EDGE] += share * edges


@part
def _evaluate(game: Record, position: Record) -> int:
    """The log odds that we win, in points."""
    features, longest = game.features, 0
    for feature in range(FEATURES):
        features[feature] = 0
    for snake in range(1, game.snakes):
        if position.health[snake]:
            longest = max(longest, position.length[snake])
    if max(game.cols, game.rows) <= NARROW:
        our_meal, their_meal = _survey(game, position, longest, narrow())
    else:
        our_meal, their_meal = _survey(game, position, longest, wide())
    for snake in range(game.snakes):
        if position.health[snake]:
            meal, share = (their_meal, -1 / position.rivals) if snake else (our_meal, 1.0)
            _weigh_snake(game, position, snake, meal, share)
    lead = position.length[0] - longest
    features[Feature.BIAS], features[Feature.RIVALS] = 1, min(position.rivals, 3)
    features[Feature.LONGER], features[Feature.SHORTER] = lead > 0, lead < 0
    features[Feature.EARLY_MEALS] = position.early_meals
    features[Feature.LEAD] = lead / (3 + abs(lead))
    game.situation = CONSTRICTOR if game.constrictor else min(position.rivals, MELEE)
    when_empty = when_full = np.float32(0)
    for feature in range(FEATURES):
        when_empty += features[feature] * game.weights[game.situation, 0, feature]
        when_full += features[feature] * game.weights[game.situation, 1, feature]
    game.evaluated += 1
    return int(POINTS_PER_LOGIT * (when_empty + (when_full - when_empty) * game.crowding))


# Search


@part
def _fill_menu(game: Record, position: Record, snake: int, hint: int, far: bool) -> int:
    """List a snake's safe moves, likeliest best first, and count them. A far snake gets one."""
    head, count = game.trails[snake, position.now], 0
    for move in range(4):
        cell = game.neighbours[head, move]
        if _health_on(game, position, snake, cell) <= 0:
            continue
        if far:
            merit = _calmness(game, position, cell)
        elif hint != NO_HINT and hint >> 2 * snake & 3 == move:
            merit = HINT_MERIT
        else:
            merit = game.history[min(snake, 1), head, move]
        slot, item = count, merit << 2 | move
        while slot and game.menus[snake, slot - 1] < item:
            game.menus[snake, slot] = game.menus[snake, slot - 1]
            slot -= 1
        game.menus[snake, slot] = item
        count += 1
    return 1 if far or not count else count  # any move will do for a snake that must die


@part
def _calmness(game: Record, position: Record, cell: int) -> int:
    merit = 2 * _holds(position.food, cell) - 2 * (game.cost[cell] > 1) + 2
    for move in range(4):
        near = game.neighbours[cell, move]
        merit += near != NOWHERE and not _holds(position.blocked, near)
    return int(merit)


@part
def _list_replies(game: Record, position: Record, node: Record, ours: int, hint: int) -> None:
    """Close rivals try every combination of moves. The rest try each move once, all in step.

    One that is too far off to meet us before the leaves plays a single calm move.
    """
    combinations = node.count = 1
    for index in range(MAX_CHOICES):
        node.choices[index] = ours
    for snake in range(1, game.snakes):
        if not position.health[snake]:
            continue
        gap = _distance(game, game.trails[0, position.now], game.trails[snake, position.now])
        far = position.rivals > 1 and gap > max(CLOSE, node.depth + 2)
        count, stride = _fill_menu(game, position, snake, hint, far), 1
        if gap <= CLOSE and combinations * count <= MAX_CHOICES:
            stride, combinations = combinations, combinations * count
        node.count = max(node.count, combinations, count)
        for index in range(MAX_CHOICES if position.rivals > 1 else count):
            item = game.menus[snake, TURNS_TAKEN[stride, count, index]]
            node.choices[index] |= (item & 3) << 2 * snake


@part
def _verdict(game: Record, position: Record) -> int:
    """The value of a finished game, or else 0."""
    turns: int = position.now - MAX_LENGTH
    last_standing = game.snakes > 1 and not position.rivals
    if position.health[0]:
        return WIN - turns if last_standing else 0
    return DRAW + turns if last_standing else turns - WIN


@part
def _entry(table: Records, node: Record) -> Record:
    return table[np.int64(node.key) >> 32 & len(table) - 1]


@part
def _open(game: Record, position: Record, nodes: Records, table: Records) -> None:
    """Give the node on top its choices or, if it needs no search, its value."""
    ply = game.ply
    node, hint = nodes[ply], NO_HINT
    node.tried = node.count = 0
    node.must_search = False
    if ply & 1:
        ours = nodes[ply - 1].choices[nodes[ply - 1].tried]
        node.key = position.key + _hashed(OUR_MOVE, 0, ours)
    else:
        ours, node.key, node.value = 0, position.key, _verdict(game, position)
        if node.value:
            return
        if node.depth <= 0 or ply == PLIES_PER_TURN * MAX_TURNS:
            node.value = _evaluate(game, position)
            return
    entry = _entry(table, node)
    if entry.key == node.key:
        hint = entry.best
        if ply and entry.depth >= node.depth:
            node.value = entry.at_least if entry.at_least >= node.beta else entry.at_most
            if entry.at_least >= min(node.beta, entry.at_most) or entry.at_most <= node.alpha:
                return
    node.value = -WIN
    if ply & 1:
        _list_replies(game, position, node, ours, hint)
    else:
        node.count = _fill_menu(game, position, 0, hint, False)
        for index in range(node.count):
            node.choices[index] = game.menus[0, index] & 3


@part
def _descend(game: Record, positions: Records, nodes: Records) -> None:
    node, child = nodes[game.ply], nodes[game.ply + 1]
    alpha = max(node.alpha, node.value)
    node.scouting = node.tried > 0 and node.depth >= REDUCE_FROM and not node.must_search
    # A forced move costs no depth, so corridors are followed to their end.
    child.depth = node.depth - (node.count > 1) - PLIES_PER_TURN * node.scouting
    child.alpha, child.beta = -(alpha + 1 if node.scouting else node.beta), -alpha
    child.tried = UNOPENED
    if game.ply & 1:
        turn = game.ply >> 1
        positions[turn + 1] = positions[turn]
        _advance(game, positions[turn], positions[turn + 1], node.choices[node.tried])
    game.ply += 1


@part
def _back_up(node: Record, value: int) -> None:
    node.must_search = node.scouting and value > max(node.alpha, node.value)
    if not node.must_search:
        if value > node.value:
            node.value, node.best = value, node.choices[node.tried]
        node.tried += 1


@part
def _remember(game: Record, position: Record, node: Record, table: Records) -> None:
    entry = _entry(table, node)
    entry.key, entry.best, entry.depth = node.key, node.best, node.depth
    entry.at_least = node.value if node.value > node.alpha else -WIN
    entry.at_most = node.value if node.value < node.beta else WIN
    if node.value > node.alpha and node.count > 1:
        side = game.ply & 1
        for snake in range(side, game.snakes if side else 1):
            if position.health[snake]:
                head, move = game.trails[snake, position.now], node.best >> 2 * snake & 3
                game.history[side, head, move] += 1 + node.depth * node.depth


@entry_point
def resume(games: Records, positions: Records, nodes: Records, table: Records, steps: int) -> bool:
    """Search on for so many steps. True once `nodes[0]` has its value."""
    game = games[0]
    for _ in range(steps):
        node, position = nodes[game.ply], positions[game.ply >> 1]
        if node.tried == UNOPENED:
            _open(game, position, nodes, table)
        if node.tried < node.count and node.value < node.beta:
            _descend(game, positions, nodes)
            continue
        if node.count:
            _remember(game, position, node, table)
        if not game.ply:
            return True
        game.ply -= 1
        _back_up(nodes[game.ply], -node.value)
    return False
