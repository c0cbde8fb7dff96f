"""bench tetris, watch tetris, train tetris and tbp."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from screenbot.cli.app import app
from screenbot.core.errors import BadInput
from screenbot.tetris import training

TRAIN = "train tetris --from-zero --grid 8x7 --population 16 --games 4 --jobs 1 --json"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout


def bench(options):
    return json.loads(run(f"bench tetris --json --jobs 1 {options}"))


def test_bench_prints_the_promised_json():
    report = bench(
        "--solver dt20 --rules guideline --grid 8x16 --games 2 --max-pieces 40 --no-hold"
    )
    assert (report["games"], report["top_outs"], report["hold"]) == (2, 0, False)
    assert 15 < report["mean_lines"] <= 20
    assert report["attack_per_piece"] >= 0
    assert report["placements_per_s"] >= report["pieces_per_s"]


def test_a_seed_gives_the_same_games_on_any_number_of_cores():
    games = "--solver dt10 --rules classic --grid 10x7 --games 6"
    lines = [bench(f"{games} {more}")["total_lines"] for more in ("", "--jobs 2", "--seed 1")]
    assert lines[0] == lines[1] != lines[2]


def test_bench_compares_solvers_in_a_table():
    table = run("bench tetris --solver holes,low --solver bcts --games 1 --max-pieces 20")
    assert [line.split()[0] for line in table.splitlines()[3:]] == ["holes", "low", "bcts"]


def test_a_users_solver_plays_and_may_print(tmp_path):
    (tmp_path / "deepest_tetris.py").write_text(
        "print('loading')\n"
        "def choose(rules, state, candidates):\n"
        "    print('thinking')\n"
        "    return max(candidates, key=lambda each: sum(row for _, row in each.cells))\n"
        "def cheat(rules, state, candidates): return 3\n"
        "def fail(rules, state, candidates): return 1 / 0\n"
        "number = 7\n"
    )
    assert bench("--solver deepest_tetris:choose --games 1 --max-pieces 30")["mean_lines"] > 4
    for name, complaint in (("cheat", "answered 3"), ("fail", "line 6"), ("number", "no solver")):
        with pytest.raises(BadInput, match=complaint):
            bench(f"--solver deepest_tetris:{name}")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("bench tetris --solver best,dt30", "Did you mean"),
        ("bench tetris --rules clasic", "Did you mean 'classic'"),
        ("bench tetris --grid 17x20", "4 to 16 columns"),
        ("bench tetris --games 0", "--games 0"),
        ("bench tetris --seed -1", "--seed -1"),
        ("bench tetris --max-pieces 0", "--max-pieces 0"),
        ("bench tetris --previews 7", "0 to 6"),
        ("bench tetris --garbage 0", "--garbage 0"),
        ("bench tetris --move-ms nan", "--move-ms nan"),
        ("watch tetris", "needs a terminal"),
        ("watch tetris --solver nobody", "no Tetris solver"),
        ("train tetris --population 3", "--population 3"),
        ("train tetris --generations 0", "--generations 0"),
        ("train tetris --output .", "is a folder"),
        ("tbp --solver nobody", "no Tetris solver"),
    ],
)
def test_a_wrong_call_names_its_cause(command, complaint):
    with pytest.raises(BadInput, match=complaint):
        run(command)


def test_training_learns_weights_that_a_solver_loads():
    scores = json.loads(run(f"{TRAIN} --generations 8"))["scores"]
    assert scores[-1] > 5 * scores[0]
    played = bench("--solver dt10=tetris-weights.json --rules classic --grid 8x7 --games 40")
    assert played["mean_lines"] > 5 * scores[0]


def test_training_that_is_killed_resumes_to_the_same_end(tmp_path, monkeypatch):
    run(f"{TRAIN} --generations 3 --output whole.json")
    generation = training.next_generation

    def dying(plan, progress, jobs):
        return generation(plan, progress, jobs) if len(progress.scores) < 2 else sys.exit(9)

    with monkeypatch.context() as patch:
        patch.setattr(training, "next_generation", dying)
        run(f"{TRAIN} --generations 3 --output killed.json")
    assert len(json.loads((tmp_path / "killed.json").read_text())["training"]["scores"]) == 2
    run(f"{TRAIN} --generations 3 --output killed.json")
    assert (tmp_path / "killed.json").read_text() == (tmp_path / "whole.json").read_text()


def test_training_leaves_another_run_or_a_strange_file_alone(tmp_path):
    output = tmp_path / "tetris-weights.json"
    run(f"{TRAIN} --generations 1")
    with pytest.raises(BadInput, match="another seed"):
        run(f"{TRAIN} --seed 1")
    output.write_text("my notes")
    with pytest.raises(BadInput, match="--force"):
        run(TRAIN)
    assert output.read_text() == "my notes"
    run(f"{TRAIN} --generations 1 --force")
    assert "weights" in json.loads(output.read_text())


@pytest.mark.parametrize("solver", ["attack", "sprint"])
def test_the_styles_train_on_their_own_measure(solver):
    command = f"train tetris --solver {solver} --population 4 --generations 1 --max-pieces 30"
    (score,) = json.loads(run(f"{command} --jobs 1 --json"))["scores"]
    assert 0 < score < 2 if solver == "attack" else -20 < score < -5


def test_tbp_answers_each_line_as_it_comes():
    command = [sys.executable, "-m", "screenbot", "tbp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as bot:
        heard = [bot.stdout.readline()]
        for line in (b'{"type": "rules"}\n', b"nonsense\n"):
            bot.stdin.write(line)
            heard.append(bot.stdout.readline())
        bot.stdin.write(b'{"type": "quit"}\n')
        assert bot.wait() == 0
    assert [json.loads(line)["type"] for line in heard] == ["info", "ready", "error"]
