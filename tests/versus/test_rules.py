import gzip
import json

import pytest

from screenbot.core.errors import BadInput
from screenbot.versus import Move, from_text, safe_moves, step, to_text
from screenbot.versus.battlesnake import wire
from tests.versus.games import played_boards


def test_every_turn_of_the_official_engine_is_reproduced(shared):
    with gzip.open(shared / "battlesnake-turns.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    for record in records:
        turn = wire.turn_of(wire.parse(json.dumps(record["request"]).encode()))
        moves = [Move(record["moves"][snake.name]) for snake in turn.board.snakes]
        after, top = step(turn.rules, turn.board, moves), turn.rules.rows - 1
        ours = {
            snake.name: (snake.health, [{"x": col, "y": top - row} for col, row in snake.body])
            for snake in after.snakes
        }
        assert ours == {snake["id"]: (snake["health"], snake["body"]) for snake in record["after"]}
    assert len(records) == 2274


TURNS = {
    "a meal heals, and stacks the tail": ("A=5\n>>A*", "right", "A=100+1\n.>>A"),
    "a stacked tail stays": ("A=50+1\n>A..", "right", "A=49\n>>A."),
    "a head may follow a tail": (">A\n^<", "down", "A=99\n>v\n^A"),
    "but not a stacked one": ("A=50+1\n>A\n^<", "down", "..\n.."),
    "the edge kills": (">>A", "right", "..."),
    "unless it wraps": ("wrap\n.>>A", "right", "wrap A=99\nA.>>"),
    "the last point of health starves": ("A=1\n>A.", "right", "..."),
    "a meal saves it": ("A=1\n>A*", "right", "A=100+1\n.>A"),
    "hazard hurts": (">A~", "right", "A=85\n.>A"),
    "a healing pool stops at full": ("damage=-9 A=95\n>A~", "right", "damage=-9\n.>A"),
    "the longer head wins": (">>A.B<", "right left", "A=99\n.>>A.."),
    "equal heads both die, and the food goes": (">A*B<", "right left", "....."),
    "heads cannot swap": (">>AB<", "right left", "....."),
    "a starved body is no obstacle": ("B=1\n>A.\n>B.", "down right", "A=99\n.v.\n.A."),
    "a crashing body still is": ("B=100+1\n>A.\n>B.", "down left", "...\n..."),
    "constrictors grow": ("constrictor A=9+1\n>A.", "right", "constrictor A=100+1\n>>A"),
}


@pytest.mark.parametrize(("before", "moves", "after"), TURNS.values(), ids=TURNS)
def test_a_turn(before, moves, after):
    rules, board = from_text(before)
    played = step(rules, board, [Move(move) for move in moves.split()])
    assert to_text(rules, played) == to_text(*from_text(after))


def test_hazard_stacks_and_is_waived_on_food():
    rules, board = from_text("A=50+1\n*A.")
    board.hazards.update({(0, 0): 9, (2, 0): 3})
    assert step(rules, board, [Move.RIGHT]).snakes[0].health == 50 - 1 - 3 * 14
    assert step(rules, board, [Move.LEFT]).snakes[0].health == 100


def test_safe_moves_avoid_edges_bodies_and_deadly_hazard():
    assert safe_moves(*from_text("A=15+1\n.~.\n>A.\n>>B")) == [
        [Move.RIGHT],
        [Move.UP],
    ]


def test_text_round_trips():
    for rules, board in played_boards(hazards=False):
        again_rules, again = from_text(to_text(rules, board))
        assert (again_rules, again.food) == (rules, board.food)
        assert [(s.body, s.health) for s in again.snakes] == [
            (s.body, s.health) for s in board.snakes
        ]


@pytest.mark.parametrize("text", ["", "A.\n.", "A?", "A.>"])
def test_bad_text_is_refused(text):
    with pytest.raises(BadInput):
        from_text(text)
