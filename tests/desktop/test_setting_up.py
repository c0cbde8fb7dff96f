"""The parts that need no display: the environment, addresses, cookies and the watchdog."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.desktop.environment import child_environment
from screenbot.desktop.programs.browser import page_address
from screenbot.desktop.programs.installed_browser import find_browser
from screenbot.desktop.programs.watchdog import Chore, chores_left, start_watchdog
from screenbot.desktop.session import open_desktop
from screenbot.desktop.systems import xauthority

fields = st.binary(max_size=20)
entries = st.builds(xauthority.Entry, st.integers(0, 65535), fields, fields, fields, fields)


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "DISPLAY is not set"),
        ({"WAYLAND_DISPLAY": "wayland-0"}, "Wayland"),
        ({"DISPLAY": "not a display"}, "Cannot open the display 'not a display'"),
    ],
)
@pytest.mark.linux
def test_a_missing_display_is_explained(monkeypatch, variables, cause):
    monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ScreenbotError, match=cause), open_desktop(dry_run=False):
        pass


def test_children_do_not_inherit_opencvs_folders(monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", os.pathsep.join(["/env/cv2/../../lib64", "/mine", ""]))
    monkeypatch.setenv("QT_QPA_PLATFORM_PLUGIN_PATH", "/env/cv2/qt/plugins")
    assert child_environment()["LD_LIBRARY_PATH"] == "/mine"
    assert "QT_QPA_PLATFORM_PLUGIN_PATH" not in child_environment()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("https://example.com/a?b=c", "https://example.com/a?b=c"),
        ("example.com/snake", "https://example.com/snake"),
        ("localhost:8000", "http://localhost:8000"),
        ("file:///games/snake.html", "file:///games/snake.html"),
    ],
)
def test_addresses_as_people_type_them(typed, address):
    assert page_address(typed) == address


@pytest.mark.parametrize("typed", ["", "ftp://example.com", "http://", "http://[", "./gone.html"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(BadInput, match="not a web address"):
        page_address(typed)


def test_a_missing_browser_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("SCREENBOT_BROWSER", str(tmp_path / "absent"))
    with pytest.raises(ScreenbotError, match="not a program"):
        find_browser()
    monkeypatch.delenv("SCREENBOT_BROWSER")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ScreenbotError, match="apt install chromium"):
        find_browser()


@given(st.lists(entries, min_size=1, max_size=4))
def test_an_authority_file_round_trips_and_may_be_cut_short(written):
    data = xauthority.pack(written)
    assert xauthority.unpack(data) == written
    assert xauthority.unpack(data[:-1]) == written[:-1]


def test_another_displays_cookie_is_not_borrowed():
    entry = xauthority.Entry(xauthority.FAMILY_LOCAL, b"here", b"1", xauthority.MAGIC_COOKIE, b"x")
    assert xauthority.spelt_out([entry], b"here", b"0") == [entry]
    assert xauthority.spelt_out([entry], b"there", b"1") == [entry]


def test_chores_are_undone_newest_first():
    told = [(True, "folder", "a"), (True, "key", "z"), (True, "process", "7"), (False, "key", "z")]
    left = chores_left(json.dumps(line).encode() for line in told)
    assert left == [(Chore.END_PROCESS, "7"), (Chore.REMOVE_FOLDER, "a")]


def test_the_watchdog_does_only_what_is_left(tmp_path):
    with start_watchdog() as watchdog:
        for name in ("left", "lapsed"):
            (tmp_path / name).mkdir()
            watchdog.note(Chore.REMOVE_FOLDER, str(tmp_path / name))
        watchdog.forget(Chore.REMOVE_FOLDER, str(tmp_path / "lapsed"))
    assert [path.name for path in tmp_path.iterdir()] == ["lapsed"]
