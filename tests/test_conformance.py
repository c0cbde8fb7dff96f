"""One check, over every game and every solver."""

import random
from dataclasses import replace

import game2048
import pytest

import screenbot
from screenbot.core import registry
from screenbot.games import GAME_MODULES, chosen_game

GAMES = [*GAME_MODULES, "game2048:GAME"]
SOLVERS = [(game, name) for game in GAMES for name in registry.solver_names(chosen_game(game).kind)]


@pytest.mark.parametrize(("game", "solver"), SOLVERS)
def test_it_conforms(game, solver):
    assert screenbot.check_game(game, [solver]) is None


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"solvers": {"best": lambda cells: "sideways"}}, "answered 'sideways'"),
        ({"solvers": {"best": lambda cells: 1 / 0}}, "ZeroDivisionError"),
        (
            {"solvers": {"best": lambda cells: random.choice(game2048.moves(cells))}},
            "in two ways",
        ),
        ({"successors": lambda cells, move: [(cells[1:], 1.0)]}, "one flat tuple"),
        ({"moves": lambda cells: []}, "first move"),
    ],
)
def test_an_authors_mistake_is_named(fault, message):
    with pytest.raises(AssertionError, match=message):
        screenbot.check_game(replace(game2048.GAME, name="faulty", **fault))
