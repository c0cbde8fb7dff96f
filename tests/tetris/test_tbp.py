import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.tetris import GUIDELINE, Board, Piece, State, placements
from screenbot.tetris.game import Game
from screenbot.tetris.tbp.bot import Bot, Table
from screenbot.tetris.tbp.messages import Location, Start
from tests.tetris import plain

SUGGEST = {"type": "suggest"}


def start(queue="TIO", picture=(), **more):
    rows = [["G" if mark == "#" else None for mark in row] for row in reversed(picture)]
    board = rows + [[None] * 10] * (40 - len(rows))
    position = {"hold": None, "queue": list(queue), "combo": 0, "back_to_back": False}
    return {"type": "start", **position, "board": board, **more}


def play(piece, x=4, y=0, orientation="north"):
    location = {"type": piece, "orientation": orientation, "x": x, "y": y}
    return {"type": "play", "move": {"location": location, "spin": "none"}}


def replies(*messages, solver="best"):
    lines = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages)
    return list(Bot(solver).converse(lines))[1:]


def test_it_introduces_itself_and_accepts_any_randomizer():
    info, ready = Bot().converse([b'{"type": "rules", "randomizer": "tgm3"}'])
    assert info.keys() == {"type", "name", "version", "author", "features"}
    assert (info["type"], ready) == ("info", {"type": "ready"})


@pytest.mark.parametrize(
    ("piece", "orientation", "offsets"),
    [
        ("O", "north", {(0, 0), (1, 0), (0, 1), (1, 1)}),
        ("O", "east", {(0, 0), (1, 0), (0, -1), (1, -1)}),
        ("O", "south", {(0, 0), (-1, 0), (0, -1), (-1, -1)}),
        ("I", "north", {(-1, 0), (0, 0), (1, 0), (2, 0)}),
        ("I", "east", {(0, 1), (0, 0), (0, -1), (0, -2)}),
        ("I", "west", {(0, -1), (0, 0), (0, 1), (0, 2)}),
        ("T", "east", {(0, 1), (0, 0), (0, -1), (1, 0)}),
        ("L", "north", {(-1, 0), (0, 0), (1, 0), (1, 1)}),
        ("S", "north", {(-1, 0), (0, 0), (0, 1), (1, 1)}),
    ],
)
def test_centres_are_those_of_the_spec(piece, orientation, offsets):
    cells = Location(type=piece, orientation=orientation, x=4, y=5).cells()
    assert {(x - 4, 19 - row - 5) for x, row in cells} == offsets


@given(plain.pieces)
def test_a_location_names_the_cells_of_its_placement(piece):
    for placement in placements(GUIDELINE, State(Board.empty(), piece)):
        assert Location.of(placement).cells() == placement.cells


def test_it_keeps_step_with_a_front_end_through_a_game():
    game, heard = Game(GUIDELINE, seed=2), []

    def front_end():
        first = game.state
        bag = {"type": "seven_bag", "bag_state": list(first.bag)}
        yield start((first.piece, *first.queue), randomizer=bag)
        for _ in range(100):
            yield SUGGEST
            move, before = heard[-1]["moves"][0], game.state
            wanted = move["location"]["type"] != before.piece, Location(**move["location"]).cells()
            legal = {(each.hold, each.cells): each for each in placements(GUIDELINE, before)}
            game.play(legal[wanted])
            yield {"type": "play", "move": move}
            revealed = 2 if game.state.hold and not before.hold else 1
            yield from ({"type": "new_piece", "piece": p} for p in game.state.queue[-revealed:])

    for reply in Bot().converse(json.dumps(message).encode() for message in front_end()):
        heard.append(reply)
    assert len(heard) == 101
    assert game.score.lines > 35


def test_a_spin_comes_first_and_a_plain_drop_after_it():
    slot = ("##........", "#...######", "##.#######")
    (reply,) = replies(start("T", slot), SUGGEST, solver="attack")
    location = {"type": "T", "orientation": "south", "x": 2, "y": 1}
    assert reply["moves"][0] == {"location": location, "spin": "full"}
    assert reply["moves"][1]["spin"] == "none"


@pytest.mark.parametrize("position", [start(""), start("T", ["#########."] * 40)])
def test_with_no_move_it_suggests_none(position):
    assert replies(position, SUGGEST) == [{"type": "suggestion", "moves": []}]


def test_a_general_bag_empties_and_refills():
    bag = {"type": "general_bag", "current_bag": {"I": 2, "O": 0}, "filled_bag": {"S": 1, "Z": 3}}
    table, bags = Table.of(Start(**start(randomizer=bag))), []
    for piece in "IIS":
        table.add(Piece(piece))
        bags.append("".join(sorted(table.state().bag)))
    assert bags == ["I", "SZ", "Z"]


def test_unknown_messages_are_ignored_and_quit_ends_it():
    assert replies({"type": "dance"}, b"\n", start(extra=1), {"type": "quit"}, SUGGEST) == []


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (b"{", "malformed_message"),
        (b"\xff\xfe\xfd", "malformed_message"),
        (b"[" * 100_000, "malformed_message"),
        ([], "malformed_message"),
        ({"type": []}, "malformed_message"),
        (start("TX"), "malformed_message"),
        (start(board=[[None] * 10] * 20), "malformed_message"),
        (start(combo=-1), "malformed_message"),
        ({"type": "new_piece"}, "malformed_message"),
        (play("T", orientation="up"), "malformed_message"),
        (play("O"), "invalid_move"),
        (play("T", x=0), "invalid_move"),
        (play("T", y=10**30), "invalid_move"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_message_gets_an_error_and_changes_nothing(message, reason):
    before, error, after = replies(start(), SUGGEST, message, SUGGEST)
    assert (error["type"], error["reason"], after) == ("error", reason, before)


def test_it_needs_a_position():
    answers = replies(SUGGEST, start(), {"type": "stop"}, play("T"))
    assert [each["reason"] for each in answers] == ["not_started"] * 2


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["T", "north", ""]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "location"]), inner),
    max_leaves=4,
)


@given(st.sampled_from([start(randomizer=None), play("T"), {"type": "new_piece"}]), st.data())
def test_no_value_in_any_field_stops_it(message, data):
    field = data.draw(st.sampled_from([*list(message)[1:], "piece"]))
    answers = replies(start(), {**message, field: data.draw(values)}, SUGGEST)
    assert answers[-1]["type"] == "suggestion"
