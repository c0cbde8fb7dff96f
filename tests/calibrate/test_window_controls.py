import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.calibration_window import editor as editor_module
from screenbot.calibration_window.controls import Controls
from screenbot.calibration_window.drawing import draw_window
from screenbot.calibration_window.editor import Editor
from screenbot.calibration_window.legend import legend_of
from screenbot.calibration_window.window import window_place
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Restart
from screenbot.games import game_of
from tests.support.toy import GAME, GRID, PROFILE, screenshot


def opened(guess=GRID):
    base = PROFILE.changed(board=None, keys={})
    controls = Controls(Editor(GAME, [screenshot(1), screenshot(2)], base, guess), (1000, 600))
    controls.editor.reread()
    return controls


def drag(controls, start, end=None):
    controls.mouse_down(*controls.viewport.to_window(*start))
    controls.mouse_up(*controls.viewport.to_window(*(end or start)))


def click_button(controls, label):
    box = next(box for button, box in controls.buttons() if button.label.startswith(label))
    controls.mouse_down(*box.centre)
    controls.mouse_up(*box.centre)


def labels(controls):
    return {button.label for button, _ in controls.buttons()}


def press(controls, keys):
    for key in keys.split():
        controls.press(key)


def test_a_rough_new_box_is_refined(monkeypatch):
    asked = []
    monkeypatch.setattr(
        editor_module, "best_guess", lambda g, f, hints: asked.append(hints) or GRID
    )
    controls = opened(guess=None)
    drag(controls, (123, 72), (38, 27))
    press(controls, "enter")
    assert (str(asked[0].region), asked[0].size) == ("38,27,85,45", None)
    assert controls.saved.grid == GRID


@pytest.mark.parametrize(
    ("start", "end", "box"),
    [
        ((80, 50), (85, 53), "45,33,80,40"),
        ((120, 50), (130, 55), "40,30,90,40"),
        ((40, 30), (35, 25), "35,25,85,45"),
    ],
)
def test_dragging_moves_the_box_an_edge_or_a_corner(start, end, box):
    controls = opened()
    drag(controls, start, end)
    assert str(controls.editor.grid.box) == box


def test_keys_nudge_edges_and_change_columns_and_rows():
    controls = opened()
    press(controls, "down e left left e e right ] ] -")
    assert str(controls.editor.grid) == "a 10x3 board at 38,31,83,40"


def test_a_click_gives_a_cell_its_next_label():
    controls = opened()
    drag(controls, GRID.cell_box((2, 1)).centre)
    drag(controls, GRID.cell_box((5, 2)).centre)
    assert controls.editor.result().description == "(2, 1)* (5, 2)@"


def test_panels_keys_and_restart_are_saved():
    controls = opened()
    press(controls, "n")
    drag(controls, (140, 30), (180, 60))
    for label, key in (("left", "a"), ("hard drop", "backspace"), ("restart key", "enter")):
        click_button(controls, label)
        press(controls, key)
    click_button(controls, "restart click")
    drag(controls, (80, 100))
    click_button(controls, "save")
    assert str(controls.saved.panels["next"].box) == "140,30,40,30"
    assert controls.saved.keys == {"left": "a", "right": "right"}
    assert controls.saved.restart == Restart(click=(80, 100), keys=("enter",))


def test_naming_one_key_leaves_the_others_to_be_found():
    controls = opened()
    click_button(controls, "left")
    press(controls, "a enter")
    assert (controls.saved.keys, controls.saved.seek_keys) == ({"left": "a"}, True)
    assert {"left: a", "right: auto", "hard drop: auto"} <= labels(controls)


def test_an_action_that_loses_its_key_is_sought_until_it_is_given_another():
    editor = opened().editor
    editor.set_key("hard_drop", None)
    assert (editor.keys.shown("hard_drop"), editor.result().seek_keys) == ("none", False)
    editor.set_key("left", "right")
    assert (editor.keys.shown("right"), editor.result().seek_keys) == ("auto", True)
    editor.set_key("right", "left")
    assert (editor.keys.shown("hard_drop"), editor.result().seek_keys) == ("none", False)


def test_undo_takes_back_one_gesture_at_a_time():
    controls = opened()

    def state():
        editor = controls.editor
        return editor.grid, editor.corrected_cells(), editor.keys, editor.restart

    def long_drag():
        controls.mouse_down(*controls.viewport.to_window(120, 50))
        for x in (123, 126):
            controls.mouse_move(*controls.viewport.to_window(x, 50))
        controls.mouse_up(*controls.viewport.to_window(130, 50))

    states = []
    for gesture in (
        long_drag,
        lambda: drag(controls, (80, 50)),
        lambda: press(controls, "] z z"),
        lambda: (click_button(controls, "left"), press(controls, "u")),
        lambda: (click_button(controls, "restart click"), drag(controls, (80, 100))),
    ):
        states.append(state())
        gesture()
        assert state() != states[-1]
    for before in reversed(states):
        press(controls, "u")
        assert state() == before
    click_button(controls, "undo")
    assert state() == states[0]


def test_only_the_live_screen_can_be_captured_again():
    controls = opened()
    press(controls, "c")
    assert not controls.wants_capture
    assert "capture again" in labels(Controls(controls.editor, controls.size, is_live=True))


def test_new_frames_keep_the_persons_box_but_not_a_guess_or_labels():
    moved = Grid(Box(50, 40, 80, 40), 8, 4)
    untouched, controls = opened(), opened()
    drag(controls, (80, 50))
    press(controls, "down")
    for each in (untouched, controls):
        each.editor.take_frames([screenshot(3, moved), screenshot(4, moved)], moved)
    assert untouched.editor.grid == moved
    assert str(controls.editor.grid.box) == "40,31,80,40"
    press(controls, "u")
    assert (controls.editor.grid, controls.editor.corrected_cells()) == (GRID, {})


@pytest.mark.parametrize(
    ("kind", "legend"),
    [("snake", "wall, head, body, food"), ("tetris", "locked block, falling piece, ghost")],
)
def test_the_legend_is_that_of_the_game(kind, legend):
    assert ", ".join(legend_of(game_of(kind)).values()) == legend


def test_a_doubtful_board_cannot_be_saved_but_can_be_cancelled():
    controls = opened()
    drag(controls, (80, 50), (80, 95))
    press(controls, "enter")
    assert (controls.done, controls.editor.doubt) == (False, "There is no dot in that box.")
    press(controls, "esc")
    assert (controls.done, controls.saved) == (True, None)


def test_the_picture_follows_the_reading():
    controls = opened()
    before = draw_window(controls)
    press(controls, ",")
    assert not np.array_equal(draw_window(controls), before)
    press(controls, ".")
    assert np.array_equal(draw_window(controls), before)


@given(st.integers(-8000, 8000), st.integers(320, 8000), st.integers(240, 5000))
def test_the_window_fits_any_monitor(left, width, height):
    monitor = Box(left, -100, width, height)
    place, canvas = window_place(monitor)
    assert monitor.contains(place)
    buttons = Controls(opened().editor, canvas).buttons()
    assert all(Box(0, 0, *canvas).contains(box) for _, box in buttons)
