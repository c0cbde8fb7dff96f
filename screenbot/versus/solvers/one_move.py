"""`food` and `voronoi`, which choose without looking at the others' replies."""

import math
from collections.abc import Iterator
from dataclasses import replace

from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules, options, safe_moves, step
from screenbot.versus.solver import Choice
from screenbot.versus.solvers.territory import HUNGRY_BELOW, plane_of, territories


class Food:
    """Goes for the nearest food while it is hungry or not the longest, if there is room."""

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        us, *rivals = board.snakes
        outgrown = any(len(rival.body) >= len(us.body) for rival in rivals)
        wants_food = outgrown or us.health < HUNGRY_BELOW

        def merit(move: Move) -> tuple[float, ...]:
            room, meal = _look_around(rules, board, move)
            appeal = -meal if wants_food else meal > 0
            return min(room, len(us.body)), is_unopposed(rules, board, move), appeal, room

        yield Choice(max(options(rules, board)[0], key=merit))


class Voronoi:
    """Takes the move after which it reaches most cells first. When hungry, it heads for food."""

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        us, *rivals = board.snakes

        def merit(move: Move) -> tuple[float, ...]:
            moved = step(rules, replace(board, snakes=(us,)), [move]).snakes
            if not moved:
                return ()
            cells = territories(rules, replace(board, snakes=(*moved, *rivals)))[0].bit_count()
            meal = _look_around(rules, board, move)[1] if us.health < HUNGRY_BELOW else 0
            return is_unopposed(rules, board, move), min(cells, len(us.body)), -meal, cells

        moves = options(rules, board)[0]
        yield Choice(max(moves, key=merit), depth=1, positions=len(moves))


def cautious_move(rules: Rules, board: Board) -> Move:
    """A move that survives this turn if any surely does, found in microseconds."""
    blocked, head = board.blocked(), board.snakes[0].head

    def merit(move: Move) -> tuple[bool, int]:
        exits = rules.exits(rules.neighbour(head, move))
        return is_unopposed(rules, board, move), sum(cell not in blocked for _, cell in exits)

    return max(options(rules, board)[0], key=merit)


def soundness(rules: Rules, board: Board, move: Move) -> float:
    """From 0 for a crash, to 1 for a move that has room and cannot lose head-on."""
    if move not in safe_moves(rules, board)[0]:
        return 0
    room = min(1, _look_around(rules, board, move)[0] / len(board.snakes[0].body))
    return room if is_unopposed(rules, board, move) else room / 2


def is_unopposed(rules: Rules, board: Board, move: Move) -> bool:
    """Whether no snake that would kill us head-on can enter the same cell."""
    us, *rivals = board.snakes
    cell = rules.neighbour(us.head, move)
    return all(len(r.body) < len(us.body) or rules.distance(r.head, cell) != 1 for r in rivals)


def _look_around(rules: Rules, board: Board, move: Move) -> tuple[int, float]:
    """By breadth-first search from the cell moved to: the cells in reach, and the steps to food."""
    plane = plane_of(rules)
    free, food = plane.everywhere & ~plane.bits(board.blocked()), plane.bits(board.food)
    start = rules.neighbour(board.snakes[0].head, move)
    front = plane.bits([start]) if rules.holds(start) else 0
    room, steps, meal = 0, 0, math.inf
    while front:
        if front & food:
            meal = min(meal, steps)
        room, steps, free = room + front.bit_count(), steps + 1, free & ~front
        front = plane.beside(front) & free
    return room, meal
