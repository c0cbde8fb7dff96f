import pytest

from screenbot.snake.screen.lag import Lag
from screenbot.snake.screen.ticks import TickLock

PERIOD = 0.1


def lead_in_game(lag, wait):
    return int((wait + lag * PERIOD + 0.015) // PERIOD)


@pytest.mark.parametrize("true_lag", [-0.5, 0, 0.4, 1, 1.3, 2])
def test_a_few_turns_teach_where_a_key_lands(true_lag):
    lag = Lag()
    for _ in range(6):
        wait = lag.aim(0.002, PERIOD).wait
        lag.landed(wait, PERIOD, lead_in_game(true_lag, wait))
    aim = lag.aim(0.002, PERIOD)
    assert aim.lead == lead_in_game(true_lag, aim.wait)


def test_one_late_key_changes_nothing():
    lag = Lag()
    for lead in [0] * 8 + [1]:
        lag.landed(0.002, PERIOD, lead)
    aim = lag.aim(0.002, PERIOD)
    assert (aim.wait, aim.lead) == (0.002, 0)


def test_keys_that_land_on_either_tick_are_held_back_to_be_sure_of_the_later():
    lag = Lag()
    for lead in [0, 1] * 8:
        lag.landed(0.002, PERIOD, lead)
    aim = lag.aim(0.002, PERIOD)
    assert aim.wait >= PERIOD / 4 and aim.lead == 1


def test_a_saved_lag_is_used_at_once_and_a_wrong_one_is_outgrown():
    lag = Lag(1.0, 0.015)
    assert lag.lead(0.002, PERIOD) == 1
    for _ in range(4):
        lag.landed(0.002, PERIOD, 0)
    assert lag.lead(0.002, PERIOD) == 0


def test_a_tick_seen_late_is_dated_to_when_it_was_due():
    ticks = TickLock()
    for time in (0.0, 0.1, 0.2, 0.3):
        ticks.tick(1, time, time - 0.002)
    ticks.tick(3, 0.66, looked_before=0.31)
    assert (ticks.count, ticks.latest, ticks.period) == pytest.approx((7, 0.6, 0.1))
