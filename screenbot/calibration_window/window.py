"""The real OpenCV window. Without a display OpenCV aborts, so check for one before calling."""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise

import cv2
import numpy as np

from screenbot.calibration_window.controls import Controls
from screenbot.calibration_window.drawing import draw_window
from screenbot.calibration_window.editor import Editor
from screenbot.calibration_window.keycodes import key_of
from screenbot.core.devices import Frame, Image
from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Profile
from screenbot.vision.highgui import open_window

TITLE = "screenbot calibrate"
SHARE_OF_MONITOR = 0.88
SHORTEST_CANVAS, TALLEST_CANVAS = 600, 900  # beyond these, the whole canvas is scaled
WIDEST, NARROWEST = 1.9, 1.3
WAIT_MS = 30
FADE_SECONDS = 0.5  # for the desktop to redraw what the window covered

Capture = Callable[[], tuple[Sequence[Frame], Grid | None]]
"""Watches the screen, and gives its frames and the likeliest board."""
_MouseEvent = tuple[int, int, int]  # its kind, x and y


def correct_in_window(editor: Editor, monitor: Box, capture: Capture | None) -> Profile | None:
    """The profile that the person saved, or None if they cancelled."""
    place, canvas_size = window_place(monitor)
    controls = Controls(editor, canvas_size, is_live=capture is not None)
    while True:
        _show(controls, place)
        if capture is None or not controls.wants_capture:
            return controls.saved
        controls.wants_capture = False
        time.sleep(FADE_SECONDS)
        editor.take_frames(*capture())


def _show(controls: Controls, place: Box) -> None:
    shrink = min(1.0, place.height / controls.size[1])
    flags = cv2.WINDOW_NORMAL | cv2.WINDOW_KEEPRATIO | cv2.WINDOW_GUI_NORMAL
    try:
        open_window(TITLE, flags, _picture(controls, shrink))
    except cv2.error:
        raise ScreenbotError(
            "This OpenCV has no windows. Install opencv-python in place of "
            "opencv-python-headless, or add --yes."
        ) from None
    try:
        cv2.resizeWindow(TITLE, round(place.width), round(place.height))
        cv2.moveWindow(TITLE, round(place.left), round(place.top))
        _run(controls, shrink)
    finally:
        cv2.destroyAllWindows()
        cv2.waitKey(WAIT_MS)  # a window leaves the screen only once its events are handled


def window_place(monitor: Box) -> tuple[Box, tuple[int, int]]:
    """Where the window goes on this monitor, and the size of the canvas that fills it."""
    shape = min(max(monitor.width / monitor.height, NARROWEST), WIDEST)
    height = SHARE_OF_MONITOR * min(monitor.height, monitor.width / shape)
    x, y = monitor.centre
    canvas_height = min(max(height, SHORTEST_CANVAS), TALLEST_CANVAS)
    place = Box(x - height * shape / 2, y - height / 2, height * shape, height)
    return place, (round(canvas_height * shape), round(canvas_height))


def _picture(controls: Controls, shrink: float) -> Image:
    # OpenCV's own shrinking skips pixels, which breaks up the letters.
    canvas = draw_window(controls)
    return np.asarray(cv2.resize(canvas, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))


def _run(controls: Controls, shrink: float) -> None:
    handlers = {
        cv2.EVENT_LBUTTONDOWN: controls.mouse_down,
        cv2.EVENT_LBUTTONDBLCLK: controls.mouse_down,
        cv2.EVENT_MOUSEMOVE: controls.mouse_move,
        cv2.EVENT_LBUTTONUP: controls.mouse_up,
    }
    clicks: list[_MouseEvent] = []
    cv2.setMouseCallback(TITLE, lambda event, x, y, _flags, _data: clicks.append((event, x, y)))
    while not (controls.done or controls.wants_capture):
        key = key_of(cv2.waitKeyEx(WAIT_MS))
        if not _is_open():
            return
        events = [e for e in _each_press_once(clicks) if e[0] in handlers]
        clicks.clear()
        for event, x, y in events:
            handlers[event](x / shrink, y / shrink)
        if key is not None:
            controls.press(key)
        if key is None and not events:
            if not controls.editor.stale or controls.dragging:
                continue
            controls.editor.reread()  # only once input pauses, since it can take a second
        cv2.imshow(TITLE, _picture(controls, shrink))


def _each_press_once(events: list[_MouseEvent]) -> list[_MouseEvent]:
    """The second of two quick presses comes as a double click. Qt then adds a press as well."""
    twice = cv2.EVENT_LBUTTONDBLCLK, cv2.EVENT_LBUTTONDOWN
    return events[:1] + [now for before, now in pairwise(events) if (before[0], now[0]) != twice]


def _is_open() -> bool:
    try:
        return cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) >= 1
    except cv2.error:  # Qt has already gone with its last window
        return False
