import math

import pytest

from screenbot.control.latency import LATENCY, Aim, LatencyEstimator

PERIOD, DELAY = 0.1, 0.015


def lead_in_game(lag, wait):
    return math.floor(wait + lag + DELAY / PERIOD)


def after(leads, **saved):
    estimator = LatencyEstimator(**saved)
    for lead in leads:
        estimator.landed(0, PERIOD, lead, False)
    return estimator


@pytest.mark.parametrize("sliding", [False, True])
@pytest.mark.parametrize("lag", [-0.5, 0, 0.4, 1, 1.3, 2])
def test_a_few_turns_teach_where_a_key_lands(lag, sliding):
    estimator = LatencyEstimator()
    for _ in range(6):
        probe = estimator.probe(PERIOD, sliding)
        wait = estimator.aim(PERIOD, sliding).wait if probe is None else probe
        estimator.landed(wait, PERIOD, lead_in_game(lag, wait), sliding)
    aim = estimator.aim(PERIOD, sliding)
    assert aim.lead == lead_in_game(lag, aim.wait)


@pytest.mark.parametrize("lag", [-0.5, 0, 0.4, 1, 1.3])
def test_probes_measure_the_lag_of_a_sliding_game_and_then_end(lag):
    estimator = LatencyEstimator()
    for _ in range(LATENCY.probes[1]):
        if (wait := estimator.probe(PERIOD, True)) is not None:
            estimator.landed(wait, PERIOD, lead_in_game(lag, wait), True)
    assert estimator.probe(PERIOD, True) is None
    found, latency = estimator.likeliest(True)
    assert found + latency / PERIOD == pytest.approx(lag + DELAY / PERIOD, abs=0.3)


def test_a_game_that_jumps_is_probed_once_unless_its_lag_was_saved():
    assert after([]).probe(PERIOD, False) is not None
    assert after([0]).probe(PERIOD, False) is None
    assert after([], lag=0).probe(PERIOD, False) is None


def test_one_late_key_changes_nothing():
    assert after([0] * 8 + [1]).aim(PERIOD, False) == Aim(0, 0)


def test_keys_that_land_on_either_tick_are_held_back_to_be_sure_of_the_later():
    aim = after([0, 1] * 8).aim(PERIOD, False)
    assert aim.wait > 0
    assert aim.lead == 1


def test_a_saved_lag_is_used_at_once_and_a_wrong_one_is_outgrown():
    assert after([], lag=1, latency=DELAY).likeliest(False) == (1, DELAY)
    assert after([], lag=1).aim(PERIOD, False).lead == 1
    assert after([0] * 4, lag=1).aim(PERIOD, False).lead == 0


def test_a_turn_that_shows_after_a_second_key_may_be_the_first_ones():
    doubtful, known = after([]), after([0] * 8)
    for estimator in (doubtful, doubtful, known):
        estimator.landed(0, PERIOD, 0, False, first_lead=2)
    assert (doubtful.aim(PERIOD, False).lead, known.aim(PERIOD, False).lead) == (2, 0)


def test_no_history_settles_the_lag_for_good():
    assert after([0] * 300 + [1] * 10).aim(PERIOD, False).lead == 1


def test_an_impossible_lead_is_no_evidence():
    assert after([99, -99]).likeliest(True) == after([]).likeliest(True)


def test_keys_that_keep_landing_well_do_not_move_the_aim():
    latency = LatencyEstimator()
    for wait, lead in [(0.0, 0), (0.3, 0), (0.45, 1), (0.8, 1)]:
        latency.landed(wait, 0.08, lead, sliding=True)
    first = latency.aim(0.08, sliding=True)
    for turn in range(400):
        aim = latency.aim(0.08, sliding=True)
        latency.landed(aim.wait + (turn % 3 - 1) / 10, 0.08, aim.lead, sliding=True)
    assert latency.aim(0.08, sliding=True).wait == pytest.approx(first.wait, abs=0.11)
