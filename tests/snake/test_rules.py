from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.errors import BadInput
from screenbot.snake import Move, Rules, from_text, safe_moves, step, to_text
from tests.support.snakes import positions

STEPS = {
    "moves on": ("> @ .", "right", ". > @"),
    "eats": ("> @ *", "right", "> > @"),
    "hits the edge": ("> @", "right", None),
    "hits a wall": ("> @ #", "right", None),
    "wraps": ("wrap/. > @", "right", "wrap/@ . >"),
    "grows by three": ("growth=3/@ * .", "right", "pending=2 growth=3/> @ ."),
    "works off its growth": ("pending=2/> @ .", "right", "pending=1/> > @"),
    "hits its tail": ("> v/@ <", "up", None),
    "follows its tail": ("follows/> v/@ <", "up", "follows/@ v/^ <"),
    "hits a tail that stays": ("pending=1 follows/> v/@ <", "up", None),
    "hits a tail that food holds": ("follows food=0,0/> v/@ <", "up", None),
    "cannot swap with its tail": ("follows/> @", "left", None),
    "turns back with no heading": (". @", "left", "@ ."),
    "cannot turn back with one": ("heading=right/. @", "left", None),
    "keeps its heading": ("heading=right/@/.", "down", "heading=down/./@"),
}


def board(text):
    return from_text(text.replace("/", "\n"))


@pytest.mark.parametrize(("before", "move", "after"), STEPS.values(), ids=STEPS)
def test_step(before, move, after):
    assert step(*board(before), Move(move)) == (after and board(after)[1])


@given(positions(), st.data())
def test_a_step_leaves_one_chain_and_loses_no_growth(position, data):
    rules, state = position
    if not (moves := safe_moves(rules, state)):
        return
    after = step(rules, state, data.draw(st.sampled_from(moves)))
    meals = len(state.food) - len(after.food)
    assert len(after.body) + after.pending == len(state.body) + state.pending + meals * rules.growth
    assert len(set(after.body)) == len(after.body)
    assert all(rules.distance(*link) == 1 for link in pairwise(after.body))
    assert all(map(rules.is_open, after.body))


@given(positions())
def test_text_round_trips(position):
    assert from_text(to_text(*position)) == position


@pytest.mark.parametrize(
    "text", ["", ". .", "@ @", "@ ./.", "@ . >", "@ ?", "fast/@ .", "growth=x/@"]
)
def test_a_bad_board_is_refused(text):
    with pytest.raises(BadInput):
        board(text)


@pytest.mark.parametrize("settings", [{"cols": 0}, {"rows": -1}, {"growth": -1}])
def test_bad_rules_are_refused(settings):
    with pytest.raises(BadInput):
        Rules(**{"cols": 4, "rows": 4} | settings)
