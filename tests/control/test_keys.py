import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.control.keys import ARROWS, LETTERS, LONGEST_HOLD, KeyFinder, actions_of, layouts_of
from screenbot.core.profile import Profile
from screenbot.core.stages import KeyEvent

LAYOUTS = [ARROWS, LETTERS]
WAYS = [(layout, held) for layout in LAYOUTS for held in (False, True)]


def test_keys_are_named_by_their_actions_in_any_layout():
    assert sorted(actions_of(["left", "w", "space"], LAYOUTS)) == ["left", "up"]


def test_a_tap_comes_up_at_once_and_only_its_press_has_a_cause():
    events = KeyFinder([LETTERS]).press("up", 1.0, 0.9)
    assert events == [KeyEvent("w", True, 0.9), KeyEvent("w", False)]


def test_an_action_with_no_key_presses_nothing():
    assert KeyFinder(LAYOUTS).press("hold", 0, None) == []


def test_a_held_key_comes_up_before_it_would_repeat():
    keys = KeyFinder(LAYOUTS, hold=True)
    assert keys.press("up", 5, None) == [KeyEvent("up", True)]
    assert keys.release_if_stale(5 + LONGEST_HOLD / 2) == []
    assert keys.release_if_stale(5 + LONGEST_HOLD * 1.1) == [KeyEvent("up", False)]
    assert keys.release() == []


@given(st.booleans(), st.lists(st.tuples(st.sampled_from([*ARROWS]), st.booleans())))
def test_each_key_comes_up_before_the_next_goes_down_even_if_the_layout_changes(hold, presses):
    keys, events = KeyFinder(LAYOUTS, hold), []
    for number, (action, worked) in enumerate(presses):
        keys.unanswered.forgive()
        events += keys.press(action, 2 * number, None)
        keys.weigh(keys.way, worked=worked)
    events += keys.release()
    assert [event.down for event in events] == [True, False] * len(presses)
    assert [event.key for event in events[::2]] == [event.key for event in events[1::2]]


@pytest.mark.parametrize("way", WAYS)
@given(ignored=st.integers(0, 200))
def test_the_way_that_works_is_found_however_long_a_menu_ignored_them_all(way, ignored):
    keys = KeyFinder(LAYOUTS)
    for _ in range(ignored):
        keys.weigh(keys.way, worked=False)
    assert not keys.is_proven
    for _ in range(4 * len(WAYS)):
        keys.weigh(keys.way, worked=(keys.layout, keys.holds) == way)
    assert (keys.layout, keys.holds, keys.is_proven) == (*way, True)


def test_a_way_that_has_long_worked_outlasts_a_game_that_gets_no_keys():
    keys = KeyFinder(LAYOUTS)
    for worked in [True] * 20 + [False]:
        keys.weigh(0, worked=worked)
    assert not keys.is_deaf
    for _ in range(10):
        keys.weigh(0, worked=False)
    assert (keys.way, keys.is_proven, keys.is_deaf) == (0, True, True)
    keys.weigh(0, worked=True)
    assert not keys.is_deaf


def test_a_way_that_only_seemed_to_work_is_given_up():
    keys = KeyFinder(LAYOUTS)
    for worked in [True] * 2 + [False] * 10:
        keys.weigh(0, worked=worked)
    assert keys.way != 0


def test_no_more_than_three_letters_go_unanswered_until_the_focus_may_be_back():
    keys = KeyFinder([LETTERS])
    assert sum(bool(keys.press("up", now, None)) for now in range(20)) == 3
    keys.interrupt()
    assert keys.press("up", 20, None)


def test_a_key_that_is_named_leaves_the_others_to_be_found():
    named = Profile(game="snake", keys={"up": "w"})
    assert layouts_of(named) == [{"up": "w"}]
    assert layouts_of(named.changed(seek_keys=True)) == [LETTERS, ARROWS | {"up": "w"}]
