"""`screenbot coach` over real Chromium."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from screenbot.desktop.screen import RealScreen
from tests.support.browser import game_page
from tests.support.display import bystander, eventually, hidden_display
from tests.support.follower import follow, marked_cells

pytestmark = pytest.mark.browser

KEYS = {"left": "ArrowLeft", "right": "ArrowRight", "soft_drop": "ArrowDown"}
KEYS |= {"rotate_cw": "KeyX", "hard_drop": "Space", "hold": "KeyC"}
COUNT_KEYS = "window.keysSeen = 0; addEventListener('keydown', () => keysSeen++)"
MOST_PIECES = 40


@pytest.fixture(scope="module")
def page():
    with hidden_display(), game_page(headless=False) as page:
        page.page.add_init_script(COUNT_KEYS)
        yield page


@contextmanager
def coach(folder, *flags):
    command = [sys.executable, "-m", "screenbot", "coach", "--json", *flags]
    with (
        (log := folder / "stderr").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            yield process, log.read_text
        finally:
            process.kill()


def test_its_marks_alone_lead_to_lines_and_it_takes_no_input(page, tmp_path):
    grid = page.open("tetris", "gravity_ms=500&again_ms=500", clock="real").grid()
    with bystander() as person, closing(RealScreen()) as screen:
        focus, pressed = person.display.get_input_focus().focus, []
        with coach(tmp_path, "--game", "tetris") as (process, said):
            assert eventually(lambda: marked_cells(screen, grid)[1]), said()
            target = min(eventually_marked(screen, grid))
            x, y = map(round, grid.cell_box(target).centre)
            under = person.root.translate_coords(person.root, x, y // 2 * 2).child
            assert not under.get_attributes().override_redirect  # so a click goes to the game
            assert person.display.get_input_focus().focus == focus

            def press(action):
                pressed.append(action)
                page.page.keyboard.press(KEYS[action], delay=40)

            def is_done():
                return (truth := page.truth())["score"] >= 3 or truth["pieces"] > MOST_PIECES

            follow(screen, grid, press, is_done)
            process.send_signal(signal.SIGINT)
            result = json.load(process.stdout)
        assert page.truth()["score"] >= 3
        assert (result["missed_keys"], page.page.evaluate("keysSeen")) == (0, len(pressed))
        assert eventually(lambda: marked_cells(screen, grid) == [set(), set()])


def eventually_marked(screen, grid):
    target = set()
    assert eventually(lambda: target.update(marked_cells(screen, grid)[1]) or target)
    return target


def test_advice_can_go_to_the_terminal(page, tmp_path):
    grid = page.open("snake", "wrap=1&wait=0&tick_ms=200", clock="real").grid()
    with (
        coach(tmp_path, "--game", "snake", "--terminal") as (_, said),
        closing(RealScreen()) as screen,
    ):
        assert eventually(lambda: "Advice: " in said()), said()
        assert marked_cells(screen, grid) == [set(), set()]
