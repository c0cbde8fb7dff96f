"""The focus goes to a text box in the game's own window, so the game runs and gets no keys."""

import pytest

from screenbot.control.answers import is_character
from screenbot.tetris.screen.keys import USUAL_KEYS
from tests.support.faults import Faults
from tests.tetris.screen.simulated import Quirks
from tests.tetris.screen.sitting import Sitting

LETTERS = USUAL_KEYS | {"left": "a", "right": "d", "rotate_cw": "w", "soft_drop": "s"}


@pytest.mark.parametrize("keys", [USUAL_KEYS, LETTERS], ids=["arrows", "letters"])
@pytest.mark.parametrize("seconds", [2.0, 2.13])
def test_it_types_little_learns_nothing_says_so_and_plays_on_afterwards(keys, seconds):
    sitting, typed = Sitting(Quirks(keys=keys)).play(seconds), []
    game, before = sitting.game, sitting.player.taught()
    pressed, game.pressed = game.pressed, typed.append
    sitting.play(12)
    assert sum(map(is_character, typed)) <= 3
    assert len(typed) < 25
    assert sitting.status.is_deaf
    assert not sitting.status.doubts_grid
    after = sitting.player.taught()
    assert (after.keys, after.timing.tap_ms) == (before.keys, before.timing.tap_ms)

    game.pressed, lines = pressed, game.lines
    if keys is LETTERS:  # it has no harmless key to ask with, so it needs the click on the board
        sitting.player.pilot.interrupt()
    assert sitting.play(15, lines=lines + 2).game.lines >= lines + 2
    assert not sitting.status.is_deaf


def test_a_frozen_game_gets_few_keys():
    sitting = Sitting().play(2)
    sitting.game.paused, sent = True, len(sitting.game.log)
    sitting.play(15)
    assert sum(what == "down" for _, what, _ in sitting.game.log[sent:]) <= 12


def test_letters_outlast_a_game_that_ignores_keys_after_each_piece():
    sitting = Sitting(Quirks(keys=LETTERS, deaf_for=0.4)).play(60, lines=3)
    assert sitting.game.lines >= 3


def test_keys_that_are_lost_at_any_pace_do_not_slow_it_down():
    sitting = Sitting(faults=Faults(lost_keys=0.05)).play(90, lines=50)
    assert sitting.player.taught().timing.tap_ms <= 34


def test_one_named_key_leaves_the_others_to_be_found():
    first = Sitting(keys={"left": "left"})
    profile = first.player.profile.changed(seek_keys=True)
    taught = Sitting(profile=profile).play(40, lines=2).player.taught()
    assert (taught.keys, taught.seek_keys) == (USUAL_KEYS, False)
