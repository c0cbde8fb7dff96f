"""The pilot, through the real loop, on simulated games with a fake clock."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from screenbot.control.keys import ARROWS, LETTERS
from screenbot.core.devices import Frame
from screenbot.core.stages import Phase
from screenbot.loop.player import Player
from screenbot.show.narrator import SCROLLED, Narrator
from screenbot.snake.screen.game import GAME
from screenbot.snake.screen.profile import Timing
from tests.snake.screen.painting import LOOKS, Look
from tests.snake.screen.simulated import Habits, game_and_player
from tests.support.fakes import devices_of
from tests.support.faults import Faults

ROOMY = Habits(cols=16, rows=14, input="queue", again_after=1.0)
MARKED = Look(head=(0, 220, 255), gap=0)
HABITS = {
    "two keys in a tick kill": Habits(input="naive"),
    "drawn a tick behind": Habits(drawing="behind", input="naive", length=1),
    "sliding": Habits(drawing="sliding", input="queue", look=LOOKS["gapless"]),
    "sliding from one cell": Habits(drawing="sliding", input="queue", look=MARKED, length=1),
    "drawn ahead": Habits(drawing="ahead", look=LOOKS["gapless"]),
    "keys act two ticks late": Habits(lag=2, cols=24, rows=22, length=1, waits=False),
    "a turn moves it at once": Habits(input="at once", tick=0.25),
    "speeds up and jitters": Habits(tick=0.2, speedup=0.88, jitter=0.006),
    "starts by itself": Habits(cols=16, waits=False),
    "several foods": Habits(foods=4, cols=14, rows=12),
    "poison": Habits(poisons=3, cols=14, rows=12),
    "obstacles": Habits(walls=((2, 1), (7, 6), (5, 2), (8, 1))),
    "score on the cells": Habits(look=LOOKS["writing"]),
}
FAULTS = {
    "lost keys": Faults(lost_keys=0.05),
    "late keys": Faults(late_keys=0.05, late_by=0.1),
    "doubled keys": Faults(doubled_keys=0.2),
    "dropped frames": Faults(dropped_frames=0.1),
    "torn frames": Faults(torn_frames=0.2),
    "stalls": Faults(stalls_at=(2, 5, 8)),
}


def play_to(meals, game, player, seconds=40, observers=()):
    player.run(seconds=seconds, stopped=lambda: game.scores[-1] >= meals, observers=observers)
    assert game.scores[-1] >= meals


@pytest.mark.parametrize("habits", HABITS.values(), ids=HABITS)
def test_the_first_life_lasts_and_is_counted_truly(habits):
    game, player = game_and_player(habits)
    play_to(12, game, player)
    assert player.pilot.status.phase is Phase.PLAYING
    assert game.scores[0] - player.pilot.status.score in (0, 1)


@pytest.mark.parametrize("drawing", ["now", "behind", "sliding"])
def test_a_board_is_filled_with_one_key_a_tick(drawing):
    game, player = game_and_player(Habits(cols=6, rows=6, drawing=drawing, look=LOOKS["gapless"]))
    player.run(seconds=60, games=1)
    assert (game.wins, game.most_keys_in_a_tick) == (1, 1)
    assert (player.pilot.status.phase, player.pilot.status.missed_keys) == (Phase.WON, 0)


@pytest.mark.parametrize(("cols", "rows", "drawing"), [(5, 5, "now"), (9, 7, "sliding")])
def test_an_odd_board_is_finished_by_following_the_tail(cols, rows, drawing):
    habits = Habits(cols=cols, rows=rows, tail_follows=True, drawing=drawing, look=MARKED)
    game, player = game_and_player(habits, seed=1)
    player.run(seconds=60, games=1)
    assert game.wins == 1
    assert game.scores[0] - player.pilot.status.score <= 2  # a game may not draw its last meals


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("faults", FAULTS.values(), ids=FAULTS)
def test_play_goes_on_under_faults(faults, seed):
    game, player = game_and_player(ROOMY, faults, seed)
    play_to(12, game, player, seconds=60)
    assert len(game.scores) <= 3  # no pilot survives losing the key for a turn at a wall


def test_a_turn_at_a_wall_goes_by_the_clock_when_the_step_before_it_is_slow_to_show():
    game, player = game_and_player(Habits(input="queue", look=MARKED))
    play_to(3, game, player)
    shown, hidden = game._shown, []

    def without_steps_onto_the_edge():
        (col, row), (across, down) = game.body[0], game.heading
        straight = game.body[3] == (col - 3 * across, row - 3 * down)
        beside = {(col - across + n * down, row - down + n * across) for n in (-1, 1)}
        inside = 0 <= col + across < 10 and 0 <= row + down < 8
        if inside or not straight or beside & set(game.before[0]):
            return shown()
        hidden.append(game.body[0])
        return game.before

    game._shown = without_steps_onto_the_edge
    play_to(14, game, player)
    assert hidden


def test_a_turn_goes_by_the_clock_even_while_the_one_before_it_is_yet_to_show():
    assert any(play_with_steps_hidden_after_turns(seed) for seed in range(12))


def play_with_steps_hidden_after_turns(seed):
    """Returns the steps that were hidden. In many games the case does not come up."""
    game, player = game_and_player(Habits(input="naive", drawing="behind", look=MARKED), seed=seed)
    play_to(3, game, player)
    shown, hidden, last = game._shown, set(), [game.before]

    def without_the_step_after_a_turn_near_the_edge():
        (col, row), (across, down) = game.body[0], game.heading
        line = [(col - n * across, row - n * down) for n in range(4)]
        just_turned = game.body[:3] == line[:3] and game.body[3] != line[3]
        beside = {(col - across + n * down, row - down + n * across) for n in (-1, 1)}
        inside = 0 <= col + across < 10 and 0 <= row + down < 8
        if inside or not just_turned or beside & set(last[0][0]):
            last[0] = shown()
        else:
            hidden.add(tuple(game.body))
        return last[0]

    game._shown = without_the_step_after_a_turn_near_the_edge
    play_to(30, game, player, seconds=60)
    return hidden


def test_a_step_that_is_taken_back_does_not_have_its_key_sent_twice():
    game, player = game_and_player(Habits(input="queue", tick=0.15, look=MARKED))
    play_to(3, game, player)
    shown, pressed, sent = game._shown, game.pressed, []

    def note(key):
        sent.append((key, game.clock.now()))
        pressed(key)

    def with_the_step_before_after_each_key():
        is_stale = sent and 0.03 < game.clock.now() - sent[-1][1] < 0.05
        return game.before if is_stale else shown()

    game._shown, game.pressed = with_the_step_before_after_each_key, note
    play_to(10, game, player)
    assert all(one != other for (one, _), (other, _) in pairwise(sent))


def test_a_page_that_the_arrow_keys_scroll_is_followed_and_that_is_said_once():
    game, player = game_and_player(Habits(cols=14, rows=12, look=LOOKS["marked"]))
    draw, screen, scroll = game.grab, game.bounds.grown(60), [0, 0]

    def grab(box):
        downs = (key for _, kind, key in game.log[scroll[1] :] if kind == "down")
        for key in downs:
            scroll[0] = {"up": 0, "down": -30}.get(key, scroll[0])
        page = Frame(np.zeros((round(screen.height), round(screen.width), 3), np.uint8))
        frame, scroll[1] = draw(box), len(game.log)
        moved = replace(frame, origin=(0, scroll[0]))
        return moved.pasted_on(replace(page, origin=screen.pixels()[:2])).cropped(box)

    game.grab, game.bounds = grab, screen
    player = Player(GAME, player.profile, devices_of(game, game.clock))
    said = []
    play_to(12, game, player, observers=[Narrator(said.append, only_endings=True)])
    assert player.pilot.status.missed_keys == 0
    assert said == [SCROLLED]


def test_lost_keys_are_counted():
    game, player = game_and_player(ROOMY, Faults(lost_keys=0.2))
    player.run(seconds=10)
    assert player.pilot.status.missed_keys > 0
    assert not game.held


def test_rules_and_timing_are_learnt_for_the_profile():
    game, player = game_and_player(replace(ROOMY, growth=3, drawing="behind", tick=0.1))
    play_to(4, game, player)
    profile = player.taught()
    assert profile.rules.growth == 3
    assert (profile.timing.lag_ticks, profile.timing.tick_ms) == pytest.approx((1, 100), rel=0.03)


def test_a_wrong_saved_lag_is_put_right():
    game, player = game_and_player(ROOMY, timing=Timing(tick_ms=300, lag_ticks=1))
    play_to(8, game, player)
    assert player.taught().timing.lag_ticks < 0.75


@pytest.mark.parametrize("seed", [18, 20])
def test_a_turn_that_lands_a_step_early_leaves_no_step_unplanned(seed):
    game, player = game_and_player(Habits(drawing="behind"), seed=seed)
    play_to(3, game, player)
    game.habits = replace(game.habits, drawing="now")  # as when a missed head is found
    play_to(8, game, player)
    assert game.scores == [8]


@pytest.mark.parametrize("waits", [True, False])
@pytest.mark.parametrize("keys", [ARROWS, LETTERS], ids=["arrows", "letters"])
def test_keys_are_found_by_trying(keys, waits):
    game, player = game_and_player(replace(ROOMY, cols=20, keys=keys, waits=waits), keys={})
    play_to(3, game, player)
    assert (player.taught().keys, player.taught().timing.hold_keys) == (keys, False)


@pytest.mark.parametrize("seconds", [2, 3, 3.5, 4, 8])
def test_keys_that_went_to_a_game_that_was_over_are_no_reason_to_hold_keys(seconds):
    habits = replace(ROOMY, cols=24, waits=False, again_after=seconds)
    game, player = game_and_player(habits, keys={})
    game.ended_at = game.clock.now()
    play_to(3, game, player)
    assert not player.taught().timing.hold_keys


def test_keys_are_held_for_a_game_that_misses_taps():
    game, player = game_and_player(replace(ROOMY, input="polled"))
    play_to(8, game, player)
    assert player.taught().timing.hold_keys


def test_food_that_kills_is_avoided_from_then_on():
    alluring = Look(poison=(0, 0, 255), food=(200, 150, 90))
    game, player = game_and_player(replace(ROOMY, poisons=1, look=alluring))
    play_to(8, game, player)
    assert game.scores[:-1] == [0]
    assert len(player.taught().rules.harmful) == 1


def test_a_missed_turn_in_a_corner_does_not_make_the_first_meal_poison():
    game, player = game_and_player(Habits())
    game.food[:] = [(9, 0)]
    player.run(seconds=20, stopped=lambda: game.scores[-1])
    game.wanted, game.habits = game.heading, replace(game.habits, keys={})
    player.run(seconds=3)
    assert (game.scores, player.pilot.status.phase) == ([1], Phase.LOST)
    assert not player.taught().rules.harmful


def test_a_frozen_picture_after_a_crash_is_a_loss_and_gets_no_more_keys():
    game, player = game_and_player(Habits())
    play_to(3, game, player)
    game.habits = replace(game.habits, keys={})
    player.run(seconds=5)
    sent = len(game.log)
    player.run(seconds=3)
    assert (player.pilot.status.phase, len(game.log)) == (Phase.LOST, sent)


def test_a_pause_is_no_loss():
    game, player = game_and_player(ROOMY)
    play_to(3, game, player)
    player.run(seconds=20, stopped=lambda: all(4 <= n <= 9 for n in game.body[0]))
    player.run(seconds=0.01)
    game.paused = True
    player.run(seconds=3)
    assert player.pilot.status.phase is Phase.PAUSED
    game.paused = False
    play_to(6, game, player)
    assert len(game.scores) == 1 and player.pilot.status.score >= 5


def test_a_turn_names_the_capture_that_it_answers():
    _, player = game_and_player(Habits())
    moments = []
    player.run(seconds=5, observers=[moments.append])
    turns = [(m, key) for m in moments for key in m.keys if key.down][1:]
    assert turns and all(key.cause == moment.frame.time for moment, key in turns)
