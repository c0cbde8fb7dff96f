from collections import Counter
from dataclasses import replace

import pytest

from screenbot.tetris import GUIDELINE, Piece, make_solver
from screenbot.tetris.game import Game
from screenbot.tetris.setting import Setting
from screenbot.tetris.show import TetrisShow
from screenbot.tetris.simulation import Result, bench, play, play_plainly, summary


def mean_lines(solver, setting, games):
    return bench(setting, solver, games, seed=1, move_ms=None, jobs=1)["mean_lines"]


@pytest.mark.parametrize("solver", ["low", "dellacherie", "dt20", "best"])
@pytest.mark.parametrize("grid", [(4, 12), (10, 7), (16, 9)])
def test_a_compiled_game_is_the_game_that_the_plain_rules_play(solver, grid):
    setting = Setting("classic", grid, max_pieces=400)
    fast, slow = (way(setting, make_solver(solver), 3) for way in (play, play_plainly))
    assert not fast.decisions
    assert (fast.score, fast.offered) == (slow.score, slow.offered)


@pytest.mark.parametrize(
    ("solver", "published"), [("dellacherie", 2439), ("bcts", 3800), ("dt10", 5000), ("dt20", 4300)]
)
def test_published_weights_clear_their_published_lines(solver, published):
    three_errors = 3 / 60**0.5
    lines = mean_lines(solver, Setting("classic", (10, 10)), 60)
    assert lines == pytest.approx(published, rel=three_errors)


def test_each_rung_of_the_ladder_beats_the_last():
    setting = Setting("classic", (10, 6))
    lines = [mean_lines(name, setting, 60) for name in ("holes", "low", "pillars", "dt20", "best")]
    assert lines == sorted(lines)
    assert lines[-1] > 2 * lines[-2]


def test_hold_helps_the_simple_solvers():
    setting = Setting("classic", (10, 12), previews=1)
    assert mean_lines("low", replace(setting, hold=True), 20) > 1.5 * mean_lines("low", setting, 20)


@pytest.mark.parametrize("previews", [0, 1, 6])
def test_a_solver_sees_only_the_previews_and_what_the_bag_gives_away(previews):
    rules = Setting("guideline", (10, 20), hold=False, previews=previews).rules
    game, solver, states = Game(rules, seed=5), make_solver("dt20"), []
    for _ in range(35):
        states.append(game.state)
        game.play(solver.choose(rules, game.state))
    dealt = [state.piece for state in states]
    assert all(set(dealt[n : n + 7]) == set(Piece) for n in range(0, 35, 7))
    for turn, state in enumerate(states[:21]):
        unseen = turn + previews + 1
        assert list(state.queue) == dealt[turn + 1 : unseen]
        assert state.bag == set(dealt[unseen : unseen // 7 * 7 + 7])


def test_garbage_rises_until_it_ends_the_game():
    result = play(Setting("guideline", (10, 20), garbage=1), make_solver("low"), 0)
    assert result.score.topped_out
    assert result.score.pieces < 40


def test_the_summary_tells_a_top_out_from_the_cap():
    capped = play(Setting("classic", (10, 20), max_pieces=50), make_solver(), 0)
    lost = play(Setting("classic", (10, 20)), make_solver("holes"), 0)
    report = summary([capped, lost, lost])
    assert (report["top_outs"], report["reached_cap"]) == (2, 1)
    assert report["total_pieces"] == 50 + 2 * lost.score.pieces


def test_decision_times_are_ranked():
    result = Result(Game(GUIDELINE).score, 0, 0, Counter({0.1: 60, 0.5: 39, 9.0: 1}))
    assert summary([result])["decision_ms"] == {"p50": 0.1, "p99": 0.5, "max": 9.0}


def test_a_show_marks_the_choice_and_then_locks_it():
    show = TetrisShow(Setting("guideline", (10, 20), max_pieces=1), 0)
    show.step("best")
    chosen = "".join(show.picture())
    assert (chosen.count("@"), show.over) == (4, False)
    show.step("best")
    assert "".join(show.picture()) == chosen.replace("@", "#")
    assert show.over
    assert "reached the cap" in show.caption()


def test_a_show_says_that_it_topped_out():
    show = TetrisShow(Setting("classic", (10, 6)), 0)
    while not show.over:
        show.step("holes")
    assert "topped out" in show.caption()
