import errno
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from screenbot import BadInput, replay
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.stages import KeyEvent, Moment, NoBoard, Phase, Status
from screenbot.storage import background, last_seconds
from screenbot.storage.background import Background
from screenbot.storage.last_seconds import LastSeconds
from screenbot.storage.recording import LOG_NAME, RecordingWriter, recorded_frames
from tests.support.toy import PROFILE, screenshot

pytestmark = pytest.mark.usefixtures("toy")


def moment(time, profile=PROFILE):
    frame = replace(screenshot(time % 8, profile.grid).cropped(profile.view), time=time)
    return Moment(time, profile, frame, NoBoard(""), Status(), (KeyEvent("right", True),))


def record(folder, moments):
    with closing(RecordingWriter(folder, PROFILE)) as writer:
        for each in moments:
            writer.add(each)


def test_frames_come_back_with_their_pixels_times_and_places(tmp_path):
    record(tmp_path, map(moment, range(3)))
    frames = list(recorded_frames(tmp_path))
    assert [(frame.time, frame.origin) for frame in frames] == [(n, (30, 20)) for n in range(3)]
    assert all(np.array_equal(f.image, moment(n).frame.image) for n, f in enumerate(frames))


def test_a_recording_cut_at_any_byte_still_gives_its_whole_frames(tmp_path):
    record(tmp_path, map(moment, range(3)))
    log = (tmp_path / LOG_NAME).read_bytes()
    for end in range(len(log)):
        (tmp_path / LOG_NAME).write_bytes(log[:end])
        times = [frame.time for frame in recorded_frames(tmp_path)]
        assert times == list(range(log[:end].count(b"20]}")))


def test_replay_follows_a_window_that_moved(tmp_path):
    record(tmp_path, [moment(1), moment(2, PROFILE.moved_to(Box(100, 70, 80, 40)))])
    assert [line["body"] for line in replay(tmp_path)] == [[[1, 1]], [[2, 1]]]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / LOG_NAME).write_text('{"format": 2}\n')
    with pytest.raises(BadInput, match="Upgrade screenbot"):
        list(recorded_frames(tmp_path))


def test_a_folder_in_use_is_never_recorded_into(tmp_path):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(BadInput, match="already in use"):
        RecordingWriter(tmp_path, PROFILE)


def test_a_full_disk_is_reported_once_and_keeps_what_was_saved(tmp_path, monkeypatch):
    write_bytes, said = Path.write_bytes, []

    def fill_up(path, data):
        if path.name == "000002.png":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with (
        closing(RecordingWriter(tmp_path, PROFILE)) as writer,
        closing(Background(writer.add, said.append)) as observe,
    ):
        for time in range(6):
            observe(moment(time))
    assert len(said) == 1
    assert "the disk is full" in said[0]
    assert len(list(replay(tmp_path))) == 2


def test_a_slow_disk_loses_frames_but_neither_keys_nor_time(monkeypatch):
    monkeypatch.setattr(background, "MAX_BACKLOG_BYTES", 1)
    disk, written = threading.Event(), []
    observe = Background(lambda each: (disk.wait(), written.append(each)), print)
    for time in range(5):
        observe(moment(time))
    disk.set()
    observe.close()
    assert [(bool(m.frame), len(m.keys)) for m in written] == [(True, 1)] + [(False, 1)] * 4
    assert observe.dropped_frames == 4


def lose(folder, moments):
    with closing(LastSeconds(folder, print)) as observe:
        for each in moments:
            observe(each)
        observe(replace(each, frame=None, status=Status(Phase.LOST), life_ended=True))


def test_only_the_last_seconds_of_a_loss_are_kept_and_they_are_exact(tmp_path):
    lose(tmp_path, map(moment, range(20)))
    frames = list(recorded_frames(next(tmp_path.iterdir())))
    wanted = [moment(time).frame.image for time in range(13, 20)]
    assert np.array_equal([frame.image for frame in frames], wanted)


@pytest.mark.parametrize("moved_at", [10, 17])
def test_a_board_that_shakes_at_the_end_keeps_its_last_seconds(tmp_path, moved_at):
    shaken = PROFILE.moved_to(replace(PROFILE.grid.box, left=PROFILE.grid.box.left + 3))
    moments = [moment(time, PROFILE if time < moved_at else shaken) for time in range(20)]
    lose(tmp_path, moments)
    frames = [each for each in recorded_frames(next(tmp_path.iterdir())) if isinstance(each, Frame)]
    for frame, wanted in zip(frames, moments[13:], strict=True):
        assert frame.origin == wanted.frame.origin
        assert np.array_equal(frame.image, wanted.frame.image)


def test_old_losses_make_way_but_other_files_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(last_seconds, "RECORDINGS_KEPT", 2)
    (tmp_path / "0-notes").mkdir()
    for _ in range(3):
        lose(tmp_path, [moment(0)])
    assert len(list(tmp_path.iterdir())) == 3
    assert (tmp_path / "0-notes").is_dir()
