import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenbot.snake import Move, Rules, State, from_text, make_solver, safe_moves, step
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solvers.best.position import Position
from screenbot.snake.solvers.best.solver import ON_TIME
from screenbot.snake.solvers.best.streets import NONE, streets_along, town_plan
from tests.support.snakes import boards, finish, follow, lies_on_a_cycle, positions

SMALL_BOARDS = [
    Rules(4, 4),
    Rules(5, 4),
    Rules(8, 2),
    Rules(3, 6),
    Rules(4, 4, wrap=True),
    Rules(3, 5, wrap=True),
    Rules(6, 4, walls=frozenset({(2, 0), (3, 0), (2, 1), (3, 1)})),
]


def is_tidy(rules, state):
    return Position.of(rules, state).on(town_plan(rules)).is_tidy


def with_food(rules, state, choose):
    """The food falls where `choose` likes, among the free cells from nearest to furthest."""
    free = sorted(set(rules.open_cells()) - set(state.body))
    free.sort(key=lambda cell: rules.distance(cell, state.head))
    return replace(state, food=frozenset({choose(free)}))


def eat(solver, rules, state):
    """Plays until the food is eaten or the board is full."""
    for _ in range(4 * rules.area):
        state = follow(rules, state, solver.plan(rules, state)[:1])
        if not state.food or len(state.body) == rules.area:
            return state
    pytest.fail("the food was never eaten")


@pytest.mark.parametrize("rules", SMALL_BOARDS)
def test_a_walk_on_the_streets_is_tidy_only_if_it_lies_on_a_cycle(rules):
    exits, dice, verdicts = town_plan(rules).exits, random.Random(0), set()
    for _ in range(40):
        state = State((dice.choice(rules.open_cells()),), pending=rules.area)
        while moves := [
            move
            for move, exit_ in zip(
                Move, exits[state.head[1] * rules.cols + state.head[0]], strict=True
            )
            if exit_ != NONE and move in safe_moves(rules, state)
        ]:
            state = step(rules, state, dice.choice(moves))
            verdicts.add(tidy := is_tidy(rules, state))
            assert not tidy or lies_on_a_cycle(rules, state.body)
    assert verdicts == {True, False}


@settings(max_examples=40)
@given(st.sampled_from(SMALL_BOARDS), st.integers(1, 3), st.booleans(), st.data())
def test_the_body_lies_on_a_cycle_after_every_meal(board, growth, late_keys, data):
    """The invariant itself, checked by brute force, with Hypothesis placing the food."""
    rules, solver = replace(board, growth=growth), make_solver(late_keys=late_keys)
    state = State((data.draw(st.sampled_from(rules.open_cells())),))
    while len(state.body) < rules.area:
        state = with_food(rules, state, lambda free: data.draw(st.sampled_from(free)))
        state = eat(solver, rules, state)
        assert lies_on_a_cycle(rules, state.body)


@settings(max_examples=150)
@given(boards(most_walls=2), st.randoms(use_true_random=False))
def test_once_tidy_it_stays_tidy_on_any_board(rules, dice):
    rules = replace(rules, growth=max(1, rules.growth))
    if not town_plan(rules):
        return
    solver, state = make_solver(), State((dice.choice(rules.open_cells()),))
    # A spare cell or two can only be taken at the very end.
    while len(state.body) + state.pending + rules.growth <= rules.area - 3:
        state = eat(solver, rules, with_food(rules, state, dice.choice))
        assert is_tidy(rules, state)


@pytest.mark.parametrize("choose", [min, max, lambda free: free[0], lambda free: free[-1]])
def test_spiteful_food_cannot_stop_a_tidy_snake(choose):
    rules, solver = Rules(12, 10), make_solver()
    state = Game(Setup(rules, start_length=52)).state
    while len(state.body) < rules.area:
        assert is_tidy(rules, state) or len(state.body) == 52
        state = eat(solver, rules, with_food(rules, state, choose))


@pytest.mark.parametrize(
    "setup",
    [
        Setup(Rules(10, 10)),
        Setup(Rules(10, 9)),
        Setup(Rules(11, 9, tail_follows=True), start_length=4),
        Setup(Rules(10, 10, wrap=True)),
        Setup(Rules(9, 9, wrap=True)),
        Setup(Rules(12, 12, growth=5)),
        Setup(Rules(10, 10), foods=5),
        Setup(Rules(10, 8, walls=frozenset({(3, 3), (4, 3), (5, 3), (6, 3)}))),
        Setup(Rules(4, 4), start_length=3),
    ],
)
def test_it_fills_the_board(setup):
    assert {finish(setup, make_solver(), seed).outcome for seed in range(4)} == {Outcome.WON}


def test_it_is_faster_than_the_best_published_mean():
    steps = [finish(Setup(Rules(10, 10)), make_solver(), seed).steps for seed in range(30)]
    assert sum(steps) / len(steps) < 960


def test_on_an_odd_board_where_the_tail_kills_it_gets_all_but_the_last_meal():
    assert finish(Setup(Rules(7, 7)), make_solver()).score >= 47


def test_with_no_cycle_it_still_outlasts_astar():
    setup = Setup(Rules(8, 8, walls=frozenset({(1, 1), (3, 5), (6, 2), (5, 5)})))
    assert town_plan(setup.rules) is None
    best, astar = (finish(setup, make_solver(name)).score for name in ("best", "astar"))
    assert best > max(45, astar)


@pytest.mark.parametrize("length", [25, 45, 60])
def test_it_takes_over_from_another_solver(length):
    setup = Setup(Rules(10, 10))
    game, other = Game(setup, length), make_solver("safe")
    while len(game.state.body) < length:
        game.play(other.plan(game.rules, game.state)[0])
    assert not is_tidy(game.rules, game.state)
    assert finish(setup, make_solver(), state=game.state).outcome is Outcome.WON


def test_it_finds_the_one_way_to_wait_in_a_pocket():
    rules, state = from_text("""
        . . . . . . v . . .
        . . . . . v < . . .
        . . . . . > > > > v
        . . . . . . . . . v
        . . . . . . v < < <
        . . . . . . v . . .
        . . . . . . v . . .
        . . * . . . v . . .
        . . . . . . v . . .
        . . . . . . > > @ .
    """)
    assert len(eat(make_solver(seed=51436), rules, state).body) == 21


def test_it_keeps_the_way_out_that_made_a_meal_safe(monkeypatch):
    """In this game the snake eats its way into a pocket, where a search this narrow is lost."""
    monkeypatch.setattr("screenbot.snake.solvers.best.solver.UNLUCKY_MEALS", 2)
    monkeypatch.setattr(
        "screenbot.snake.solvers.best.solver.LAST_RESORT", ON_TIME._replace(width=2)
    )
    assert finish(Setup(Rules(10, 10)), make_solver(seed=51995), 51995).outcome is Outcome.WON


def test_it_adopts_a_cycle_that_runs_against_its_streets():
    setup = Setup(Rules(8, 8), start_length=58)
    state = Game(setup).state
    state = replace(state, body=state.body[::-1], heading=None)
    assert not is_tidy(setup.rules, state)
    assert finish(setup, make_solver(), state=state).outcome is Outcome.WON


@given(positions())
def test_a_body_is_tidy_on_the_streets_laid_for_it(position):
    rules, state = position
    if streets := streets_along(rules, state.body):
        assert Position.of(rules, state).on(streets).is_tidy


def test_it_wins_after_missed_turns():
    game, solver, missed = Game(Setup(Rules(12, 12), start_length=4)), make_solver(), 0
    while not game.outcome:
        move, straight = solver.plan(game.rules, game.state)[0], game.state.heading
        ahead = game.rules.cells_along(game.state.head, [straight] * 3)
        roomy = all(game.rules.is_open(cell) and cell not in game.state.body for cell in ahead)
        if move is not straight and roomy and missed < game.score // 10 < 8:
            move, missed = straight, missed + 1
        game.play(move)
    assert missed >= 5
    assert game.outcome is Outcome.WON


def test_with_late_keys_fewer_turns_are_a_matter_of_life():
    def turns_that_cannot_be_late(late_keys):
        game, count = Game(Setup(Rules(17, 15), start_length=4)), 0
        solver = make_solver(late_keys=late_keys)
        while game.score < 60:
            count += game.state.heading not in safe_moves(game.rules, game.state)
            game.play(solver.plan(game.rules, game.state)[0])
        return count

    assert turns_that_cannot_be_late(True) < 0.6 * turns_that_cannot_be_late(False)


def test_with_late_keys_a_risk_that_cannot_be_avoided_is_not_put_off():
    rules, corner = Rules(10, 10), (0, 9)
    body = ((5, 4), (4, 4), (3, 4), (2, 4), (2, 3), (2, 2), (2, 1))
    state = State(body, frozenset({corner}), heading=Move.RIGHT)
    assert len(make_solver(late_keys=True).plan(rules, state)) == rules.distance(body[0], corner)


@pytest.mark.parametrize("length", [1, 2, 40])
def test_it_lives_on_without_food(length):
    rules, solver = Rules(8, 8), make_solver()
    state = replace(
        Game(Setup(rules, start_length=length)).state, food=frozenset(), heading=Move.UP
    )
    for _ in range(100):
        state = follow(rules, state, solver.plan(rules, state)[:1])
    assert len(state.body) == length


@pytest.mark.parametrize("corner", ["*#", "*."], ids=["walled off", "in a dead end"])
def test_it_lives_on_beside_food_that_it_cannot_have(corner):
    rules, state = from_text(f"{corner}....\n##....\n......\n.>>>@.\n......")
    solver = make_solver()
    for _ in range(200):
        state = follow(rules, state, solver.plan(rules, state)[:1])
    assert state.food


def test_it_waits_for_food_that_lies_under_its_body():
    rules, state = from_text("food=1,1\n. . . . . .\n> > > > @ .\n. . . . . .\n. . . . . .")
    assert len(eat(make_solver(), rules, state).body) == 6


@given(positions())
def test_its_forecast_of_a_route_agrees_with_the_rules(position):
    rules, state = position
    start = Position.of(rules, state)
    for route in start.routes_to_food(ON_TIME, rules.area)[:5]:
        after = follow(rules, state, [list(Move)[way] for way in route.ways])
        forecast, real = start.after(route), Position.of(rules, after)
        assert (forecast.body.tolist(), forecast.food) == (real.body.tolist(), real.food)
        assert forecast.pending == min(real.pending, real.size)
