"""One screenshot, and a recording that begins long before the game does."""

import json

import cv2
import numpy as np
import PIL.Image
import pytest

import screenbot
from screenbot.core.geometry import Box, Grid
from screenbot.storage.screenshots import read_frame
from screenbot.storage.video import VideoWriter
from tests.snake.screen.painting import LOOKS, paint
from tests.vision.locate.scenes import Scene

WELL = Scene("tetris", Grid(Box(200, 60, 200, 400), 10, 20), ground="lines")
FIELD = Scene("snake", Grid(Box(80, 100, 340, 300), 17, 15))
STACK = {(0, 19), (1, 19), (2, 19), (2, 18), (5, 19), (6, 19), (7, 19), (8, 19)}
PIECE = {(4, 3), (3, 4), (4, 4), (5, 4)}
COIL = [(6, 4), (5, 4), (4, 4), (4, 5), (5, 5), (6, 5), (6, 6), (5, 6), (4, 6)]
TOLD = "--game", "snake", "--region", "12,12,168,144", "--grid", "14x12", "--json"


def test_one_tetris_screenshot_gives_the_position_and_a_move(command, tmp_path):
    image = WELL._backdrop((230, 230, 230), (20, 20, 20), (120, 120, 120))
    for cells, colour in ((STACK, (40, 160, 240)), (PIECE, (200, 40, 170))):
        for cell in cells:
            WELL._draw_block(image, WELL.grid.cell_box(cell), colour)
    cv2.imwrite(str(tmp_path / "shot.png"), image)
    code, out, _ = command("replay", tmp_path / "shot.png", "--game", "tetris", "--json")
    line = json.loads(out)
    marks = {(x, y): mark for y, row in enumerate(line["grid"]) for x, mark in enumerate(row)}
    assert {cell for cell in marks if marks[cell] == "#"} == STACK
    assert {cell for cell in marks if marks[cell] == "@"} == PIECE
    assert (code, line["move"]["piece"]) == (0, "T")


def test_one_snake_screenshot_is_read_if_it_shows_the_head(command, tmp_path):
    cv2.imwrite(str(tmp_path / "shot.png"), paint(LOOKS["marked"], 14, 12, COIL, [(10, 4)]).image)
    line = json.loads(command("replay", tmp_path / "shot.png", *TOLD)[1])
    assert (line["body"][0], line["food"], line["move"]) == ([6, 4], [[10, 4]], "right")
    assert sorted(map(tuple, line["body"])) == sorted(COIL)


def test_a_coil_with_no_head_to_see_is_refused(command, tmp_path):
    cv2.imwrite(str(tmp_path / "shot.png"), paint(LOOKS["plain"], 14, 12, COIL, [(10, 4)]).image)
    code, _, err = command("replay", tmp_path / "shot.png", *TOLD)
    assert code == 1
    assert "which part of this snake is its head" in err


def test_a_picture_on_its_side_is_turned_by_its_tag(tmp_path):
    upright = np.random.default_rng(0).integers(0, 255, (6, 9, 3), np.uint8)
    picture = PIL.Image.fromarray(upright).rotate(90, expand=True)
    picture.getexif()[274] = 6
    picture.save(tmp_path / "shot.png", exif=picture.getexif())
    assert (read_frame(tmp_path / "shot.png").image[..., ::-1] == upright).all()


def test_a_video_is_searched_past_its_opening(tmp_path):
    frames = FIELD.frames(40)
    with VideoWriter(tmp_path / "clip.avi") as writer:
        for number in range(70):
            writer.add(np.full_like(frames[0].image, 40 + 100 * (number % 2)), number / 25)
        for frame in frames:
            writer.add(frame.image, 3 + frame.time)
    grid = screenbot.calibrate_from(tmp_path / "clip.avi", "snake").grid
    assert (grid.cols, grid.rows) == (17, 15)


@pytest.mark.parametrize("right", [0, 8])
def test_a_box_that_is_a_little_off_is_put_right_and_a_second_board_is_named(
    command, tmp_path, right
):
    for number, frame in enumerate(WELL.frames(14)):
        frame.image[:, 560:800] = frame.image[:, 180:420]
        cv2.imwrite(str(tmp_path / f"{number}.png"), frame.image)
    told = ["--region", f"{200 + right},60,200,400", "--grid", "10x20"] if right else []
    flags = "--game", "tetris", "--from", tmp_path, "--yes", "--output", tmp_path / "mine.toml"
    _, _, err = command("calibrate", *flags, *told)
    assert ("board at 200,60,200,400 in" if right else "There is also a 10x20 board") in err
