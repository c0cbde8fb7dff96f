from contextlib import closing

import cv2
import numpy as np
import PIL.Image
import pytest

from screenbot import BadInput
from screenbot.storage.screenshots import BrokenFrame, loose_frames
from screenbot.storage.video import VideoWriter

BGR = np.full((32, 48, 3), (200, 100, 40), np.uint8)
PICTURE = PIL.Image.fromarray(BGR[..., ::-1])


def without_alpha(path):
    cv2.imwrite(str(path), np.dstack([BGR, np.zeros(BGR.shape[:2], np.uint8)]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("palette.png", lambda path: PICTURE.quantize().save(path)),
        ("alpha.png", without_alpha),
        ("deep.png", lambda path: cv2.imwrite(str(path), BGR.astype(np.uint16) * 257)),
        ("écran 画面.JPG", PICTURE.save),
        ("shot.webp", PICTURE.save),
    ],
)
def test_every_kind_of_picture_gives_the_same_pixels(tmp_path, name, save):
    save(tmp_path / name)
    for source in (tmp_path, tmp_path / name):
        (frame,) = loose_frames(source)
        assert frame.name == name
        assert cv2.norm(frame.image, BGR, cv2.NORM_INF) <= 3


def test_frames_come_in_the_order_of_their_numbers_and_strays_are_left_out(tmp_path):
    names = ["Shot 1.png", "shot 2.PNG", "shot 10.PNG"]
    for name in names:
        PICTURE.save(tmp_path / name)
    for stray in ("notes.txt", ".DS_Store", "._shot 2.PNG", "Thumbs.db"):
        (tmp_path / stray).write_text("x")
    (tmp_path / "folder.png").mkdir()
    assert [frame.name for frame in loose_frames(tmp_path)] == names


def test_a_broken_frame_is_named_and_the_rest_are_read(tmp_path):
    for name in "123":
        PICTURE.save(tmp_path / f"{name}.png")
    (tmp_path / "1.png").write_bytes(b"")
    (tmp_path / "2.png").write_bytes((tmp_path / "2.png").read_bytes()[:60])
    frames = [(frame.name, isinstance(frame, BrokenFrame)) for frame in loose_frames(tmp_path)]
    assert frames == [("1.png", True), ("2.png", True), ("3.png", False)]


def test_a_huge_picture_is_refused_with_the_limit(tmp_path):
    PIL.Image.new("1", (11000, 11000)).save(tmp_path / "huge.png")
    with pytest.raises(BadInput, match="100 megapixels"):
        list(loose_frames(tmp_path))


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".gif"])
def test_a_written_video_is_read_back(tmp_path, suffix):
    with closing(VideoWriter(tmp_path / f"vidéo{suffix}")) as writer:
        for second, image in enumerate([BGR, 255 - BGR]):
            writer.add(image, second)
    first, *_, last = loose_frames(tmp_path)
    assert cv2.norm(first.image, BGR, cv2.NORM_INF) <= 12
    assert cv2.norm(last.image, 255 - BGR, cv2.NORM_INF) <= 12
    assert last.time >= 1


@pytest.mark.parametrize(("name", "message"), [("a.txt", "no frames"), ("a.mp4", "is broken")])
def test_a_folder_with_nothing_to_read_is_refused(tmp_path, name, message):
    (tmp_path / name).write_text("text")
    with pytest.raises(BadInput, match=message):
        list(loose_frames(tmp_path))
