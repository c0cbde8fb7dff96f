"""What every solver must do."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.snake import SOLVERS, Move, Rules, make_solver, safe_moves, step
from screenbot.snake.simulation import Setup
from tests.support.snakes import finish, follow, misreadings, positions

RECKLESS = {"random", "greedy"}
pytestmark = pytest.mark.parametrize("name", SOLVERS)


@given(turns=st.lists(positions() | misreadings(), min_size=1, max_size=4))
def test_it_names_a_move_whatever_comes(name, turns):
    solver = make_solver(name, late_keys=True)
    for rules, state in turns:
        moves = solver.plan(rules, state)
        assert moves
        assert all(isinstance(move, Move) for move in moves)
        assert solver.plan(rules, state) == moves


@given(position=positions())
def test_its_plan_crashes_only_if_it_must(name, position):
    rules, state = position
    moves = make_solver(name).plan(rules, state)
    if name in RECKLESS:
        assert moves[0].opposite is not state.heading
    elif safe_moves(rules, state):
        follow(rules, state, moves)


@given(position=positions(), data=st.data())
def test_it_drops_its_plan_when_the_game_strays(name, position, data):
    rules, state = position
    solver = make_solver(name)
    moves = solver.plan(rules, state)
    if not (after := step(rules, state, data.draw(st.sampled_from([moves[0], *Move])))):
        return
    new_walls = set(rules.cells_along(state.head, moves)[1:2]) - {*after.body, *after.food}
    if data.draw(st.booleans()):
        rules = replace(rules, walls=rules.walls | new_walls)
    move, safe = solver.plan(rules, after)[0], safe_moves(rules, after)
    assert move in safe or not safe or name in RECKLESS


def test_a_seed_fixes_its_play(name):
    setup = Setup(Rules(5, 4, wrap=True, growth=2), foods=2, obstacles=1)
    first, again = (finish(setup, make_solver(name, seed=3), seed=3) for _ in range(2))
    assert (first.state, first.steps) == (again.state, again.steps)
