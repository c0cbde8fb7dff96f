import json
import shutil
import sys
from pathlib import Path

import pytest

import screenbot
from screenbot.core.stages import PilotOptions
from screenbot.loop.scoreboard import Scoreboard
from screenbot.loop.session import Request, Session
from screenbot.report import timeline
from screenbot.storage.recording import LOG_NAME
from tests.snake.screen.simulated import Habits, game_and_player
from tests.support.browser import game_page
from tests.support.fakes import devices_of

MARKUP = "</script><img src=x onerror=alert(1)><b>$data"


@pytest.fixture(scope="module")
def lost_game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain") / ("lost" if sys.platform == "win32" else "<b>lost")
    game, player = game_and_player(Habits(cols=8, rows=6, growth=3))
    request = Request(player.profile, options=PilotOptions("bfs"), games=1, record=folder)
    Session(request, devices_of(game, game.clock), Scoreboard("snake"), print).run()
    return folder


def lines_of(folder):
    return [json.loads(line) for line in (folder / LOG_NAME).read_text().splitlines()]


def test_replay_gives_the_plans_of_the_time_unless_a_solver_is_named(lost_game):
    recorded = []
    for line in lines_of(lost_game):
        if "frame" in line:
            recorded += recorded[-1:] or [None]
        elif "plan" in line:
            recorded[-1] = line["plan"]
    assert [line["move"] for line in screenbot.replay(lost_game)] == recorded
    assert [line["move"] for line in screenbot.replay(lost_game, solver="sweep")] != recorded


@pytest.mark.browser
def test_the_page_works_offline_keeps_text_as_text_and_fits_a_phone(lost_game, tmp_path, command):
    folder, path = shutil.copytree(lost_game, tmp_path / lost_game.name), tmp_path / "page.html"
    lines = [line | {"text": MARKUP} if "text" in line else line for line in lines_of(folder)]
    (folder / LOG_NAME).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    code, _, errors = command("explain", folder, "--output", path)
    assert (code, "Cause: no safe move" in errors) == (0, True)
    with game_page() as browser:
        page, trouble = browser.page, []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: r.url.startswith(("data:", "file:")) or trouble.append(r))
        page.set_viewport_size({"width": 320, "height": 640})
        page.goto(path.as_uri())
        assert page.inner_text("h1") == "snake: <b>lost"
        assert "1 of" in page.inner_text("#place")
        page.keyboard.press("ArrowRight")
        assert "2 of" in page.inner_text("#place")
        page.click("text=Cause: no safe move")
        frames = sum("frame" in line for line in lines)
        assert f"{frames} of {frames}" in page.inner_text("#place")
        assert page.inner_text("#plan") == MARKUP
        assert page.inner_text("#sureness").startswith(("Sure", "Doubtful"))
        page.wait_for_function("() => document.getElementById('screen').naturalWidth > 0")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert (page.locator("b").count(), page.locator("img").count(), trouble) == (0, 1, [])


def test_a_long_recording_keeps_its_last_frames(lost_game, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_FRAMES", 12)
    names = [line["frame"] for line in lines_of(lost_game) if "frame" in line]
    data = timeline.timeline(lost_game)
    shown = [frame["name"] for frame in data["frames"]]
    assert (len(shown), shown[0], shown[-8:]) == (12, names[0], names[-8:])
    assert data["leftOut"] == len(names) - 12


def test_a_recording_without_readings_is_read_again():
    data = timeline.timeline(Path("fixtures/tetris-start"))
    assert data["isReread"]
    assert "@" in "".join(data["frames"][-1]["read"])


def test_bad_input_is_named(lost_game, tmp_path, command):
    assert "no recording" in command("explain", tmp_path, "--output", tmp_path / "a.html")[2]
    (mine := tmp_path / "mine.html").write_text("mine")
    assert command("explain", lost_game, "--output", mine)[0] == 2
    assert mine.read_text() == "mine"
