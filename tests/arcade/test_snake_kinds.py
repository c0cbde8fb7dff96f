"""The looks and behaviours of the page's Snake that imitate third-party games."""

import numpy as np
import pytest

from tests.support.snake_kinds import KINDS

pytestmark = pytest.mark.browser

BOARD = "cols=10&rows=8&cell=20"
BODY = [[4, 4], [3, 4], [2, 4]]  # heading right
FAR = [[9, 0]]


def open_kind(page, kind, options=""):
    return page.open("snake", f"{KINDS[kind]}&{BOARD}&{options}")


def pictures(page, *cells):
    frame, grid = page.frame(), page.grid()
    return [frame.cropped(grid.cell_box(cell)).image.astype(int) for cell in cells]


def centres(page, *cells):
    return [tuple(image[len(image) // 2, len(image) // 2]) for image in pictures(page, *cells)]


def is_plain(image):
    return np.ptp(image[1:, 1:], axis=(0, 1)).max() == 0  # a grid line is at the top and left


def test_a_face_reaches_into_other_cells(page):
    open_kind(page, "face", "ready_ms=9000").load(body=BODY, food=[[0, 0]])
    above, shut = pictures(page, (4, 3), (5, 4))
    page.advance(1100)
    (tongue,) = pictures(page, (5, 4))
    page.load(body=BODY, food=[[6, 4]])
    (mouth,) = pictures(page, (5, 4))
    assert not is_plain(above)
    assert is_plain(shut[:, 4:])
    assert tongue[10, 8, 2] > 2 * tongue[10, 8, 1]  # red
    assert mouth[10, 3, 0] > mouth[10, 3, 1]  # blue


def test_a_hint_dims_the_board_until_the_first_key(page):
    assert open_kind(page, "hint").advance(2000)["state"] == "waiting"
    corner, key = pictures(page, (9, 7), (5, 2))
    page.press("ArrowUp")
    assert corner.mean() < 0.6 * pictures(page, (9, 7))[0].mean()
    assert key.min(axis=2).max() == 255


@pytest.mark.parametrize("effect", ["meal_glow", "particles"])
def test_a_meal_colours_the_cells_around_it_for_a_while(page, effect):
    page.open("snake", f"{BOARD}&{effect}=1&tick_ms=1000").load(body=BODY, food=[[5, 4]])
    around = {(col, row) for col in (4, 5, 6) for row in (3, 5)}
    around -= set(map(tuple, page.step()["food"]))
    page.advance(200)
    assert not all(map(is_plain, pictures(page, *around)))
    page.advance(500)
    assert all(map(is_plain, pictures(page, *around)))


def test_emoji_have_many_colours_and_change_with_a_meal(page):
    open_kind(page, "emoji").load(body=BODY, food=[[5, 4]])
    before = pictures(page, (4, 4), (5, 4))
    truth = page.step()
    for old, new in zip(before, pictures(page, (5, 4), *truth["food"]), strict=True):
        assert len(np.unique(new.reshape(-1, 3) // 64, axis=0)) >= 6
        assert np.abs(old - new).mean() > 10


def test_hollow_segments_show_the_ground_in_their_middles(page):
    open_kind(page, "hollow").load(body=BODY, food=FAR)
    assert len(set(centres(page, *BODY, (0, 0)))) == 1
    assert not any(map(is_plain, pictures(page, *BODY)))


def test_poison_looks_nearly_like_food_and_kills(page):
    col, row = open_kind(page, "poison").truth()["poison"][0]
    page.load(body=[[col - 1, row]], food=FAR)
    poison, food = pictures(page, (col, row), *FAR)
    assert 20 < np.abs(poison - food)[1:, 1:].max() < 70
    assert page.step()["state"] == "lost"


def test_food_on_a_tiny_board_looks_like_a_segment(page):
    page.open("snake", KINDS["tiny"]).load(body=BODY, food=FAR)
    segment, food = pictures(page, BODY[1], *FAR)
    assert segment.shape == (8, 8, 3)
    assert np.array_equal(segment, food)


def test_a_turn_waits_for_the_release_of_its_key(page):
    open_kind(page, "release").load(body=BODY, food=FAR)
    page.page.keyboard.down("ArrowUp")
    assert page.step()["heading"] == "right"
    page.page.keyboard.up("ArrowUp")
    assert page.step()["heading"] == "up"
    page.page.evaluate("dispatchEvent(new Event('blur'))")
    assert page.step()["heading"] == "up"


@pytest.mark.parametrize(
    ("food", "head", "length"), [([[5, 4]], [6, 4], 4), ([[5, 4], [6, 4]], [7, 4], 5)]
)
def test_the_head_jumps_at_a_meal(page, food, head, length):
    open_kind(page, "jump").load(body=BODY, food=food + FAR)
    truth = page.step()
    assert (truth["body"][0], truth["body"][-1], len(truth["body"])) == (head, [3, 4], length)
    assert len(page.step()["body"]) == length


def test_a_jump_can_crash_so_no_food_is_in_a_corner(page):
    open_kind(page, "jump").load(body=[[8, 4], [7, 4]], food=[[9, 4]])
    assert page.step()["state"] == "lost"
    food = open_kind(page, "jump", "foods=50").truth()["food"]
    assert not any(col in (0, 9) and row in (0, 7) for col, row in food)


def test_a_body_has_the_colours_of_food_and_ground_and_meals_bring_walls(page):
    body = [[col, 4] for col in range(6, 0, -1)]
    open_kind(page, "colours").load(body=body, food=[[7, 4]])
    food, ground, *segments = centres(page, (7, 4), (0, 0), *body)
    assert len(set(segments)) == 6
    assert {food, ground} < set(segments)
    assert len(page.step()["walls"]) == 1


@pytest.mark.parametrize(("kind", "cell"), [("score_box", [2, 1]), ("title", [4, 1])])
def test_cells_under_an_overlay_are_playable(page, kind, cell):
    open_kind(page, kind).load(body=[[cell[0], 2], [cell[0], 3]], food=[[9, 7]])
    assert not is_plain(*pictures(page, cell))
    truth = page.step()
    assert (truth["body"][0], truth["state"]) == (cell, "playing")


def test_a_deadly_row_looks_like_the_others_and_has_no_food(page):
    food = open_kind(page, "deadly_row", "foods=50").truth()["food"]
    assert (page.grid().rows, max(row for _, row in food)) == (8, 6)
    page.load(body=[[4, 5], [4, 4]], food=FAR)
    assert np.array_equal(*pictures(page, (1, 6), (1, 7)))
    assert [page.step()["state"] for _ in range(2)] == ["playing", "lost"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [("deadly_row=1&wrap=1", "needs wrap=0"), ("grow_at=head&rivals=1", "needs rivals=0")],
)
def test_options_that_clash_are_named(page, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        page.open("snake", options)
