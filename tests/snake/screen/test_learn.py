import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.stages import Correction, Mark
from screenbot.snake.screen.game import GAME
from tests.snake.screen.clips import COLS, OPENING, ROWS, Scene, calibrated
from tests.snake.screen.painting import LOOKS, Look, paint, profile_of, write

PROFILE = profile_of(COLS, ROWS)


def test_colours_are_learnt_from_what_moves_and_what_is_eaten():
    looks = calibrated(LOOKS["marked"]).looks
    assert (looks.head, looks.body) == (("#006e00",), ("#ffffff",))
    assert len(looks.food) == 1


def test_wrap_is_believed_only_when_seen():
    assert calibrated().rules.wrap is None
    assert GAME.learn(Scene().film("^" * 8), PROFILE, ()).rules.wrap


def test_food_across_the_edge_from_a_crash_is_no_proof_of_wrap():
    scene = Scene(LOOKS["one colour"])
    frames = scene.film("^" * 4)
    frames.append(paint(scene.look, COLS, ROWS, scene.body[:-1], [scene.food[0], (4, ROWS - 1)]))
    assert GAME.learn(frames, PROFILE, ()).rules.wrap is None


def test_a_short_run_between_a_reload_and_a_banner_is_enough():
    run = Scene(LOOKS["marked"]).film(">>>")
    blank, dimmed = Frame(np.full_like(run[0].image, 255)), Frame(run[-1].image // 3)
    assert GAME.learn([blank, *run, *[dimmed] * 6], PROFILE, ()).looks.head == ("#006e00",)


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_a_snake_that_waits_for_a_key_is_accepted_and_learnt_in_play(look):
    scene = Scene(look)
    tracker = GAME.tracker(GAME.learn([scene.frame()], PROFILE, ()))
    seen = [tracker.read(frame) for frame in scene.film("vvv")][-1]
    assert list(seen.body) == scene.body


def menu():
    frame = paint(Look(), COLS, ROWS, [])
    write(frame.image, "SNAKE", (1, 5), 1.2)
    return [frame]


def menu_with_a_word_and_a_dot():
    frame = paint(Look(), COLS, ROWS, [], [(1, 9)])
    write(frame.image, "snake", (4, 1.8), 0.5)
    for row in (5, 6, 7):
        write(frame.image, "Press space to go", (0.5, row), 0.5)
    return [frame]


def falling_block():
    shape = [(4, 0), (5, 0), (6, 0), (5, 1)]
    return [paint(Look(), COLS, ROWS, [(c, r + n) for c, r in shape]) for n in range(9)]


def twinkling():
    cells = np.random.default_rng(0).integers(0, ROWS, (12, 4, 2)).tolist()
    return [paint(Look(), COLS, ROWS, [], map(tuple, food)) for food in cells]


@pytest.mark.parametrize(
    ("frames", "doubt"),
    [
        ([], "no frames"),
        ([paint(Look(), COLS, ROWS, [])], "Nothing moves"),
        (menu(), "Nothing moves"),
        (menu_with_a_word_and_a_dot(), "Nothing moves"),
        (falling_block(), "like a snake"),
        (twinkling(), "like a snake"),
    ],
)
def test_what_is_not_snake_is_refused_with_a_reason(frames, doubt):
    with pytest.raises(Unsure, match=doubt):
        GAME.learn(frames, PROFILE, ())


@pytest.mark.parametrize("size", [(COLS * 2, ROWS * 2), (COLS // 2, ROWS // 2), (3, 3)])
def test_a_wrong_number_of_cells_is_refused(size):
    board = PROFILE.board.model_copy(update={"columns": size[0], "rows": size[1]})
    with pytest.raises(Unsure):
        GAME.learn(Scene().film(OPENING), PROFILE.changed(board=board), ())


@pytest.mark.parametrize(
    ("mark", "shown"), [(Mark.SOLID, "#"), (Mark.EMPTY, "."), (Mark.FOOD, "*")]
)
def test_a_correction_changes_the_reading(mark, shown):
    look = Look(wall=(200, 40, 200)) if mark is Mark.SOLID else Look()
    frames = Scene(look, walls=((11, 9),)).film(OPENING)

    def reading(corrections):
        return (
            GAME.tracker(GAME.learn(frames, PROFILE, corrections)).read(frames[0]).picture()[9][11]
        )

    assert reading([]) != shown
    assert reading([Correction(frames[0], (11, 9), mark)]) == shown


def test_a_board_whose_checks_differ_boldly_is_one_scene():
    look = Look(ground=(175,) * 3, checker=(210, 215, 222), body=(255, 94, 119), gap=0)
    assert calibrated(look).looks.head == ("#775eff",)
