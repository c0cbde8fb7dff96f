import json
import subprocess
import sys

import cv2
import pytest

from screenbot import save_profile
from screenbot.storage.profiles import user_folder
from tests.support.toy import PROFILE, screenshot


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("play", "--game snake|tetris"),
        ("play --game chess", "no game called 'chess'"),
        ("play --game toy --grid 10", "Write it like 10x20"),
        ("play --game toy --grid 999x9", "2 to 200 cells"),
        ("play --game toy --region 1,2,3", "not four numbers"),
        ("play --game toy --region 0,0,20,20 --grid 10x20", "pixels a cell"),
        ("play --game toy --keys jump=space", "no action called 'jump'"),
        ("play --game toy --restart entr", "Did you mean 'enter'"),
        ("play --game toy --seconds 0", "--seconds 0 is out of range"),
        ("play --game toy --seconds nan", "--seconds nan is out of range"),
        ("play --game toy --private", "Give --url"),
        ("play --game toy --record .", "already in use"),
        ("play --game toy --save toy.toml", "--force"),
        ("play --game snake --profile toy.toml", "a profile for toy, not snake"),
        ("play --profile nothing-of-the-kind", "screenbot profiles"),
        ("calibrate --game toy --from . --yes --output toy.toml", "--force"),
        ("calibrate --game toy --from . --yes --region 150,0,100,100", "off the picture"),
        ("calibrate --game toy --from missing --yes", "does not exist"),
        ("replay .", "Give --profile, or --game"),
        ("replay . --profile toy.toml --video seen.txt", ".mp4, .webm or .gif"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cure(
    command, toy, tmp_path, monkeypatch, call, message
):
    monkeypatch.chdir(tmp_path)
    save_profile(PROFILE, "toy.toml")
    cv2.imwrite("shot.png", screenshot(0).image)
    code, out, err = command(*call.split())
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("call", ["play --game toy", "calibrate --game toy --from ."])
def test_a_missing_display_is_a_message_and_no_crash(command, toy, call):
    code, _, err = command(*call.split())
    assert code == 1
    assert "display" in err


def test_profiles_lists_the_users_own_and_names_a_broken_one(command, toy, tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    save_profile(PROFILE, user_folder() / "Mine.toml")
    (user_folder() / "broken.toml").write_text("[")
    rows = {row["name"]: row for row in json.loads(command("profiles", "--json")[1])}
    assert (rows["mine"]["game"], rows["mine"]["board"]) == ("toy", "8x4")
    assert "not valid TOML" in rows["broken"]["description"]
    assert "mine" in command("profiles")[1]


def test_help_loads_none_of_the_slow_libraries():
    script = "import sys, screenbot.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "cv2", "pydantic", "rich", "pyautogui"} & set(loaded)


def test_a_library_that_will_not_load_points_to_doctor(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "screenbot.playback.replay", None)
    code, _, err = command("replay", ".")
    assert (code, "screenbot doctor" in err) == (1, True)
