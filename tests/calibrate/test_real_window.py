"""The real window on a private display, worked with real mouse and key events."""

import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import pytest
from Xlib import X
from Xlib.ext import xtest

from screenbot import load_profile
from screenbot.calibration_window.controls import Controls
from screenbot.calibration_window.drawing import DOUBTFUL, GOOD, LIT
from screenbot.calibration_window.editor import Editor
from screenbot.calibration_window.window import window_place
from screenbot.core.geometry import Box
from screenbot.desktop.screen import RealScreen
from tests.support.display import PATIENCE_SECONDS, bystander, eventually, hidden_display
from tests.support.toy import GAME, GRID, PROFILE, screenshot

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("toy")]

STILL_SECONDS, FRAME_PIXELS = 0.5, 30
WITH_THE_TOY = """
from screenbot.cli import calibrating, main
from screenbot.games import GAME_MODULES
from tests.support import toy
GAME_MODULES["toy"] = toy.__name__
calibrating.best_guess = lambda *arguments: toy.GRID
shots = [toy.screenshot(2), toy.screenshot(None)]  # the first capture shows no game
calibrating._watch = lambda *arguments, **options: ([shots.pop()], None)
main()
"""


class Person:
    """Finds things in the window by the same layout that draws them.

    A key can overtake a click, so each step waits for its own effect.
    """

    def __init__(self, hands, screen, is_live):
        self.hands, self.screen = hands, screen
        editor = Editor(GAME, [screenshot(2)], PROFILE, GRID)
        self.layout = Controls(editor, window_place(screen.bounds)[1], is_live=is_live)

    def picture(self):
        return self.screen.grab(self.screen.bounds).image

    def sees_a_good_reading(self):
        return self.sees(GOOD)

    def sees(self, colour):
        return cv2.inRange(self.picture(), tuple(n - 20 for n in colour), colour).any()

    def sees_the_window_in_place(self):
        """It is shown first, and is only then sized, moved and drawn again."""
        before, place = self.picture(), window_place(self.screen.bounds)[0]
        time.sleep(STILL_SECONDS)
        if isinstance(self.hands.display.get_input_focus().focus, int):
            return False
        box = self.window_box()
        placed = abs(box.width - place.width) <= 1 and place.grown(FRAME_PIXELS).contains(box)
        return placed and (self.picture() == before).all()

    def window_box(self):
        window = self.hands.display.get_input_focus().focus
        corner, size = self.hands.root.translate_coords(window, 0, 0), window.get_geometry()
        return Box(corner.x, corner.y, size.width, size.height)

    def on_screen(self, point):
        window = self.window_box()
        scale = window.height / self.layout.size[1]
        return round(window.left + point[0] * scale), round(window.top + point[1] * scale)

    def button(self, label):
        return next(box for button, box in self.layout.buttons() if button.label.startswith(label))

    def sees_lit(self, label):
        box = self.button(label)
        x, y = self.on_screen((box.left + 3, box.top + 3))
        return tuple(self.picture()[y, x]) == LIT

    def drag(self, start, end, times=1):
        events = []
        for point, event in ((start, X.ButtonPress), (end, X.ButtonRelease)):
            x, y = self.on_screen(point)
            events += [{"event_type": X.MotionNotify, "x": x, "y": y}]
            events += [{"event_type": event, "detail": 1}]
        self._act(events * times)

    def drag_on_screenshot(self, start, end):
        assert eventually(self.sees_a_good_reading)
        self.drag(*(self.layout.viewport.to_window(*point) for point in (start, end)))
        assert eventually(self.sees_a_good_reading)

    def select(self, label):
        self.drag(*[self.button(label).centre] * 2)
        assert eventually(lambda: self.sees_lit(label))

    def choose_key(self, label, keysym_name):
        self.select(label)
        self.press(keysym_name)
        assert eventually(lambda: not self.sees_lit(label))

    def press(self, keysym_name):
        code = self.hands.code_of(keysym_name)
        self._act([{"event_type": event, "detail": code} for event in (X.KeyPress, X.KeyRelease)])

    def _act(self, events):
        before = self.picture()
        for event in events:
            xtest.fake_input(self.hands.display, **event)
        self.hands.display.sync()
        assert eventually(lambda: (self.picture() != before).any())


@contextmanager
def calibrating(folder, size, is_live=False):
    cv2.imwrite(str(folder / "shot.png"), screenshot(2).image)
    call = ["calibrate", "--game", "toy", "--output", folder / "made.toml"]
    call += [] if is_live else ["--from", folder]
    with hidden_display(size), bystander() as hands, closing(RealScreen()) as screen:
        root = Path(__file__).parents[2]
        with subprocess.Popen([sys.executable, "-c", WITH_THE_TOY, *call], cwd=root) as process:
            try:
                person = Person(hands, screen, is_live)
                assert eventually(lambda: person.sees(DOUBTFUL if is_live else GOOD))
                assert eventually(person.sees_the_window_in_place)
                assert screen.bounds.contains(person.window_box())
                yield person, process
            finally:
                process.kill()


@pytest.mark.parametrize("size", [(800, 600), (1920, 1200)], ids=str)
def test_a_person_corrects_and_saves_a_profile(tmp_path, size):
    with calibrating(tmp_path, size) as (person, process):
        person.drag_on_screenshot((80, 70), (80, 73))
        person.choose_key("hard drop", "Up")
        person.drag_on_screenshot(*[GRID.cell_box((5, 2)).centre] * 2)
        person.select("next")
        person.drag_on_screenshot((140, 30), (180, 60))
        person.press("Return")
        assert process.wait(PATIENCE_SECONDS) == 0
    profile = load_profile(tmp_path / "made.toml")
    assert (profile.board.top, profile.board.height) == pytest.approx((30, 43), abs=1)
    assert profile.panels["next"].box.centre == pytest.approx((160, 45), abs=1)
    assert profile.keys["hard_drop"] == "up"
    assert profile.description == "(5, 2)@"


def test_the_window_comes_back_with_new_frames_and_the_persons_keys(tmp_path):
    with calibrating(tmp_path, (800, 600), is_live=True) as (person, process):
        person.choose_key("left", "a")
        person.press("c")
        assert eventually(lambda: not person.sees(DOUBTFUL) and not person.sees(GOOD))
        assert eventually(person.sees_a_good_reading)
        assert eventually(person.sees_the_window_in_place)
        person.press("Return")
        assert process.wait(PATIENCE_SECONDS) == 0
    profile = load_profile(tmp_path / "made.toml")
    assert (profile.grid, profile.keys, profile.seek_keys) == (GRID, {"left": "a"}, True)


def test_a_double_click_is_two_clicks(tmp_path):
    with calibrating(tmp_path, (1280, 800)) as (person, process):
        person.drag(*[person.button("more").centre] * 2, times=2)
        person.select("next")
        person.press("Return")
        assert process.wait(PATIENCE_SECONDS) == 0
    assert load_profile(tmp_path / "made.toml").grid.cols == GRID.cols + 2


def test_escape_saves_nothing(tmp_path):
    with calibrating(tmp_path, (1280, 800)) as (person, process):
        person.press("Escape")
        assert process.wait(PATIENCE_SECONDS) == 1
    assert not (tmp_path / "made.toml").exists()
