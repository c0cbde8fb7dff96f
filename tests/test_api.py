"""`read`, `play`, the examples, and the code in the docs' page on them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest

import screenbot
from screenbot.arcade.server import serve_arcade
from screenbot.desktop.programs.browser import LOOPBACK_ONLY_FLAGS
from tests.support.browser import browser_or_skip, game_page
from tests.support.display import program_or_skip

ROOT = Path(__file__).parents[1]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.S)


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    path = tmp_path_factory.mktemp("shot") / "shot.png"
    with game_page() as page:
        page.open("tetris")
        for keys in ("ArrowLeft " * 3, "ArrowRight " * 3, ""):
            for key in [*keys.split(), "Space"]:
                page.press(key)
                page.advance(50)
        page.advance(3000)
        cv2.imwrite(str(path), page.frame().image)
    return path


@pytest.fixture
def loopback_browser(tmp_path, monkeypatch):
    """`url` opens any site, so the tests' browser is one that reaches none."""
    program_or_skip("Xvfb")
    flags = " ".join(f"'{flag}'" for flag in LOOPBACK_ONLY_FLAGS)
    script = tmp_path / "browser"
    script.write_text(f'#!/bin/sh\nexec {browser_or_skip()} --no-sandbox {flags} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("SCREENBOT_BROWSER", str(script))


@pytest.mark.browser
def test_a_path_an_image_and_an_array_read_as_replay_does(shot, command):
    line = json.loads(command("replay", shot, "--game", "tetris", "--json")[1])
    del line["frame"]
    image = PIL.Image.open(shot)
    assert screenbot.read(str(shot), game="tetris").to_json() == line
    profile = screenbot.calibrate_from(image, "tetris")
    for picture in (shot, image, image.convert("RGBA"), np.asarray(image)):
        assert screenbot.read(picture, profile=profile).to_json() == line
    assert screenbot.read(cv2.imread(str(shot)), profile=profile, bgr=True).to_json() == line
    assert [each["grid"] for each in screenbot.replay([image], profile)] == [line["grid"]]
    assert (
        "unreadable" in screenbot.read(np.zeros((800, 1280), np.uint8), profile=profile).to_json()
    )


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (None, "is no picture"),
        (b"bytes", "is no picture"),
        (np.zeros((9, 9, 3)), "float64"),
        (np.zeros((3, 9, 9), np.uint8), "shape"),
        (np.zeros((0, 9, 3), np.uint8), "empty"),
        ("absent.png", "does not exist"),
        (ROOT / "fixtures/snake-start", "several frames"),
    ],
)
def test_what_is_no_picture_is_named(picture, cause):
    with pytest.raises(screenbot.BadInput, match=cause):
        screenbot.read(picture, game="snake")


@pytest.mark.parametrize(
    "wrong", [{"seconds": 0}, {"grid": (1, 1)}, {"keys": {"jump": "j"}}, {"private": True}]
)
def test_play_checks_its_input_before_it_needs_a_display(wrong):
    with pytest.raises(screenbot.BadInput):
        screenbot.play("snake", **wrong)


@pytest.mark.browser
@pytest.mark.usefixtures("loopback_browser")
def test_the_short_example_reads_and_plays(shot):
    script = ROOT / "examples/read_and_play.py"
    with serve_arcade() as arcade:
        address = arcade.url("tetris", "seed=1&again_ms=500")
        printed = subprocess.check_output([sys.executable, script, shot, address], text=True)
    assert "The best move is" in printed
    assert int(printed.split()[-1]) >= 2
    assert len(script.read_text().splitlines()) < 30


@pytest.mark.browser
@pytest.mark.usefixtures("loopback_browser")
@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_docs_examples_run(code, shot, tmp_path, monkeypatch):
    for folder in ("fixtures", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(shot, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "assert " in code or "check_" in code
    exec(code, {})
