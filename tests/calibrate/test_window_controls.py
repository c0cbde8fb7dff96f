import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from screenbot.calibration_window import editor as editor_module
from screenbot.calibration_window.controls import Controls
from screenbot.calibration_window.drawing import draw_window
from screenbot.calibration_window.editor import Editor
from screenbot.calibration_window.window import window_place
from screenbot.geometry import Box
from screenbot.profile import Restart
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
