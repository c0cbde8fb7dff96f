import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot import BadInput
from screenbot.core.keynames import ALIASES, CHARACTERS, NAMED_KEYS, key_name, parse_keys
from screenbot.core.profile import Restart
from screenbot.loop.starting_point import parse_restart
from screenbot.show.words import restart_flag


@pytest.mark.parametrize(
    ("written", "name"),
    [
        *[("ArrowLeft", "left"), ("Left", "left"), ("left arrow", "left"), ("Spacebar", "space")],
        *[(" ", "space"), ("KeyZ", "z"), ("Z", "z"), ("ControlLeft", "ctrlleft"), ("-", "-")],
    ],
)
def test_keys_go_by_many_names(written, name):
    assert key_name(written) == name


@given(st.text(max_size=8) | st.sampled_from(sorted(ALIASES)))
def test_a_name_is_one_that_can_be_pressed_or_is_refused(written):
    try:
        name = key_name(written)
    except BadInput as error:
        assert repr(written) in str(error)
    else:
        assert name in CHARACTERS or name in NAMED_KEYS
        assert key_name(name) == name


@given(st.lists(st.sampled_from(sorted({*CHARACTERS, *NAMED_KEYS})), max_size=3, unique=True))
def test_any_keys_survive_the_command_line(keys):
    wanted = dict(zip(("left", "right", "hold"), keys, strict=False))
    assert parse_keys(",".join(f"{a}={k}" for a, k in wanted.items()), wanted) == wanted


def test_the_comma_and_equals_keys_can_be_given():
    assert parse_keys("left==,right=,", ("left", "right")) == {"left": "=", "right": ","}


@pytest.mark.parametrize(
    ("text", "restart"),
    [
        ("Enter,r", Restart(keys=("enter", "r"))),
        ("click=640,400", Restart(click=(640, 400))),
        ("Click 640, 400, Space", Restart(click=(640, 400), keys=("space",))),
    ],
)
def test_a_restart_is_keys_after_any_click(text, restart):
    assert parse_restart(text) == restart == parse_restart(restart_flag(restart))


@pytest.mark.parametrize("text", ["click", "enter,click=1,2", "click=5"])
def test_a_click_needs_its_place_and_comes_first(text):
    with pytest.raises(BadInput, match="click=640,400"):
        parse_restart(text)
