import errno
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from screenbot import BadInput, ScreenbotError, load_profile, save_profile
from screenbot.core.profile import Area, Board, Profile, Restart
from screenbot.storage.profile_reading import parse_profile
from screenbot.storage.profile_writing import profile_text

pytestmark = pytest.mark.usefixtures("toy")
with_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

TEXT = """\
# my café game
format = 1
game = "toy"

[board]
left = 40  # measured twice
top = 30
width = 80
height = 40
columns = 8
rows = 4

[keys]
left = "left"
hard_drop = "space"
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "jeu é.toml"
    path.write_text(TEXT, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.upper().encode(),
        TEXT.replace('"left"', '"ArrowLeft"').replace('"space"', '"Spacebar"').encode(),
        TEXT.replace("hard_drop", "hardDrop").encode(),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "capitals", "browser names", "camel case"],
)
def test_a_profile_opens_however_an_editor_saved_it(path, data):
    path.write_bytes(data)
    assert load_profile(path) == parse_profile(TEXT)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("columns", "colums", "'board.colums'. Did you mean 'columns'"),
        ("rows = 4", "rows = 4\nRows = 5", "'board.rows' is given twice"),
        ("game =", "gmae =", "Did you mean 'game'"),
        ("hard_drop", "hard_dorp", "Did you mean 'hard_drop'"),
        ('"space"', '"spcae"', "Did you mean 'space'"),
        ('"space"', '"left"', "both on 'left'"),
        ("format = 1", "format = 2", "Upgrade screenbot"),
        ("rows = 4", "rows = 4000", "board.rows is 4000"),
        ("rows = 4", "", "board.rows is missing"),
        ("top = 30", "top = nan", "board.top"),
        ("top = 30", "top = 30,5", "line 7"),
    ],
)
def test_a_fault_is_named_with_its_cure(path, right, wrong, message):
    path.write_text(TEXT.replace(right, wrong), encoding="utf-8")
    with pytest.raises(BadInput, match=message):
        load_profile(path)


def test_saving_keeps_comments_and_changes_only_what_differs(path):
    profile = load_profile(path)
    moved = profile.changed(board=profile.board.model_copy(update={"left": 41.5}))
    save_profile(moved, path, overwrite=True)
    saved = path.read_text(encoding="utf-8")
    assert saved.startswith(TEXT.replace("left = 40", "left = 41.5"))
    assert load_profile(path) == moved


def test_saving_never_overwrites_unasked(path, toy):
    with pytest.raises(BadInput, match="already exists"):
        save_profile(toy.PROFILE, path)
    assert path.read_text(encoding="utf-8") == TEXT


def test_a_full_disk_leaves_the_old_profile_whole(path, toy, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ScreenbotError, match="the disk is full"):
        save_profile(toy.PROFILE, path, overwrite=True)
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == [TEXT]


places, lengths = st.floats(-5000, 5000), st.floats(1, 5000)
sides = {"left": places, "top": places, "width": lengths, "height": lengths}
profiles = st.builds(
    Profile,
    game=st.just("toy"),
    description=st.text(),
    screen=st.none() | st.tuples(st.integers(1, 9000), st.integers(1, 9000)),
    board=st.none() | st.builds(Board, **sides, columns=st.integers(2, 200), rows=st.just(9)),
    panels=st.dictionaries(st.just("next"), st.builds(Area, **sides)),
    keys=st.dictionaries(st.just("left"), st.sampled_from(["a", "up", '"', "\\"])),
    restart=st.builds(Restart, click=st.none() | st.tuples(places, places)),
)


@with_fixture
@given(profiles, profiles)
def test_any_profile_survives_being_saved_over_any_other(earlier, profile):
    assert parse_profile(profile_text(profile)) == profile
    assert parse_profile(profile_text(profile, profile_text(earlier))) == profile


@with_fixture
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text(max_size=6))
def test_any_damage_gives_a_profile_or_a_clear_error(at, length, damage):
    try:
        assert parse_profile(TEXT[:at] + damage + TEXT[at + length :]).game == "toy"
    except BadInput as error:
        assert str(error).endswith((".", "?"))
