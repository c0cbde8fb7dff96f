import numpy as np
import pytest

from screenbot.calibrate.fit import Hints
from screenbot.calibrate.watching import collect, watch_and_fit
from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.games import game_of
from tests.support.fakes import FakeClock
from tests.vision.locate.scenes import Scene, error_of

SNAKE = game_of("snake")
SCENE = Scene("snake", Grid(Box(80, 100, 408, 360), 17, 15))
BLANK = np.full((640, 900, 3), 255, np.uint8)
TICK_SECONDS = 0.1


class Film:
    """A screen that shows one picture a tick, round and round."""

    bounds = Box(0, 0, 900, 640)

    def __init__(self, images):
        self.images, self.clock = images, FakeClock()

    def grab(self, box):
        now = self.clock.now()
        return Frame(self.images[int(now / TICK_SECONDS) % len(self.images)], now).cropped(box)


def life(scene=SCENE, ticks=8):
    return [frame.image for frame in scene.frames(ticks, played=False)]


def watch(film, until=20.0, stopped=lambda: False, report=lambda _: None):
    base = SNAKE.profile_type(game="snake")
    return watch_and_fit(
        SNAKE, film, film.clock, base, Hints(), until=until, report=report, stopped=stopped
    )[0]


def test_a_running_game_is_calibrated_within_a_second():
    film = Film(life(ticks=12))
    assert error_of(watch(film).grid, SCENE.grid) <= 1
    assert film.clock.now() < 1


def test_it_waits_through_reloads_and_says_what_is_missing():
    reports = []
    film = Film([BLANK] * 12 + life(ticks=5))
    assert error_of(watch(film, report=reports.append).grid, SCENE.grid) <= 1
    assert "Start the game" in reports[0]


def test_it_gives_up_at_the_time_given():
    film = Film([BLANK])
    with pytest.raises(Unsure, match="Start the game"):
        watch(film, until=3.0)
    assert film.clock.now() == pytest.approx(3, abs=0.1)


def test_it_stops_when_asked():
    film = Film([BLANK])
    with pytest.raises(Unsure):
        watch(film, stopped=lambda: film.clock.now() > 0.2)
    assert film.clock.now() < 0.3


def test_collect_keeps_each_picture_once():
    film = Film(life())
    frames = collect(film, film.clock, 0.45)
    assert len(frames) == 5
    assert all(
        np.array_equal(f.image, image) for f, image in zip(frames, film.images, strict=False)
    )
