import httpx
import pytest

from screenbot.arcade.server import Report, serve_arcade


@pytest.fixture(scope="module")
def served():
    with serve_arcade() as arcade:
        origin = f"http://127.0.0.1:{arcade.server_port}"
        with httpx.Client(base_url=origin, trust_env=False) as client:
            yield arcade, client


def test_it_serves_the_pages_on_loopback_and_nothing_else(served):
    arcade, client = served
    assert arcade.server_address[0] == "127.0.0.1"
    assert "<canvas" in client.get(arcade.url("versus", "seed=1")).text
    assert client.get("/snake/main.js").headers["content-type"] == "text/javascript"
    assert client.get("/%2e%2e/server.py").status_code == 404


@pytest.mark.parametrize("body", [b"{", b'{"best": "many"}', b"[]"])
def test_a_broken_report_leaves_the_last_one_standing(served, body):
    arcade, client = served
    assert client.post("/report", json={"best": 7, "games": 2, "wins": 1}).status_code == 204
    assert client.post("/report", content=body).status_code == 400
    assert arcade.report == Report(best=7, games=2, wins=1)
