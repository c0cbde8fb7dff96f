import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.timing import Delays


@given(st.lists(st.floats(1e-5, 10), min_size=1), st.sampled_from([50, 99]))
def test_a_percentile_is_right_to_one_percent(seconds, percent):
    delays = Delays()
    for delay in seconds:
        delays.add(delay)
    exact = sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1]
    assert delays.percentile_ms(percent) == pytest.approx(1000 * exact, rel=0.011)


def test_no_delays_have_no_percentile():
    assert Delays().percentile_ms(50) is None
