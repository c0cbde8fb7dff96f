"""What sets each rung apart from the one below."""

import pytest

from screenbot.snake import Move, Rules, from_text, make_solver
from screenbot.snake.simulation import Outcome, Setup
from screenbot.snake.solvers.safe import path_to_tail
from tests.support.snakes import finish, follow

BLOCKED = """
    . . . . .
    > > @ # *
    . . . . .
    . . . . .
"""
DEAD_END = """
    . . . # #
    > > @ . *
    . . . # #
"""


def plan(name, text):
    return list(make_solver(name).plan(*from_text(text)))


def mean_score(name, rules, games=12):
    return sum(finish(Setup(rules), make_solver(name), seed).score for seed in range(games)) / games


@pytest.mark.parametrize(("name", "move"), [("greedy", "right"), ("direct", "up"), ("gap", "down")])
def test_when_blocked(name, move):
    assert plan(name, BLOCKED) == [move]


@pytest.mark.parametrize("name", ["greedy", "direct", "gap", "bfs", "astar", "safe", "best"])
def test_the_wrap_is_used(name):
    rows = ["* . . . . . . . . @"] + [". . . . . . . . . ."] * 9
    assert plan(name, "\n".join(["wrap", *rows])) == [Move.RIGHT]


def test_astar_crosses_where_the_tail_was_and_bfs_goes_round():
    board = """
        . . . . .
        * v . . .
        . > > > @
    """
    assert len(plan("astar", board)) == 5
    assert len(plan("bfs", board)) == 7


def test_safe_leaves_food_in_a_dead_end():
    rules, state = from_text(DEAD_END)
    assert not follow(rules, state, plan("astar", DEAD_END)).food
    after = follow(rules, state, plan("safe", DEAD_END))
    assert after.food
    assert path_to_tail(rules, after)


def test_safe_goes_round_a_narrow_passage_once_it_is_long():
    short = """
        . . . . . . . . .
        . . . . . . . . .
        . . # # # # . . .
        @ . . . . . . . *
        . . # # # # . . .
    """
    long = """
        . . . . . . . . .
        . . . . . . . . .
        . . # # # # . . .
        @ . . . . . . . *
        ^ . # # # # . . .
        ^ v < v < v < v <
        ^ v ^ v ^ v ^ v ^
        ^ < ^ < ^ < ^ < ^
    """
    assert plan("safe", short) == [Move.RIGHT] * 8
    rules, state = from_text(long)
    cells = rules.cells_along(state.head, plan("safe", long))
    assert cells[-1] in state.food
    assert (3, 3) not in cells


@pytest.mark.parametrize("name", ["sweep", "shortcut"])
@pytest.mark.parametrize(
    "rules",
    [
        Rules(6, 6),
        Rules(6, 5, growth=3),
        Rules(5, 5, tail_follows=True),
        Rules(5, 5, wrap=True),
        Rules(7, 4, wrap=True),
    ],
)
def test_a_cycle_fills_the_board(name, rules):
    assert finish(Setup(rules), make_solver(name)).outcome is Outcome.WON


def test_sweep_zigzags_on_a_wrapping_board():
    game = finish(Setup(Rules(4, 4, wrap=True)), make_solver("sweep"))
    body = game.state.body
    assert {game.rules.move_between(*link) for link in zip(body[1:], body, strict=False)} == {
        Move.RIGHT,
        Move.DOWN,
    }


def test_each_winner_is_faster_than_the_last():
    games = [finish(Setup(Rules(10, 10)), make_solver(n)) for n in ("sweep", "shortcut", "best")]
    assert all(game.outcome is Outcome.WON for game in games)
    assert games[0].steps > games[1].steps > games[2].steps


def test_the_shipped_policy_beats_direct():
    assert mean_score("learned", Rules(8, 8)) > 1.2 * mean_score("direct", Rules(8, 8))
