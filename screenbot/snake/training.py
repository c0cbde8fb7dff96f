"""Q-learning for the `learned` solver. The same seed gives the same table."""

import random
from collections.abc import Callable

import numpy as np

from screenbot.snake.rules import Rules, safe_moves
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solvers.learned import SHAPE, Values, best_move, describe_moves

SETUP = Setup(Rules(10, 10))
# Rewards. The table cannot tell how far the food is, so it is paid for each step towards it.
NEARER, FURTHER, DEATH = 1.0, -1.0, -100.0
DISCOUNT = 0.9
FIRST_EXPLORATION = 0.1  # the share of random moves, which falls to none by the end
RATE_STEPS = 5  # a value's nth update moves it RATE_STEPS / (RATE_STEPS + n) of the way


def train(seed: int, steps: int, on_game: Callable[[Game], None] = lambda game: None) -> Values:
    """Learn from this many steps of play. `on_game` hears of each game as it ends."""
    values, visits = np.zeros(SHAPE), np.zeros(SHAPE)
    dice, done = random.Random(seed), 0
    while done < steps:
        game = Game(SETUP, dice.getrandbits(64))
        options = describe_moves(game.rules, game.state)
        while done < steps and not game.outcome:
            move = best_move(values, options, dice)
            if dice.random() < FIRST_EXPLORATION * (1 - done / steps):
                move = dice.choice(safe_moves(game.rules, game.state) or [move])
            chosen = options[move]
            game.play(move)
            target = DEATH
            if game.outcome is not Outcome.CRASHED:
                options = describe_moves(game.rules, game.state)
                future = max(values[features] for features in options.values())
                target = (NEARER if chosen.food else FURTHER) + DISCOUNT * future
            values[chosen] += (target - values[chosen]) * RATE_STEPS / (RATE_STEPS + visits[chosen])
            visits[chosen] += 1
            done += 1
        on_game(game)
    return values
