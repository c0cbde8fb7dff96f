"""Draws a reading and a plan over a picture of the game."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box, Cell, Grid
from screenbot.core.profile import Profile
from screenbot.core.stages import Mark, NoBoard, Plan, StateEstimate

Colour = tuple[int, int, int]
"""Blue, green, red."""

BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (150, 150, 150)
BOARD_COLOUR, PANEL_COLOUR, PLAN_COLOUR = (255, 0, 255), (0, 165, 255), (255, 255, 0)
MARK_COLOURS: dict[str, Colour] = {
    Mark.SOLID: WHITE,
    Mark.MOVER: (0, 255, 255),
    Mark.BODY: (0, 230, 0),
    Mark.FOOD: (60, 60, 255),
    Mark.GHOST: GREY,
    Mark.RIVAL: (255, 140, 30),
}
DOT_RADIUS = 0.2  # of a cell
CAPTION_HEIGHT = 26
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.48


def annotated(frame: Frame, profile: Profile, seen: StateEstimate | NoBoard, plan: Plan) -> Image:
    """A copy of the frame with the reading drawn on it, and a caption below."""
    image = np.asarray(
        cv2.copyMakeBorder(frame.image, 0, CAPTION_HEIGHT, 0, 0, cv2.BORDER_CONSTANT), np.uint8
    )

    def placed(box: Box) -> Box:
        return Box(box.left - frame.origin[0], box.top - frame.origin[1], box.width, box.height)

    grid = Grid(placed(profile.grid.box), profile.grid.cols, profile.grid.rows)
    draw_box(image, grid.box, BOARD_COLOUR)
    for panel in profile.panels.values():
        draw_box(image, placed(panel.box), PANEL_COLOUR)
    if isinstance(seen, NoBoard):
        caption = f"no board: {seen.reason}"
    else:
        _draw_plan(image, grid, plan.cells)
        draw_marks(image, grid, seen.picture())
        caption = plan.text
    draw_text(image, f"{frame.name}  {caption}".strip(), 6, len(image) - 8, WHITE)
    return image


def draw_box(image: Image, box: Box, colour: Colour, thickness: int = 1) -> None:
    corners = _point(box.left, box.top), _point(box.right, box.bottom)
    cv2.rectangle(image, *corners, colour, thickness)


def draw_marks(image: Image, grid: Grid, picture: Sequence[str]) -> None:
    """A dot in each cell that is not empty, with a dark rim so that it shows on any colour."""
    radius = max(2, round(DOT_RADIUS * min(grid.cell_width, grid.cell_height)))
    for row, marks in enumerate(picture):
        for col, mark in enumerate(marks):
            if mark in MARK_COLOURS:
                centre = _point(*grid.cell_box((col, row)).centre)
                cv2.circle(image, centre, radius + 1, BLACK, cv2.FILLED, cv2.LINE_AA)
                cv2.circle(image, centre, radius, MARK_COLOURS[mark], cv2.FILLED, cv2.LINE_AA)


def draw_text(image: Image, text: str, left: int, baseline: int, colour: Colour) -> None:
    cv2.putText(image, text, (left, baseline), FONT, FONT_SCALE, colour, 1, cv2.LINE_AA)


def text_width(text: str) -> int:
    return int(cv2.getTextSize(text, FONT, FONT_SCALE, 1)[0][0])


def _draw_plan(image: Image, grid: Grid, cells: Sequence[Cell]) -> None:
    inset = -DOT_RADIUS * min(grid.cell_width, grid.cell_height)
    for cell in cells:
        draw_box(image, grid.cell_box(cell).grown(inset), PLAN_COLOUR)
    for one, other in pairwise(cells):
        if abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1:  # not across a wrapping edge
            ends = (_point(*grid.cell_box(cell).centre) for cell in (one, other))
            cv2.line(image, next(ends), next(ends), PLAN_COLOUR, 2)


def _point(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)
