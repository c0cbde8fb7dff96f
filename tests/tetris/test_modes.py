"""The dig race and the console's rules, in simulation."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.errors import BadInput
from screenbot.core.goals import solver_for
from screenbot.tetris import (
    GUIDELINE,
    Action,
    Board,
    Piece,
    Placement,
    Position,
    Reach,
    State,
    make_solver,
    placements,
)
from screenbot.tetris.modes import ConsoleGame, DigRace
from screenbot.tetris.rules import CONSOLE
from screenbot.tetris.setting import Setting
from screenbot.tetris.simulation import bench
from screenbot.tetris.solvers.dig import garbage_holes
from screenbot.tetris.solvers.ladder import GOALS
from tests.tetris import plain


@pytest.mark.parametrize("seed", range(3))
def test_a_dig_race_deals_just_its_rows_of_garbage(seed):
    game, solver = DigRace(GUIDELINE, Board.empty(), seed, rows=20), make_solver("best")
    holes = garbage_holes(game.state.board)
    assert len(holes) == 9
    assert all(upper != lower for upper, lower in pairwise(holes))
    while not game.is_over:
        lines = game.score.lines
        game.play(solver.choose(game.rules, game.state))
        least = min(game.rows_left, 4 if game.score.lines > lines else 9)
        assert len(garbage_holes(game.state.board)) >= least
    blocks = sum(column.bit_count() for column in game.state.board.columns)
    assert (game.rows_left, blocks) == (0, 4 * game.score.pieces + 9 * 20 - 10 * game.score.lines)


def test_dig_needs_far_fewer_pieces_than_best():
    setting = Setting("guideline", (10, 20), is_dig_race=True)
    dig, best = (bench(setting, name, 1, 0, None, 1) for name in ("dig", "best"))
    assert dig["top_outs"] == 0
    assert dig["mean_pieces"] < min(215, 0.9 * best["mean_pieces"])


@pytest.mark.parametrize(
    ("first", "lines", "level"),
    [(0, 9, 0), (0, 10, 1), (12, 100, 13), (18, 129, 18), (18, 140, 20)],
)
def test_console_levels_go_by_the_lines(first, lines, level):
    game = ConsoleGame(CONSOLE, Board.empty(), 0, first)
    game.score.lines = lines
    assert game.level == level


def test_a_console_tetris_scores_by_the_level():
    game = ConsoleGame(CONSOLE, Board.from_text(["#########."] * 4, 20), 0, 18)
    game.play(Placement(Piece.I, tuple((9, row) for row in range(16, 20))))
    assert (game.score.points, game.score.tetrises) == (22_800, 1)


@pytest.mark.parametrize(("level", "can_reach"), [(0, True), (19, False)])
def test_console_gravity_cuts_off_the_wall_beyond_a_high_stack(level, can_reach):
    game = ConsoleGame(CONSOLE, Board.from_text([".#########"] * 13, 20), 0, level)
    state = replace(game.state, piece=Piece.I, position=Position(3, 0))
    assert any((0, 19) in each.cells for each in placements(game.rules, state)) == can_reach


def test_score_plays_for_tetrises_under_console_rules():
    report = bench(Setting("console", (10, 20), 200), "score", 2, 0, None, 1)
    assert report["tetris_rate"] > 0.45
    assert report["mean_points"] > 150_000


@given(plain.boards(24, headroom=8), plain.pieces)
def test_landings_lie_between_drops_and_tucks_and_their_keys_lead_there(board, piece):
    drops, landings, tucks = (
        placements(replace(GUIDELINE, reach=reach), State(board, piece))
        for reach in (Reach.DROPS, Reach.LANDINGS, Reach.TUCKS)
    )
    assert {p.cells for p in drops} <= {p.cells for p in landings} <= {p.cells for p in tucks}
    turns = GUIDELINE.rotation[piece]
    for placement in landings:
        position = turns.start(board.width)
        for key in (*placement.keys, Action.SOFT_DROP):
            position = pressed(board, turns, position, key)
        assert turns.cells(position) == placement.cells


def pressed(board, turns, position, key):
    column, row, state = position
    way = {Action.ROTATE_CW: 1, Action.ROTATE_CCW: -1}.get(key, 0)
    shift = {Action.LEFT: (-1, 0), Action.RIGHT: (1, 0), Action.SOFT_DROP: (0, 1)}.get(key)
    kicks = [shift] if shift else (turns.cw if way > 0 else turns.ccw)[state]
    tries = (Position(column + x, row + y, (state + way) % len(turns.shapes)) for x, y in kicks)
    moved = next((each for each in tries if board.fits(turns.cells(each))), position)
    goes_on = key is Action.SOFT_DROP and moved != position
    return pressed(board, turns, moved, key) if goes_on else moved


@given(st.sampled_from(list(GOALS)))
def test_a_named_solver_overrides_that_of_the_goal(goal):
    assert make_solver(solver_for(goal, GOALS, "tetris"))
    assert solver_for(goal, GOALS, "tetris", "low") == "low"


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: solver_for("scor", GOALS, "tetris"), "Did you mean 'score'"),
        (lambda: Setting("guideline", (10, 20), level=3), "Add --rules console"),
        (lambda: Setting("console", (10, 20), level=29), "Give 0 to 28"),
        (lambda: Setting("console", (6, 20)), "ten columns"),
        (lambda: Setting("console", (10, 20), is_dig_race=True), "do not mix"),
        (lambda: make_solver("score=mine.json"), "attack or tetrises"),
    ],
)
def test_mistakes_are_explained(mistake, complaint):
    with pytest.raises(BadInput, match=complaint):
        mistake()
