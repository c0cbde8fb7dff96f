"""The marks that are drawn over a game, and their removal from what is captured.

They cover only the even rows of the screen, in one colour. So the game shows through them without
a compositor, and each hidden pixel has a true one below it.
"""

from dataclasses import replace

import cv2
import numpy as np

from screenbot.core.devices import Frame, Rectangle, Screen
from screenbot.core.geometry import Box, Cell, Grid
from screenbot.core.stages import Mark, Plan, StateEstimate

COLOUR = (226, 94, 253)  # blue, green, red
COLOUR_SLACK = 3  # levels of 255
TARGET, NEXT_STEP, LATER_STEP, PIP = 0.74, 0.6, 0.36, 0.24  # sides, in cells
STEPS_SHOWN = 12
SIGN_ROW, SIGN_WIDTH = 0.3, 0.5  # shares of the board's height and width
FONT = cv2.FONT_HERSHEY_DUPLEX


def marks(grid: Grid, seen: StateEstimate, plan: Plan) -> list[Rectangle]:
    """A path, or else a placement with a pip on each cell of the piece that it is for."""
    sides: dict[Cell, float] = {}
    if plan.is_path:
        sides = dict.fromkeys(plan.cells[:STEPS_SHOWN], LATER_STEP)
        sides |= dict.fromkeys(plan.cells[:1], NEXT_STEP)
    elif plan.cells:
        for row, line in enumerate(seen.picture()):
            sides |= {(col, row): PIP for col, mark in enumerate(line) if mark == Mark.MOVER}
        sides |= dict.fromkeys(plan.cells, TARGET)
    shape = _sign(grid.box, plan.sign) if plan.sign else []
    for cell, side in sides.items():
        (x, y), width, height = grid.cell_box(cell).centre, grid.cell_width, grid.cell_height
        rows = range(round(y - side * height / 2), round(y + side * height / 2))
        left, length = round(x - side * width / 2), max(1, round(side * width))
        shape += [(left, row, length, 1) for row in rows if row % 2 == 0]
    return shape


def _sign(board: Box, word: str) -> list[Rectangle]:
    scale = SIGN_WIDTH * board.width / cv2.getTextSize(word.center(4), FONT, 1, 1)[0][0]
    stroke = max(2, round(2 * scale))
    (width, height), below = cv2.getTextSize(word, FONT, scale, stroke)
    ink = np.zeros((height + below + 2 * stroke, width + 2 * stroke), np.uint8)
    cv2.putText(ink, word, (stroke, height + stroke), FONT, scale, 255, stroke)
    left = round(board.centre[0] - ink.shape[1] / 2)
    top = round(board.top + SIGN_ROW * board.height) // 2 * 2
    rows, cols = np.nonzero(np.diff(ink[::2] > 127, prepend=False, append=False))
    runs = zip(rows[::2].tolist(), cols[::2].tolist(), cols[1::2].tolist(), strict=True)
    return [(left + start, top + 2 * row, end - start, 1) for row, start, end in runs]


def without_marks(frame: Frame) -> Frame:
    """By colour and not by place, since a window may be slow to paint over a mark that has gone."""
    image, first = frame.image, frame.origin[1] % 2
    low, high = (np.array(COLOUR) + slack for slack in (-COLOUR_SLACK, COLOUR_SLACK))
    if (
        len(image) < 2
        or (found := cv2.findNonZero(cv2.inRange(image[first::2], low, high))) is None
    ):
        return frame
    cols, rows = found.reshape(-1, 2).astype(np.intp).T
    rows, cleaned = 2 * rows + first, image.copy()
    cleaned[rows, cols] = image[np.where(rows + 1 < len(image), rows + 1, rows - 1), cols]
    return replace(frame, image=cleaned)


class UnmarkedScreen:
    """A screen as it would be without the marks."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self.bounds = screen, screen.bounds

    def grab(self, box: Box) -> Frame:
        return without_marks(self._screen.grab(box))
