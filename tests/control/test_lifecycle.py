from itertools import pairwise

import pytest

from screenbot.control.lifecycle import FIRST_NUDGE_SECONDS, MOST_NUDGES, LifeCycle
from screenbot.core.stages import Phase

PAUSE, FRAMES_A_SECOND = 0.5, 16


def nudge_times(life, start=0, seconds=60, waiting=True):
    times = (start + n / FRAMES_A_SECOND for n in range(seconds * FRAMES_A_SECOND))
    return [now for now in times if life.should_nudge(waiting, now, PAUSE)]


def test_a_life_begins_when_the_game_moves():
    life = LifeCycle()
    assert (life.phase, life.is_under_way, life.is_replaced_by(1)) == (Phase.WAITING, False, False)
    life.moved(1, score=4)
    assert (life.phase, life.is_under_way, life.score) == (Phase.PLAYING, True, 4)


@pytest.mark.parametrize("phase", [Phase.PAUSED, Phase.LOST, Phase.WON])
def test_a_stop_keeps_the_score_and_only_an_unfinished_life_can_be_replaced(phase):
    life = LifeCycle()
    life.moved(1, score=4)
    life.stopped(phase)
    assert (life.phase, life.score, life.is_replaced_by(1)) == (phase, 4, False)
    assert life.is_replaced_by(2) == life.is_under_way == (phase is Phase.PAUSED)


def test_nudges_begin_late_come_a_pause_apart_and_run_out():
    times = nudge_times(LifeCycle(), start=100)
    assert times[0] >= 100 + FIRST_NUDGE_SECONDS
    assert {later - earlier for earlier, later in pairwise(times)} == {PAUSE}
    assert len(times) == MOST_NUDGES


def test_only_time_spent_waiting_counts_towards_a_nudge():
    life = LifeCycle()
    assert nudge_times(life, waiting=False) == []
    assert nudge_times(life, start=60)[0] == pytest.approx(60 + FIRST_NUDGE_SECONDS, abs=0.1)


def test_a_game_that_has_moved_is_nudged_afresh():
    life = LifeCycle()
    first = nudge_times(life)
    life.moved(1, score=0)
    assert nudge_times(life, start=60) == [60 + time for time in first]
