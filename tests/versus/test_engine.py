"""The compiled kernel, against the plain rules."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from screenbot.core.errors import BadInput
from screenbot.snake.rules import MOVES
from screenbot.versus import Rules, from_text, safe_moves, step, tuning
from screenbot.versus.engine.layout import DECIDED, DRAW, WIN, Feature
from screenbot.versus.engine.search import Search
from screenbot.versus.engine.weights import SHIPPED, load_weights, weights_text
from screenbot.versus.rules import options
from screenbot.versus.solvers.territory import territories
from tests.versus.games import duels, played_boards


@pytest.fixture
def search():
    return Search(load_weights())


def features(search, rules, board):
    search.load(rules, board)
    return search.terms()[1].sum(axis=0)


def cells(rows):
    return {(col, row) for row, bits in enumerate(rows) for col in range(32) if bits >> col & 1}


def test_the_kernel_makes_moves_as_the_rules_do(search):
    """Pauses the search at every node, and replays the line that it is on."""
    checked = deaths = 0
    for rules, root in played_boards()[::11]:
        search.load(rules, root)
        line = [root]
        for _, _ in zip(range(150), search.deepen(3, steps=1), strict=False):
            ply = int(search._game["ply"])
            if ply % 2 or not ply or search._nodes[ply]["tried"] >= 0:
                continue
            parent, before = search._nodes[ply - 1], line[ply // 2 - 1]
            joint = int(parent["choices"][parent["tried"]])
            numbers = {snake.name: number for number, snake in enumerate(root.snakes)}
            moves = [MOVES[joint >> 2 * numbers[snake.name] & 3] for snake in before.snakes]
            line[ply // 2 :] = [after := step(rules, before, moves)]
            pairs = zip(before.snakes, safe_moves(rules, before), strict=True)
            if any(after.has(snake.name) and not safe for snake, safe in pairs):
                break  # saved by a rival that left the board, which the kernel never counts on
            position = search._positions[ply // 2]
            living = {n: h for n, h in enumerate(position["health"][: len(root.snakes)]) if h}
            assert living == {numbers[snake.name]: snake.health for snake in after.snakes}
            assert cells(position["blocked"].tolist()) == after.blocked()
            assert cells(position["food"].tolist()) - after.blocked() == after.food
            checked, deaths = checked + 1, deaths + len(before.snakes) - len(after.snakes)
    assert checked > 2000
    assert deaths > 100


def plain_value(search, rules, board, turns, played=0):
    """Minimax on the plain rules, with the kernel's evaluation and its rule for depth."""
    if turns <= 0:
        search.load(rules, board)
        return search.value_at(0)
    ours, theirs = options(rules, board)
    left = turns - (len(ours) > 1) / 2 - (len(theirs) > 1) / 2
    values = {}
    for moves in product(ours, theirs):
        after = step(rules, board, moves)
        if len(after.snakes) == 2:
            values[moves] = plain_value(search, rules, after, left, played + 1)
        elif after.snakes:
            values[moves] = (WIN - played - 1) * (1 if after.has(board.snakes[0].name) else -1)
        else:
            values[moves] = DRAW + played + 1
    return max(min(values[move, reply] for reply in theirs) for move in ours)


def test_pruning_and_the_table_do_not_change_a_duels_value():
    weights = load_weights()
    weights[..., Feature.EARLY_MEALS] = 0  # which a board alone does not show
    search, judge = Search(weights), Search(weights)
    for rules, board in duels(every=6):
        search.load(rules, board)
        for turns in (1, 2):
            assert search.value_at(turns) == plain_value(judge, rules, board, turns)


def test_pauses_and_earlier_searches_do_not_change_the_result(search):
    for rules, board in played_boards()[::60]:
        results = []
        for steps in (7, 10**9):
            search.load(rules, board)
            list(search.deepen(4, steps))
            results.append((search.value, search.move, search.evaluated))
        assert results[0] == results[1]


def test_a_win_is_seen_far_down_a_corridor(search):
    rules, board = from_text("""
        constrictor A=100+1 B=100+1
        > B . . . . . . . . . . . .
        > > > > > > > > > > > > > v
        . . . . . . . . . . . . . A
        . . . . . . . . . . . . . .""")
    search.load(rules, board)
    assert search.value_at(6) > DECIDED


def test_without_tails_space_is_the_plain_territory(search):
    for rules, board in duels(every=5):
        if len(board.snakes[0].body) != len(board.snakes[1].body):
            ours, theirs = (bits.bit_count() for bits in territories(rules, board))
            space = features(search, replace(rules, constrictor=True), board)[Feature.SPACE]
            assert space * rules.cols * rules.rows == pytest.approx(ours - theirs, abs=1e-3)


def test_both_sizes_of_bitboard_agree(search):
    """Deadly hazard makes a large board play like a small one."""
    for rules, board in played_boards(hazards=False)[::17]:
        if not rules.wrap and rules.cols < 16:
            large = Rules(32, 32, constrictor=rules.constrictor, hazard_damage=100)
            walls = {cell: 1 for cell in large.cells() if not rules.holds(cell)}
            walled = features(search, large, replace(board, hazards=walls))
            apart = np.delete(walled - features(search, rules, board), Feature.ON_EDGE)
            assert abs(apart).max() < 1e-5


@pytest.mark.parametrize(("stacked", "cramped"), [(0, False), (4, True)])
def test_a_shut_in_snake_is_cramped_unless_its_tail_will_leave_in_time(search, stacked, cramped):
    rules, board = from_text(f"""
        A=100+{stacked} B=100+9
        v < < . . . . . . . . . . . . . . . . B
        A . ^ . . . . . . . . . . . . . . . . .
        > > ^ . . . . . . . . . . . . . . . . .""")
    assert (features(search, rules, board)[Feature.CRAMPED] > 0) == cramped


def test_weights_round_trip():
    assert weights_text(load_weights()) == SHIPPED.read_text()


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", SHIPPED.read_text().replace("[0.000", "[NaN", 1)], ids=range(4)
)
def test_bad_weights_are_refused(tmp_path, text):
    (path := tmp_path / "weights.json").write_text(text)
    with pytest.raises(BadInput, match="cannot be read as weights"):
        load_weights(path)


def test_self_play_learns_that_length_wins():
    blank = load_weights()
    blank[1, :, [Feature.LEAD, Feature.LENGTH]] /= 4
    examples = [e for seed in range(12) for e in tuning.self_play(load_weights(), str(seed))]
    assert tuning.fit(blank, examples)[1, 0, Feature.LEAD] > blank[1, 0, Feature.LEAD]
