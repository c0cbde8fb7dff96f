"""The pilot plays simulated games through the real loop, on a fake clock."""

from itertools import pairwise

import pytest

from screenbot.core.stages import Phase, PilotOptions
from screenbot.tetris.screen.keys import USUAL_KEYS
from tests.support.faults import Faults
from tests.tetris.screen.simulated import Quirks, without
from tests.tetris.screen.sitting import Sitting

CLASSIC = {
    "keys": without("hard_drop", "hold", "rotate_ccw"),
    "kicks": False,
    "ghost": False,
    "previews": 1,
    "lock_delay": 0,
    "rows": 14,
}
QUIRKS = {
    "guideline": Quirks(),
    "polled keys, and only a ghost to see": Quirks(polled=True, spawn_row=-1),
    "nothing to see at first": Quirks(ghost=False, spawn_row=-2, previews=0),
    "random spawns under a roof": Quirks(
        **CLASSIC, soft_drop_locks=True, random_spawn=True, roof=True
    ),
    "blinking rows": Quirks(entry_delay=0.1, clear_seconds=0.5),
    "a flash where rows were": Quirks(flash_seconds=0.3),
    "pieces that fade in as they lock": Quirks(fade_in_seconds=0.25),
    "two rows in three frames": Quirks(gravity=0.03, polled=True),
    "garbage": Quirks(garbage_every=5),
    "a wide low board": Quirks(cols=12, rows=16),
}


@pytest.mark.parametrize("quirks", QUIRKS.values(), ids=QUIRKS)
def test_clears_lines_and_counts_them(quirks):
    sitting = Sitting(quirks).play(60, lines=6)
    assert sitting.status.score == sitting.game.lines + len(sitting.game._full_rows()) >= 6
    assert sitting.misplaced == sitting.status.counts["misplaced"] == 0
    assert len(sitting.game.locks) - sitting.status.counts["pieces"] in (0, 1)
    assert not sitting.game.held


def test_a_locked_piece_beside_a_solid_ghost_is_not_taken_for_a_new_piece():
    quirks = Quirks(spawn_row=-1, polled=True, gravity=1.0, ghost_colour=(180, 180, 180))
    sitting = Sitting(quirks, seed=3).play(25)
    assert sitting.misplaced == sitting.status.counts["misplaced"] == 0


def test_a_ghost_that_the_queue_did_not_foretell_is_not_played():
    sitting = Sitting(Quirks(spawn_row=-1, false_ghost_seconds=0.4, gravity=1.0))
    before = sitting.play(30, lines=5).status.missed_keys, sitting.misplaced  # it finds the queue
    sitting.play(30, lines=15)
    assert sitting.game.lines >= 15
    assert (sitting.status.missed_keys, sitting.misplaced) == before


def test_counts_the_pieces_that_go_astray():
    sitting = Sitting(faults=Faults(doubled_keys=0.05)).play(20)
    assert sitting.misplaced > 0
    assert sitting.player.scoreboard.as_json()["misplaced"] == sitting.misplaced


def test_lost_keys_are_noticed_and_made_good():
    sitting = Sitting(Quirks(polled=True), Faults(lost_keys=0.05)).play(60, lines=20)
    assert sitting.game.lines >= 20
    assert sitting.misplaced == 0
    assert sitting.status.missed_keys > 0


@pytest.mark.parametrize("seed", range(2))
def test_survives_every_fault_at_once(seed):
    faults = Faults(
        lost_keys=0.03,
        late_keys=0.05,
        doubled_keys=0.01,
        dropped_frames=0.05,
        torn_frames=0.05,
        stalls_at=(4, 6, 8),
    )
    sitting = Sitting(faults=faults, seed=seed).play(60, lines=15)
    assert sitting.game.lines >= 15
    assert sitting.misplaced <= 2  # a doubled hard drop cannot be taken back


@pytest.mark.parametrize(("polled", "tap_ms"), [(False, 8), (True, 19)])
def test_finds_the_shortest_tap_that_registers(polled, tap_ms):
    sitting = Sitting(Quirks(polled=polled)).play(30, lines=14)
    assert sitting.player.taught().timing.tap_ms == tap_ms


def test_learns_to_wait_for_a_piece_that_ignores_keys_at_first():
    sitting = Sitting(Quirks(deaf_for=0.25)).play(40, lines=8)
    assert 150 < sitting.player.taught().timing.pause_after_drop_ms < 400


def test_holds_a_soft_drop_that_ignores_taps_and_lets_go_in_time():
    sitting = Sitting(Quirks(**CLASSIC, soft_drop="faster", polled=True))
    game, held_at_spawn, spawn = sitting.game, [], sitting.game._spawn
    game._spawn = lambda *kind: (held_at_spawn.append(game.pushed_for), spawn(*kind))
    sitting.play(60, lines=3)
    assert sitting.player.taught().rules.soft_drop == "hold"
    assert max(held_at_spawn) < 0.06


def test_learns_that_soft_drop_lands_at_once():
    sitting = Sitting(Quirks(keys=without("hard_drop"), soft_drop="instant")).play(30, lines=2)
    assert sitting.player.taught().rules.soft_drop == "instant"
    assert sitting.misplaced == 0


@pytest.mark.parametrize(
    "keys",
    [
        USUAL_KEYS,
        {"left": "a", "right": "d", "rotate_ccw": "w", "soft_drop": "s"},
        {"left": "left", "right": "right", "rotate_cw": "x", "hard_drop": "up"},
    ],
)
def test_finds_the_keys(keys):
    sitting = Sitting(Quirks(keys=keys, soft_drop_locks=True), keys={}).play(90, lines=3)
    assert sitting.player.taught().keys == keys
    assert sitting.game.lines >= 3


def test_mends_turn_keys_that_were_given_the_wrong_way_round():
    told = USUAL_KEYS | {"rotate_cw": "z", "rotate_ccw": "up"}
    sitting = Sitting(keys=told).play(30, lines=6)
    assert sitting.player.taught().keys == USUAL_KEYS


def test_a_saved_profile_starts_at_full_speed():
    first = Sitting().play(30, lines=12)
    second = Sitting(profile=first.player.taught()).play(30, lines=12)
    assert second.clock.now() < first.clock.now() - first.game.log[0][0]
    pressed, released, *_ = (time for time, _, key in second.game.log if key == "left")
    assert released - pressed < 0.015
    assert second.misplaced == 0


def test_slides_a_piece_under_an_overhang():
    sitting = Sitting(Quirks(keys=without("hold")))
    game = sitting.game
    picture = ["##........", "#...######", "#...######", "####.#####", "#####.####"]
    game.stack = {
        (x, y): (130, 130, 130)
        for y, row in enumerate(picture, start=15)
        for x, mark in enumerate(row)
        if mark == "#"
    }
    game.queue[:0] = map(type(game.kind), "OOO")
    game._spawn()
    game._draw()
    sitting.play(4)
    assert game.locks[0] == ((1, 16), (1, 17), (2, 16), (2, 17))
    assert sitting.player.taught().rules.tucks


def test_keeps_to_a_given_pace():
    sitting = Sitting(options=PilotOptions(pieces_per_second=2)).play(5)
    drops = [time for time, *event in sitting.game.log if event == ["down", "space"]]
    assert len(drops) >= 8
    assert min(b - a for a, b in pairwise(drops)) >= 0.49


def test_a_frozen_picture_is_a_pause_and_play_goes_on_after_it():
    sitting = Sitting().play(3)
    sitting.game.paused, lines = True, sitting.game.lines
    assert sitting.play(5).status.phase is Phase.PAUSED
    sitting.game.paused = False
    sitting.game.taps.clear()
    assert sitting.play(8, lines=lines + 3).status.score >= lines + 3
    assert not sitting.player.scoreboard.finished


def test_a_loss_that_shows_nothing_is_noticed_and_the_next_game_played():
    sitting = Sitting(Quirks(garbage_every=1, restart_after=4, rows=12))
    sitting.player.run(seconds=60, games=2)
    assert [life.ending for life in sitting.player.scoreboard.finished] == [Phase.LOST] * 2
    assert len(sitting.game.finished) == 2


@pytest.mark.parametrize("piece_after_goal", [False, True])
def test_a_race_that_ends_on_a_line_clear_is_won(piece_after_goal):
    sitting = Sitting(Quirks(goal=10, piece_after_goal=piece_after_goal))
    sitting.player.run(seconds=30, games=1)
    assert sitting.status.phase is Phase.WON
    assert sitting.status.score == sitting.game.lines


@pytest.mark.parametrize("piece_after_goal", [False, True])
def test_a_race_whose_board_is_wiped_at_the_goal_is_won(piece_after_goal):
    sitting = Sitting(Quirks(goal=5, piece_after_goal=piece_after_goal, restart_after=0.3), seed=1)
    sitting.player.run(seconds=30, games=1)
    [life] = sitting.player.scoreboard.finished
    assert (life.ending, life.score) == (Phase.WON, sitting.game.finished[0])


def test_plays_on_after_the_focus_comes_back():
    sitting = Sitting().play(1.03)
    sitting.guard.reason = "another window has the focus"
    sent = len(sitting.play(0.1).game.log)
    assert len(sitting.play(2).game.log) == sent
    sitting.guard.reason = None
    assert sitting.play(10, lines=5).game.lines >= 5


def test_plays_on_when_a_level_repaints_the_board():
    sitting = Sitting().play(2)
    sitting.game.paper, lines = (240, 235, 225), sitting.game.lines
    assert sitting.play(20, lines=lines + 4).game.lines >= lines + 4
    assert not sitting.game.finished


@pytest.mark.parametrize(
    "told",
    [
        USUAL_KEYS | {"left": "a", "right": "d"},
        USUAL_KEYS | {"left": "right", "right": "left"},
        USUAL_KEYS | {"hard_drop": "w"},
    ],
)
def test_wrong_keys_are_reported_within_five_pieces_and_found_again(told):
    sitting, news = Sitting(keys=told), {}
    sitting.player.run(
        seconds=40,
        stopped=lambda: sitting.game.lines >= 4,
        observers=[lambda moment: news.setdefault(moment.status.news, len(sitting.game.locks))],
    )
    assert min(locks for text, locks in news.items() if "does not do" in text) < 5
    assert sitting.player.taught().keys == USUAL_KEYS
    assert sitting.game.lines >= 4


def test_a_space_that_pauses_behind_a_menu_is_taken_back():
    sitting = Sitting(Quirks(keys=without("hard_drop")), keys={})
    game, pressed = sitting.game, sitting.game.pressed

    def with_pause(key):
        if key == "space":
            game.paused = not game.paused
            game.paper = (250, 250, 250) if game.paused else (20, 20, 20)
        pressed(key)

    game.pressed = with_pause
    assert sitting.play(60, lines=2).game.lines >= 2
    assert [key for _, way, key in game.log if way == "down"].count("space") == 2


def test_a_menu_after_the_last_line_gets_no_keys():
    sitting = Sitting(Quirks(goal=7, piece_after_goal=True))
    sitting.player.run(seconds=30, stopped=lambda: sitting.game.over_at is not None)
    sitting.play(10)
    late = [entry for entry in sitting.game.log if entry[0] > sitting.game.over_at + 3]
    assert (sitting.status.phase, late) == (Phase.WON, [])
