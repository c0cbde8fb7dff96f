"""Odds on which key does what."""

from screenbot.control.key_map import SILENT, KeyMap


def test_a_given_key_outlasts_one_lost_press_and_not_two():
    keys = KeyMap({"left": "a"})
    keys.weigh("a", "left", SILENT)
    assert keys.keys == {"left": "a"}
    keys.weigh("a", "left", SILENT)
    assert keys.keys == {}


def test_a_key_has_only_the_effect_that_was_last_seen():
    keys = KeyMap({"left": "a"})
    keys.worked("left")
    keys.saw("a", "right")
    assert keys.keys == {"right": "a"}
    assert keys.is_proven("right")
