from dataclasses import replace

import pytest
from hypothesis import given

from screenbot.core.errors import BadInput
from screenbot.tetris import (
    CLASSIC,
    GUIDELINE,
    NO_KICKS,
    SRS,
    Board,
    Piece,
    Placement,
    Position,
    Rules,
    Spin,
    State,
    Timing,
    Turns,
    lock,
)
from screenbot.tetris.pieces import OUTLINES, piece_of
from tests.tetris import plain

I, O, T, S, Z, J, L = Piece  # noqa: E741


def locked(picture, spin=Spin.NONE, rules=GUIDELINE, **state):
    """The outcome of locking the piece drawn with @."""
    rows = picture.split()
    board = Board.from_text(rows, 6)
    cells = tuple(
        (x, 6 - len(rows) + y) for y, row in enumerate(rows) for x, m in enumerate(row) if m == "@"
    )
    piece = piece_of(cells)
    return lock(rules, State(board, piece, **state), Placement(piece, cells, spin=spin))


@given(plain.boards())
def test_a_board_survives_being_drawn(board):
    assert Board.from_text(str(board)) == board


def test_rows_that_do_not_touch_clear_together():
    after = locked("#..@ ###@ .#.@ ###@")
    assert (after.lines, after.board) == (2, Board.from_text("#..# .#.#", 6))


def test_garbage_lifts_the_stack():
    assert Board.from_text("##..", 5).with_garbage(1) == Board.from_text("##.. #.##", 5)


TETRIS, DOUBLE, SINGLE = "#... ###@ ###@ ###@ ###@", "#... @@@# #@##", "#... @@@# .@##"


@pytest.mark.parametrize(
    ("picture", "spin", "state", "attack", "back_to_back"),
    [
        (SINGLE, Spin.NONE, {"back_to_back": True}, 0, False),
        (DOUBLE, Spin.NONE, {}, 1, False),
        ("..#@ ###@ ###@ ###@", Spin.NONE, {}, 2, False),
        (TETRIS, Spin.NONE, {}, 4, True),
        (TETRIS, Spin.NONE, {"back_to_back": True}, 5, True),
        (SINGLE, Spin.FULL, {}, 2, True),
        (SINGLE, Spin.MINI, {"back_to_back": True}, 1, True),
        (DOUBLE, Spin.FULL, {"back_to_back": True, "combo": 2}, 6, True),
        (SINGLE, Spin.NONE, {"combo": 1}, 0, False),
        (SINGLE, Spin.NONE, {"combo": 5}, 2, False),
        (SINGLE, Spin.NONE, {"combo": 99}, 5, False),
        ("##@@ ##@@", Spin.NONE, {"combo": 9}, 10, False),
        (".#@@ .#@@", Spin.NONE, {"combo": 9, "back_to_back": True}, 0, True),
    ],
)
def test_attack(picture, spin, state, attack, back_to_back):
    after = locked(picture, spin, **state)
    assert (after.attack, after.back_to_back) == (attack, back_to_back)
    assert after.combo == (state.get("combo", 0) + 1 if after.lines else 0)


def test_a_piece_that_sticks_out_ends_a_classic_game_before_rows_clear():
    picture = "...@ ###@ ###@ ###@ .### .### .###"
    assert locked(picture, rules=CLASSIC).topped_out
    assert not locked(picture).topped_out
    assert locked("@@@@" + " .###" * 6).topped_out


@pytest.mark.parametrize(("hold", "played", "queue"), [(None, S, (Z,)), (I, I, (S, Z))])
def test_hold_swaps_or_takes_from_the_queue(hold, played, queue):
    state = State(Board.empty(), T, (S, Z), hold)
    cells = SRS[played].cells(Position(0, 18))
    after = lock(GUIDELINE, state, Placement(played, cells, hold=True))
    assert (after.hold, after.queue) == (T, queue)
    assert after.next_state(O).queue == (*queue[1:], O)


def test_pieces_have_nineteen_shapes_and_spawn_as_the_guideline_says():
    assert len(OUTLINES) == sum(len(turns.shapes) for turns in NO_KICKS.values()) == 19
    assert SRS[I].cells(SRS[I].start(10)) == ((3, -1), (4, -1), (5, -1), (6, -1))
    assert SRS[O].cells(SRS[O].start(10)) == ((4, -2), (4, -1), (5, -2), (5, -1))
    assert SRS[T].cells(SRS[T].start(10)) == ((3, -1), (4, -2), (4, -1), (5, -1))


def test_cells_give_back_each_position_that_covers_them():
    cells = SRS[S].cells(Position(2, 5, 0))
    assert SRS[S].positions(cells) == [Position(2, 5, 0), Position(2, 4, 2)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Board.empty(3, 20),
        lambda: Board.empty(10, 41),
        lambda: Board(20, (-1,) * 10),
        lambda: Board.from_text("#### ###"),
        lambda: Board.from_text(""),
        lambda: Timing(0, 0.1),
        lambda: Timing(1, float("nan")),
        lambda: Turns.without_kicks([]),
        lambda: Turns.without_kicks([((0, 0), (1, 0))]),
        lambda: Turns.without_kicks([SRS[S].shapes[0], SRS[Z].shapes[0]]),
        lambda: replace(SRS[O], spawn=Position(0, 0, 1)),
        lambda: Rules({T: SRS[T]}),
        lambda: Rules({**SRS, T: SRS[L]}),
        lambda: locked(SINGLE).next_state(),
    ],
)
def test_impossible_values_are_refused(make):
    with pytest.raises(BadInput):
        make()
