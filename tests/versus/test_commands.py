import json

import pytest
from typer.testing import CliRunner

from screenbot.cli.app import app
from screenbot.core.errors import BadInput
from screenbot.versus.match import Setup
from screenbot.versus.show import VersusShow
from screenbot.versus.tournament import Budget, wilson_interval


def run(*words):
    arguments = [word for text in words for word in text.split()]
    return CliRunner().invoke(app, [*arguments, "--jobs", "1"], catch_exceptions=False).stdout


def bench(options):
    return json.loads(run("bench versus --json --grid 7x7", options))


# Constrictor snakes are always equal, so on a small board they often run out of room together.
@pytest.mark.parametrize("mode", ["standard", "royale", "wrapped", "constrictor --grid 11x11"])
def test_best_beats_voronoi_in_every_mode(mode):
    assert bench(f"--mode {mode} --depth 5 --games 5")["wins"] >= 4


def test_games_to_a_depth_repeat_and_add_up():
    options = "--against food,voronoi,paranoid --depth 1 --games 3 --seed 7"
    first, second = (bench(options) | {"positions_per_s": 0} for _ in range(2))
    assert first == second
    assert first["wins"] + first["draws"] + first["losses"] == first["games"] == 3


def test_solo_is_scored_by_turns():
    figures = bench("--mode solo --depth 4 --games 1")
    assert (figures["against"], figures["losses"]) == ([], 1)
    assert figures["mean_turns"] > 300


def test_the_table_shows_an_interval():
    assert "95% interval" in run("bench versus --solver food --move-ms 1 --games 1")
    assert wilson_interval(8, 10) == (0.4902, 0.9433)
    assert wilson_interval(0, 10)[0] == 0


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ("--games 0", "1 or more"),
        ("--move-ms 0", "out of range"),
        ("--move-ms nan", "out of range"),
        ("--depth 0", "1 or more"),
        ("--mode royal", "Did you mean 'royale'"),
        ("--against food,fod", "Did you mean 'food'"),
        ("--against " + "food," * 8, "1 to 7 rivals"),
        ("--solver minimax --against food,food", "Use paranoid"),
        ("--solver absent.json", "train versus"),
    ],
)
def test_a_wrong_call_is_told_the_cure(options, cure):
    with pytest.raises(BadInput, match=cure):
        bench(options)


def test_trained_weights_can_be_played_and_are_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("train versus --rounds 1 --games 2")
    assert bench("--solver versus-weights.json --depth 2 --games 1")["games"] == 1
    with pytest.raises(BadInput, match="--force"):
        run("train versus")


def test_a_watched_game_switches_solver_and_ends():
    show = VersusShow(Setup(cols=7, rows=7), ["voronoi", "food"], Budget(), "0")
    assert {"@", "x", "*"} <= set("".join(show.picture()))
    show.step("food")
    assert show.caption() == "Turn 1   length/health: food 3/99, food 3/99"
    while not show.over:
        show.step("food")
    assert " on turn " in show.caption()
