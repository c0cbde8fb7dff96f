import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from screenbot.cli.snake.options import SOLVER_NAMES
from screenbot.cli.snake.train import SHIPPED_STEPS
from screenbot.snake import SOLVERS
from screenbot.snake.solvers.learned import SHIPPED

OWN_SOLVERS = """
from screenbot.snake import safe_moves

print("loading")

def first(rules, state):
    print("thinking")
    return safe_moves(rules, state) or "up"

class Upwards:
    def plan(self, rules, state):
        return ["up"]

def broken(rules, state):
    return 1 / 0

def silent(rules, state):
    return []

number = 3
"""


@pytest.fixture
def bench(command):
    def run(*arguments):
        return command("bench", "snake", "--grid", "6x4", "--games", 3, "--jobs", 1, *arguments)

    return run


@pytest.fixture(autouse=True)
def in_a_folder_with_own_solvers(tmp_path, monkeypatch):
    (tmp_path / "own_snakes.py").write_text(OWN_SOLVERS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("own_snakes", None)


def test_bench_reports_the_promised_figures(bench):
    code, out, _ = bench("--json", "--start-length", 3)
    figures = json.loads(out)
    assert (code, figures["games"], figures["wins"], figures["mean_score"]) == (0, 3, 3, 21)
    assert figures["mean_steps"] >= 21
    assert figures["move_ms"]["p99"] > 0


def test_steps_are_counted_over_wins_alone(bench):
    figures = json.loads(bench("--json", "--solver", "random")[1])
    assert (figures["wins"], figures["crashes"], figures["mean_steps"]) == (0, 3, None)


def test_the_figures_do_not_depend_on_the_number_of_jobs(bench):
    one, two = (json.loads(bench("--json", "--solver", "shortcut", "--jobs", n)[1]) for n in (1, 2))
    assert one | {"move_ms": None} == two | {"move_ms": None}


def test_several_solvers_share_a_table_and_a_plot(bench, tmp_path):
    code, out, _ = bench("--solver", "greedy,sweep", "--solver", "best", "--plot", "p.svg")
    assert code == 0
    assert [line.split()[0] for line in out.splitlines()[3:]] == ["greedy", "sweep", "best"]
    names = [group.get("id") for group in ElementTree.parse(tmp_path / "p.svg").iterfind(".//{*}g")]
    assert {"curve of greedy", "curve of sweep", "curve of best"} <= set(names)
    assert bench("--plot", "p.svg")[0] == 2


def test_all_is_the_whole_ladder(bench):
    listed = json.loads(bench("--json", "--solver", "all", "--games", 1)[1])
    assert tuple(figures["solver"] for figures in listed) == SOLVERS
    assert SOLVER_NAMES.startswith(", ".join(SOLVERS))


@pytest.mark.parametrize("name", ["own_snakes:first", "own_snakes:Upwards"])
def test_a_users_solver_plays_and_cannot_spoil_the_json(bench, name):
    assert json.loads(bench("--json", "--solver", name)[1])["solver"] == name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--solver bset", "Did you mean 'best'"),
        ("--solver human", "watch snake"),
        ("--solver own_snakes:broken", "ZeroDivisionError"),
        ("--solver own_snakes:silent", "answered []"),
        ("--solver own_snakes:number", "is no solver"),
        ("--solver own_snakes:absent", "defines no 'absent'"),
        ("--solver absent_snakes:first", "no module"),
        ("--solver own_snakes.py:", "is not module:name"),
        ("--solver learned=absent.json", "Cannot read"),
        ("--solver learned=own_snakes.py", "no Snake policy"),
        ("--grid 0x5", "no cells"),
        ("--grid 1x1", "no cell for food"),
        ("--grid 999x999", "too large"),
        ("--grid 1x9 --start-length 3", "cannot be laid"),
        ("--games 0", "--games 0"),
        ("--growth 0", "growth"),
        ("--foods 0", "foods"),
        ("--start-length 24", "no cell for food"),
        ("--obstacles -1", "obstacles"),
        ("--plot p.png", ".svg"),
    ],
)
def test_bench_refuses_bad_input(bench, arguments, message):
    code, out, err = bench(*arguments.split())
    assert (code, out) == (2, "")
    assert message in err


def test_training_repeats_from_a_seed_and_its_policy_plays(command, bench, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        code, out, err = command(
            "train", "snake", "--output", name, "--seed", seed, "--steps", 500, "--json"
        )
        assert (code, json.loads(out)["is_shipped"]) == (0, False)
        assert "500 of 500 steps" in err
    a, b, c = (json.loads((tmp_path / name).read_text())["values"] for name in "abc")
    assert a == b != c
    assert json.loads(bench("--json", "--solver", "learned=a")[1])["mean_score"] > 3
    assert command("train", "snake", "--output", "a")[0] == 2


def test_the_shipped_policy_was_made_with_the_defaults():
    policy = json.loads(SHIPPED.read_text())
    assert (policy["seed"], policy["steps"]) == (0, SHIPPED_STEPS)


def test_watch_needs_a_terminal(command):
    code, _, err = command("watch", "snake", "--solver", "direct")
    assert code == 2
    assert "needs a terminal" in err


def test_watch_plays_in_a_terminal_until_q():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    arguments = "-m screenbot watch snake --solver sweep --grid 4x4 --speed 999 --seconds 60"
    with subprocess.Popen(
        [sys.executable, *arguments.split()],
        stdin=theirs,
        stdout=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": "30"},
    ) as process:
        os.close(theirs)
        shown = b""
        while b"won" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, b"q")
        while b"\x1b[?1049l" not in shown:  # the terminal's own screen is back
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0
    assert b"score 15" in shown
