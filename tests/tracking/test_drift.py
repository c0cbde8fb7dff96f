from hypothesis import given
from hypothesis import strategies as st

from screenbot.tracking.drift import FEWEST_STEPS, DriftCheck


def drifts(offsets):
    check = DriftCheck()
    for offset in offsets:
        check.note(offset)
    return check.is_drifting


@given(st.floats(0, 0.7), st.sets(st.integers(0, 40), max_size=5))
def test_a_lopsided_sprite_and_a_few_sparks_are_no_drift(offset, sparks):
    assert not drifts([offset + (step in sparks) for step in range(40)])


def test_an_offset_that_keeps_changing_is_drift_unless_far_more_steps_are_steady():
    sweep, steady = [step % 6 / 5 for step in range(FEWEST_STEPS)], [0] * 2 * FEWEST_STEPS
    assert drifts(sweep)
    assert not drifts(sweep + steady)
    assert not drifts(steady + sweep)
