from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.stages import NoBoard, PilotOptions
from screenbot.snake.rules import Move
from screenbot.snake.screen.game import GAME
from tests.snake.screen.clips import COLS, OPENING, ROWS, Scene, calibrated, folded, under_way
from tests.snake.screen.painting import CELL, LOOKS, MARGIN, Look, paint, profile_of, write

WALL = tuple((col, 11) for col in range(5, 11))
every_look = pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)


@every_look
def test_each_frame_is_read_through_turns_a_meal_and_a_wrap(look):
    scene, tracker = under_way(look)
    for way in "vvv<<<<<<<^^^":
        assert tracker.read(scene.move(way)).as_json() == scene.truth()


@every_look
def test_a_folded_snake_is_read_within_three_frames_of_a_cold_start(look):
    scene = Scene(look, folded(27), [(12, 8)])
    tracker = GAME.tracker(calibrated(look))
    seen = [tracker.read(frame) for frame in scene.film("^^>")][-1]
    assert seen.body[0] == scene.body[0]
    assert set(seen.body) == set(scene.body)
    assert list(seen.food) == scene.food


def test_a_head_that_is_mostly_eyes_in_the_grounds_colour_is_not_read_a_cell_behind():
    scene, tracker = Scene(LOOKS["large eyes"]), GAME.tracker(profile_of(COLS, ROWS))
    tracker.read(scene.frame())
    for way in OPENING:
        assert tracker.read(scene.move(way)).body[0] == scene.body[0]


def test_dropped_frames_lose_no_step():
    scene, tracker = under_way()
    seen = tracker.read(scene.move("vv>"))
    assert list(seen.body) == scene.body
    assert seen.moves[:3] == (Move.RIGHT, Move.DOWN, Move.DOWN)


def test_a_snake_of_one_cell_is_followed_across_dropped_frames():
    scene, tracker = Scene(body=[(2, 8)]), GAME.tracker(calibrated())
    for frame in scene.film(">>"):
        tracker.read(frame)
    assert tracker.read(scene.move(">>>")).path[:4] == ((7, 8), (6, 8), (5, 8), (4, 8))


@pytest.mark.parametrize("fault", ["black", "noise", "empty board", "half drawn"])
def test_one_bad_frame_leaves_no_trace(fault):
    scene, tracker = under_way()
    shape = scene.frame().image.shape
    bad = {
        "black": Frame(np.zeros(shape, np.uint8)),
        "noise": Frame(np.random.default_rng(0).integers(0, 256, shape, np.uint8)),
        "empty board": paint(scene.look, COLS, ROWS, []),
        "half drawn": paint(scene.look, COLS, ROWS, scene.body[:2]),
    }
    tracker.read(bad[fault])
    assert tracker.read(scene.move("v")).as_json() == scene.truth()


def test_a_dimmed_board_is_read_and_play_goes_on_after_it():
    scene, tracker = under_way(LOOKS["marked"])
    assert list(tracker.read(Frame(scene.frame().image // 2)).body) == scene.body
    assert tracker.read(scene.move("v")).as_json() == scene.truth()


def test_a_message_over_a_stopped_game_is_no_board():
    scene, tracker = under_way()
    frame = scene.frame()
    write(frame.image, "Game over", (0.5, 3), 0.9)
    assert isinstance(tracker.read(frame), NoBoard)


def test_a_new_game_is_picked_up_at_once():
    _, tracker = under_way()
    scene = Scene(food=[(11, 9)])
    assert not tracker.read(scene.frame()).moves
    assert tracker.read(scene.move("^")).as_json() == scene.truth()


def test_a_new_game_with_many_new_walls_is_picked_up_once_its_snake_moves():
    _, tracker = under_way()
    walls = tuple((col, row) for col in range(1, 13) for row in (1, 10))
    scene = Scene(food=[(12, 7)], walls=walls)
    seen = [tracker.read(frame) for frame in scene.film(">>>>>>>v")]
    assert list(seen[4].body) == [(8, 4), (7, 4), (6, 4)]
    assert seen[-1].as_json() == scene.truth()


def test_a_message_stays_no_board_while_its_cursor_blinks():
    scene, tracker = under_way()
    for number in range(12):
        scene.walls = ((1 + number % 2, 10),)
        frame = scene.frame()
        write(frame.image, "Game over", (0.5, 3), 0.9)
        assert isinstance(tracker.read(frame), NoBoard)


def test_a_snake_that_has_hardly_been_followed_does_not_step_through_a_menu():
    scene, tracker = Scene(food=[(12, 9)]), GAME.tracker(calibrated())
    for frame in scene.film(">"):
        tracker.read(frame)
    frame = scene.move(">")
    write(frame.image, "Game over", (0.5, 3), 0.9)
    assert isinstance(tracker.read(frame), NoBoard)


def test_a_new_snake_in_the_colour_that_food_had_is_found():
    scene, tracker = under_way()
    frames = [replace(scene.move(way), time=0.1 * n) for n, way in enumerate("vv>>")]
    scene = Scene(Look(body=scene.look.food, food=(0, 220, 240)), food=[(11, 9)])
    frames += [replace(each, time=2 + 0.1 * n) for n, each in enumerate(scene.film(">>>vvv<<<"))]
    assert [tracker.read(frame) for frame in frames][-1].as_json() == scene.truth()


def test_a_level_in_other_colours_is_learnt_and_saved():
    scene, tracker = under_way()
    scene.look = Look(ground=(230, 220, 200), body=(160, 40, 20), food=(0, 140, 255))
    seen = [tracker.read(scene.move(way)) for way in "vv>>>>>>"][-1]
    assert seen.as_json() == scene.truth()
    fresh = GAME.tracker(tracker.taught(calibrated()))
    assert [fresh.read(frame) for frame in scene.film("^")][-1].as_json() == scene.truth()


def test_lone_food_in_the_top_row_is_not_taken_for_writing():
    scene, tracker = Scene(food=[(8.25, 0)]), GAME.tracker(calibrated())
    scene.look = replace(scene.look, food=(250, 250, 250))
    assert [list(tracker.read(frame).food) for frame in scene.film("vvvvv")] == [[(8, 0)]] * 6


def test_food_of_a_new_colour_is_food():
    scene, tracker = under_way()
    scene.look = replace(scene.look, food=(0, 220, 240))
    seen = tracker.read(scene.move("v"))
    assert seen.food == scene.food[:1]


@pytest.mark.parametrize("walls", [WALL, ((1, 1), (12, 6), (9, 10)), ((2, 9),)])
def test_walls_and_lone_blocks_are_not_food(walls):
    scene, tracker = under_way(walls=walls)
    assert tracker.read(scene.move("v")).as_json() == scene.truth()


def test_faint_food_that_lies_in_a_shadow_is_found():
    look = Look(ground=(60, 96, 88), wall=(38, 60, 56), food=(16, 26, 24), body=(24, 38, 35))
    scene = Scene(look, food=[(0, 7)], walls=tuple((0, row) for row in range(ROWS)))
    tracker = GAME.tracker(calibrated(look))
    assert [tracker.read(frame) for frame in scene.film(">>>>>")][-1].food == [(0, 7)]


def test_a_coloured_piece_of_a_title_is_not_food():
    scene, tracker = Scene(food=[(12, 9)]), GAME.tracker(calibrated())
    scene.look = replace(scene.look, food=(0, 200, 250))
    for frame in scene.film(">>>>>"):
        frame.image[MARGIN + CELL // 2 : MARGIN + CELL, MARGIN + CELL : MARGIN + 9 * CELL] = 255
        cv2.circle(frame.image, (MARGIN + 3 * CELL + 6, MARGIN + CELL + 6), 5, (250, 60, 0), -1)
        seen = tracker.read(frame)
    assert seen.food == [(12, 9)]


def test_a_mouth_in_the_colour_of_the_food_is_not_eaten():
    scene, tracker = under_way(Look(round_food=False))
    before = tracker.read(scene.frame())
    for _ in range(6):
        tracker.read(scene.move("^"))
    col, row = scene.body[0]
    with_mouth = paint(scene.look, COLS, ROWS, scene.body, [*scene.food[:1], (col + 1, row)])
    assert len(tracker.read(with_mouth).food) == 2
    assert tracker.read(scene.move(">")).eaten == before.eaten


def test_a_block_that_appears_with_a_meal_is_a_wall_at_once():
    scene, tracker = under_way()
    for way in "vvv<<<":
        tracker.read(scene.move(way))
    scene.walls = ((1, 7),)
    assert tracker.read(scene.move("<")).as_json() == scene.truth()


def heads_in_real_time(look, frames):
    """The head as read at the end of each tick, which is drawn eight times."""
    tracker = GAME.tracker(calibrated(look))
    for tick, frame in enumerate(frames):
        seen = [tracker.read(Frame(frame.image, (tick + n / 8) / 5)) for n in range(8)]
        yield seen[-1].body[0]


@pytest.mark.parametrize(("down", "new"), [(3, (4, 11)), (4, (4, 0))], ids=["ahead", "far edge"])
def test_new_food_like_the_snake_is_not_taken_for_its_next_step(down, new):
    scene = Scene(LOOKS["one colour"], food=[(8, 4), (4, 7 + down), new])
    frames = scene.film(OPENING + "v" * down + "<<")
    assert list(heads_in_real_time(scene.look, frames))[-3:] == scene.body[2::-1]


def test_a_false_step_is_taken_back_when_the_snake_goes_on_elsewhere():
    scene = Scene(food=[(8, 4), (4, 10), (4, 11)])
    frames = scene.film(OPENING + "vv")
    scene.look = Look(food=scene.look.body)  # so the next meal looks like a step of two cells
    frames += map(scene.move, "v<<")
    assert list(heads_in_real_time(Look(), frames))[-1] == scene.body[0]


def test_a_wall_that_the_snake_passes_over_was_only_a_picture():
    scene, tracker = under_way(walls=WALL)
    seen = [tracker.read(scene.move(way)) for way in "v" * 14][-1]
    assert seen.walls == []
    assert list(seen.body) == scene.body


@pytest.mark.parametrize("seed", range(8))
def test_a_steered_snake_does_not_run_ahead_through_a_burst_in_its_own_colour(seed):
    random, look = np.random.default_rng(seed), LOOKS["marked"]
    scene, tracker = Scene(look, food=[(1, 1)]), GAME.tracker(calibrated(look))
    for tick, way in enumerate("v>>>v"):
        key = {"v": "down", ">": "right"}[way]
        tracker.read(replace(scene.move(way), time=tick / 10), [key])
    frame, (col, row) = scene.frame(), scene.body[0]
    around = [(col + a, row + d) for a, d in product(range(-2, 3), range(3)) if a or d]
    for index in random.choice(len(around), 11, replace=False):
        left, top = (MARGIN + CELL * n for n in around[index])
        frame.image[top : top + CELL, left : left + CELL] = look.body
    frame.image[MARGIN + CELL * row + 2 :, MARGIN + CELL * col + 2 :][:8, :8] = look.body
    assert tracker.read(replace(frame, time=0.45)).body[0] == (col, row)


def test_sparks_after_a_meal_are_neither_food_nor_snake():
    scene, tracker = under_way()
    for way in "vvv<<<":
        tracker.read(scene.move(way))
    random = np.random.default_rng(3)
    for way in "<^^^":
        frame = scene.move(way)
        for x, y in MARGIN + CELL * np.array([2, 9]) + random.integers(-CELL * 2, CELL * 2, (8, 2)):
            cv2.circle(frame.image, (int(x), int(y)), 2, scene.look.food, -1)
        assert tracker.read(frame).as_json() == scene.truth()


def test_a_head_is_found_under_food_that_hides_nearly_all_of_it():
    scene, tracker = under_way(LOOKS["marked"])
    left, bottom = MARGIN + CELL * 1, MARGIN + CELL * 11 - 1

    def with_food_on_top(frame):
        frame.image[bottom - 8 : bottom, left + 1 : left + CELL - 1] = scene.look.food
        return frame

    for way in "vvv<<<":
        tracker.read(with_food_on_top(scene.move(way)))
    scene.food = [(-1, -1)]
    assert tracker.read(with_food_on_top(scene.move("<"))).body[0] == (1, 10)


def test_a_profile_without_its_ground_learns_it_again():
    profile = calibrated()
    tracker = GAME.tracker(profile.changed(looks=profile.looks.model_copy(update={"ground": ""})))
    scene = Scene()
    assert [tracker.read(frame) for frame in scene.film(">")][-1].as_json() == scene.truth()
    assert tracker.taught(profile).looks.ground == profile.looks.ground


def test_the_picture_and_the_advice_match_the_board():
    scene, tracker = under_way()
    seen = [tracker.read(scene.move(way)) for way in "vvv<<<"][-1]
    assert seen.picture()[10] == ".*@ooo........"
    assert GAME.adviser(calibrated(), "bfs")(seen).move == "left"


@pytest.mark.parametrize("seed", range(6))
def test_nonsense_never_breaks_the_tracker_or_the_pilot(seed):
    random, look = np.random.default_rng(seed), list(LOOKS.values())[seed]
    profile = calibrated(look)
    tracker, pilot = GAME.tracker(profile), GAME.pilot(profile, PilotOptions())
    cells = [(4, 4)]
    for frame in range(250):
        steps = random.integers(-1, 2, (random.integers(4), 2))
        cells = [*map(tuple, ((cells[0] + steps.cumsum(axis=0)) % (COLS, ROWS)).tolist()), *cells]
        cells = cells[: random.integers(1, 40)]
        food = list(map(tuple, random.integers(0, ROWS, (random.integers(3), 2)).tolist()))
        seen = tracker.read(paint(look, COLS, ROWS, cells, food, cells[20:]))
        now = frame * 0.1 + frame // 50
        keys = [event for event in pilot.step(seen, now, now) if event.down]
        assert len(keys) <= 1
        assert isinstance(seen, NoBoard) or len(set(seen.body)) == len(seen.body) > 0


def test_how_the_head_looks_in_a_crash_is_not_learnt():
    look = LOOKS["marked"]
    scene, tracker = under_way(look)
    sound = tracker.taught(profile_of(COLS, ROWS)).looks
    scene.look = replace(look, head=(255, 0, 255))
    assert tracker.read(scene.move("^")).body[0] == scene.body[0]
    for frame in Scene(look, body=[(10, 1), (9, 1), (8, 1)]).film(">>>"):
        tracker.read(frame)
    assert tracker.taught(profile_of(COLS, ROWS)).looks.head == sound.head


def test_a_large_fruit_of_many_colours_is_one_food_and_takes_no_wall_with_it_when_eaten():
    look = LOOKS["marked"]
    scene, tracker = under_way(look, WALL)
    scene.food = [(-1, -1)]

    def with_fruit(frame):
        for col, row in product((1, 2, 3), (1, 2, 3)):
            colour = np.clip(np.add(look.wall, 90 * (col - row) or 30), 0, 255)
            if (col, row) not in scene.body:
                left, top = MARGIN + col * CELL, MARGIN + row * CELL
                frame.image[top : top + CELL, left : left + CELL] = colour
        return frame

    seen = [tracker.read(with_fruit(frame)) for frame in scene.film("^^^^^<")][-1]
    assert (len(seen.food), seen.walls) == (1, list(WALL))
    seen = tracker.read(with_fruit(scene.move("<")))
    assert seen.eaten
    assert tracker.read(scene.move("<")).walls == list(WALL)


@pytest.mark.parametrize("after", ["vvv", "<<<", "<vv", "^^^"])
@pytest.mark.parametrize("fruit", [(40, 160, 40), (120, 90, 240)], ids=["green", "pink"])
def test_the_snake_is_not_read_into_a_large_fruit_that_bursts_in_its_colour(fruit, after):
    look = Look(ground=(130, 240, 250), head=(0, 0, 0), body=(40, 40, 240))
    scene, tracker = under_way(look)
    scene.food = [(-1, -1)]

    def with_fruit(frame, colour):
        for col, row in set(product((1, 2, 3), repeat=2)) - set(scene.body):
            left, top = MARGIN + col * CELL, MARGIN + row * CELL
            frame.image[top : top + CELL, left : left + CELL] = colour
        return frame

    for frame in map(scene.move, "^^^^<<"):
        tracker.read(with_fruit(frame, fruit))
    for frame in (frame for way in after for frame in map(scene.move, ("", "", way))):
        assert list(tracker.read(with_fruit(frame, look.body)).body) == scene.body


def test_a_strong_glow_round_the_tail_is_neither_food_nor_snake():
    scene, tracker = under_way(Look(ground=(15, 10, 5), body=(208, 224, 64)))
    source = paint(replace(scene.look, ground=(0,) * 3, gap=-5), COLS, ROWS, [scene.body[0]])
    glow = cv2.GaussianBlur(source.image, (0, 0), CELL * 0.7)
    for way in "vv>":
        seen = tracker.read(Frame(cv2.max(scene.move(way).image, glow)))
        assert seen.as_json() == scene.truth()


def test_food_that_swells_as_it_appears_is_not_eaten_before_the_head_is_on_it():
    scene, tracker = under_way()
    centre = (MARGIN + 9 * CELL + CELL // 2, MARGIN + 10 * CELL + CELL // 2)
    for radius, way in zip((3, 3, 6, 6, 6, 6), "vv>>>>", strict=True):
        scene.move(way)
        frame = paint(scene.look, COLS, ROWS, scene.body)
        cv2.circle(frame.image, centre, radius, scene.look.food, -1)
        for _ in range(3):
            assert list(tracker.read(frame).body) == scene.body


def test_a_large_fruit_that_touches_a_short_wall_from_the_start_is_food():
    scene = Scene(LOOKS["marked"], food=[(-1, -1)], walls=WALL)
    tracker = GAME.tracker(calibrated(scene.look))
    for frame in scene.film(">>>>>"):
        centre = MARGIN + round(7.5 * CELL), MARGIN + round(9.5 * CELL)
        cv2.circle(frame.image, centre, round(1.2 * CELL), scene.look.food, -1)
        seen = tracker.read(frame)
    assert (seen.food, seen.walls) == ([(7, 9)], list(WALL))


def test_a_line_drawn_over_the_board_is_neither_wall_nor_food():
    scene, tracker = under_way()
    before = tracker.read(scene.frame())
    for frame in scene.film("^^>>"):
        y = MARGIN + 10 * CELL + CELL // 2
        cv2.line(frame.image, (MARGIN, y), (MARGIN + 9 * CELL, y), (255, 0, 255), 1)
        seen = tracker.read(frame)
    assert (seen.food, seen.walls) == (before.food, [])
