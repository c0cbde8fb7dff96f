import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.tracking.ticks import TickEstimator

PERIODS = st.floats(0.03, 0.5)


def ticks_after(shown, saved=None, sliding=False):
    estimator = TickEstimator(saved)
    for step, time in shown:
        estimator.note(step, time, sliding=sliding)
    return estimator.ticks


def beat(count, period=0.1, first=0, start=0.0):
    return [(first + n, start + n * period) for n in range(count)]


@given(PERIODS, st.lists(st.integers(1, 2), min_size=1, max_size=20), st.booleans())
def test_a_steady_beat_is_measured_though_steps_are_missed(period, strides, sliding):
    steps = [sum(strides[:n]) for n in range(len(strides) + 1)]
    ticks = ticks_after([(step, 7 + step * period) for step in steps], sliding=sliding)
    assert ticks.is_measured
    assert (ticks.period, ticks.latest) == pytest.approx((period, 7 + steps[-1] * period))


def test_one_step_measures_nothing_and_leaves_time_for_a_slow_game():
    ticks = ticks_after(beat(1))
    assert not ticks.is_measured
    assert ticks.longest_step > ticks_after(beat(5)).longest_step


@given(PERIODS)
def test_one_missed_step_is_not_a_stop(period):
    assert ticks_after(beat(5, period)).longest_step > 2 * period


def test_one_stall_does_not_change_the_period():
    assert ticks_after([*beat(4), (4, 0.66)]).period == pytest.approx(0.1)


def test_a_pause_is_not_taken_for_a_period():
    ticks = ticks_after([*beat(2), (2, 30.0), (3, 60.0)])
    assert (ticks.period, ticks.latest) == pytest.approx((0.1, 60))


def test_a_game_that_speeds_up_is_followed():
    assert ticks_after(beat(50) + beat(8, 0.06, 50, 5.0)).period == pytest.approx(0.06)


def test_a_saved_period_outlasts_one_odd_step_but_not_several():
    assert ticks_after(beat(2, 0.2), saved=0.1).period == 0.1
    assert ticks_after(beat(5, 0.2), saved=0.1).period == pytest.approx(0.2)


def test_steps_that_are_counted_again_replace_the_old_ones():
    assert ticks_after(beat(6) + beat(3, 0.2, start=0.6)).period == pytest.approx(0.2)


def test_a_sliding_step_seen_late_is_dated_to_when_it_was_due():
    ticks = ticks_after([*beat(6), (6, 0.64)], sliding=True)
    assert (ticks.period, ticks.latest) == pytest.approx((0.1, 0.6))
