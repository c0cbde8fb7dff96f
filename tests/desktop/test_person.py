"""Seeing what the person presses: on a real X server, and on fakes of Windows and macOS."""

import subprocess
import sys
import threading
import time
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import pytest

from screenbot.core.geometry import Box
from screenbot.desktop import gestures
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.person import watch_person
from screenbot.desktop.systems import macos, win32, x11_input
from screenbot.desktop.systems.polled_input import Poller
from screenbot.live.devices import real_devices
from tests.support.display import bystander, eventually, hidden_display, program_or_skip


@pytest.fixture(scope="module")
def other():
    program_or_skip("xdotool")
    with hidden_display((900, 600), window_manager=False), bystander() as other:
        other.focus(other.open_window(Box(50, 50, 400, 400)))
        yield other


def xdotool(words):
    subprocess.run(["xdotool", *words.split()], check=True)


def seen_before_f2(person):
    """Presses come in order, so a last one shows that all the others have come."""
    xdotool("key F2")
    seen = []
    assert eventually(lambda: seen.extend(person.gestures()) or (seen and seen[-1].key == "f2"))
    return seen[:-1]


@pytest.mark.browser
def test_instant_keys_and_clicks_are_seen_and_text_is_not_named(other):
    threads = threading.active_count()
    with real_devices(dry_run=False) as devices:
        began = devices.clock.now()
        xdotool("key --delay 0 Return r r q ctrl+r alt+n super+p Left")
        xdotool("mousemove 120 130 click --delay 0 4 click --delay 0 1 click --delay 0 3")
        seen = seen_before_f2(devices.person)
        assert all(began - 1 < gesture.time <= devices.clock.now() for gesture in seen)
        assert devices.person.gestures() == []
    assert [g.key for g in seen[:-2]] == ["enter", "r", "r", *[None] * 7, "left"]
    assert [(g.key, g.click) for g in seen[-2:]] == [(None, (120, 130)), (None, None)]
    assert threading.active_count() <= threads


@pytest.mark.browser
def test_our_own_keys_clicks_and_repeats_are_left_out(other):
    with real_devices(dry_run=False) as devices:
        keyboard = devices.keyboard
        for key in ("space", "!", "space", "shift"):
            keyboard.down(key)
            keyboard.up(key)
        keyboard.click(100, 100)
        keyboard.scroll(100, 100, 1)
        keyboard.down("down")
        assert eventually(lambda: other.presses().count(other.code_of("Down")) > 3)
        keyboard.up("down")
        xdotool("key space Down click --delay 0 1")
        seen = [gesture.key or gesture.click for gesture in seen_before_f2(devices.person)]
    assert seen == ["space", "down", (100, 100)]


@pytest.mark.browser
@pytest.mark.parametrize("dry_run", [True, False], ids=["dry run", "no RECORD"])
def test_where_nobody_is_watched_nothing_is_reported(other, monkeypatch, dry_run):
    connect = x11_input.connect
    without_record = Mock(side_effect=lambda: SimpleNamespace(display=connect().display))
    monkeypatch.setattr(x11_input, "connect", without_record)
    with real_devices(dry_run=dry_run) as devices:
        xdotool("key r")
        assert devices.person.gestures() == []
    assert without_record.called != dry_run


def test_only_the_newest_gestures_are_kept():
    log = gestures.GestureLog(gestures.OwnPresses(), {1: "q"})
    for when in range(1000):
        log.key(1, when, shortcut=False, own_since=0)
    kept = [(gesture.time, gesture.key) for gesture in log.gestures()]
    assert kept == [(when, None) for when in range(1000 - gestures.GESTURES_KEPT, 1000)]


def test_a_press_of_ours_that_never_showed_lapses():
    own = gestures.OwnPresses()
    own.expect(5)
    assert not own.claim(5, since=time.perf_counter() + 1)


CODES = {
    "win32": {"r": 0x52, "q": 0x51, "ctrl": 0x11, "shift": 0x10, "shiftleft": 0xA0},
    "darwin": {"r": 0x0F, "q": 0x0C, "ctrl": 0x3B, "shift": 0x38, "shiftleft": 0x38},
}


@pytest.fixture(params=list(CODES))
def polled(request, monkeypatch):
    """A platform on which the keys named in `down` are down."""
    codes, down = CODES[request.param], set()

    def is_down(code):
        return any(codes.get(name) == code for name in down)

    def cursor(out):
        out[0].x, out[0].y = -30, 40

    user32 = Mock(
        GetAsyncKeyState=lambda code: -0x8000 * ("button" in down if code == 1 else is_down(code)),
        GetSystemMetrics=lambda _: 0,
        GetCursorPos=cursor,
    )
    quartz = MagicMock(
        CGEventSourceKeyState=lambda _, code: is_down(code),
        CGEventSourceButtonState=lambda _, number: number == 0 and "button" in down,
        CGEventGetLocation=lambda _: SimpleNamespace(x=-30.0, y=40.0),
    )
    mapping = SimpleNamespace(keyboardMapping=dict(codes))
    gui = Mock(platformModule=mapping, isShiftCharacter=str.isupper)
    monkeypatch.setattr(sys, "platform", request.param)
    monkeypatch.setitem(sys.modules, "pyautogui", gui)
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setitem(sys.modules, "objc", SimpleNamespace(autorelease_pool=nullcontext))
    monkeypatch.setattr(win32, "library", lambda _: user32)
    state = win32.Win32Input(user32) if request.param == "win32" else macos.MacInput(quartz)
    return SimpleNamespace(down=down, state=state, sender=KeySender(), quartz=quartz, user32=user32)


def test_polling_reports_each_press_of_the_persons_once(polled):
    sender = polled.sender
    log = gestures.GestureLog(sender.own, sender.names_by_code(gestures.TELLING_KEYS))
    poller = Poller(polled.state, log)

    def seen(*steps):
        for step in steps:
            polled.down.clear()
            polled.down.update(step.split())
            poller.poll()
        return [gesture.key or gesture.click for gesture in log.gestures()]

    assert seen("r", "r", "q", "ctrl", "ctrl r", "button", "") == ["r", *[None] * 3, (-30, 40)]
    sender.send("r", down=True)
    sender.send("shiftleft", down=True)
    sender.click(1, 2)
    assert seen("r shift shiftleft button", "r", "") == []
    assert seen("r") == ["r"]


def test_a_thread_does_the_polling(polled):
    with watch_person(polled.sender) as person:
        polled.down.add("r")
        seen = []
        assert eventually(lambda: seen.extend(person.gestures()) or seen)
    assert [gesture.key for gesture in seen] == ["r"]


def test_a_system_that_refuses_does_not_stop_play(polled):
    polled.user32.GetAsyncKeyState = polled.quartz.CGEventSourceKeyState = Mock(side_effect=OSError)
    with watch_person(polled.sender) as person:
        assert person.gestures() == []
