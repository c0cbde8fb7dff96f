import numpy as np

from screenbot.calibrate import history as reel_module
from screenbot.calibrate.history import ScreenHistory
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from tests.vision.locate.scenes import Scene

SCENE = Scene("snake", Grid(Box(333, 101, 204, 180), 17, 15))


def reel_of(frames):
    history = ScreenHistory()
    for frame in frames:
        history.add(frame)
    return history


def test_frames_come_back_as_they_went_in():
    frames = [Frame(f.image, f.time, (-900, 7)) for f in SCENE.changed(clutter=True).frames(6)]
    for kept, frame in zip(reel_of(frames).latest(), frames, strict=True):
        assert np.array_equal(kept.image, frame.image)
        assert (kept.time, kept.origin) == (frame.time, frame.origin)


def test_a_repeated_picture_is_no_news():
    frame, history = SCENE.frames(1)[0], ScreenHistory()
    assert history.add(frame)
    assert not history.add(Frame(frame.image.copy()))
    assert len(history) == 1


def test_a_screen_of_another_size_starts_afresh():
    frames = SCENE.frames(4)
    assert len(reel_of([*frames, frames[0].cropped(Box(0, 0, 640, 480))])) == 1


def test_old_pictures_go_but_their_changes_stay(monkeypatch):
    frames = SCENE.frames(12)
    whole = reel_of(frames).evidence()
    monkeypatch.setattr(reel_module, "MOST_BYTES", 1)
    history = reel_of(frames)
    assert len(history) == 3
    assert np.array_equal(history.evidence().moved.bounds, whole.moved.bounds)


def test_clips_show_the_board_between_banners():
    frames = SCENE.frames(12)
    banner = Frame(255 - frames[0].image)
    longest, last = reel_of([*frames[:8], banner, *frames[8:]]).clips(SCENE.grid)
    for clip, originals in ((longest, frames[:8]), (last, frames[8:])):
        assert clip[0].box.contains(SCENE.grid.box)
        for kept, frame in zip(clip, originals, strict=True):
            assert np.array_equal(kept.image, frame.cropped(kept.box).image)


def test_a_scene_too_long_for_one_clip_is_also_given_thinned_out(monkeypatch):
    monkeypatch.setattr(reel_module, "MOST_CLIP_FRAMES", 4)
    frames = SCENE.frames(12)
    *_, thinned = reel_of(frames).clips(SCENE.grid)
    assert [frame.time for frame in thinned] == [frame.time for frame in frames[::3]]


def test_a_backdrop_of_moving_specks_is_kept_once_a_second():
    history, chance = reel_of([]), np.random.default_rng(0)
    for n in range(21):
        image = np.zeros((800, 1280, 3), np.uint8)
        for x, y in chance.integers(0, (1270, 790), (60, 2)):
            image[y : y + 6, x : x + 6] = 255
        history.add(Frame(image, 1 + n / 8))
    assert len(history) == 3
