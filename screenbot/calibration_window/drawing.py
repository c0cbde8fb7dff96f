"""Draws the calibration window."""

import textwrap
from itertools import product

import cv2
import numpy as np

from screenbot.calibration_window.controls import (
    MARGIN,
    RESTART_CLICK,
    ROW_HEIGHT,
    SIDEBAR_WIDTH,
    STATUS_HEIGHT,
    Controls,
)
from screenbot.calibration_window.editor import BOARD
from screenbot.calibration_window.legend import legend_of
from screenbot.core.devices import Image
from screenbot.core.geometry import Box, Grid
from screenbot.core.stages import NoBoard
from screenbot.show import overlay
from screenbot.show.overlay import Colour, draw_box, draw_marks, draw_text, text_width

BACKGROUND, BUTTON, LIT = (36, 32, 30), (76, 68, 64), (170, 105, 30)
GOOD, DOUBTFUL = (130, 230, 130), (90, 190, 255)
LINE_HEIGHT = 18
GRID_OPACITY = 0.35
UNCHECKED = (
    "Nothing moves, and no game can be read on {grid}. If the lines lie on the cells, save: "
    "the board is kept unchecked, and play learns its looks."
)
HELP = (
    "Drag outside the box: draw a new one.",
    "Drag inside it, or by an edge: move that.",
    "Click a cell: change its label.",
)


def draw_window(controls: Controls) -> Image:
    width, height = controls.size
    canvas = np.full((height, width, 3), BACKGROUND, np.uint8)
    picture = canvas[: height - STATUS_HEIGHT, : width - SIDEBAR_WIDTH - MARGIN // 2]
    picture[:] = _picture(controls, picture.shape[1], picture.shape[0])
    _draw_sidebar(canvas, controls)
    text, colour = _status(controls)
    letters = int((width - 2 * MARGIN) * len(text) / text_width(text) * 0.95)
    for index, line in enumerate(textwrap.wrap(text, letters), 1):
        draw_text(canvas, line, MARGIN, height - STATUS_HEIGHT + index * LINE_HEIGHT, colour)
    return canvas


def _picture(controls: Controls, width: int, height: int) -> Image:
    editor, viewport = controls.editor, controls.viewport
    image = _scaled(editor.frame.image, viewport.placed(editor.frame.box), width, height)
    if grid := editor.grid:
        _draw_reading(image, Grid(viewport.placed(grid.box), grid.cols, grid.rows), controls)
    for name in (BOARD, *editor.game.panels):
        if box := editor.box(name):
            placed = viewport.placed(box)
            colour = overlay.BOARD_COLOUR if name == BOARD else overlay.PANEL_COLOUR
            draw_box(image, placed, colour, 2 if name == controls.tool else 1)
            draw_text(image, name, round(placed.left), round(placed.top) - MARGIN, colour)
    if editor.restart.click:
        x, y = viewport.to_window(*editor.restart.click)
        cv2.drawMarker(image, (round(x), round(y)), overlay.PLAN_COLOUR, thickness=2)
    return image


def _scaled(image: Image, place: Box, width: int, height: int) -> Image:
    if place.width < image.shape[1]:  # averaging keeps thin grid lines, where sampling skips them
        size = max(1, round(place.width)), max(1, round(place.height))
        image = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
    across, down = place.width / image.shape[1], place.height / image.shape[0]
    matrix = [[across, 0, place.left + (across - 1) / 2], [0, down, place.top + (down - 1) / 2]]
    warped = cv2.warpAffine(image, np.array(matrix), (width, height), borderValue=BACKGROUND)
    return np.asarray(warped, np.uint8)


def _draw_reading(image: Image, grid: Grid, controls: Controls) -> None:
    lined = image.copy()
    for cell in product(range(grid.cols), range(grid.rows)):
        draw_box(lined, grid.cell_box(cell), overlay.BOARD_COLOUR)
    cv2.addWeighted(lined, GRID_OPACITY, image, 1 - GRID_OPACITY, 0, dst=image)
    seen = controls.editor.seen
    if seen is not None and not isinstance(seen, NoBoard):
        draw_marks(image, grid, seen.picture())
    for cell, mark in controls.editor.corrected_cells().items():
        draw_box(image, grid.cell_box(cell), overlay.MARK_COLOURS.get(mark, overlay.BLACK), 2)


def _draw_sidebar(canvas: Image, controls: Controls) -> None:
    buttons = controls.buttons()
    for button, box in buttons:
        draw_box(canvas, box, LIT if button.lit else BUTTON, cv2.FILLED)
        text = f"{button.label}  ({button.key})" if button.key else button.label
        left = round(box.centre[0] - text_width(text) / 2)
        draw_text(canvas, text, left, round(box.bottom) - MARGIN, overlay.WHITE)
    left, baseline = round(buttons[0][1].left), round(buttons[-1][1].bottom) + ROW_HEIGHT
    for line in HELP:
        draw_text(canvas, line, left, baseline, overlay.WHITE)
        baseline += LINE_HEIGHT
    for mark, name in legend_of(controls.editor.game).items():
        spot = Box(left - MARGIN, baseline - LINE_HEIGHT, ROW_HEIGHT, ROW_HEIGHT)
        draw_marks(canvas, Grid(spot, 1, 1), [mark])
        draw_text(canvas, name, round(spot.right), baseline, overlay.GREY)
        baseline += LINE_HEIGHT


def _status(controls: Controls) -> tuple[str, Colour]:
    editor, seen = controls.editor, controls.editor.seen
    if controls.awaiting is not None:
        ask = f"Press the key for {controls.awaiting.replace('_', ' ').removesuffix(' key')}."
        if controls.awaiting == RESTART_CLICK:
            ask = "Click the place in the picture that starts the next game."
        is_action = controls.awaiting in editor.game.usual_keys
        effect = ", and keys on auto become the usual ones" if is_action else ""
        return f"{ask} Backspace: the game has none{effect}. Esc: leave it as it is.", DOUBTFUL
    if editor.stale:
        return f"Reading {editor.grid or 'the frames'}...", overlay.GREY
    if editor.doubt:
        return f"Cannot save yet. {editor.doubt}", DOUBTFUL
    if editor.lacks_looks:
        return UNCHECKED.format(grid=editor.grid), DOUBTFUL
    if seen is None or isinstance(seen, NoBoard):
        return f"This frame shows no board: {seen and seen.reason}. Try another frame.", DOUBTFUL
    shown = seen.as_json()
    queue = [f"{name}: {' '.join(shown.get(name) or ['none'])}" for name in editor.game.panels]
    return "   ".join([f"Reading {editor.grid}. If the dots are right, save.", *queue]), GOOD
