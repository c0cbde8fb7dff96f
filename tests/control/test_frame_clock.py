import random

import pytest

from screenbot.control.frame_clock import FRAME, FrameClock


def watched(frame, reading, seed):
    """A game reads keys at `reading`, and shows their effect 21 ms later. Looks are 7 ms apart."""
    clock, chance = FrameClock(), random.Random(seed)
    for number in range(40):
        sent = 1000 + number * 0.2 + chance.uniform(0, 0.1)
        shown = sent + (reading - sent) % frame + 0.021 + chance.uniform(0, 0.007)
        clock.saw_change(shown)
        clock.saw_answer(sent, shown)
    return clock


@pytest.mark.parametrize("seed", range(12))
def test_a_slot_lies_well_before_the_next_reading(seed):
    reading = seed * FRAME / 12
    clock = watched(FRAME, reading, seed)
    assert abs(clock.slot(1020) - 1020) <= FRAME / 2
    assert 0.6 < (reading - clock.slot(1020)) % FRAME / FRAME < 0.95


@pytest.mark.parametrize("rate", [50, 75, 144])
def test_a_game_at_another_rate_has_no_slots(rate):
    clock = watched(1 / rate, 0, rate)
    assert (clock.is_locked, clock.slot(1020.004)) == (False, 1020.004)
