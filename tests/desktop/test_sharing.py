"""A bot that is suspended, a second bot, and a screen that shows nothing."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from unittest.mock import Mock

import numpy as np
import psutil
import pytest

from screenbot.core.devices import Frame
from screenbot.core.errors import ScreenbotError
from screenbot.desktop import sole_player
from screenbot.desktop.doctor import probe
from screenbot.desktop.keyboard import RealKeyboard
from screenbot.desktop.session import open_desktop
from tests.support.display import bystander, eventually, hidden_display

OBEY = """
import sys
from screenbot.desktop.session import open_desktop
with open_desktop(dry_run=False) as desktop:
    for line in sys.stdin:
        print(eval(line), flush=True)
"""


@pytest.fixture
def other():
    with hidden_display((300, 200), window_manager=False), bystander() as other:
        yield other


@contextmanager
def bot_holding_a_key():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OBEY], text=True, **pipes) as bot:
        try:
            ask(bot, "desktop.keyboard.down('down')")
            yield bot
        finally:
            bot.kill()


def ask(bot, code):
    print(code, file=bot.stdin, flush=True)
    return bot.stdout.readline().strip()


@pytest.mark.browser
def test_a_suspended_bot_holds_no_key_and_can_press_it_again(other):
    with bot_holding_a_key() as bot:
        for stop in (signal.SIGTSTP, signal.SIGSTOP, signal.SIGSTOP, signal.SIGTSTP):
            assert other.keys_down() == [other.code_of("Down")]
            bot.send_signal(stop)
            assert eventually(lambda: psutil.Process(bot.pid).status() == psutil.STATUS_STOPPED)
            if stop == signal.SIGSTOP:
                eventually(lambda: not other.keys_down())
            assert other.keys_down() == []
            bot.send_signal(signal.SIGCONT)
            assert eventually(lambda: ask(bot, "desktop.keyboard._held") == "set()")
            ask(bot, "desktop.keyboard.down('down')")
        assert ask(bot, "desktop.person.gestures()") == "[]"


def test_a_signal_in_the_middle_of_a_key_waits_for_its_end():
    sent = []

    def send(key, down):
        if down:
            keyboard.when_idle(keyboard.release_all)
        sent.append((key, down))

    keyboard = RealKeyboard(Mock(send=send), Mock())
    keyboard.down("left")
    assert sent == [("left", True), ("left", False)]


@pytest.mark.browser
def test_a_second_bot_is_refused_until_the_first_is_dead(other, monkeypatch):
    def is_free(dry_run=False):
        try:
            with open_desktop(dry_run=dry_run):
                return True
        except ScreenbotError:
            return False

    with bot_holding_a_key() as bot, monkeypatch.context() as patch:
        patch.setenv("DISPLAY", os.environ["DISPLAY"] + ".0")
        with (
            pytest.raises(ScreenbotError, match=rf"process {bot.pid}\).*--private") as refusal,
            open_desktop(dry_run=False),
        ):
            pass
        assert refusal.value.exit_code == 1
        assert is_free(dry_run=True)
        with hidden_display((300, 200), window_manager=False):
            assert is_free()
    assert eventually(is_free)
    assert is_free()


def test_elsewhere_a_file_is_locked(monkeypatch, tmp_path):
    monkeypatch.setattr(sole_player, "uses_x11", lambda: False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for _ in range(2):
        with (
            sole_player.sole_player(),
            pytest.raises(ScreenbotError, match=f"process {os.getpid()}"),
            sole_player.sole_player(),
        ):
            pass


@pytest.mark.parametrize(
    ("shade", "said"), [(0, "black.*Wayland.*Screen Recording.*locked"), (90, "covers it")]
)
def test_the_doctor_names_the_causes_of_a_black_capture(monkeypatch, shade, said):
    monkeypatch.setattr(probe, "PAINT_SECONDS", 0)
    monkeypatch.setattr(probe, "on_wayland", lambda: False)
    desktop = Mock()
    desktop.screen.grab.return_value = Frame(np.full((9, 9, 3), shade, np.uint8))
    with pytest.raises(ScreenbotError, match=said):
        probe.Probe(desktop, Mock(), Mock(), Mock()).capture()
