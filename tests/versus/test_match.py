import pytest

from screenbot.core.errors import BadInput
from screenbot.versus import Move
from screenbot.versus.match import TURNS_PER_SHRINK, Match, Mode, Setup


@pytest.mark.parametrize("size", [(7, 7), (8, 13), (25, 25)])
def test_eight_snakes_start_apart_each_with_food_two_moves_away(size):
    match = Match(Setup(8, Mode.STANDARD, *size), seed=1)
    heads = {snake.head for snake in match.board.snakes}
    assert len(heads) == 8
    assert not heads & match.board.food
    assert all(min(match.rules.distance(h, f) for f in match.board.food) == 2 for h in heads)


def circle(match, turns):
    for turn in range(turns):
        match.play([list(Move)[turn % 4]] * len(match.board.snakes))


def test_a_seed_decides_the_game():
    boards = []
    for seed in (1, 1, 2):
        circle(match := Match(Setup(), seed), 20)
        boards.append(match.board)
    assert boards[0] == boards[1] != boards[2]


def test_royale_loses_one_edge_at_a_time():
    circle(match := Match(Setup(mode=Mode.ROYALE), seed=0), TURNS_PER_SHRINK - 1)
    assert not match.board.hazards
    circle(match, 1)
    assert len(match.board.hazards) == 11


@pytest.mark.parametrize(
    "wrong", [{"cols": 26}, {"rows": 6}, {"snakes": 9}, {"snakes": 1}, {"mode": Mode.SOLO}]
)
def test_impossible_setups_are_refused(wrong):
    with pytest.raises(BadInput):
        Setup(**wrong)
