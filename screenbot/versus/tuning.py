"""Tunes the evaluation by self-play: temporal differences, fitted by logistic regression.

Each round plays shallow games with the last weights. A position's target is a blend of the search's
later opinions and the game's result, which is far less noisy than the result alone.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from screenbot.simulation.bench import play_all
from screenbot.snake.rules import Move
from screenbot.versus.engine.layout import DECIDED, DRAW
from screenbot.versus.engine.search import Search, win_chance
from screenbot.versus.engine.weights import Weights
from screenbot.versus.match import MAX_TURNS, Match, Mode, Setup
from screenbot.versus.rules import Board, Rules, options

MODES = (*[Mode.STANDARD] * 6, *[Mode.ROYALE] * 2, Mode.WRAPPED)
"""Not constrictor: weights fitted to it predict its results better, but play it worse."""
SNAKE_COUNTS = (2, 2, 4)
TURNS_AHEAD = 4
WHIM_CHANCE = 0.01  # of a random move, so that positions which good play avoids are also seen
HINDSIGHT = 0.9  # TD's lambda
RIDGE = 5.0
NEWTON_STEPS = 8

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Example:
    rules: Rules
    board: Board
    chance: float
    """That the board's first snake wins."""


def tune(
    weights: Weights, *, rounds: int, games: int, seed: int, jobs: int | None = None
) -> Iterator[tuple[Weights, int]]:
    """After each round, the new weights and the number of positions that they were fitted to."""
    for number in range(rounds):
        seeds = [f"{seed}/{number}/{game}" for game in range(games)]
        played = play_all(partial(self_play, weights), seeds, jobs=jobs, label="Self-play")
        examples = [example for game in played for example in game]
        weights = fit(weights, examples)
        yield weights, len(examples)


def self_play(weights: Weights, seed: str) -> list[Example]:
    chance = random.Random(seed)
    match = Match(Setup(chance.choice(SNAKE_COUNTS), chance.choice(MODES)), seed)
    search, turns = Search(weights), []
    while not match.over and match.turn < MAX_TURNS:
        views = [match.board.seen_by(snake.name) for snake in match.board.snakes]
        moves, hopes = zip(*(_opinion(search, match.rules, v, chance) for v in views), strict=True)
        turns.append((views, np.array(hopes) / sum(hopes)))
        match.play(moves)
    left = match.board.snakes or turns[-1][0][0].snakes
    later, examples = {snake.name: 1 / len(left) for snake in left}, []
    for views, shares in reversed(turns):
        for view, share in zip(views, shares, strict=True):
            name = view.snakes[0].name
            later[name] = HINDSIGHT * later.get(name, 0) + (1 - HINDSIGHT) * share
        view = chance.choice(views)
        examples.append(Example(match.rules, view, later[view.snakes[0].name]))
    return examples


def _opinion(
    search: Search, rules: Rules, board: Board, chance: random.Random
) -> tuple[Move, float]:
    search.load(rules, board)
    value = search.value_at(TURNS_AHEAD - (len(board.snakes) > 2))
    move = search.move
    if move is None or chance.random() < WHIM_CHANCE:
        move = chance.choice(options(rules, board)[0])
    return move, 0.5 if DRAW <= value < -DECIDED else max(0.01, win_chance(value))


def fit(weights: Weights, examples: list[Example]) -> Weights:
    """The weights that best predict the chances. Those of a situation not played are kept."""
    search, fitted = Search(weights), weights.copy()
    situations, terms = np.zeros(len(examples), int), np.zeros((len(examples), *weights[0].shape))
    for row, example in enumerate(examples):
        search.load(example.rules, example.board)
        situations[row], terms[row] = search.terms()
    chances = np.array([example.chance for example in examples])
    for situation in np.unique(situations):
        chosen, old = situations == situation, weights[situation].ravel()
        new = _regress(terms[chosen].reshape(-1, len(old)), chances[chosen], old)
        fitted[situation] = new.reshape(weights[situation].shape)
    return fitted


def _regress(terms: Floats, chances: Floats, old: Weights) -> Floats:
    """Newton's method. Where the games say little, the ridge holds a weight near its old value."""
    weights = np.zeros(len(old))
    for _ in range(NEWTON_STEPS):
        predicted = (1 + np.tanh(terms @ weights / 2)) / 2
        slope = terms.T @ (predicted - chances) + RIDGE * (weights - old)
        curvature = (terms.T * (predicted * (1 - predicted))) @ terms + RIDGE * np.eye(len(old))
        weights -= np.linalg.solve(curvature, slope)
    return weights
