import random
from dataclasses import replace

import pytest

from screenbot.snake import Rules, State, make_solver
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solvers.best.endgame import Endgame
from tests.support.snakes import finish, follow


@pytest.mark.parametrize("seed", range(20))
def test_the_board_is_filled_though_food_moves_in_mid_route(seed):
    dice = random.Random(seed)
    rules = Rules(dice.choice([5, 7, 9]), dice.choice([5, 7]), tail_follows=True)
    state = Game(Setup(rules, start_length=rules.area - 12), seed).state
    solver = make_solver()
    for _ in range(500):
        if not (free := sorted(set(rules.open_cells()) - set(state.body))):
            return
        food = dice.sample(free, min(len(free), dice.randint(1, 3)))
        state = replace(state, food=frozenset(food))
        moves = solver.plan(rules, state)
        assert rules.cells_along(state.head, moves)[-1] in food
        state = follow(rules, state, moves[: dice.randint(1, 2 * len(moves))])
    pytest.fail("the board was never filled")


@pytest.mark.parametrize("seed", range(10))
def test_the_last_meals_take_no_lap_when_the_hole_is_before_a_zigzag(seed):
    rules = Rules(17, 15, tail_follows=True)
    zigzag = [(col, row) for col in range(1, 17) for row in ((1, 0) if col % 2 else (0, 1))]
    sweep = [(col, row) for row in range(2, 15) for col in range(1, 17)[:: row % 2 * 2 - 1]]
    cells = [(0, 1), *zigzag, *sweep, *((0, row) for row in range(14, 1, -1))]
    body = tuple(cells[len(cells) - 8 - back] for back in range(rules.area - 5))
    state = State(body, frozenset({(0, 0)}))
    setup = Setup(rules, start_length=len(body))
    game = finish(setup, make_solver(), seed, state=state)
    assert game.outcome is Outcome.WON
    assert game.steps < 45


@pytest.mark.parametrize("foods", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_it_needs_to_follow_its_tail_only_for_the_last_three_cells(seed, foods):
    game = Game(Setup(Rules(11, 9), foods=foods, start_length=4), seed)
    solver = make_solver(late_keys=True)
    while not game.outcome:
        game.rules = replace(game.rules, tail_follows=game.rules.area - len(game.state.body) <= 3)
        game.play(solver.plan(game.rules, game.state)[0])
    assert game.outcome is Outcome.WON


def test_it_leaves_boards_with_a_full_cycle_alone():
    game = Game(Setup(Rules(5, 5, wrap=True), start_length=20))
    assert Endgame().route(game.rules, game.state) == []
