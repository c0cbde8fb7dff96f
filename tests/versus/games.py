"""Boards that real games pass through."""

import random
from functools import cache

from screenbot.versus.match import Match, Mode, Setup
from screenbot.versus.rules import options
from screenbot.versus.solvers.one_move import Food

SETUPS = (
    Setup(1, Mode.SOLO, 7, 7),
    Setup(2, Mode.STANDARD, 7, 7),
    Setup(4, Mode.STANDARD, 7, 7),
    Setup(8, Mode.STANDARD, 11, 11),
    Setup(2, Mode.ROYALE, 7, 7),
    Setup(3, Mode.WRAPPED, 8, 7),
    Setup(2, Mode.WRAPPED, 16, 16),
    Setup(3, Mode.WRAPPED, 17, 25),
    Setup(3, Mode.CONSTRICTOR, 7, 9),
    Setup(5, Mode.STANDARD, 25, 25),
)


@cache
def played_boards(hazards=True):
    """(rules, board) from games of every mode, which are played well enough to last a while."""
    boards, chance = [], random.Random(0)
    for setup in SETUPS:
        for seed in range(3 if setup.cols < 12 else 1):
            match = Match(setup, seed)
            while not match.over and match.turn < 70:
                if hazards or not match.board.hazards:
                    boards.append((match.rules, match.board))
                views = [match.board.seen_by(snake.name) for snake in match.board.snakes]
                match.play([_move(match.rules, view, chance) for view in views])
    return boards


def duels(every):
    return [pair for pair in played_boards() if len(pair[1].snakes) == 2][::every]


def _move(rules, board, chance):
    if chance.random() < 0.15:
        return chance.choice(options(rules, board)[0])
    return next(Food().think(rules, board)).move
