"""A move beside the better one, as text and as a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from screenbot.core.devices import Image
from screenbot.core.geometry import Box, Cell
from screenbot.core.profile import Profile
from screenbot.core.stages import Verdict
from screenbot.show.overlay import WHITE, Colour, draw_box, draw_text, text_width

PLAYED, BETTER = (70, 70, 255), (90, 230, 60)
HEIGHT, GAP, LINE = 420, 16, 24  # pixels: of a board's picture, between two, and of a line of text
CHOSEN = "X"
STEPS_SHOWN = 6


def side_by_side(verdict: Verdict) -> list[str]:
    left, right = (_with_cells(verdict, cells) for cells in (verdict.played, _better(verdict)))
    width = max(len("played"), len(left[0]))
    rows = [("played", "better"), *zip(left, right, strict=True)]
    return [f"  {one:{width}}   {other}" for one, other in rows]


def review_png(mistakes: Sequence[tuple[Verdict, Profile]], titles: Sequence[str]) -> bytes:
    pairs = [
        (
            _marked(verdict, profile, verdict.played, PLAYED),
            _marked(verdict, profile, _better(verdict), BETTER),
        )
        for verdict, profile in mistakes
    ]
    half = max(played.shape[1] for played, _ in pairs) + GAP
    width, pitch = GAP + max(2 * half, *(text_width(t) + GAP for t in titles)), HEIGHT + 3 * LINE
    page = np.zeros((len(pairs) * pitch, width, 3), np.uint8)
    for number, (pair, title) in enumerate(zip(pairs, titles, strict=True)):
        top = number * pitch + 2 * LINE + GAP // 2
        draw_text(page, title, GAP, number * pitch + LINE, WHITE)
        for side, (name, colour) in enumerate((("Played", PLAYED), ("Better", BETTER))):
            left, image = GAP + side * half, pair[side]
            draw_text(page, name, left, number * pitch + 2 * LINE, colour)
            page[top : top + HEIGHT, left : left + image.shape[1]] = image
    return cv2.imencode(".png", page)[1].tobytes()


def _better(verdict: Verdict) -> tuple[Cell, ...]:
    return verdict.better.cells[:STEPS_SHOWN]


def _with_cells(verdict: Verdict, cells: Sequence[Cell]) -> list[str]:
    return [
        "".join(CHOSEN if (col, row) in cells else mark for col, mark in enumerate(line))
        for row, line in enumerate(verdict.seen.picture())
    ]


def _marked(verdict: Verdict, profile: Profile, cells: Sequence[Cell], colour: Colour) -> Image:
    frame = verdict.frame.cropped(profile.view)
    scale = HEIGHT / frame.box.height
    size = max(1, round(scale * frame.box.width)), HEIGHT
    image = np.asarray(cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA), np.uint8)
    for box in map(profile.grid.cell_box, cells):
        lengths = box.left - frame.origin[0], box.top - frame.origin[1], box.width, box.height
        draw_box(image, Box(*(scale * length for length in lengths)).grown(-2), colour, 2)
    return image
