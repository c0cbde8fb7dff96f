"""Calibration and tracking, on simulated pictures and on recorded third-party games."""

import json
import random
from itertools import count, product

import cv2
import numpy as np
import pytest
from pydantic import ValidationError

from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board
from screenbot.core.stages import Correction, Mark, NoBoard
from screenbot.tetris.screen.game import GAME
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.alignment import aligned
from screenbot.tetris.screen.reading.previews import read_panel
from screenbot.tetris.screen.shapes import SHAPES
from tests.support.fakes import FakeClock
from tests.tetris.screen.simulated import CELL, COLOURS, LEFT, TOP, Quirks, SimulatedTetris
from tests.tetris.screen.sitting import Sitting, calibrated, watched


def simulated(**quirks):
    return SimulatedTetris(FakeClock(), Quirks(lag_frames=0, **quirks))


def at_random(game, steps, seed=0):
    """Frames of careless play."""
    chance = random.Random(seed)
    for _ in range(steps):
        key = chance.choice(["left", "left", "right", "right", "up", "z", "down", "space"])
        game.down(key)
        game.up(key)
        game.clock.sleep(0.05)
        yield game.grab(game.bounds)


def painted(frame, cells, colour):
    image = frame.image.copy()
    for x, y in cells:
        image[TOP + y * CELL :, LEFT + x * CELL :][:CELL, :CELL] = colour
    return Frame(image)


def filled(rows):
    return [row.replace("@", "#") for row in rows]


@pytest.mark.parametrize("spawn_row", [1, 0, -1])
def test_one_falling_piece_is_enough_to_read_a_whole_game(spawn_row):
    game = simulated(spawn_row=spawn_row)
    tracker = GAME.tracker(calibrated(game))
    for frame in at_random(game, 70):
        assert filled(tracker.read(frame).as_json()["grid"]) == filled(game.picture())


def test_a_sliding_piece_keeps_its_kind_while_its_ghost_pulses_up_to_its_own_colour():
    game = simulated()
    tracker, paper = GAME.tracker(calibrated(game)), np.array(game.paper)
    shape, colour = [(3, 0), (3, 1), (4, 1), (5, 1)], np.array((230, 60, 0))
    empty = painted(game.grab(game.bounds), product(range(10), range(20)), paper)
    for pixels in range(10 * CELL):
        share = min(1, (pixels + 1) % 20 / 15)
        ghost = [(x, y + 18) for x, y in shape]
        image = painted(empty, ghost, paper + share * (colour - paper)).image
        for x, y in shape:
            image[TOP + y * CELL + pixels :, LEFT + x * CELL :][: CELL - 1, : CELL - 1] = colour
        seen = tracker.read(Frame(image))
        assert (seen.pose.shape.kind, seen.stack) == ("J", 0)
        assert abs(seen.pose.row - pixels / CELL) <= 1


def test_starts_cold_in_mid_game_and_advises_a_place_that_rests_on_the_stack():
    game = simulated()
    profile = calibrated(game)
    list(at_random(game, 50))
    game._spawn()
    game._draw()
    seen = GAME.tracker(profile).read(game.grab(game.bounds))
    assert seen.as_json()["grid"] == game.picture()
    cells = GAME.adviser(profile, "best")(seen).cells
    assert not set(cells) & set(game.stack)
    assert any(y == 19 or (x, y + 1) in game.stack for x, y in cells)


def test_calibrates_with_a_stack_already_there():
    game = simulated()
    list(at_random(game, 50))
    game._spawn()
    tracker = GAME.tracker(calibrated(game))
    assert tracker.read(game.grab(game.bounds)).as_json()["grid"] == game.picture()
    game.new_game()
    game._draw()
    assert tracker.read(game.grab(game.bounds)).as_json()["grid"] == game.picture()


def test_a_piece_between_two_rows_is_read_as_one_of_them():
    game = simulated(ghost=False)
    tracker = GAME.tracker(calibrated(game))
    frame = game.grab(game.bounds)
    before, image = tracker.read(frame).pose, frame.image.copy()
    board = image[TOP : TOP + 20 * CELL, LEFT : LEFT + 10 * CELL]
    board[:] = np.roll(board, CELL // 2, axis=0)
    seen = tracker.read(Frame(image))
    assert (seen.pose.place, seen.stack) == (before.place, 0)


def test_a_menu_is_no_board_and_reading_recovers_at_once():
    game = simulated()
    tracker = GAME.tracker(calibrated(game))
    frame = game.grab(game.bounds)
    before = tracker.read(frame)
    menu = painted(frame, [(x, y) for x in range(1, 9) for y in range(2, 12)], (250, 250, 250))
    assert isinstance(tracker.read(menu), NoBoard)
    assert tracker.read(frame).picture() == before.picture()


def test_text_over_the_board_is_not_blocks():
    game = simulated()
    tracker = GAME.tracker(calibrated(game))
    image = game.grab(game.bounds).image.copy()
    cv2.putText(image, "+100", (LEFT + 8, TOP + 100), cv2.FONT_HERSHEY_PLAIN, 1, (255, 255, 255))
    assert tracker.read(Frame(image)).as_json()["grid"] == game.picture()


def test_a_ghost_that_was_saved_as_a_block_is_unlearnt():
    game = simulated()
    profile = calibrated(game)
    wrong = {"blocks": profile.looks.blocks + profile.looks.ghosts, "ghosts": ()}
    tracker = GAME.tracker(profile.changed(looks=profile.looks.model_copy(update=wrong)))
    for key in ("left", "left", "right", "right"):
        game.down(key)
        game.up(key)
        game.clock.sleep(0.02)
        seen = tracker.read(game.grab(game.bounds))
    assert seen.as_json()["grid"] == game.picture()


def test_a_person_can_call_a_cell_empty():
    game = simulated()
    frames = watched(game)
    marked = painted(frames[-1], [(0, 19)], (200, 200, 200))
    base = TetrisProfile(board=Board.of(game.grid))
    for corrections, mark in (((), "#"), ([Correction(marked, (0, 19), Mark.EMPTY)], ".")):
        tracker = GAME.tracker(GAME.learn(frames, base, corrections))
        assert tracker.read(marked).picture()[19][0] == mark


@pytest.mark.parametrize(
    ("box", "size", "reason"),
    [
        (Box(LEFT, TOP, 80, 160), (16, 32), "No piece of four cells"),
        (Box(LEFT, TOP, 80, 160), (20, 40), "4 to 16 columns"),
        (Box(0, 100, 40, 60), (5, 8), "Nothing moves"),
    ],
)
def test_a_wrong_grid_is_refused_with_a_reason(box, size, reason):
    with pytest.raises(Unsure, match=reason):
        GAME.learn(watched(simulated()), TetrisProfile(board=Board.of(Grid(box, *size))), ())


def test_a_squat_box_such_as_a_preview_must_show_more_than_one_fall():
    game = simulated(rows=10)
    frames, profile = watched(game, rows=5), TetrisProfile(board=Board.of(game.grid))
    with pytest.raises(Unsure, match="No piece of four cells"):
        GAME.learn(frames[:3], profile, ())
    assert GAME.learn(frames, profile, ()).looks.blocks


def test_a_profile_with_no_looks_learns_them_as_it_reads():
    game = simulated()
    tracker = GAME.tracker(TetrisProfile(board=Board.of(game.grid)))
    seen = [tracker.read(frame) for frame in watched(game, rows=5)]
    assert isinstance(seen[0], NoBoard)
    assert seen[-1].as_json()["grid"] == game.picture()


def test_panels_are_found_in_play_and_all_that_is_learnt_can_be_saved():
    sitting = Sitting().play(5)
    profile, game = sitting.player.taught(), sitting.game
    assert TetrisProfile.model_validate(json.loads(profile.model_dump_json())) == profile
    assert not profile.looks.seek_panels
    game.clock.sleep(0.1)
    seen = GAME.tracker(profile).read(game.grab(game.bounds))
    assert (list(seen.next), seen.hold) == (game.queue[:3], game.hold)


def test_an_edited_map_must_name_tiles_that_exist():
    saved = calibrated(simulated()).model_dump()
    saved["looks"]["empty_map"] = ["0 99"]
    with pytest.raises(ValidationError, match="empty_tiles lacks"):
        TetrisProfile.model_validate(saved)


@pytest.mark.parametrize("block", [10, 17, 30])
@pytest.mark.parametrize("gap", [0, 2])
def test_previews_are_read_by_shape_at_any_scale(block, gap):
    for shape in SHAPES.values():
        image = np.full((6 * block, 6 * block, 3), 230, np.uint8)
        for x, y in shape.cells:
            image[(y + 1) * block :, (x + 1) * block :][: block - gap, : block - gap] = (90, 0, 0)
        assert read_panel(Frame(image), Grid(Box(0, 0, 200, 400), 10, 20)) == (shape.kind,)


def test_recorded_games_are_read_from_a_cold_start(shared):
    for folder in sorted(path.parent for path in shared.glob("games/tetris/*/truth.jsonl")):
        game = json.loads((folder / "game.json").read_text())
        truths = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
        frames = {t["frame"]: Frame(cv2.imread(str(folder / t["frame"]))) for t in truths}
        board = Board.of(Grid(Box(**game["board"]), game["cols"], game["rows"]))
        start = [frame for name, frame in frames.items() if name.startswith("start")]
        tracker = GAME.tracker(GAME.learn(start, TetrisProfile(board=board), ()))
        for truth in (truth for truth in truths if truth["frame"].startswith("stack")):
            seen = tracker.read(frames[truth["frame"]])
            if not truth["animating"]:
                read = seen.as_json()
                assert filled(read["grid"]) == filled(truth["grid"]), folder.name
                assert (read["next"], read["hold"]) == (truth["next"], truth["hold"]), folder.name


@pytest.mark.parametrize(("down", "rows"), [(CELL / 2, 19), (0, 21)])
def test_a_grid_that_is_half_a_cell_off_or_takes_in_the_floor_is_put_right(down, rows):
    game = simulated()
    rough = Grid(Box(LEFT, TOP + down, 10 * CELL, rows * CELL), 10, rows)
    grid = GAME.learn(watched(game, rows=9), TetrisProfile(board=Board.of(rough)), ()).grid
    assert grid.rows == 20
    assert grid.box.pixels() == pytest.approx(game.grid.box.pixels(), abs=1)


def test_rows_that_a_sliding_piece_cannot_measure_are_made_square():
    grid, frames = Grid(Box(20, 20, 200, 400), 10, 20), []
    for top in range(60, 330, 57):
        image = np.zeros((460, 240, 3), np.uint8)
        image[top : top + 40, 100:140] = 220
        frames.append(Frame(image))
    assert aligned(frames, Grid(Box(20, 28, 200, 392), 10, 20)) == grid


@pytest.mark.parametrize(("true_rows", "found_rows"), [(20, 24), (20, 16), (25, 25), (16, 16)])
def test_rows_are_counted_by_the_size_of_pieces_that_slide(true_rows, found_rows):
    box, frames = Box(20, 20, 200, 400), []
    for top, rows in zip((27, 93, 168, 251, 330), (2, 3, 2, 3, 2), strict=True):
        image = np.zeros((460, 240, 3), np.uint8)
        image[top : top + rows * 400 // true_rows, 100:140] = 220
        frames.append(Frame(image))
    assert aligned(frames, Grid(box, 10, found_rows)) == Grid(box, 10, true_rows)


def timed_reader(game):
    """Reads a board with only these cells on it, 20 ms after the last."""
    tracker, times = GAME.tracker(calibrated(game)), count(1, 0.02)
    empty = painted(game.grab(game.bounds), product(range(10), range(20)), game.paper)
    colour, keys = COLOURS[game.kind], {"hard_drop": "space"}

    def read(cells, action=None):
        frame = Frame(painted(empty, cells, colour).image, next(times))
        return tracker.read(frame, [keys[action]] if action else [])

    return read


def j_at(col, row):
    return [(col, row), (col + 1, row), (col + 2, row), (col + 2, row + 1)]


def test_a_piece_that_fills_the_cells_of_two_rows_as_it_glides_keeps_its_kind():
    read = timed_reader(simulated(ghost=False))
    for row in range(5):
        read(j_at(7, row))
    for row in range(5, 15, 2):
        seen = read(j_at(7, row) + j_at(7, row + 1))
        assert (seen.pose.shape.kind, seen.locks, seen.is_clean) == ("J", 0, True)


def test_a_hard_drop_stays_locked_while_the_next_piece_is_awaited():
    read = timed_reader(simulated(ghost=False))
    for row in range(5):
        read(j_at(7, row))
    locks = [read(j_at(7, 18), "hard_drop").locks] + [read(j_at(7, 18)).locks for _ in range(12)]
    assert locks == sorted(locks) and locks[-1] == 1
