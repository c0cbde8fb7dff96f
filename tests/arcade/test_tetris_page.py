"""The page's Tetris. It shares no code with the Python rules, so each checks the other."""

import random

import pytest

from screenbot.tetris import (
    GUIDELINE,
    Action,
    Board,
    Piece,
    Reach,
    Rules,
    State,
    lock,
    make_solver,
    placements,
)

pytestmark = pytest.mark.browser

KEYS = {
    **{"left": "ArrowLeft", "right": "ArrowRight", "soft_drop": "ArrowDown"},
    **{"rotate_cw": "KeyX", "rotate_ccw": "KeyZ"},
}


def left_of(truth):
    return min(col for col, _ in truth["cells"])


def stack_of(truth):
    return Board.from_text([row.replace("@", ".") for row in truth["grid"]])


def state_of(truth):
    piece, hold = Piece(truth["piece"]), truth["hold"] and Piece(truth["hold"])
    return State(stack_of(truth), piece, tuple(map(Piece, truth["next"])), hold)


@pytest.mark.parametrize("seed", range(4))
def test_the_keys_of_any_python_placement_lock_the_same_cells(page, seed):
    """Placements that end in a turn are favoured, since they are the ones that need kicks."""
    chance, turns = random.Random(seed), 0
    truth = page.open("tetris", f"spawn=above&rows=40&seed={seed}").truth()
    for _ in range(25):
        state = state_of(truth)
        every = placements(GUIDELINE, state)
        spins = [p for p in every if "soft_drop" in p.keys and p.keys[-1].startswith("rotate")]
        placement = chance.choice(spins or every)
        turns += bool(spins)
        keys = ["KeyC"] * placement.hold + [KEYS[action] for action in placement.keys]
        truth = page.press(*keys, "Space")
        outcome = lock(GUIDELINE, state, placement)
        assert (stack_of(truth), truth["hold"]) == (outcome.board, outcome.hold)
    assert turns >= 5


def test_each_bag_holds_all_seven(page):
    truths = [page.open("tetris", "rows=60").truth(), *(page.press("Space") for _ in range(13))]
    dealt = [truth["piece"] for truth in truths]
    assert sorted(dealt[:7]) == sorted(dealt[7:]) == sorted("IOTSZJL")
    assert truths[0]["next"] == dealt[1:6]


def test_hold_works_once_a_piece(page):
    page.open("tetris").load(queue=list("TIOS"))
    truth = page.press("KeyC", "KeyC")
    assert (truth["piece"], truth["hold"]) == ("I", "T")
    assert page.press("Space", "KeyC")["piece"] == "T"


@pytest.mark.parametrize(("style", "moves"), [("polled", 0), ("events", 1)])
def test_polling_loses_an_instant_tap(page, style, moves):
    start = left_of(page.open("tetris", f"input={style}").truth())
    page.page.keyboard.press("ArrowRight")
    assert left_of(page.advance(16)) == start + moves


def test_a_held_key_repeats(page):
    start = left_of(page.open("tetris", "cols=30&das_ms=100&arr_ms=20").truth())
    page.page.keyboard.down("ArrowRight")
    moved = [left_of(page.advance(ms)) - start for ms in (0, 99, 1, 60)]
    page.page.keyboard.up("ArrowRight")
    assert moved == [1, 1, 2, 5]


def test_moving_a_grounded_piece_delays_its_lock(page):
    page.open("tetris").press(*["ArrowDown"] * 20)
    page.advance(400)
    page.press("ArrowLeft")
    assert [page.advance(ms)["pieces"] for ms in (499, 1)] == [0, 1]


def test_classic_has_no_hold_or_hard_drop_and_its_rows_blink_before_they_go(page):
    start = page.open("tetris", "mode=classic").load(grid=["###....###"], queue=list("IO"))
    assert page.press("Space", "KeyC") == start
    page.press(*["ArrowDown"] * 20)
    assert page.step()["animating"]
    assert [(t["score"], t["piece"]) for t in map(page.advance, (300, 170))] == [
        (1, None),
        (1, "O"),
    ]


def test_garbage_pushes_the_stack_up_until_the_game_is_lost(page):
    truth = page.open("tetris", "garbage_every=1").press("Space")
    assert truth["grid"][-1].count("#") == 9
    assert page.press(*["Space"] * 12)["state"] == "lost"


def test_a_sprint_is_won_at_its_goal(page):
    page.open("tetris", "goal=1").load(grid=["###....###"], queue=["I"])
    assert page.press("Space")["wins"] == 1


def test_a_dig_race_tops_its_garbage_up_and_is_won_when_that_is_gone(page):
    page.open("tetris", "dig=12&seed=2&gravity_ms=60000&input=events")
    solver, rules = (
        make_solver("dig"),
        Rules(actions=frozenset(map(Action, KEYS)), reach=Reach.DROPS),
    )
    truth, lowest = page.truth(), []
    assert [row.count("#") for row in truth["grid"][-10:]] == [0] + [9] * 9
    while truth["state"] == "playing":
        chosen = solver.choose(rules, state_of(truth))
        for key in (*(KEYS[action] for action in chosen.keys), "Space"):
            page.press(key)
            truth = page.advance(20)
        lowest += truth["grid"][-1:]
    assert (truth["state"], truth["dug"]) == ("won", 12)
    assert len(set(lowest)) > 1
