"""The solvers' kernels, against the plain rules."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenbot.tetris import CLASSIC, GUIDELINE, Board, Piece, Rules, Spin, State, lock, placements
from screenbot.tetris.kernels import attack, base, beam, survival
from screenbot.tetris.movegen import options
from screenbot.tetris.pieces import PIECES
from screenbot.tetris.solvers.attack import Attacker
from screenbot.tetris.solvers.survival import ALWAYS, Effort, Survivor
from screenbot.tetris.weights import WEIGHTS
from tests.tetris import plain

weight_sets = st.randoms(use_true_random=True).map(
    lambda rng: {name: rng.uniform(-5, 5) for name in survival.FEATURES}
)


def plain_score(weights, board, placement):
    return sum(weights.get(name, 0) * n for name, n in plain.features(board, placement).items())


def kernel_scores(weights, rules, state):
    solver = Survivor(weights)
    solver.choose(rules, state)
    return solver._search["scores"][0]


@given(plain.boards(), plain.pieces, weight_sets, st.sampled_from([CLASSIC, Rules()]), st.data())
def test_scores_are_the_weighted_features(board, piece, weights, rules, data):
    board = replace(board, height=40) if rules == GUIDELINE and board.stack_height < 30 else board
    rules = rules if board.height - board.stack_height > 8 else CLASSIC
    found = placements(rules, State(board, piece))
    scores = kernel_scores(weights, rules, State(board, piece))
    clearing = [i for i, each in enumerate(found) if board.with_blocks(each.cells).cleared()[1]]
    for index in {len(found) - 1, data.draw(st.integers(0, len(found) - 1)), *clearing[:2]}:
        assert scores[index] == pytest.approx(plain_score(weights, board, found[index]))


class Looking(Survivor):
    def __init__(self, weights, effort):
        super().__init__(weights)
        self.effort = lambda *_: effort


def line_worth(weights, board, placement, later):
    """A placement's reward, and then the best (or, for None, mean) play of the `later` pieces."""
    names = ("landing_height", "eroded_cells", "overflow")
    reward = plain_score({name: weights[name] for name in names}, board, placement)
    after = board.with_blocks(placement.cells).cleared()[0]

    def best(piece):
        found = placements(CLASSIC, State(after, piece))
        return max(kernel_scores(weights, CLASSIC, State(after, piece))[: len(found)])

    return reward + fmean(map(best, later))


@settings(max_examples=8)
@given(plain.boards(10), plain.pieces, st.none() | plain.pieces)
def test_a_full_search_finds_the_best_line(board, piece, preview):
    board = Board(board.height, board.columns[:5]).cleared()[0]
    weights, state = WEIGHTS["dt10"], State(board, piece, (preview,) if preview else ())
    effort = Effort(1, 64) if preview else Effort(wary=ALWAYS, finalists=64, margin=1e9)
    worth = {
        each: line_worth(weights, board, each, [preview] if preview else PIECES)
        for each in placements(CLASSIC, state)
    }
    chosen = Looking(weights, effort).choose(CLASSIC, state)
    assert worth[chosen] == pytest.approx(max(worth.values()))


@settings(max_examples=200)
@given(plain.boards(24, headroom=8), plain.pieces | st.just(Piece.T))
def test_the_attack_search_sees_every_landing_with_its_best_spin(board, piece):
    solver = Attacker(WEIGHTS["attack"], beam=1)
    solver._prepare(GUIDELINE, board)
    search, table = solver._search, solver._pieces[PIECES.index(piece)]
    count = beam.landings(search, table, base.padded(board.columns))
    fields = [base.SHAPE, base.X, base.Y, base.SPIN]
    by_spin = sorted(options(GUIDELINE, State(board, piece)).moves[:, fields].tolist())
    expected = {tuple(move[:3]): move[3] for move in by_spin}
    assert count == len(expected)
    assert {tuple(m[:3]): m[3] for m in search["moves"][0, :count][:, fields].tolist()} == expected


@given(plain.boards(24, headroom=8), plain.pieces, st.integers(0, 14), st.booleans())
def test_the_attack_search_plays_by_the_rules(board, piece, combo, back_to_back):
    state = State(board, piece, combo=combo, back_to_back=back_to_back)
    solver = Attacker({"attack": 1}, beam=base.MAX_MOVES)
    solver._prepare(GUIDELINE, board)
    root, found = np.zeros(1, beam.NODE), placements(GUIDELINE, state)
    root["board"], root["combo"], root["back_to_back"] = (
        base.padded(board.columns),
        combo,
        back_to_back,
    )
    nodes = solver._levels[0]
    for node in nodes[: attack.begin(solver._search, root, options(GUIDELINE, state).moves, nodes)]:
        after = lock(GUIDELINE, state, found[node["first"]])
        assert node["board"].tolist() == base.padded(after.board.columns).tolist()
        assert node["rewards"] == after.attack
        assert (node["combo"], node["back_to_back"]) == (after.combo, after.back_to_back)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("picture", "rows"),
    [
        ("##........ #...###### ##.#######", 2),
        ("##........ #...#####. ##.#######", 1),
        ("##........ #......... #.######## #..####### #.########", 3),
    ],
)
def test_a_slot_is_valued_by_the_rows_that_its_spin_clears(picture, rows, mirrored):
    board = Board.from_text([row[:: -1 if mirrored else 1] for row in picture.split()], 20)
    spins = [p for p in placements(GUIDELINE, State(board, Piece.T)) if p.spin is Spin.FULL]
    assert max(board.with_blocks(each.cells).cleared()[1] for each in spins) == rows
    solver = Attacker({f"slot_{n}": n for n in range(4)}, beam=64)
    solver.choose(GUIDELINE, State(board, Piece.O))
    assert solver._levels[0]["score"].max() == rows
