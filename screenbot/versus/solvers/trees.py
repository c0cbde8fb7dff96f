"""`minimax`, `paranoid` and `maxn`: textbook searches on the plain rules.

Moves are made at once, but a tree takes them in turn: we choose, and the others know our choice.
Each search is a generator that pauses at every leaf and returns its value.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from itertools import count, product

from screenbot.core.errors import BadInput
from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules, options, step
from screenbot.versus.solver import Choice
from screenbot.versus.solvers.one_move import cautious_move
from screenbot.versus.solvers.territory import HUNGRY_BELOW, standings

MAX_DEPTH = 64
Shares = dict[str, float]
"""The value of a position to each snake: 0 to 1 while it lives, and below 0 once it is dead."""
Search = Generator[None, None, tuple[Shares, Move]]


class Deepening(ABC):
    """Searches one turn ahead, then two, and so on."""

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        move, leaves = cautious_move(rules, board), count(1)
        yield Choice(move)
        if len(options(rules, board)[0]) == 1:
            return
        for depth in range(1, MAX_DEPTH + 1):
            search = self.search(rules, board, depth)
            try:
                while True:
                    next(search)
                    yield Choice(move, depth - 1, next(leaves))
            except StopIteration as end:
                shares, best = end.value
            if shares[board.snakes[0].name] < 0:
                return  # the last depth's move dies no sooner than any other
            move = best

    @abstractmethod
    def search(self, rules: Rules, board: Board, depth: int) -> Search:
        """The value of the board `depth` turns ahead, and our best move."""


class Paranoid(Deepening):
    """All the others join forces to minimise our share, so alpha-beta pruning applies."""

    def __init__(self, *, prune: bool = True) -> None:
        self._prune = prune

    def search(
        self, rules: Rules, board: Board, depth: int, alpha: float = -math.inf, beta: float = 2
    ) -> Search:
        us = board.snakes[0].name
        ours, *theirs = options(rules, board)
        best, best_move = {us: -math.inf}, ours[0]
        for move in ours:
            worst, floor = {us: math.inf}, max(alpha, best[us])
            for reply in product(*theirs):
                after = step(rules, board, (move, *reply))
                if _is_leaf(board, after, depth):
                    yield
                    shares = _shares(rules, board, after, depth)
                else:
                    ceiling = min(beta, worst[us])
                    shares, _ = yield from self.search(rules, after, depth - 1, floor, ceiling)
                worst = shares if shares[us] < worst[us] else worst
                if self._prune and worst[us] <= floor:
                    break
            if worst[us] > best[us]:
                best, best_move = worst, move
            if self._prune and best[us] >= beta:
                break
        return best, best_move


class Minimax(Paranoid):
    """With one rival, what we lose it gains, and the paranoid search is plain minimax."""

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        if len(board.snakes) > 2:
            raise BadInput(
                f"minimax plays two snakes, and this game has {len(board.snakes)}. "
                "Use paranoid, maxn or best."
            )
        return super().think(rules, board)


class MaxN(Deepening):
    """Each snake maximises its own share. Nothing can be pruned."""

    def search(self, rules: Rules, board: Board, depth: int) -> Search:
        return self._choose(rules, board, depth, options(rules, board), ())

    def _choose(
        self, rules: Rules, board: Board, depth: int, menus: list[list[Move]], made: Sequence[Move]
    ) -> Search:
        """The choice of the next snake, which knows the moves `made` by those before it."""
        chooser, us = board.snakes[len(made)].name, board.snakes[0].name
        outcomes = []
        for move in menus[len(made)]:
            moves = (*made, move)
            if len(moves) < len(menus):
                shares, _ = yield from self._choose(rules, board, depth, menus, moves)
            elif _is_leaf(board, after := step(rules, board, moves), depth):
                yield
                shares = _shares(rules, board, after, depth)
            else:
                shares, _ = yield from self.search(rules, after, depth - 1)
                shares = _deaths(board, depth) | shares
            outcomes.append((shares, move))
        # Where it is all the same to a rival, we assume the worst.
        return max(outcomes, key=lambda outcome: (outcome[0][chooser], -outcome[0][us]))


def _is_leaf(before: Board, after: Board, depth: int) -> bool:
    decided = len(after.snakes) < min(2, len(before.snakes))
    return depth == 1 or decided or not after.has(before.snakes[0].name)


def _shares(rules: Rules, before: Board, after: Board, depth: int) -> Shares:
    if len(before.snakes) == 1 == len(after.snakes):  # alone, there is only staying fed
        return {snake.name: min(1, snake.health / HUNGRY_BELOW) for snake in after.snakes}
    return _deaths(before, depth) | standings(rules, after)


def _deaths(board: Board, depth: int) -> Shares:
    """The sooner the worse."""
    return {snake.name: -float(depth) for snake in board.snakes}
