import asyncio
import json
import signal
import socket
import subprocess
import sys
import threading
import time

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.versus import Choice, Move, from_text
from screenbot.versus.battlesnake import pacing, wire
from screenbot.versus.battlesnake.server import MAX_BODY_BYTES, make_app, serve
from screenbot.versus.battlesnake.thinkers import Thinkers

ONLY_UP = "...B\n...^\nA<<^"


def request(text=ONLY_UP, ruleset="standard", turn=0, latency="0"):
    rules, board = from_text(text)

    def points(cells):
        return [{"x": col, "y": rules.rows - 1 - row} for col, row in cells]

    snakes = [{"id": s.name, "health": s.health, "body": points(s.body)} for s in board.snakes]
    return {
        "game": {"id": "game", "ruleset": {"name": ruleset}, "timeout": 500},
        "turn": turn,
        "board": {
            "width": rules.cols,
            "height": rules.rows,
            "food": points(board.food),
            "hazards": points(board.hazards),
            "snakes": snakes[::-1],
        },
        "you": snakes[0] | {"latency": latency},
    }


def changed(path, value, **options):
    place = body = request(**options)
    *parents, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    for parent in parents:
        place = place[parent]
    place[last] = value
    return body


def turn_of(body):
    return wire.turn_of(wire.parse(json.dumps(body).encode()))


@pytest.fixture(scope="module")
def app():
    thinkers = Thinkers("best", seats=2)
    yield make_app(thinkers)
    thinkers.close()


def send(app, path, method="POST", **content):
    async def exchange():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://snake") as client:
            return await client.request(method, path, **content)

    return asyncio.run(exchange())


def test_the_four_routes(app):
    assert send(app, "/", "GET").json()["apiversion"] == "1"
    assert send(app, "/start", json=request()).status_code == 200
    assert send(app, "/move", json=request()).json() == {"move": "up"}
    assert send(app, "/end", json=changed("board.snakes", [])).status_code == 200
    assert send(app, "/move", "GET").status_code == 405


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("novelty", {"a": [1]}),
        ("game.map", "not yet invented"),
        ("game.ruleset.name", "not yet invented"),
        ("game.ruleset.settings", {"hazardDamagePerTurn": 10**30}),
        ("game", None),
        ("board.hazards", None),
        ("board.hazards", [{"x": 1, "y": 40}]),
        ("you.latency", ""),
        ("you.latency", "nan"),
        ("board.width", 90),
    ],
)
def test_the_unknown_is_played(app, path, value):
    assert send(app, "/move", json=changed(path, value)).json() == {"move": "up"}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("board", None, "board: Field required"),
        ("board.width", 0, "board.width"),
        ("board.height", 10**9, "board.height"),
        ("board.food", [{"x": 4, "y": 0}], "Food is at (x=4 y=0), off the 4x3 board"),
        ("board.snakes.0.body", [], "board.snakes.0.body"),
        ("board.snakes.0.body.0.x", -1, "Snake 'B' is at (x=-1 y=2)"),
        ("board.snakes.0.body.0.x", 0, "has a gap"),
        ("board.snakes.0.body", [{"x": 1, "y": 0}], "overlaps"),
        ("board.snakes.0.health", "full", "board.snakes.0.health"),
        ("board.snakes.0.id", "A", "2 snakes have the id 'A'"),
        ("you.id", "Z", "not among the living"),
        ("game.timeout", -1, "game.timeout"),
    ],
)
def test_an_impossible_board_is_refused_with_its_cause(app, path, value, cause):
    reply = send(app, "/move", json=changed(path, value))
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize("path", ["/start", "/move", "/end"])
@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[" * 100_000], ids=range(4))
def test_malformed_json_is_refused(app, path, body):
    reply = send(app, path, content=body)
    assert reply.status_code == 400
    assert "Invalid JSON" in reply.json()["error"]


def test_a_huge_body_is_refused_without_being_read_to_its_end(app):
    async def endless():
        while True:
            yield b" " * 100_000

    for body in (b" " * (MAX_BODY_BYTES + 1), endless()):
        reply = send(app, "/move", content=body)
        assert reply.status_code == 413
        assert "1 MB" in reply.json()["error"]


@given(
    st.sampled_from(["turn", "you", "game.ruleset", "board.snakes.1", "board.snakes.1.body.1.y"]),
    st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3),
)
def test_any_value_anywhere_is_played_or_refused(app, path, value):
    assert send(app, "/move", content=json.dumps(changed(path, value))).status_code in (200, 400)


def test_an_unknown_mode_wraps_if_a_body_does():
    assert turn_of(request("wrap\nA..>", ruleset="new")).rules.wrap
    assert not turn_of(request("A<..", ruleset="new")).rules.wrap


def test_thinking_time_allows_for_the_lag_that_the_engine_reports():
    pacer, allowances = pacing.Pacer(), []
    latency = 0
    for number, lag in enumerate([0.002, 0.002, 0.15, 0.002, 0.002, 0.9, 0]):
        turn = turn_of(request(turn=number, latency=str(round(latency * 1000))))
        allowances.append(took := pacer.allowance(turn))
        pacer.answered(turn, took)
        latency = took + lag
    first, near, _, after_spike, still_wary, _, hopeless = allowances
    assert first < near == pytest.approx(0.417, abs=0.002)
    assert after_spike < still_wary < 0.5 - 0.15 - pacing.RESERVE
    assert hopeless == 0.5 * pacing.MIN_THINKING_SHARE


class Stuck:
    released = threading.Event()

    def think(self, rules, board):
        yield Choice(Move.LEFT)
        self.released.wait()


class Broken:
    def think(self, rules, board):
        raise RuntimeError


def test_a_hung_solver_gives_its_last_choice_and_an_overloaded_server_a_safe_move():
    thinkers = Thinkers("tests.versus.test_battlesnake:Stuck", seats=1)
    stuck = sys.modules["tests.versus.test_battlesnake"].Stuck

    async def two_at_once():
        moves = (thinkers.move(*from_text(ONLY_UP), time.perf_counter() + 0.5) for _ in range(2))
        return await asyncio.gather(*moves)

    try:
        assert asyncio.run(two_at_once()) == [Move.LEFT, Move.UP]
    finally:
        stuck.released.set()
        thinkers.close()


def test_a_broken_solver_gives_a_safe_move_and_its_seat_back(caplog):
    thinkers = Thinkers("tests.versus.test_battlesnake:Broken", seats=1)
    for _ in range(2):
        assert asyncio.run(thinkers.move(*from_text(ONLY_UP), time.perf_counter() + 9)) is Move.UP
    assert caplog.text.count("The solver failed") == 2


def test_a_port_that_cannot_be_had_is_reported():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ScreenbotError, match="--port"),
    ):
        serve("127.0.0.1", taken.getsockname()[1], "food")
    with pytest.raises(BadInput, match="out of range"):
        serve("127.0.0.1", 70_000, "food")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_on_loopback_until_ctrl_c():
    command = [sys.executable, "-m", "screenbot", "serve", "--port", "0", "--solver", "voronoi"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[5].rstrip(".")
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.post("/move", content=b" " * 3_000_000).status_code == 413
                assert client.post("/move", json=request()).json() == {"move": "up"}
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()
