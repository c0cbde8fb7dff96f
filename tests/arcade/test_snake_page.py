"""The page's Snake. It shares no code with the Python rules, so each checks the other."""

import random
from dataclasses import replace

import pytest

from screenbot.snake import Move, Rules, State, safe_moves, step
from tests.support.display import eventually

pytestmark = pytest.mark.browser

HOOK = [[2, 2], [2, 3], [3, 3], [3, 2]]  # the tail is to the right of the head
FAR = [[13, 11]]


def cells(pairs):
    return tuple(map(tuple, pairs))


@pytest.mark.parametrize("seed", range(12))
def test_random_games_go_as_the_python_rules_say(page, seed):
    chance = random.Random(seed)
    wrap, growth, tail = seed % 2, 1 + seed % 3, ("kills", "follows")[seed // 6]
    board = f"cols=7&rows=6&foods=5&obstacles=1&wrap={wrap}&growth={growth}&tail={tail}"
    truth = page.open("snake", f"{board}&seed={seed}").truth()
    rules = Rules(7, 6, bool(wrap), growth, tail == "follows", frozenset(cells(truth["walls"])))
    state = State(cells(truth["body"]))
    while state and not truth["over"]:
        assert cells(truth["body"]) == state.body
        state = replace(state, food=frozenset(cells(truth["food"])))
        onward = [move for move in Move if move.opposite != truth["heading"]]
        move = chance.choice(safe_moves(rules, state) or onward)
        page.press(f"Arrow{move.title()}")
        state, truth = step(rules, state, move), page.step()
    assert truth["state"] == ("won" if state else "lost")


@pytest.mark.parametrize(("tail", "state"), [("follows", "playing"), ("kills", "lost")])
def test_entering_the_cell_that_the_tail_leaves(page, tail, state):
    page.open("snake", f"tail={tail}").load(body=HOOK, food=FAR)
    page.press("ArrowRight")
    assert page.step()["state"] == state


@pytest.mark.parametrize(
    ("style", "head", "state"),
    [("queue", [2, 5], "playing"), ("last", [3, 4], "playing"), ("naive", [3, 6], "lost")],
)
def test_two_keys_inside_one_tick(page, style, head, state):
    page.open("snake", f"input={style}").press("ArrowUp", "ArrowLeft")
    page.step()
    truth = page.step()
    assert (truth["body"][0], truth["state"]) == (head, state)


def test_it_waits_for_a_key_pauses_and_restarts(page):
    assert page.open("snake").advance(1000)["ticks"] == 0
    page.press("KeyD", "KeyP")
    assert page.advance(1000)["ticks"] == 0
    page.press("KeyP")
    assert page.advance(5000)["state"] == "lost"
    assert page.page.inner_text("#banner").startswith("Game over")
    assert page.press("Enter")["state"] == "waiting"


def test_a_game_left_alone_starts_and_restarts_by_itself(page):
    page.open("snake", "patience_ms=1000&again_ms=2000")
    states = [page.advance(ms)["state"] for ms in (900, 200, 1500, 2000)]
    assert states == ["waiting", "playing", "lost", "waiting"]


def test_a_full_board_wins_and_the_page_reports_it(page):
    rows = [[[x, y] for x in (range(4) if y % 2 == 0 else range(3, -1, -1))] for y in range(4)]
    last, *body = [cell for row in rows for cell in row]
    page.open("snake", "cols=4&rows=4&length=1").load(body=body, food=[last])
    assert page.step()["state"] == "won"
    assert eventually(lambda: page.truth() and page.arcade.report.wins == 1)
    assert (page.arcade.report.best, page.arcade.report.games) == (1, 1)


def test_meals_bring_speed_walls_and_a_bonus_that_lapses(page):
    page.open("snake", "cols=60&speedup_ms=10&wall_every=5&bonus=1")
    page.load(body=[[0, 0]], food=[[col, 0] for col in range(1, 6)])
    truth = page.advance(110 + 100 + 90 + 80 + 70)
    assert (truth["score"], len(truth["walls"]), len(truth["food"])) == (5, 1, 2)
    assert len(page.advance(30 * 60)["food"]) == 1


@pytest.mark.parametrize(("rival_length", "state"), [(2, "won"), (3, "lost"), (4, "lost")])
def test_the_longer_snake_wins_head_to_head(page, rival_length, state):
    rival = [[4 + n, 0] for n in range(rival_length)]
    page.open("versus", "ready_ms=0")
    page.load(body=[[2, 0], [1, 0], [0, 0]], rivals=[rival], walls=[[4, 1]], food=FAR)
    assert page.step()["state"] == state


def test_with_rivals_growth_shows_a_tick_after_the_meal(page):
    page.open("versus", "ready_ms=0")
    page.load(body=[[2, 0], [1, 0]], rivals=[[[5, 12], [4, 12]]], food=[[3, 0]])
    assert [len(page.step()["body"]) for _ in range(3)] == [2, 3, 3]


def test_about_the_stated_share_of_keys_is_dropped(page):
    page.open("snake", "drop_keys=0.25&wrap=1&length=1&input=last&wait=0&cols=100&rows=100")
    missed = page.page.evaluate(
        """() => Array.from({length: 200}).filter(() => {
            const { heading } = arcade.truth();
            arcade.press(heading === "right" ? "ArrowDown" : "ArrowRight");
            return arcade.step().heading === heading;
        }).length"""
    )
    assert 35 <= missed <= 65


def test_a_seed_fixes_the_game_and_its_random_look(page):
    def picture(seed):
        return page.open("snake", f"look=random&seed={seed}").frame().image.tobytes()

    assert picture(5) == picture(5) != picture(6)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [("colour=red", 'no option "colour"'), ("cols=2", "from 4 to 100"), ("length=20", "cols=22")],
)
def test_a_wrong_option_is_named(page, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        page.open("snake", options)
