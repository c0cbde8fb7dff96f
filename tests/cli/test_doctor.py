import json
import os
import subprocess
import sys

import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.kernel_cache import SCRATCH_PREFIX
from screenbot.desktop.doctor import probe, probe_window
from screenbot.desktop.doctor.diagnosis import diagnose
from screenbot.desktop.key_sender import KeySender
from screenbot.desktop.screen import RealScreen
from tests.support.browser import browser_or_skip
from tests.support.display import hidden_display


def doctor(**variables):
    command = [sys.executable, "-m", "screenbot", "doctor", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert "Traceback" not in done.stderr
    checks = json.loads(done.stdout)["checks"]
    return done.returncode, {c["check"]: f"{c['verdict']}: {c['detail']}" for c in checks}


@pytest.mark.browser
@pytest.mark.parametrize(("window_manager", "scale"), [(True, "1"), (False, "2")])
def test_all_is_well_on_a_working_display(window_manager, scale):
    browser_or_skip()
    with hidden_display(window_manager=window_manager):
        code, said = doctor(QT_SCALE_FACTOR=scale)
    assert [text for text in said.values() if not text.startswith("ok")] == []
    assert code == 0
    assert {"display", "capture", "pointer", "keys", "browser", "kernels"} <= said.keys()


def test_with_no_display_the_rest_is_still_checked():
    code, said = doctor()
    assert code == 1
    assert said["display"].startswith("failed: There is no display")
    assert said["keys"] == "skipped: mend display first"
    assert said["kernels"].startswith("ok")


def test_broken_libraries_are_named_with_their_cures(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open')")
    code, said = doctor(PYTHONPATH=str(tmp_path), NUMBA_DISABLE_JIT="1")
    assert code == 1
    assert "apt install libgl1" in said["libraries"]
    assert "Unset NUMBA_DISABLE_JIT" in said["kernels"]


def test_a_kernel_cache_that_will_not_last_is_named(tmp_path):
    _, said = doctor(NUMBA_CACHE_DIR=str(tmp_path / f"{SCRATCH_PREFIX}1"))
    assert "nowhere to keep them" in said["kernels"]


def wallpaper(screen, box):
    return Frame(np.full((int(box.height), int(box.width), 3), 90, np.uint8))


def halved(sender, x, y, move=KeySender.move_pointer):
    move(sender, x / 2 + 100, y / 2 + 100)


@pytest.mark.browser
@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ("capture", (RealScreen, "grab", wallpaper)),
        ("pointer", (KeySender, "move_pointer", halved)),
        ("keys", (KeySender, "send", lambda *_, **__: None)),
    ],
)
def test_each_silent_fault_is_found(monkeypatch, check, fault):
    monkeypatch.setattr(*fault)
    with hidden_display():
        failed = [finding.check for finding in diagnose() if finding.verdict == "failed"]
    assert [name for name in failed if name != "browser"] == [check]


def test_the_card_is_found_under_a_colour_profile_and_scaling():
    screen = np.zeros((700, 900, 3), np.uint8)
    screen[10:40, 10:40] = probe_window.BORDER_COLOUR
    screen[100:580, 50:770] = probe_window.card().repeat(2, 0).repeat(2, 1) + 12
    assert probe.find_card(Frame(screen, origin=(-900, 0))) == (Box(-850, 100, 720, 480), 12)
