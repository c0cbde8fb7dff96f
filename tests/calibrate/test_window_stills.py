from dataclasses import replace

import pytest

from screenbot import load_profile
from screenbot.calibration_window.editor import BOARD, Editor
from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.stages import NoBoard
from screenbot.games import game_of
from screenbot.storage.profiles import save_profile
from tests.vision.locate.scenes import Scene

GRID = Grid(Box(200, 80, 240, 480), 10, 20)


def refuse(frames, profile, corrections):
    raise Unsure("Nothing moves.")


def editor_of(kind, frames, grid=GRID):
    game = replace(game_of(kind), learn=refuse)
    return Editor(game, frames, game.profile_type(), grid)


@pytest.mark.parametrize("kind", ["snake", "tetris"])
def test_a_still_that_cannot_be_read_is_saved_and_learnt_in_play(kind, tmp_path):
    frames = Scene(kind, GRID).frames(14, played=False)
    editor = editor_of(kind, frames[:1])
    save_profile(editor.result(), tmp_path / "made.toml", overwrite=False)
    profile = load_profile(tmp_path / "made.toml")
    assert editor.lacks_looks
    assert profile.grid == GRID
    tracker = editor.game.tracker(profile)
    seen = [tracker.read(frame) for frame in frames]
    assert not isinstance(seen[-1], NoBoard)


def test_a_blinking_cursor_is_no_movement():
    (frame,) = Scene("tetris", GRID).frames(1)
    blink = Frame(frame.image.copy())
    blink.image[20:36, 600:608] ^= 255
    assert editor_of("tetris", [frame, blink]).result().grid == GRID


@pytest.mark.parametrize("box", [GRID.box, Box(500, 80, 240, 480)], ids=["in it", "beside it"])
def test_a_box_is_refused_while_something_unreadable_moves(box):
    editor = editor_of("tetris", Scene("tetris", GRID).frames(3))
    editor.set_box(BOARD, box)
    assert editor.result() is None


def test_a_still_of_a_size_that_cannot_be_played_is_refused():
    editor = editor_of("tetris", Scene("tetris", GRID).frames(1), Grid(GRID.box, 20, 40))
    assert editor.result() is None
