"""Putting a grid right by what only Tetris says: pieces lie on its cells, and it has a floor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.tetris.screen.reading.colours import MIDDLE, differences, patches_of
from screenbot.tetris.screen.well import PIECE_CELLS
from screenbot.vision.locate.pixels import difference, median_picture


@dataclass(frozen=True)
class AlignmentParameters:
    """What it takes to overrule the grid that was found."""

    frames: int = 5
    contrast: int = 30  # levels of 255
    slack: float = 0.2  # cells, by which a piece's size or place may be off
    least_shift: float = 0.3  # cells
    fewest_places: int = 3  # in which pieces were seen
    agreement: float = 0.9  # of their phases, from 0 to 1. A sliding piece has none
    nearly_square: float = 0.05  # share by which cells may be mismeasured, if no piece steps
    lead: int = 2  # pieces, by which square cells must fit better to overrule a count of rows
    foreign: float = 25.0  # levels by which a cell's middle differs from those above it
    most_trimmed: int = 3  # rows


ALIGNMENT = AlignmentParameters()


def aligned(frames: Sequence[Frame], grid: Grid) -> Grid:
    """`grid`, moved up or down onto the pieces and ended at the floor."""
    count = (min(len(frames), ALIGNMENT.frames) - 1) | 1
    around = grid.box.grown(2 * grid.cell_height)
    chosen = [frames[n * len(frames) // count].cropped(around) for n in range(count)]
    if count < ALIGNMENT.fewest_places or len({frame.box for frame in chosen}) > 1:
        return grid
    background = replace(chosen[0], image=median_picture([frame.image for frame in chosen]))
    blobs = [blob for frame in chosen for blob in _blobs(frame, background, grid)]
    grid = _recounted(grid, blobs)
    shift = _phase(blobs, grid)
    if shift is None:
        grid = _squared(grid)
    elif shift:  # the floor may now be a row further down
        grid = _with_rows(grid, shift, grid.rows + 1)
    floor = _floor(background, grid)
    if shift and floor == grid.rows > 2 * grid.cols:
        floor -= 1
    return grid if floor == grid.rows else _with_rows(grid, 0, floor)


def _with_rows(grid: Grid, shift: float, rows: int) -> Grid:
    box, height = grid.box, grid.cell_height
    return Grid(Box(box.left, box.top + shift * height, box.width, rows * height), grid.cols, rows)


def _squared(grid: Grid) -> Grid:
    """On the same floor. A piece that slides down measures only the columns."""
    box, height = grid.box, grid.rows * grid.cell_width
    if abs(height / box.height - 1) > ALIGNMENT.nearly_square:
        return grid
    return replace(grid, box=replace(box, top=box.bottom - height, height=height))


def _blobs(frame: Frame, background: Frame, grid: Grid) -> list[Box]:
    """The boxes of what has moved, in line with the board."""
    brush = np.ones((max(1, round(ALIGNMENT.slack * grid.cell_height)),) * 2, np.uint8)
    ink = (difference(frame.image, background.image) > ALIGNMENT.contrast).view(np.uint8)
    stats = cv2.connectedComponentsWithStats(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, brush))[2]
    x, y = frame.origin
    boxes = [Box(x + left, y + top, *size) for left, top, *size in stats[1:, :4].tolist()]
    return [box for box in boxes if grid.box.left < box.centre[0] < grid.box.right]


def _pieces(blobs: Sequence[Box], grid: Grid) -> set[Box]:
    """Those that are a whole number of cells each way, and no larger than a piece."""

    def is_whole(cells: float) -> bool:
        return abs(cells - round(cells)) < ALIGNMENT.slack and 1 <= round(cells) <= PIECE_CELLS

    width, height = grid.cell_width, grid.cell_height
    return {box for box in blobs if is_whole(box.width / width) and is_whole(box.height / height)}


def _recounted(grid: Grid, blobs: Sequence[Box]) -> Grid:
    """In square cells, if pieces are made of those. One that slides can suggest any row height."""
    rows = grid.box.height / grid.cell_width
    if abs(rows - round(rows)) > ALIGNMENT.slack or not round(rows):
        return grid
    square = replace(grid, rows=round(rows))
    found, rival = _pieces(blobs, grid), _pieces(blobs, square)
    return square if len(rival - found) >= len(found - rival) + ALIGNMENT.lead else grid


def _phase(blobs: Sequence[Box], grid: Grid) -> float | None:
    """The cells by which the rows lie below the grid's, from -1 to 0. None if pieces slide."""
    height = grid.cell_height
    middles = {
        (box.centre[1] - grid.box.top) / height - round(box.height / height) / 2
        for box in _pieces(blobs, grid)
    }
    if len(middles) < ALIGNMENT.fewest_places:
        return 0
    mean = np.exp(2j * np.pi * np.array(list(middles))).mean()
    phase = float(np.angle(mean) / (2 * np.pi))
    if abs(mean) <= ALIGNMENT.agreement:
        return None
    return phase % -1 if abs(phase) > ALIGNMENT.least_shift else 0


def _floor(background: Frame, grid: Grid) -> int:
    """The first of the last rows that is unlike the open well above it in every column."""
    patches = patches_of(background, grid)
    gaps = [differences(patches[2:], above) for above in (patches[1:-1], patches[:-2])]
    unlike = np.min(gaps, axis=0)[..., MIDDLE.ravel()].mean(axis=-1) > ALIGNMENT.foreign
    for row in range(max(3, grid.rows - ALIGNMENT.most_trimmed), grid.rows):
        if unlike[row - 2].all() and unlike[: row - 2].mean() < ALIGNMENT.slack / 2:
            return row
    return grid.rows
