import json

import cv2
import numpy as np
import pytest

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.vision.locate import Evidence, Sizes, find_boards
from tests.vision.locate.scenes import Scene, error_of, random_scene

SNAKE = Scene("snake", Grid(Box(80, 100, 408, 360), 17, 15))
TETRIS = Scene("tetris", Grid(Box(200, 80, 240, 480), 10, 20))


def boards_in(frames, kind="snake", told=None):
    return find_boards(Evidence.of(frames), Sizes((10, 20) if kind == "tetris" else None, told))


def vouched_for(boards):
    return [board.grid for board in boards if board.doubt(boards) is None]


def assert_found(frames, scene, pixels=1.5):
    boards = boards_in(frames, scene.kind)
    assert error_of(boards[0].grid, scene.grid) <= pixels
    assert boards[0].doubt(boards) is None


def redrawn(frames, draw):
    return [Frame(draw(frame.image.copy())) for frame in frames]


@pytest.mark.parametrize("kind", ["snake", "tetris"])
@pytest.mark.parametrize("seed", range(8))
def test_a_played_game_of_any_look_is_found(kind, seed):
    scene = random_scene(seed, kind)
    assert_found(scene.frames(), scene)


@pytest.mark.parametrize("kind", ["snake", "tetris"])
@pytest.mark.parametrize("seed", range(8, 12))
def test_a_few_ticks_with_no_key_pressed_are_enough(kind, seed):
    scene = random_scene(seed, kind).changed(clutter=False)
    assert_found(scene.frames(6, played=False), scene, pixels=2)


@pytest.mark.parametrize("ground", ["lines", "checker"])
def test_one_picture_is_enough_where_it_shows_the_cells(ground):
    scene = SNAKE.changed(ground=ground)
    assert_found(scene.frames(1), scene)


def test_cells_may_be_fractional_and_stretched():
    scene = SNAKE.changed(grid=Grid(Box(60, 90, 462.4, 384), 17, 15))
    assert_found(scene.frames(30), scene)


def test_a_wall_one_cell_thick_is_left_out():
    scene = SNAKE.changed(frame="thick")
    assert_found(scene.frames(), scene)


def test_a_frame_may_be_drawn_over_the_outer_cells():
    scene = Scene("tetris", Grid(Box(200, 40, 280, 560), 10, 20), block="full")

    def with_frame(image):
        return cv2.rectangle(image, (199, 39), (480, 600), (0, 0, 255), 5)

    assert_found(redrawn(scene.frames(30), with_frame), scene, pixels=2)


def test_a_board_with_no_frame_ends_where_its_dots_end():
    def without_frame(image):
        outside = np.ones(image.shape[:2], bool)
        outside[80:560, 200:440] = False
        image[outside] = ground
        return image

    frames = TETRIS.changed(ground="dots").frames()
    ground = frames[0].image[300, 201]
    assert_found(redrawn(frames, without_frame), TETRIS)


def test_a_standing_stack_is_not_the_floor():
    def with_stack(image):
        for row in range(13, 20):
            for col in set(range(10)) - {3 * row % 10}:
                left, top, width, height = TETRIS.grid.cell_box((col, row)).grown(-1).pixels()
                image[top : top + height, left : left + width] = 255 - image[82, 202]
        return image

    assert_found(redrawn(TETRIS.frames(6, played=False), with_stack), TETRIS)


def test_a_sliding_snake_does_not_halve_the_cells():
    frames = []
    path = [(col, 3) for col in range(2, 12)] + [(12, row) for row in range(3, 13)]
    centres = np.array([SNAKE.grid.cell_box(cell).centre for cell in path])
    for tick in range(len(path) - 5):
        image = np.full((640, 900, 3), 255, np.uint8)
        image[100:460, 80:488] = 30
        for along in np.arange(tick + 0.5, tick + 3.55, 0.1):
            x, y = (np.interp(along, range(len(path)), centres[:, axis]) for axis in (0, 1))
            cv2.circle(image, (round(x), round(y)), 11, (90, 220, 90), -1)
        frames.append(Frame(image))
    assert_found(frames, SNAKE)


def test_places_are_on_the_screen_and_not_in_the_picture():
    frames = [Frame(frame.image, origin=(-1920, 40)) for frame in SNAKE.frames()]
    assert_found(frames, SNAKE.changed(grid=Grid(Box(-1840, 140, 408, 360), 17, 15)))


def test_edges_that_nothing_marks_are_not_guessed():
    frames = []
    for tick in range(8):
        image = np.zeros((645, 905, 3), np.uint8)
        image[307:327, 213 + 20 * tick : 273 + 20 * tick] = 255
        frames.append(Frame(image))
    boards = boards_in(frames)
    assert not vouched_for(boards)
    assert "--region" in boards[0].doubt(boards)


@pytest.mark.parametrize("visible", [Box(0, 115, 900, 525), Box(0, 0, 900, 525)])
def test_a_board_that_the_screen_cuts_off_is_not_vouched_for(visible):
    boards = boards_in([frame.cropped(visible) for frame in TETRIS.frames(12, False)], "tetris")
    assert not vouched_for(boards)


def test_a_given_size_is_kept():
    boards = boards_in(SNAKE.frames(2), told=(17, 15))
    assert {(board.grid.cols, board.grid.rows) for board in boards} == {(17, 15)}
    assert error_of(boards[0].grid, SNAKE.grid) <= 1


@pytest.mark.parametrize("kind", ["snake", "tetris"])
def test_third_party_boards_are_found_to_within_a_pixel_and_a_half(shared, kind):
    folders = sorted(start.parent for start in shared.glob(f"games/{kind}/*/start"))
    assert folders
    for folder in folders:
        game = json.loads((folder / "game.json").read_text())
        frames = [Frame(cv2.imread(str(file))) for file in sorted(folder.glob("start/*.png"))]
        assert_found(frames, Scene(kind, Grid(Box(**game["board"]), game["cols"], game["rows"])))
