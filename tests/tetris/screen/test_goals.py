"""Playing simulated games for a goal, through the real loop."""

from dataclasses import replace

import pytest

from screenbot.core.stages import PilotOptions
from screenbot.storage.profiles import load_profile, save_profile
from screenbot.tetris import SRS, Action
from screenbot.tetris.screen.keys import USUAL_KEYS
from screenbot.tetris.screen.playing.kicks import STANDARD
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.shapes import SHAPES
from screenbot.tetris.screen.well import Pose, Well
from tests.support.faults import Faults
from tests.tetris.screen.simulated import Quirks
from tests.tetris.screen.sitting import Sitting

MODERN = Quirks(previews=5, polled=True, repeat=(0.17, 0.03))


def aiming(goal, faults=None, told=None, **quirks):
    options = PilotOptions(goal, None, goal)
    return Sitting(replace(MODERN, **quirks), faults, keys=told, options=options)


def presses(sitting):
    return [key for _, way, key in sitting.game.log if way == "down"]


def test_score_spins_and_counts_as_the_game_does():
    sitting = aiming("score").play(60, lines=14)
    clears, summary = sitting.game.clears, sitting.player.scoreboard.as_json()
    assert summary["t_spins"] == sum(is_spin for _, is_spin in clears) >= 3
    assert summary["tetrises"] == sum(rows == 4 for rows, _ in clears)
    assert 0 < summary["back_to_backs"] < len(clears)
    assert summary["misplaced"] == 0
    assert summary["next"] == sitting.game.queue[:5]
    assert summary["hold"] in (sitting.game.hold, sitting.game.kind)  # a swap may be on its way
    assert summary["pieces_per_s"] > 1


def test_kicks_that_a_game_lacks_are_given_up_and_saved(tmp_path):
    sitting = aiming("score", kicks=False).play(60, lines=18)
    save_profile(sitting.player.taught(), tmp_path / "mine.toml")
    rules = load_profile(tmp_path / "mine.toml").rules
    assert (rules.kicks, len(rules.missing_kicks)) == (False, 2)
    assert sitting.game.lines >= 18


def test_a_kick_that_failed_once_is_not_tried_again():
    turn, well = (SHAPES["T1"], Action.ROTATE_CW), Well(10, 20)
    measured = {"T0": ("T1 1 0",), "T1": ("T2 -1 1",)}
    rules, at_wall = RuleEstimator(Rules(rotate_cw=measured)), Pose(turn[0], 0, 5)
    rules.try_kicks(True)
    (kick,) = rules.kicks_on(well, 0, at_wall, turn[1:])
    rules.kicks.failed(kick)
    again = RuleEstimator(rules.taught(Rules()))
    again.try_kicks(True)
    assert kick not in again.kicks_on(well, 0, at_wall, turn[1:])
    assert len(again.offsets(*turn)) == 4


@pytest.mark.parametrize("turn", STANDARD, ids=repr)
def test_the_guessed_kicks_lead_where_those_of_srs_do(turn):
    shape, action = turn
    turns, way = SRS[shape.kind], 1 if action is Action.ROTATE_CW else -1
    (start,) = (p for p in turns.positions(Pose(shape, 4, 8).cells) if p.state == shape.turns)
    kicks = (turns.cw if way > 0 else turns.ccw)[start.state]
    after = (start.state + way) % 4
    expected = [turns.cells((start.column + x, start.row + y, after)) for x, y in kicks]
    assert [Pose(shape.turned(way), 4 + x, 8 + y).cells for x, y in STANDARD[turn]] == expected


def test_score_lasts_where_a_piece_falls_a_row_in_each_frame():
    sitting = aiming("score", gravity=0.016).play(30, lines=12)
    assert (sitting.game.lines >= 12, sitting.game.finished) == (True, [])


def test_a_sprint_runs_ahead_of_the_screen():
    sprint = aiming("sprint").play(60, lines=40)
    careful = Sitting(MODERN, options=PilotOptions("sprint")).play(60, lines=40)
    assert sprint.status.counts["misplaced"] == 0
    assert sprint.status.details["pieces_per_s"] > 1.2 * careful.status.details["pieces_per_s"]


@pytest.mark.parametrize("delay", ["entry_delay", "clear_seconds"])
def test_a_sprint_waits_for_a_piece_that_is_slow_to_come(delay):
    sitting = aiming("sprint", **{delay: 0.2}).play(60, lines=10)
    assert (sitting.game.lines >= 8, sitting.status.counts["misplaced"]) == (True, 0)


def test_a_sprint_that_loses_keys_slows_down_and_finishes():
    sitting = aiming("sprint", Faults(lost_keys=0.04)).play(60, lines=24)
    assert (sitting.game.lines >= 24, sitting.game.finished) == (True, [])


def test_dig_follows_rising_garbage():
    sitting = aiming("dig", garbage_every=3).play(60, lines=12)
    assert sitting.status.score == sitting.game.lines >= 12
    assert sitting.status.counts["misplaced"] == 0


@pytest.mark.parametrize(("key", "is_found"), [("a", True), ("q", False)])
def test_the_usual_key_for_a_half_turn_is_tried_once(key, is_found):
    sitting = aiming("dig", told={}, keys=USUAL_KEYS | {"rotate_180": key}).play(60, lines=16)
    assert ("rotate_180" in sitting.player.taught().keys) == is_found
    assert presses(sitting).count("a") > 1 if is_found else presses(sitting).count("a") == 1


@pytest.mark.parametrize(("repeat", "way"), [((0.03, 0.016), "hold"), ((0.3, 0.1), "tap")])
def test_the_quicker_way_to_a_wall_is_found(repeat, way):
    sitting = aiming("dig", repeat=repeat, previews=2).play(60, lines=18)
    assert sitting.player.taught().rules.to_wall == way
