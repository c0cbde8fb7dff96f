"""`safe`: eats only if it can get back to its tail afterwards."""

from collections.abc import Sequence

from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules, State, follow, step
from screenbot.snake.solvers.paths import (
    Path,
    a_star,
    first_cells,
    moves_along,
    neighbours,
    opening_times,
)
from screenbot.snake.solvers.planner import Planner

NARROW_TOLL = 4  # the steps that a full-grown snake would go round a passage one cell wide


class Safe(Planner):
    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        meal = moves_along(rules, _wide_path_to_food(rules, state))
        if meal and _can_go_on(rules, state, meal):
            return meal
        if way_out := path_to_tail(rules, state):
            return moves_along(rules, self._lengthened(rules, state, way_out))[:1]
        rooms = {move: room(rules, after) for move in MOVES if (after := step(rules, state, move))}
        return sorted(rooms, key=lambda move: -rooms[move])[:1]

    def _lengthened(self, rules: Rules, state: State, path: Path) -> Path:
        """Bend the path out over pairs of free cells, at random so that no loop lasts for ever."""
        free = neighbours(rules).keys() - {*state.body, *state.food, *path}
        if len(state.body) == 1 and state.heading:
            free.discard(rules.neighbour(state.head, state.heading.opposite))
        index = 0
        while index < len(path) - 1:
            link = path[index : index + 2]
            beside = ([rules.neighbour(cell, move) for cell in link] for move in MOVES)
            if bends := [pair for pair in beside if free.issuperset(pair)]:
                path[index + 1 : index + 1] = bend = self.random.choice(bends)
                free.difference_update(bend)
            else:
                index += 1
        return path


def path_to_tail(rules: Rules, state: State) -> Path:
    """To any cell of the body once the tail has left it, from where it can follow for ever."""
    return _explore(rules, state)[0]


def room(rules: Rules, state: State) -> int:
    """The free cells that the head can reach, counted until it finds its tail."""
    return _explore(rules, state)[1]


def _explore(rules: Rules, state: State) -> tuple[Path, int]:
    near, opens = neighbours(rules), opening_times(rules, state)
    queue = [[state.head, cell] for cell in first_cells(rules, state)]
    seen = {state.head, *(path[-1] for path in queue)}
    for path in queue:
        if path[-1] in state.food:
            continue
        if path[-1] in opens or len(path) > opens[state.head]:
            return path, rules.area
        for cell in near[path[-1]]:
            if cell not in seen and opens.get(cell, 0) <= len(path):
                seen.add(cell)
                queue.append([*path, cell])
    return [], len(seen)


def _wide_path_to_food(rules: Rules, state: State) -> Path:
    body, toll = set(state.body), NARROW_TOLL * len(state.body) / rules.area

    def narrowness(cell: Cell) -> float:
        around = (rules.neighbour(cell, move) for move in MOVES)
        up, right, down, left = (near in body or not rules.is_open(near) for near in around)
        return toll * ((up and down) or (left and right))

    return a_star(rules, state, state.food, narrowness)


def _can_go_on(rules: Rules, state: State, moves: Sequence[Move]) -> bool:
    after = follow(rules, state, moves)
    return after is not None and (len(after.body) == rules.area or bool(path_to_tail(rules, after)))
