"""A board that moves, is zoomed or is covered is followed or refused, and never misread."""

import functools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from screenbot.calibrate.fit import Hints, fit
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.core.stages import NoBoard
from screenbot.games import game_of
from screenbot.loop.reader import COVERED, GONE, Reader
from screenbot.storage.profiles import load_profile, save_profile
from screenbot.vision.outline import Outline, learn_edges
from screenbot.vision.outline_search import find_outline
from tests.vision.locate.scenes import Scene, error_of

SCENES = {
    "snake": Scene("snake", Grid(Box(80, 100, 340, 300), 17, 15), ground="checker"),
    "tetris": Scene("tetris", Grid(Box(200, 60, 200, 400), 10, 20), ground="lines"),
}
kinds = pytest.mark.parametrize("kind", SCENES)


@functools.cache
def calibrated(kind):
    game, frames = game_of(kind), [replace(f, time=None) for f in SCENES[kind].frames(18)]
    return game, fit(game, frames[:12], game.profile_type(game=kind), Hints()), frames


def moved(frame, zoom, right, down):
    matrix = np.array([[zoom, 0, right + (zoom - 1) / 2], [0, zoom, down + (zoom - 1) / 2]])
    size = frame.image.shape[1::-1]
    image = cv2.warpAffine(frame.image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return replace(frame, image=image)


def pictures(reader, frames):
    for frame in frames:
        seen = reader.read(frame)
        if (isinstance(seen, NoBoard) or reader.is_adrift) and reader.search(frame):
            seen = reader.read(frame)
        yield seen if isinstance(seen, NoBoard) else seen.picture()


@kinds
@pytest.mark.parametrize(
    "change", [(1, 70, 100), (1, 0, -13), (1, 20, 0), (1, 8, 0), (0.8, 40, 0), (1.25, 0, -20)]
)
@pytest.mark.parametrize("onset", [0, 12], ids=["before play", "in play"])
def test_a_moved_board_is_read_as_if_it_had_stayed(kind, change, onset):
    game, profile, frames = calibrated(kind)
    reader, later = Reader(game, profile), [moved(frame, *change) for frame in frames[onset:]]
    read = list(pictures(reader, frames[:onset] + later))
    assert read[3:] == list(pictures(Reader(game, profile), frames))[3:]
    zoom, right, down = change
    left, top, width, height = (zoom * n for n in SCENES[kind].grid.box.pixels())
    place = replace(SCENES[kind].grid, box=Box(left + right, top + down, width, height))
    assert error_of(reader.profile.grid, place) <= 1


@kinds
def test_a_notification_over_a_corner_is_refused_until_it_goes(kind):
    game, profile, frames = calibrated(kind)
    covered, box = Frame(frames[12].image.copy()), profile.grid.box
    covered.cropped(Box(box.right - 70, box.bottom - 70, 300, 110)).image[:] = (120, 130, 250)
    *_, hidden, shown = pictures(Reader(game, profile), [*frames[:12], covered, frames[13]])
    assert hidden == COVERED
    assert not isinstance(shown, NoBoard)


@kinds
def test_a_board_that_has_gone_is_named_as_such_and_a_dimmed_one_has_not_moved(kind):
    game, profile, frames = calibrated(kind)
    reader = Reader(game, profile)
    blank, dimmed = Frame(np.full_like(frames[0].image, 90)), Frame(frames[0].image // 2)
    assert next(pictures(reader, [blank])) == GONE
    assert next(pictures(reader, [dimmed])) != GONE
    assert reader.profile.board == profile.board


def test_a_swaying_board_is_moved_only_once_it_rests():
    game, profile, frames = calibrated("tetris")
    reader = Reader(game, profile)
    for tenths, down in enumerate([0, *range(5, 30)]):
        reader.read(moved(replace(frames[0], time=tenths / 10), 1, 0, down))
    assert reader.profile.board == profile.board
    for tenths in range(26, 60):
        reader.read(moved(replace(frames[0], time=tenths / 10), 1, 0, 29))
    assert reader.profile.board.top == profile.board.top + 29


def test_a_profile_without_edges_is_checked_against_the_screen():
    game, profile, frames = calibrated("tetris")
    reader = Reader(game, profile.changed(edges=None))
    list(pictures(reader, [moved(frames[14], 1, 8, 0)]))
    assert reader.profile.board.left == pytest.approx(profile.board.left + 8, abs=1)


def test_a_board_with_no_frame_is_refused_once_blocks_lie_beside_it():
    grid, image = Grid(Box(100, 20, 100, 200), 10, 20), np.zeros((260, 300, 3), np.uint8)
    image[200:220, 170:200] = 200
    outline = Outline(learn_edges([Frame(image)], grid))
    assert outline.check(Frame(image), grid) == (0, False)
    assert outline.check(moved(Frame(image), 1, 20, 0), grid) == (0, True)


def test_edges_are_saved_with_the_profile(tmp_path):
    _, profile, _ = calibrated("snake")
    save_profile(profile, tmp_path / "mine.toml")
    assert load_profile(tmp_path / "mine.toml").edges == profile.edges is not None


def test_the_gaps_of_a_dotted_frame_are_no_cover():
    grid, image = Grid(Box(20, 20, 200, 110), 20, 11), np.full((150, 240, 3), 110, np.uint8)
    image[:, :60] = 70  # a shadow
    dotted = image.copy()
    cv2.rectangle(dotted, (18, 18), (221, 131), (10, 10, 10), 2)
    dotted[:, 28:52] = image[:, 28:52]
    frame = Frame(dotted)
    assert Outline(learn_edges([frame], grid)).check(frame, grid) == (0, False)


def test_a_faint_side_adds_nothing_to_a_bold_one_that_has_gone():
    grid, image = Grid(Box(100, 40, 100, 200), 10, 20), np.zeros((300, 300, 3), np.uint8)
    image[38:242, 98:202] = 200
    image[38:240, 100:200] = 8
    outline = Outline(learn_edges([Frame(image)], grid))
    assert outline.shows.all()
    assert outline.check(moved(Frame(image), 1, 0, 6), grid) == (1, False)
    assert outline.check(moved(Frame(image), 1, 6, 0), grid)[0] == 2


def test_a_notification_in_the_colour_of_the_page_is_known_by_the_line_that_it_hides():
    grid, image = Grid(Box(100, 40, 100, 200), 10, 20), np.full((300, 300, 3), 236, np.uint8)
    image[39:241, 99:201], image[40:240, 100:200], image[220:240, 100:130] = 200, 255, 30
    outline = Outline(learn_edges([Frame(image)], grid))
    assert outline.check(Frame(image), grid) == (0, False)
    image[210:, 170:] = 236
    assert outline.check(Frame(image), grid) == (0, True)


def test_a_rule_is_not_taken_for_a_floor_that_has_left_the_picture():
    image, grid = np.zeros((560, 320, 3), np.uint8), Grid(Box(60, 100, 200, 400), 10, 20)
    image[160:500:20, 60:260] = 110
    image[160:502, [58, 59, 260, 261]] = image[500:502, 58:262] = 255
    outline = Outline(learn_edges([Frame(image)] * 3, grid))
    near, far = (moved(Frame(image), 1, 0, down) for down in (20, 70))
    assert find_outline(outline, near, grid.box, may_zoom=False) == Box(60, 120, 200, 400)
    assert find_outline(outline, far, grid.box, may_zoom=False) is None


def test_a_swaying_board_that_is_still_read_has_not_gone(monkeypatch):
    game, profile, frames = calibrated("tetris")
    reader = Reader(game, profile)
    monkeypatch.setattr("screenbot.loop.reader.find_outline", lambda *_, **__: None)
    for tenths in range(30):
        away = 5 * bool(tenths)
        seen = reader.read(moved(replace(frames[0], time=tenths / 10), 1, away, away))
        assert not isinstance(seen, NoBoard)


def test_a_frameless_board_that_left_the_picture_must_come_back_to_its_very_place():
    game, profile, frames = calibrated("tetris")
    reader, frame = Reader(game, profile.changed(edges=None)), replace(frames[12], time=1.0)
    reader.search(frame)
    assert not isinstance(reader.read(frame), NoBoard)
    assert isinstance(reader.read(frame.cropped(Box(0, 200, 900, 300))), NoBoard)
    assert reader.read(moved(frame, 1, 0, 48)) == GONE
    assert not isinstance(reader.read(frame), NoBoard)


class Blind:
    """A tracker that reads nothing, so that only the reader's own refusals differ."""

    SEEN = NoBoard("it reached the tracker")

    def read(self, frame, keys):
        return self.SEEN


def well_at_rest():
    """A reader that has seen it, and the picture."""
    game, profile, _ = calibrated("tetris")
    image = np.zeros((560, 600, 3), np.uint8)
    image[60:462, [198, 199, 400, 401]] = image[460:462, 198:402] = 255
    image[441:460, 260:400] = image[421:440, 300:400] = 150
    frame = Frame(image, 0.0)
    profile = profile.moved_to(SCENES["tetris"].grid.box)
    profile = profile.changed(edges=learn_edges([frame], profile.grid))
    reader = Reader(replace(game, tracker=lambda _: Blind()), profile)
    reader.read(frame)
    return reader, frame


@pytest.mark.parametrize("found", [None, Box(200, -300, 200, 400)], ids=["no find", "a false one"])
def test_a_board_that_has_swayed_across_its_own_edge_is_not_refused(monkeypatch, found):
    monkeypatch.setattr("screenbot.loop.reader.find_outline", lambda *_, **__: found)
    reader, frame = well_at_rest()
    for tenths, (right, down) in enumerate([(0, 18)] * 10 + [(6, 12)] * 20, start=1):
        assert reader.read(moved(replace(frame, time=tenths / 10), 1, right, down)) == Blind.SEEN


def test_a_notification_over_a_swayed_board_is_still_refused():
    reader, frame = well_at_rest()
    covered = moved(replace(frame, time=0.5), 1, 0, 18)
    covered.image[400:, 350:] = (120, 130, 250)
    assert reader.read(covered) == COVERED
