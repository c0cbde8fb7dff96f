from collections import Counter

import pytest

from screenbot.snake import Move, Rules, make_solver
from screenbot.snake.simulation import HUNGER, Game, Outcome, Setup
from tests.support.snakes import finish, lies_on_a_cycle


def test_a_seed_fixes_the_game():
    setup = Setup(Rules(6, 6), foods=2, obstacles=3)
    first, again, other = (finish(setup, make_solver("bfs"), seed) for seed in (1, 1, 2))
    assert (first.rules, first.state, first.steps) == (again.rules, again.state, again.steps)
    assert first.rules.walls != other.rules.walls


@pytest.mark.parametrize("length", [1, 10], ids=["by blind draws", "mostly from a list"])
def test_food_falls_evenly_on_free_cells(length):
    setup, places = Setup(Rules(6, 2), start_length=length), Counter()
    for seed in range(1000):
        state = Game(setup, seed).state
        places[sorted(set(setup.rules.open_cells()) - set(state.body)).index(*state.food)] += 1
    assert len(places) == 12 - length
    assert min(places.values()) > 0.7 * 1000 / len(places)


def test_food_is_topped_up_while_there_is_room():
    game, solver = Game(Setup(Rules(4, 4), foods=5)), make_solver("sweep")
    while not game.outcome:
        assert len(game.state.food) == min(5, 16 - len(game.state.body))
        assert game.state.food.isdisjoint(game.state.body)
        game.play(solver.plan(game.rules, game.state)[0])
    assert (game.outcome, game.score) == (Outcome.WON, 15)


def test_a_long_start_can_be_won():
    game = Game(Setup(Rules(6, 4), start_length=15))
    assert len(game.state.body) == 15
    assert lies_on_a_cycle(game.rules, game.state.body)


def test_crashing_and_stalling_are_different_ends():
    crashed, stalled = Game(Setup(Rules(5, 5))), Game(Setup(Rules(5, 5, wrap=True)))
    assert stalled.state.head[0] != min(stalled.state.food)[0]
    for _ in range(2 * HUNGER * 25):
        crashed.play(Move.UP)
        stalled.play(Move.UP)
    assert (crashed.outcome, stalled.outcome) == (Outcome.CRASHED, Outcome.STALLED)
    assert stalled.steps == HUNGER * 25
