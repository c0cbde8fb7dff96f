"""`screenbot demo` as a user runs it: real Chromium, real capture, real keys.

Each run ends on its score. `--seconds` is only there to end one that has failed.
"""

import json
import os
import subprocess
import sys

import PIL.Image
import pytest

from screenbot import load_profile
from screenbot.cli.demo.run import page_query
from tests.support.browser import browser_or_skip
from tests.support.display import hidden_display, program_or_skip


@pytest.fixture
def demo(tmp_path):
    browser_or_skip()
    program_or_skip("Xvfb")

    def run(arguments):
        return subprocess.run(
            [sys.executable, "-m", "screenbot", "demo", "--seconds", "300", *arguments.split()],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
        )

    return run


def result_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.browser
def test_with_no_display_snake_is_played_and_leaves_a_gif(demo, tmp_path):
    done = demo("snake --page seed=1,cols=8,rows=8,wrap=1,tick_ms=160 --score 5 --json")
    result = result_of(done)
    assert (result["game"], result["ended_by"]) == ("snake", "stopped")
    assert result["score"] >= 5, done.stderr
    assert 0 < result["reaction_ms"]["p50"] <= result["reaction_ms"]["p99"]
    [video] = tmp_path.rglob("*.gif")
    assert str(video) in done.stderr
    with PIL.Image.open(video) as gif:
        assert gif.n_frames > 20


@pytest.mark.browser
def test_on_a_desktop_tetris_is_played_and_its_profile_saved(demo, tmp_path):
    with hidden_display():
        done = demo("tetris --score 8 --save own.toml --json")
    result = result_of(done)
    assert result["score"] >= 8, done.stderr
    assert result["losses"] == 0
    saved = load_profile(tmp_path / "own.toml")
    assert (saved.board.columns, saved.board.rows) == (10, 20)
    assert saved.rules.spawn


@pytest.mark.browser
def test_a_wrong_page_option_is_named(demo):
    done = demo("snake --page tick_ms=soon --json")
    assert (done.returncode, done.stdout) == (2, "")
    assert 'tick_ms must be a number from 17 to 5000, not "soon"' in done.stderr


def test_page_options_as_people_write_them():
    assert page_query(["?a=1&b=2", "c=3, wrap", "d=#"]) == "a=1&b=2&c=3&wrap=&d=%23"
