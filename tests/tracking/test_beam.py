from hypothesis import given
from hypothesis import strategies as st

from screenbot.tracking.beam import BEAM, BeamTracker, CellCosts

DRAWN, BLANK = 2 * BEAM.restart, 2 * BEAM.restart
UNASKED, COLD_START = 1.0, 2.0


class Walker:
    """A dot on a line. A state is its place and its way, which no single frame shows."""

    def __init__(self):
        self.cold_starts, self.continued = 0, []

    def initial(self, costs, now):
        self.cold_starts += 1
        return [((col, way), COLD_START) for col, _ in costs.likely for way in (1, -1)]

    def successors(self, state, costs, actions, now):
        self.continued.append(state)
        col, way = state
        yield (col + way, way), 0
        yield state, UNASKED
        if "turn" in actions:
            yield (col - way, -way), 0

    def render(self, state):
        return [("dot", [(state[0], 0)])]

    def explains(self, estimate, now):
        return not estimate.contradicted


def frame(*cols):
    cells = [(col, 0) for col in cols]
    return CellCosts(
        {"dot": dict.fromkeys(cells, -DRAWN)}, {"dot": BLANK}, dict.fromkeys(cells, DRAWN)
    )


def after(*cols, model=None):
    tracker = BeamTracker(model or Walker())
    for col in cols:
        tracker.update(frame(col))
    return tracker


def test_cells_that_a_label_leaves_out_cost_its_blank():
    assert list(frame(3).of("dot", [(3, 0), (4, 0)])) == [-DRAWN, BLANK]


@given(st.sampled_from([1, -1]))
def test_a_second_frame_settles_what_one_cannot(way):
    tracker = after()
    assert tracker.update(frame(5)).margin == 0
    estimate = tracker.update(frame(5 + way))
    assert estimate.state == (5 + way, way)
    assert estimate.margin > 0


@given(st.lists(st.booleans(), max_size=30))
def test_actions_predict_every_turn_with_no_further_cold_start(turns):
    model = Walker()
    tracker, col, way = after(0, 1, model=model), 1, 1
    for turns_now in turns:
        way = -way if turns_now else way
        col += way
        assert tracker.update(frame(col), ["turn"] * turns_now).state == (col, way)
    assert model.cold_starts == 1


def test_history_tells_the_dot_from_a_decoy_which_is_counted_as_omitted():
    estimate = after(0, 1).update(frame(2, 40))
    assert (estimate.state, estimate.contradicted, estimate.omitted) == ((2, 1), 0, DRAWN)


def test_a_frame_that_nothing_explains_changes_nothing():
    tracker = after(0, 1)
    assert tracker.update(frame()) is None
    assert tracker.update(frame(2)) == after(0, 1).update(frame(2))


def test_an_empty_first_frame_has_no_estimate():
    assert after().update(frame()) is None


def test_a_model_may_accept_a_hidden_dot_and_is_told_the_cost():
    model = Walker()
    model.explains = lambda estimate, now: True
    estimate = after(0, 1, model=model).update(frame())
    assert (estimate.state, estimate.contradicted) == ((2, 1), BLANK)


def test_a_jump_is_followed_by_a_cold_start():
    tracker = after(0, 1)
    assert tracker.update(frame(30)).state[0] == 30
    assert tracker.update(frame(29)).state == (29, -1)


def test_only_a_few_hypotheses_are_kept_and_none_twice():
    model = Walker()
    tracker = after(model=model)
    for _ in range(4):
        model.continued.clear()
        tracker.update(frame(*range(50)))
    assert 1 < len(set(model.continued)) == len(model.continued) <= BEAM.width
