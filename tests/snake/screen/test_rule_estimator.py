"""Evidence moves each rule both ways."""

from dataclasses import replace

from screenbot.snake.rules import Move
from screenbot.snake.screen.playing.rule_estimator import RuleEstimator
from screenbot.snake.screen.profile import GameRules
from tests.snake.screen.clips import COLS, ROWS, under_way


def crossing():
    """The estimates before the left edge, across it, and one step on."""
    scene, tracker = under_way()
    seen = [tracker.read(scene.move("<")) for _ in range(7)]
    assert seen[-2].body[0][0] == COLS - 1
    return seen[-3:]


def cross(rules, interval=1.0):
    before, across, after = crossing()
    rules.stepped(across, before, interval)
    rules.stepped(after, across, 1.0)


def test_one_stalled_crossing_does_not_turn_wrap_off():
    rules = RuleEstimator(GameRules(wrap=True), COLS, ROWS)
    cross(rules, interval=3.0)
    assert rules.taught(GameRules()).wrap is True


def test_crossings_overrule_a_profile_that_says_there_is_no_wrap():
    rules = RuleEstimator(GameRules(wrap=False), COLS, ROWS)
    for _ in range(3):
        cross(rules)
    assert rules.taught(GameRules()).wrap is True


def test_a_crash_at_the_edge_overrules_a_profile_that_says_there_is():
    rules = RuleEstimator(GameRules(wrap=True), COLS, ROWS)
    rules.crashed(crossing()[0], [Move.LEFT])
    assert not rules.taught(GameRules()).wrap


def test_a_last_row_that_has_killed_is_a_wall_from_then_on():
    rules, seen = RuleEstimator(GameRules(), COLS, ROWS), crossing()[0]
    rules.crashed(replace(seen, body=((5, ROWS - 2), (5, ROWS - 3))), [Move.DOWN])
    walls = rules.rules(replace(seen, full_length=100), frozenset({(3, 3)}), frozenset()).walls
    assert {(col, ROWS - 1) for col in range(COLS)} <= walls
