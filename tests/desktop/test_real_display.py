"""Capture, keys and the guard on a real X server."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from Xlib import X

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.core.geometry import Box
from screenbot.desktop.checks import quick_checks
from screenbot.desktop.session import open_desktop
from screenbot.desktop.systems import xauthority
from tests.support.display import bystander, eventually, hidden_display, program_or_skip

pytestmark = pytest.mark.browser

WINDOW, BOARD = Box(50, 50, 400, 400), Box(150, 150, 200, 200)
HOLD_A_KEY = """
import sys
from screenbot.desktop.session import open_desktop
with open_desktop(dry_run=False) as desktop:
    desktop.keyboard.down("left")
    exec(sys.stdin.readline())
"""


@pytest.fixture
def other():
    with hidden_display((900, 600), window_manager=False), bystander() as other:
        yield other


@pytest.fixture(params=[True, False], ids=["window manager", "bare"])
def either(request):
    with hidden_display((900, 600), window_manager=request.param), bystander() as other:
        yield other


def test_capture_gives_contiguous_bgr_of_the_covering_pixels(other):
    other.open_window(WINDOW, colour=0x102030)
    with open_desktop(dry_run=True) as desktop:
        frame = desktop.screen.grab(Box(48.5, 60, 10, 5))
        assert desktop.screen.bounds == Box(0, 0, 900, 600)
    assert (frame.origin, frame.image.shape) == ((48, 60), (5, 11, 3))
    assert frame.image.flags.c_contiguous
    assert frame.image[0, 1:3].tolist() == [[0, 0, 0], [0x30, 0x20, 0x10]]


@pytest.mark.parametrize("box", [Box(850, 0, 100, 100), Box(-1, 0, 9, 9), Box(5, 5, 0, 0)])
def test_a_region_off_the_screen_is_refused_by_name(other, box):
    with open_desktop(dry_run=True) as desktop, pytest.raises(BadInput, match="0,0,900,600"):
        desktop.screen.grab(box)


def test_keys_are_allowed_only_while_the_boards_window_has_the_focus(either):
    game, beside = either.open_window(WINDOW), either.open_window(Box(500, 50, 300, 300))
    with open_desktop(dry_run=True) as desktop:
        either.focus(game)
        assert desktop.guard.obstacle(BOARD) is None
        games_number = desktop.guard.focused_window()
        either.focus(beside)
        assert "Another window" in desktop.guard.obstacle(BOARD)
        assert desktop.guard.focused_window() != games_number
        either.close_window(beside)
        either.focus(game)
        assert desktop.guard.obstacle(BOARD) is None


def test_a_window_over_the_board_stops_keys_whichever_has_the_focus(either):
    game, dialog = either.open_window(WINDOW), either.open_window(Box(200, 200, 100, 100))
    with open_desktop(dry_run=True) as desktop:
        for window in (dialog, game):
            either.focus(window)
            assert desktop.guard.obstacle(BOARD)


def test_a_window_that_opens_or_moves_during_play_is_noticed(other):
    game = other.open_window(WINDOW)
    other.focus(game)
    with open_desktop(dry_run=True) as desktop:
        assert desktop.guard.obstacle(BOARD) is None
        notice = other.open_window(Box(200, 200, 100, 100))
        assert "on top" in desktop.guard.obstacle(BOARD)
        for window, is_clear in ((notice, True), (game, False)):
            window.configure(x=480)
            other.display.sync()
            assert (desktop.guard.obstacle(BOARD) is None) == is_clear


def test_with_no_window_manager_the_focus_follows_the_pointer(other):
    other.open_window(WINDOW)
    other.display.set_input_focus(X.PointerRoot, X.RevertToPointerRoot, X.CurrentTime)
    with open_desktop(dry_run=True) as desktop:
        other.move_pointer(100, 100)
        assert desktop.guard.obstacle(BOARD) is None
        other.move_pointer(700, 500)
        assert "No window" in desktop.guard.obstacle(BOARD)


@pytest.mark.parametrize("known_by", ["WINDOWID", "class"])
def test_our_terminal_is_never_the_game(either, monkeypatch, known_by):
    terminal = either.open_window(WINDOW, kind="XTerm" if known_by == "class" else "shell")
    either.focus(terminal)
    if known_by == "WINDOWID":
        monkeypatch.setitem(os.environ, "WINDOWID", str(terminal.id))
    else:
        monkeypatch.setattr(os, "isatty", lambda _: True)
    with open_desktop(dry_run=True) as desktop:
        assert "terminal" in desktop.guard.obstacle(BOARD)


def test_keys_arrive_and_a_corner_does_not_keep_one_down(other):
    other.focus(other.open_window(WINDOW))
    with open_desktop(dry_run=False) as desktop:
        assert not desktop.guard.stop_requested()
        desktop.keyboard.down("left")
        assert other.keys_down() == other.presses()[:1] == [other.code_of("Left")]
        other.move_pointer(899, 599)
        assert desktop.guard.stop_requested()
        desktop.keyboard.release_all()
        assert other.keys_down() == []


def test_a_dry_run_sends_nothing(other):
    other.focus(other.open_window(WINDOW))
    other.move_pointer(300, 300)
    with open_desktop(dry_run=True) as desktop:
        desktop.keyboard.down("left")
        desktop.keyboard.click(60, 60)
        assert other.keys_down() == other.presses() == []
    assert other.root.query_pointer().root_x == 300


@pytest.mark.parametrize(
    "ending", ["pass", "1 / 0", "import os; os._exit(3)", "SIGTERM", "SIGKILL"]
)
def test_no_exit_leaves_a_key_down(other, ending):
    command = [sys.executable, "-c", HOLD_A_KEY]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as bot:
        assert eventually(other.keys_down)
        if ending.startswith("SIG"):
            os.killpg(bot.pid, getattr(signal, ending))
        else:
            bot.communicate(ending.encode())
    assert eventually(lambda: not other.keys_down())


def test_a_layout_without_latin_letters_presses_their_places(other):
    program_or_skip("setxkbmap")
    place_of_z = other.code_of("z")
    subprocess.run(["setxkbmap", "ru"], check=True)
    with open_desktop(dry_run=False) as desktop:
        desktop.keyboard.down("z")
        assert other.keys_down() == [place_of_z]
        with pytest.raises(BadInput, match="layout has no '`' key"):
            desktop.keyboard.down("`")


@pytest.mark.parametrize("family", [xauthority.FAMILY_LOCAL, xauthority.FAMILY_ANY])
def test_a_cookie_with_no_display_number_is_accepted(other, family):
    path = Path(os.environ["XAUTHORITY"])
    [entry] = xauthority.unpack(path.read_bytes())
    entry = entry._replace(family=family, host=socket.gethostname().encode())
    path.write_bytes(xauthority.pack([entry]))
    with open_desktop(dry_run=False) as desktop:
        desktop.keyboard.down("up")
        assert other.keys_down() == [other.code_of("Up")]


@pytest.mark.parametrize("authority", ["missing", "empty"])
def test_it_needs_no_authority_file_and_no_tkinter(other, tmp_path, authority):
    other.display.set_access_control(X.DisableAccess)
    other.focus(other.open_window(WINDOW))
    (tmp_path / "empty").touch()
    (tmp_path / "tkinter.py").write_text("raise ImportError")
    variables = {"XAUTHORITY": str(tmp_path / authority), "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-c", HOLD_A_KEY]
    done = subprocess.run(command, input=b"", capture_output=True, env=os.environ | variables)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert other.presses() == [other.code_of("Left")]


def test_a_private_display_refuses_a_client_without_its_cookie(other, capsys):
    Path(os.environ["XAUTHORITY"]).unlink()
    with pytest.raises(ScreenbotError, match="XAUTHORITY"), open_desktop(dry_run=False):
        pass
    assert capsys.readouterr().out == ""


def test_a_black_screen_under_wayland_is_named(other, monkeypatch):
    with monkeypatch.context() as patch, open_desktop(dry_run=True) as desktop:
        quick_checks(desktop)
        patch.setenv("WAYLAND_DISPLAY", "wayland-0")
        with pytest.raises(ScreenbotError, match=r"Wayland.*--private"):
            quick_checks(desktop)
        other.open_window(WINDOW)  # a nested X server gives a true picture
        quick_checks(desktop)


def test_a_display_that_closes_gives_a_message():
    with hidden_display(window_manager=False), open_desktop(dry_run=False) as desktop:
        desktop.keyboard.down("left")
        [server] = [child for child in psutil.Process().children() if child.name() == "Xvfb"]
        server.terminate()
        assert eventually(lambda: server.status() == psutil.STATUS_ZOMBIE)
        for use in (desktop.screen.grab, desktop.guard.obstacle):
            with pytest.raises(ScreenbotError, match="closed"):
                use(BOARD)
