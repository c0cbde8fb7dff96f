"""`best`: deepens the compiled search, and gambles when perfect play would beat every move."""

from collections.abc import Iterator
from dataclasses import replace

from screenbot.versus.engine.layout import DECIDED, MAX_TURNS
from screenbot.versus.engine.search import Search, fits
from screenbot.versus.engine.weights import Weights
from screenbot.versus.rules import Board, Rules, safe_moves
from screenbot.versus.solver import Choice
from screenbot.versus.solvers.gamble import gamble
from screenbot.versus.solvers.one_move import Food, cautious_move


class Best:
    def __init__(self, weights: Weights) -> None:
        self._search = Search(weights)

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        if len(safe_moves(rules, board)[0]) <= 1:
            yield Choice(cautious_move(rules, board))
        elif fits(rules, board):
            yield from self._deepen(rules, board)
        else:
            yield from Food().think(rules, board)

    def _deepen(self, rules: Rules, board: Board) -> Iterator[Choice]:
        search = self._search
        search.load(rules, board)
        choice = Choice(cautious_move(rules, board))
        for turns in range(1, MAX_TURNS + 1):
            for _ in search.deepen(turns):
                choice = Choice(search.move or choice.move, turns - 1, search.evaluated)
                yield choice
            choice = Choice(search.move or choice.move, turns, search.evaluated)
            yield choice
            if search.value < -DECIDED and len(board.snakes) > 1:
                for move, positions in gamble(search, rules, board, turns):
                    positions += choice.positions
                    yield replace(choice, move=move or choice.move, positions=positions)
            if abs(search.value) > DECIDED:
                return
