import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box
from screenbot.desktop.programs.browser import open_browser
from screenbot.desktop.programs.private_display import private_display
from screenbot.desktop.session import open_desktop
from tests.support.browser import browser_or_skip
from tests.support.display import eventually, hidden_display, program_or_skip

pytestmark = pytest.mark.browser

OPEN_EVERYTHING = """
import sys
from screenbot.desktop.programs.browser import open_browser
from screenbot.desktop.programs.private_display import private_display
with private_display(hidden=True), open_browser(sys.argv[1], bundled=True):
    print(flush=True)
    input()
"""
GREEN_ON_A_KEY = """
<body onkeydown="square.style.background = 'lime'">
<div id="square" style="position: fixed; inset: 40%; background: red">
"""


@pytest.fixture
def page(tmp_path):
    browser_or_skip()
    path = tmp_path / "a page.html"
    path.write_text(GREEN_ON_A_KEY)
    return str(path)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_environment_is_pointed_at_it_and_then_put_back(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "absent")
    with hidden_display(window_manager=False) as display:
        assert (os.environ["DISPLAY"], display.visible) == (display.name, False)
        assert "WAYLAND_DISPLAY" not in os.environ
        authority = Path(os.environ["XAUTHORITY"])
    assert (os.environ.get("DISPLAY"), os.environ["WAYLAND_DISPLAY"]) == (None, "absent")
    assert not authority.exists()


def test_on_a_desktop_it_shows_in_a_window_that_fits():
    program_or_skip("Xephyr")
    with hidden_display((900, 580)) as desktop, private_display((640, 900)) as nested:
        assert nested.visible
        assert nested.name != desktop.name
        with open_desktop(dry_run=True) as inside:
            assert inside.screen.bounds == Box(0, 0, 640, 480)


def test_a_stale_display_variable_gives_a_hidden_display(monkeypatch):
    program_or_skip("Xvfb")
    monkeypatch.setenv("DISPLAY", "not a display")
    with private_display(window_manager=False) as display:
        assert not display.visible


@pytest.mark.linux
def test_with_no_server_installed_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ScreenbotError, match="apt install xvfb"), private_display():
        pass


@pytest.mark.parametrize("window_manager", [True, False])
def test_a_page_opens_within_a_small_screen_with_the_keyboard_focus(page, window_manager):
    board = Box(380, 280, 40, 40)  # mid-screen, so the window must fit the screen
    with (
        hidden_display((800, 600), window_manager),
        open_browser(page, bundled=True),
        open_desktop(dry_run=False) as desktop,
    ):

        def colour():
            return desktop.screen.grab(board).image[0, 0].tolist()

        assert eventually(lambda: colour() == [0, 0, 255])
        assert desktop.guard.obstacle(board) is None
        desktop.keyboard.down("z")
        assert eventually(lambda: colour() == [0, 255, 0])


def test_nothing_outlives_a_kill(page, tmp_path_factory):
    program_or_skip("Xvfb")
    scratch = tmp_path_factory.mktemp("t")  # short, as Chromium puts a socket in it
    with subprocess.Popen(
        [sys.executable, "-c", OPEN_EVERYTHING, page],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
    ) as bot:
        assert bot.stdout.readline()
        children = psutil.Process(bot.pid).children(recursive=True)
        assert len(list(scratch.glob("screenbot-*"))) == 2
        bot.kill()
    assert eventually(lambda: all(map(is_gone, children)))
    assert [path for path in scratch.iterdir() if path.is_dir()] == []
