import json
import tracemalloc

import cv2
import pytest

import screenbot
from screenbot.storage.screenshots import loose_frames
from screenbot.vision.frames import BLACK
from tests.support.toy import PROFILE, screenshot

pytestmark = pytest.mark.usefixtures("toy")


def shoot(folder, number, col):
    cv2.imwrite(str(folder / f"{number}.png"), screenshot(col).image)


@pytest.fixture
def shots(tmp_path, toy):
    screenbot.save_profile(PROFILE, tmp_path / "shots" / "profile.toml")
    for number in range(3):
        shoot(tmp_path / "shots", number, number)
    return tmp_path / "shots"


def test_json_has_one_line_a_frame_and_equals_the_api(command, shots):
    shoot(shots, 3, None)
    (shots / "4.png").write_text("broken")
    code, out, err = command("replay", shots, "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert lines[1] == {
        "frame": "1.png",
        "body": [[1, 1]],
        "food": [],
        "walls": [],
        "move": "right",
    }
    assert lines[3] == {"frame": "3.png", "unreadable": BLACK}
    assert "Skipped 4.png" in err
    assert lines == list(screenbot.replay(shots))


def test_people_get_a_picture_with_the_plan(command, shots):
    _, out, _ = command("replay", shots / "2.png", "--profile", shots / "profile.toml")
    assert out.split() == ["2.png", "right", "........", "..@:....", "........", "........"]


def test_a_video_is_written_and_never_overwritten_unasked(command, shots, tmp_path):
    video = tmp_path / "seen.gif"
    assert command("replay", shots, "--video", video)[0] == 0
    assert len(list(loose_frames(video))) == 3
    code, _, err = command("replay", shots, "--video", video)
    assert (code, "--force" in err) == (2, True)


def test_check_saves_then_passes_then_shows_a_board_diff(command, shots):
    assert "Saved the readings" in command("replay", shots, "--check")[2]
    assert command("replay", shots, "--check")[0] == 0
    screenbot.check_replay(shots)
    shoot(shots, 1, 5)
    code, _, err = command("replay", shots, "--check")
    assert code == 1
    assert "1.png differs in body" in err
    assert ".@......    .....@..    .X...X.." in err
    with pytest.raises(AssertionError, match="1 of 3 frames"):
        screenbot.check_replay(shots)
    assert command("replay", shots, "--update")[0] == command("replay", shots, "--check")[0] == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda shots: (shots / "2.png").unlink(), "the frame is gone"),
        (lambda shots: shoot(shots, 3, 3), "3.png has no saved reading"),
        (lambda shots: shoot(shots, 2, None), "had a board, and now has none"),
    ],
)
def test_check_notices_frames_that_came_or_went(shots, change, message):
    screenbot.check_replay(shots, update=True)
    change(shots)
    with pytest.raises(AssertionError, match=message):
        screenbot.check_replay(shots)


def test_a_test_with_no_saved_readings_cannot_pass(shots):
    with pytest.raises(screenbot.BadInput, match="--update"):
        screenbot.check_replay(shots)


def test_frames_of_another_screen_size_are_pointed_out(command, shots):
    far = PROFILE.changed(screen=(1920, 1080), board=PROFILE.board.model_copy(update={"left": 900}))
    screenbot.save_profile(far, shots / "profile.toml", overwrite=True)
    for number in range(3):
        shoot(shots, number, None)
    assert "1920x1080 screen, and the frames are 200x120" in command("replay", shots)[2]


def test_ten_times_the_frames_take_no_more_memory(shots):
    def peak():
        tracemalloc.start()
        frames = sum("body" in line for line in screenbot.replay(shots))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return frames, size

    for number in range(10):
        shoot(shots, number, number % 8)
    peak()
    _, few = peak()
    for number in range(100):
        shoot(shots, number, number % 8)
    frames, many = peak()
    assert frames == 100
    assert many - few < screenshot(0).image.nbytes  # only the list of names grows
