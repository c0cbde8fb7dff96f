from hypothesis import given
from hypothesis import strategies as st

from screenbot.tracking.odds import LIMIT, SURE, Odds


@given(st.sampled_from([1, -1]))
def test_evidence_adds_up_to_a_verdict(sign):
    odds, verdicts = Odds(), []
    for _ in range(2):
        odds.weigh(0.6 * SURE * sign)
        verdicts.append(odds.verdict)
    assert verdicts == [None, sign > 0]


@given(st.booleans())
def test_a_saved_verdict_overrides_the_prior_but_yields_to_evidence(saved):
    against = -LIMIT if saved else LIMIT
    odds, verdicts = Odds(against, saved), []
    for _ in range(3):
        verdicts.append(odds.verdict)
        odds.weigh(against)
    assert verdicts == [saved, None, not saved]


@given(st.lists(st.floats(-1e6, 1e6)))
def test_no_history_settles_a_rule_for_good(history):
    odds = Odds()
    for evidence in history:
        odds.weigh(evidence)
    odds.weigh(-2 * LIMIT)
    assert odds.verdict is False
