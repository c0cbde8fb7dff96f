import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenbot.core.errors import BadInput
from screenbot.tetris import (
    CLASSIC,
    GUIDELINE,
    NO_KICKS,
    SOLVERS,
    Action,
    Board,
    Piece,
    Placement,
    Position,
    Reach,
    Rules,
    Spin,
    State,
    lock,
    make_solver,
    placements,
    warm_up,
)
from screenbot.tetris.game import Game
from screenbot.tetris.kernels import attack
from screenbot.tetris.rules import can_spawn
from screenbot.tetris.solvers import beam
from screenbot.tetris.solvers.survival import frames_for
from tests.tetris import plain

SEARCHERS = ("best", "sprint", "attack", "score", "dig")
KEPT = {name: make_solver(name) for name in SOLVERS}  # so that they meet changing rules


@st.composite
def situations(draw):
    """Stacks may stand above the board and hold full rows, and a piece may be anywhere."""
    board = draw(plain.boards())
    board = replace(board, height=draw(st.just(board.height) | st.integers(4, 40)))
    if draw(st.integers(0, 5)) == 0:
        board = Board(board.height, tuple(column | 0b11111 for column in board.columns))
    anywhere = st.builds(Position, st.integers(-3, 18), st.integers(-20, 42), st.integers(0, 3))
    state = State(
        board,
        draw(plain.pieces),
        tuple(draw(st.lists(plain.pieces, max_size=8))),
        draw(st.none() | plain.pieces),
        draw(anywhere) if draw(st.integers(0, 3)) == 0 else None,
        draw(st.booleans()),
        draw(st.frozensets(plain.pieces)),
    )
    rotation, actions = draw(plain.rotation_systems()), draw(plain.action_sets)
    return Rules(rotation, actions, draw(st.sampled_from(Reach))), state


@settings(max_examples=60)
@given(situations())
def test_every_solver_answers_any_situation_with_a_legal_placement(situation):
    legal = placements(*situation)
    for solver in KEPT.values():
        assert solver.choose(*situation) in (legal or [None])


@pytest.mark.parametrize("name", SEARCHERS)
def test_it_keeps_to_the_callers_candidates(name):
    state = State(Board.from_text("#########.", 20), Piece.O, (Piece.I, Piece.T))
    flat = Placement(Piece.O, ((0, 18), (0, 17), (1, 17), (1, 18)))
    roofing = Placement(Piece.O, ((8, 17), (8, 18), (9, 17), (9, 18)))
    overlapping = Placement(Piece.O, ((0, 18), (0, 19), (1, 18), (1, 19)))
    assert KEPT[name].choose(GUIDELINE, state, [overlapping, roofing, flat]) is flat
    assert KEPT[name].choose(GUIDELINE, state, [roofing]) is roofing
    assert KEPT[name].choose(GUIDELINE, state, [overlapping]) is None


def test_a_candidate_must_be_a_tetromino():
    with pytest.raises(BadInput, match="no tetromino"):
        KEPT["best"].choose(
            GUIDELINE, State(Board.empty(), Piece.O), [Placement(Piece.O, ((0, 0),))]
        )


@pytest.mark.parametrize("name", SOLVERS)
def test_it_never_blocks_the_spawn_while_it_has_a_choice(name):
    board = Board.from_text(["###...####"] + ["###.#.####"] * 2 + [".#########"] * 16, 20)
    rotation = {piece: replace(turns, spawn=Position(3, -2)) for piece, turns in NO_KICKS.items()}
    rules = Rules(rotation, frozenset(Action) - {Action.HOLD})
    state = State(board, Piece.J, (Piece.I,))
    after = lock(rules, state, KEPT[name].choose(rules, state))
    assert not after.topped_out
    assert can_spawn(rules, after.board, Piece.I)


def played(name, rules, board, pieces):
    game = Game(rules, board, seed=1)
    while game.score.pieces < pieces and not game.score.topped_out:
        game.play(KEPT[name].choose(rules, game.state))
    assert not game.score.topped_out
    return game


@pytest.mark.parametrize("name", ["best", "attack"])
def test_it_digs_out_of_garbage(name):
    board = Board.empty()
    for gap in (3, 8, 0, 5, 9, 2, 6, 1, 7, 4, 0, 8, 2, 9, 5):
        board = board.with_garbage(gap)
    assert played(name, GUIDELINE, board, 70).state.board.stack_height <= 10


def test_best_lasts_with_one_rotation_no_preview_and_no_hold():
    keys = frozenset({Action.LEFT, Action.RIGHT, Action.ROTATE_CCW})
    rules = Rules(NO_KICKS, keys, hidden_rows=False, previews=0, bag=False)
    assert played("best", rules, Board.empty(8, 16), 1000).score.lines > 480


def test_attack_spins_a_t_from_hold():
    board = Board.from_text("##........ #...###### ##.#######", 20)
    chosen = KEPT["attack"].choose(GUIDELINE, State(board, Piece.S, hold=Piece.T))
    assert (chosen.hold, chosen.spin) == (True, Spin.FULL)


def test_attack_sends_far_more_than_best():
    sent = {name: played(name, GUIDELINE, None, 140).score.attack for name in ("best", "attack")}
    assert sent["attack"] > max(95, 2 * sent["best"])


def frames_a_line(name):
    game, frames = Game(GUIDELINE, seed=1), 0
    while game.score.pieces < 300:
        chosen = KEPT[name].choose(GUIDELINE, game.state)
        frames += frames_for(chosen.keys) + chosen.hold + 1
        game.play(chosen)
    return frames / game.score.lines


def test_sprint_takes_fewer_frames_than_best_and_no_soft_drop():
    assert frames_a_line("sprint") < 0.9 * frames_a_line("best")
    tuck = State(Board.from_text("#......... .....#####", 20), Piece.I)
    assert Action.SOFT_DROP in KEPT["best"].choose(GUIDELINE, tuck).keys
    assert Action.SOFT_DROP not in KEPT["sprint"].choose(GUIDELINE, tuck).keys


def test_attack_stops_deepening_at_its_deadline(monkeypatch):
    levels, clock = [], iter(range(1000))
    deepen = attack.deepen
    monkeypatch.setattr(attack, "deepen", lambda *given: levels.append(1) or deepen(*given))
    monkeypatch.setattr(beam, "perf_counter", lambda: next(clock) / 1000)
    state = Game(GUIDELINE).state
    assert make_solver("attack", move_ms=2.5).choose(GUIDELINE, state) in placements(
        GUIDELINE, state
    )
    assert len(levels) == 1


def test_weights_come_from_a_file(tmp_path):
    path = tmp_path / "own.json"
    path.write_text(json.dumps({"weights": {"holes": 50}}))
    state = State(Board.empty(), Piece.T)
    assert plain.features(state.board, KEPT["low"].choose(CLASSIC, state))["holes"] == 0
    assert (
        plain.features(state.board, make_solver(f"low={path}").choose(CLASSIC, state))["holes"] == 2
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "Cannot read"),
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "no .weights"),
        ('{"weights": {"hoels": 1}}', "Did you mean 'holes'"),
        ('{"weights": {"holes": "1"}}', "Give a number"),
        ('{"weights": {"holes": NaN}}', "Give a number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_weights_file_is_explained(tmp_path, content, complaint):
    if content:
        (tmp_path / "own.json").write_text(content)
    with pytest.raises(BadInput, match=complaint):
        make_solver(f"best={tmp_path / 'own.json'}")


def test_warm_up_checks_the_name():
    with pytest.raises(BadInput, match="Did you mean 'sprint'"):
        warm_up("sprnt")
