"""A write that fails or is interrupted leaves the old file, and no draft."""

import errno
import os
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from screenbot.cli.demo.film import filming
from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.storage.files import write_atomically
from screenbot.storage.recording import RecordingWriter
from screenbot.storage.video import VideoWriter
from tests.storage.test_recording import lose, moment
from tests.support.toy import PROFILE

resource = pytest.importorskip("resource")
KINDS = [".mp4", ".webm", ".avi", ".gif"]
PICTURES = np.random.default_rng(0).integers(0, 256, (4, 48, 64, 3), np.uint8)


@contextmanager
def files_limited_to(size):
    """A real failure, which libraries meet too. Python ignores the signal that comes with it."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def film(writer):
    for number, picture in enumerate(PICTURES):
        writer.add(picture, number / 10)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", KINDS)
def test_a_video_that_does_not_fit_leaves_the_old_one(tmp_path, suffix):
    path = tmp_path / f"game{suffix}"
    with VideoWriter(path) as writer:
        film(writer)
    size = path.stat().st_size
    path.write_bytes(b"old")
    for room in (0, size // 2, size - 1):
        with (
            pytest.raises(ScreenbotError, match=f"Cannot write .*{path.name}") as failure,
            files_limited_to(room),
            closing(VideoWriter(path)) as writer,
        ):
            film(writer)
        assert (failure.value.exit_code, contents(tmp_path)) == (1, {path.name: b"old"})


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_ctrl_c_leaves_the_old_video(tmp_path, suffix):
    path = tmp_path / f"game{suffix}"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), VideoWriter(path) as writer:
        film(writer)
        raise KeyboardInterrupt
    assert contents(tmp_path) == {path.name: b"old"}


def test_a_demo_whose_film_fails_says_so_at_the_end(tmp_path, toy, capsys):
    with (
        pytest.raises(ScreenbotError, match="Cannot write"),
        files_limited_to(100),
        filming(tmp_path / "demo.gif") as observe,
    ):
        for time in range(30):
            observe(moment(time))
    assert contents(tmp_path) == {}
    assert "The video is in" not in capsys.readouterr().err


def test_a_file_that_does_not_fit_leaves_the_old_one(tmp_path):
    path = tmp_path / ("long" * 60 + ".json")
    write_atomically(path, [b"old"])
    with pytest.raises(ScreenbotError) as failure, files_limited_to(5):
        write_atomically(path, [b"much too long"])
    assert (failure.value.exit_code, contents(tmp_path)) == (1, {path.name: b"old"})


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadInput, match="device or a pipe"):
        write_atomically(tmp_path / "pipe", [b"new"])


@pytest.mark.parametrize(("step", "name"), [("mkdir", "game"), ("open", "recording.jsonl")])
def test_a_recording_that_cannot_start_can_be_tried_again(tmp_path, monkeypatch, toy, step, name):
    real = getattr(Path, step)

    def full(path, *arguments, **options):
        if path.name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(ScreenbotError, match="full") as failure:
        patch.setattr(Path, step, full)
        RecordingWriter(tmp_path / "game", PROFILE)
    assert failure.value.exit_code == 1
    RecordingWriter(tmp_path / "game", PROFILE).close()


def test_a_loss_that_does_not_fit_leaves_no_folder(tmp_path, toy, capsys):
    with files_limited_to(10):
        lose(tmp_path, [moment(0)])
    assert "not saved" in capsys.readouterr().out
    assert contents(tmp_path) == {}
