"""`learned`: a table of values for what a move leads to, filled in by Q-learning."""

import json
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenbot.core.errors import BadInput
from screenbot.snake.rules import Move, Rules, State, step
from screenbot.snake.solvers.paths import neighbours
from screenbot.snake.solvers.planner import Planner
from screenbot.snake.solvers.safe import room
from screenbot.snake.solvers.simple import food_distance, forward_moves

SHIPPED = Path(__file__).with_name("learned.json")
LENGTH_STEP = 0.15


class Features(NamedTuple):
    """A move's place in the table."""

    fate: int
    """Crashes; is shut in with little, some or much room; can reach its tail."""
    food: int
    """No nearer, nearer, eaten."""
    ways_on: int
    """The free cells beside the new head."""
    length: int
    """As a share of the board, in steps of LENGTH_STEP."""


SHAPE = Features(fate=5, food=3, ways_on=4, length=3)
CRASH = Features(0, 0, 0, 0)
Values = NDArray[np.float64]


class Learned(Planner):
    def __init__(self, seed: int = 0, policy: Path = SHIPPED) -> None:
        super().__init__(seed)
        self._values = read_policy(policy)

    def route(self, rules: Rules, state: State) -> Sequence[Move]:
        return [best_move(self._values, describe_moves(rules, state), self.random)]


def best_move(values: Values, options: dict[Move, Features], dice: random.Random) -> Move:
    """Ties fall at random, so that they cannot form a loop."""
    return max(options, key=lambda move: (values[options[move]], dice.random()))


def describe_moves(rules: Rules, state: State) -> dict[Move, Features]:
    return {move: _describe(rules, state, move) for move in forward_moves(state)}


def _describe(rules: Rules, state: State, move: Move) -> Features:
    if not (after := step(rules, state, move)):
        return CRASH
    length, space = len(after.body), room(rules, after)
    fate = 4 if space == rules.area else 1 + min(2, 2 * space // length)
    distance = min((rules.distance(state.head, food) for food in state.food), default=0)
    food = (food_distance(rules, state, move) < distance) + (after.head in state.food)
    ways_on = sum(cell not in after.body for cell in neighbours(rules)[after.head])
    share = int(length / rules.area / LENGTH_STEP)
    return Features(fate, food, min(3, ways_on), min(2, share))


def policy_text(values: Values, seed: int, steps: int) -> str:
    numbers = [round(value, 4) for value in values.ravel().tolist()]
    return (
        json.dumps({"seed": seed, "steps": steps, "features": SHAPE._asdict(), "values": numbers})
        + "\n"
    )


def read_policy(path: Path) -> Values:
    cure = "Make one with `screenbot train snake --output FILE`."
    try:
        policy = json.loads(path.read_bytes())
        values = np.array(policy["values"], np.float64)
        fits = policy["features"] == SHAPE._asdict() and values.shape == (math.prod(SHAPE),)
    except OSError as error:
        raise BadInput(f"Cannot read the policy {path}: {error.strerror}. {cure}") from None
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        fits = False
    if not fits or not np.isfinite(values).all():
        raise BadInput(f"{path} is no Snake policy. {cure}")
    return values.reshape(SHAPE)
