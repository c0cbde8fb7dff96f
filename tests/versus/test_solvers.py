from itertools import count, islice

import pytest

from screenbot.core.errors import BadInput
from screenbot.versus import SOLVERS, Choice, Move, decide, from_text, make_solver, safe_moves
from screenbot.versus.rules import Board, Rules, Snake
from screenbot.versus.solver import decide_at_depth
from screenbot.versus.solvers.territory import plane_of, territories
from screenbot.versus.solvers.trees import MaxN, Minimax, Paranoid
from tests.versus.games import duels, played_boards

SEARCHERS = ("best", "minimax", "paranoid", "maxn")


def choice_of(name, text, depth=3):
    """The choice once it has looked so far ahead, or has finished."""
    return decide_at_depth(make_solver(name), *from_text(text), depth + 1)


def finished(search):
    """A tree search's value, and the number of its leaves."""
    leaves = 0
    while True:
        try:
            next(search)
            leaves += 1
        except StopIteration as end:
            return end.value[0], leaves


@pytest.mark.parametrize("name", SOLVERS)
def test_every_choice_is_safe_if_any_move_is(name):
    solver = make_solver(name)
    for rules, board in duels(every=7) if name == "minimax" else played_boards()[::13]:
        moves = {choice.move for choice in islice(solver.think(rules, board), 12)}
        assert moves
        assert moves <= set(safe_moves(rules, board)[0] or Move)


@pytest.mark.parametrize("name", SOLVERS)
def test_a_snake_with_no_way_out_still_moves(name):
    assert choice_of(name, "A<<\n>>B\n^..").move in Move


@pytest.mark.parametrize("name", SOLVERS)
def test_a_dead_end_is_avoided_though_it_holds_food(name):
    board = """
        * A . . . .
        v ^ < < < .
        > > B . ^ .
        . . . . . ."""
    assert choice_of(name, "B=100+5\n" + board).move is Move.RIGHT


@pytest.mark.parametrize("name", SOLVERS)
def test_a_starving_snake_eats(name):
    assert choice_of(name, "A=2\n*.A<<..\n.......\n.......\n....>>B").move is Move.LEFT


@pytest.mark.parametrize("name", SOLVERS)
def test_a_longer_head_is_not_met(name):
    assert choice_of(name, ".......\n>>A*B<<\n......^\n.......").move is not Move.RIGHT


def test_food_leaves_a_meal_that_it_does_not_need():
    assert choice_of("food", ">>>A*.\n......\n....>B").move is Move.DOWN
    assert choice_of("food", "A=20\n>>>A*.\n......\n....>B").move is Move.RIGHT


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_rival_on_the_edge_is_cut_off(name):
    board = """
        . > > B . . .
        > > > > A . .
        . . . . . . .
        . . . . . . ."""
    assert choice_of(name, board, depth=0).move is Move.UP


def test_territory_goes_to_the_nearer_then_to_the_longer():
    for text, ours in ((">A...B<", [0, 2]), ("A=9+1\n>A...B<", [2, 3])):
        rules, board = from_text(text)
        bits = plane_of(rules).bits
        assert territories(rules, board) == [bits((c, 0) for c in ours), bits([(4, 0), (6, 0)])]


def test_pruning_never_changes_the_value():
    saved = 0
    for rules, board in duels(every=12):
        for depth in (1, 2, 3) if rules.cols < 9 else (1, 2):
            pruned, few = finished(Minimax().search(rules, board, depth))
            full, many = finished(Minimax(prune=False).search(rules, board, depth))
            assert pruned[board.snakes[0].name] == full[board.snakes[0].name]
            saved += many - few
    assert saved > 1000


def test_maxn_expects_no_less_than_paranoid_and_sometimes_more():
    gains = []
    for rules, board in [pair for pair in played_boards() if len(pair[1].snakes) == 3][::9]:
        hopeful, fearful = (finished(s.search(rules, board, 1))[0] for s in (MaxN(), Paranoid()))
        gains.append(hopeful[board.snakes[0].name] - fearful[board.snakes[0].name])
    assert min(gains) >= 0 < max(gains)


def test_minimax_refuses_three_snakes():
    with pytest.raises(BadInput, match="Use paranoid"):
        choice_of("minimax", "A.B.C")


def test_best_takes_a_likely_escape_over_a_slower_certain_death():
    board = """
        A=100+5 B=100+9
        . . . A . B . . .
        > > > ^ . ^ . . .
        . . . . . . . . .
        . . . . . . . . ."""
    assert choice_of("paranoid", board, depth=9).move is Move.LEFT
    assert choice_of("best", board, depth=9).move is Move.RIGHT


def test_best_plays_a_board_too_large_for_its_kernel():
    board = Board((Snake("us", ((50, 0),) * 3, health=5),), frozenset({(53, 0)}))
    assert decide(make_solver(), Rules(60, 40), board, 0).move is Move.RIGHT


def test_decide_stops_asking_at_the_deadline():
    class Endless:
        def think(self, rules, board):
            return (Choice(Move.UP, depth) for depth in count())

    assert decide(Endless(), *from_text("A."), seconds=3, clock=count().__next__).depth == 2


class Lefty:
    def think(self, rules, board):
        yield Choice("left")


class Mute:
    def think(self, rules, board):
        return []


def test_a_users_solver_plays_and_is_blamed_for_its_mistakes():
    assert choice_of("tests.versus.test_solvers:Lefty", ".A").move is Move.LEFT
    with pytest.raises(BadInput, match=r"Mute failed.*yielded nothing"):
        choice_of("tests.versus.test_solvers:Mute", ".A")


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(BadInput, match="Did you mean 'voronoi'"):
        make_solver("vornoi")
