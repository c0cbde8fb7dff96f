"""Hypothesis strategies and small helpers for the tests of Snake's rules and solvers."""

from dataclasses import replace
from functools import cache

from hypothesis import strategies as st

from screenbot.snake import Move, Rules, State
from screenbot.snake import rules as snake_rules
from screenbot.snake.simulation import Game


@st.composite
def boards(draw, most_walls=4):
    cols, rows = draw(st.integers(1, 7)), draw(st.integers(2, 7))
    cells = st.sampled_from(Rules(cols, rows).open_cells()[1:])
    walls = draw(st.frozensets(cells, max_size=most_walls))
    return Rules(
        cols, rows, draw(st.booleans()), draw(st.integers(0, 5)), draw(st.booleans()), walls
    )


@st.composite
def positions(draw, rules=boards()):  # noqa: B008  (strategies are immutable)
    """Rules and a state that is possible under them."""
    rules = draw(rules)
    body = [draw(st.sampled_from(rules.open_cells()))]
    for move in draw(st.lists(st.sampled_from(Move), max_size=60)):
        cell = rules.neighbour(body[-1], move)
        if rules.is_open(cell) and cell not in body:
            body.append(cell)
    food = draw(st.frozensets(st.sampled_from(rules.open_cells()), max_size=3)) - set(body)
    heading = draw(st.none() | st.sampled_from(Move)) if len(body) == 1 else None
    return rules, State(tuple(body), food, draw(st.integers(0, 3)), heading)


@st.composite
def misreadings(draw):
    """Rules and a state that need have nothing to do with them."""
    rules = draw(boards())
    cells = st.tuples(st.integers(-1, rules.cols), st.integers(-1, rules.rows))
    rules = replace(rules, walls=draw(st.frozensets(cells, max_size=3)))
    body, food = draw(st.lists(cells, max_size=12)), draw(st.frozensets(cells, max_size=4))
    pending = draw(st.sampled_from([-1, 0, 2, 10**12]))
    return rules, State(tuple(body), food, pending, draw(st.none() | st.sampled_from(Move)))


def finish(setup, solver, seed=0, state=None):
    game = Game(setup, seed)
    game.state = state or game.state
    while not game.outcome:
        game.play(solver.plan(game.rules, game.state)[0])
    return game


def follow(rules, state, moves):
    after = snake_rules.follow(rules, state, moves)
    assert after, "the plan crashes"
    return after


def lies_on_a_cycle(rules, body):
    """By trying every way from the head, through all free cells, to the tail."""

    around = {cell: {rules.neighbour(cell, move) for move in Move} for cell in rules.open_cells()}

    @cache
    def completes(cell, free):
        if not free:
            return body[-1] in around[cell]
        return any(completes(near, free - {near}) for near in around[cell] & free)

    return completes(body[0], frozenset(rules.open_cells()) - set(body))
