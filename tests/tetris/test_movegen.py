from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.tetris import (
    CLASSIC,
    GUIDELINE,
    SRS,
    Action,
    Board,
    Piece,
    Position,
    Reach,
    Rules,
    Spin,
    State,
    Timing,
    placements,
)
from screenbot.tetris.movegen import options
from tests.tetris import plain

OVERHANG = Board.from_text("##........ ..........", 20)
UNDER_IT = ((0, 19), (1, 19), (2, 19), (3, 19))


def reachable(rules, board, piece, **state):
    return {each.cells for each in placements(rules, State(board, piece, **state))}


def count_sequences(board, queue):
    state = State(board, Piece(queue[0]))
    if len(queue) == 1:
        return len(options(GUIDELINE, state).moves)
    after = (board.with_blocks(each.cells).cleared()[0] for each in placements(GUIDELINE, state))
    return sum(count_sequences(each, queue[1:]) for each in after)


@pytest.mark.parametrize(
    ("queue", "count"), [("I", 17), ("IO", 153), ("IOL", 5266), ("IOLJ", 188374)]
)
def test_sequences_match_the_published_counts(queue, count):
    assert count_sequences(Board.empty(), queue) == count


@given(
    plain.boards(14), plain.pieces | st.just(Piece.T), plain.rotation_systems(), plain.action_sets
)
def test_it_finds_all_that_keys_reach_by_the_fewest_keys(board, piece, rotation, actions):
    actions |= {Action.SOFT_DROP}
    found = placements(Rules(rotation, actions), State(board, piece))
    lengths = {(each.cells, each.spin): len(each.keys) for each in found}
    assert len(lengths) == len(found)
    assert lengths == plain.fewest_keys(board, piece, rotation[piece], actions)


@given(
    plain.boards(16),
    plain.pieces,
    plain.rotation_systems(),
    plain.action_sets,
    st.sampled_from([Reach.DROPS, Reach.TUCKS]),
    st.sampled_from([0, 0.25, 0.5, 1, 3]),
)
def test_keys_lead_to_their_cells_under_gravity(board, piece, rotation, actions, reach, rows_a_key):
    rules, turns = Rules(rotation, actions, reach, Timing(row=1, key=rows_a_key)), rotation[piece]
    for placement in placements(rules, State(board, piece)):
        assert set(placement.keys) <= actions
        position, key, kick, fallen = turns.start(board.width), None, 0, 0
        for pressed, key in enumerate(placement.keys, start=1):
            while fallen + 1 <= pressed * rows_a_key:  # a piece that cannot fall would lock
                position, fallen = (
                    plain.press(board, turns, position, Action.SOFT_DROP)[0],
                    fallen + 1,
                )
            position, kick = plain.press(board, turns, position, key)
        landed = plain.landing(board, piece, turns, position, key, kick)
        assert landed == (placement.cells, placement.spin)


def test_a_tuck_needs_a_soft_drop():
    assert UNDER_IT in reachable(GUIDELINE, OVERHANG, Piece.I)
    slow_fall = Rules(reach=Reach.DROPS, timing=Timing(row=0.1, key=0.1, lock=9))
    for rules in (slow_fall, Rules(actions=frozenset(Action) - {Action.SOFT_DROP}), CLASSIC):
        assert UNDER_IT not in reachable(rules, OVERHANG, Piece.I)


def test_a_fast_piece_cannot_climb_a_far_tower():
    board, on_top = Board.from_text(["##........"] * 15, 20), ((0, 3), (0, 4), (1, 3), (1, 4))
    assert on_top in reachable(Rules(timing=Timing(row=0.05, key=0.05)), board, Piece.O)
    assert on_top not in reachable(Rules(timing=Timing(row=0.02, key=0.05)), board, Piece.O)


@pytest.mark.parametrize(("lock", "places"), [(0, 1), (0.25, 5), (0.5, 9)])
def test_lock_delay_lets_a_piece_slide_along_the_floor(lock, places):
    rules = Rules(timing=Timing(row=0.004, key=0.1, lock=lock))
    assert len(reachable(rules, Board.empty(), Piece.O)) == places


@pytest.mark.parametrize(
    ("picture", "spin"),
    [
        ("##........ #@@@###### ##@#######", Spin.FULL),
        ("##........ #......... #@######## #@@####### #@########", Spin.FULL),
        ("@......... @@........ @#########", Spin.MINI),
    ],
)
def test_t_spins(picture, spin):
    rows = picture.split()
    slot = {
        (x, 20 - len(rows) + y) for y, r in enumerate(rows) for x, m in enumerate(r) if m == "@"
    }
    found = placements(GUIDELINE, State(Board.from_text(rows, 20), Piece.T))
    assert max(each.spin for each in found if set(each.cells) == slot) is spin


def test_it_starts_from_where_the_piece_is():
    board = Board.from_text(["....#....."] * 10, 20)
    found = reachable(GUIDELINE, board, Piece.O, position=Position(0, 15))
    assert {cells[0][0] for cells in found} == {0, 1, 2}
    assert not reachable(GUIDELINE, board, Piece.O, position=Position(4, 15), hold=Piece.I)


def test_a_measured_spawn_changes_the_keys():
    rules = Rules({**SRS, Piece.O: replace(SRS[Piece.O], spawn=Position(0, 0))})
    found = placements(rules, State(Board.empty(), Piece.O))
    assert [each.keys for each in found] == [(Action.RIGHT,) * n for n in range(9)]


@pytest.mark.parametrize(
    ("rules", "state", "held"),
    [
        (GUIDELINE, {"hold": Piece.I, "queue": (Piece.S,)}, {Piece.I}),
        (GUIDELINE, {"queue": (Piece.S,)}, {Piece.S}),
        (GUIDELINE, {}, set()),
        (GUIDELINE, {"hold": Piece.I, "can_hold": False}, set()),
        (CLASSIC, {"hold": Piece.I}, set()),
    ],
)
def test_hold_offers_the_piece_that_it_would_bring(rules, state, held):
    found = placements(rules, State(Board.empty(), Piece.T, **state))
    assert {each.piece for each in found if each.hold} == held


def test_classic_pieces_pass_over_any_stack():
    board = Board.from_text(["....##...."] * 30, 20)
    counts = [len(reachable(CLASSIC, board, piece)) for piece in Piece]
    assert counts == [17, 9, 34, 17, 17, 34, 34]
