"""Q-learning for the `learned` solver. The same seed and steps give the same table."""

import random
from collections.abc import Iterator

import numpy as np

from screenbot.snake.rules import Move, Rules, safe_moves
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solvers.learned import SHAPE, Features, best_move, describe_moves

SETUP = Setup(Rules(10, 10))
# The table cannot tell how far the food is, so each step towards it is rewarded.
FOOD_REWARDS = (-1.0, 1.0, 5.0)  # no nearer, nearer, eaten
CRASH_REWARD = -50.0
DISCOUNT = 0.8
FIRST_EXPLORATION = 0.1  # the share of random moves, which falls to none by the end
RATE_STEPS = 2  # a value's nth update moves it RATE_STEPS / (RATE_STEPS + n) of the way


class Learner:
    def __init__(self, seed: int, steps: int) -> None:
        self.values, self.done = np.zeros(SHAPE), 0
        self._updates = np.zeros(SHAPE)
        self._dice, self._steps = random.Random(seed), steps

    def games(self) -> Iterator[Game]:
        """Play and learn until the steps are used up. Gives each game as it ends."""
        while self.done < self._steps:
            game = Game(SETUP, self._dice.getrandbits(64))
            options = describe_moves(game.rules, game.state)
            while self.done < self._steps and not game.outcome:
                move = self._choose(game, options)
                game.play(move)
                chosen, options = options[move], describe_moves(game.rules, game.state)
                future = max(self.values[features] for features in options.values())
                lives = game.outcome is not Outcome.CRASHED
                worth = FOOD_REWARDS[chosen.food] + DISCOUNT * future if lives else CRASH_REWARD
                self._learn(chosen, worth)
            yield game

    def _choose(self, game: Game, options: dict[Move, Features]) -> Move:
        move = best_move(self.values, options, self._dice)
        if self._dice.random() < FIRST_EXPLORATION * (1 - self.done / self._steps):
            # Exploring by crashing would end most games before the snake is long.
            return self._dice.choice(safe_moves(game.rules, game.state) or [move])
        return move

    def _learn(self, chosen: Features, worth: float) -> None:
        rate = RATE_STEPS / (RATE_STEPS + self._updates[chosen])
        self.values[chosen] += rate * (worth - self.values[chosen])
        self._updates[chosen] += 1
        self.done += 1
