"""A player that sees nothing of a Tetris but the coach's marks."""

import time

import numpy as np

from screenbot.coaching.marks import COLOUR

PIP, TARGET = 0.005, 0.17  # least shares of a cell that each covers
ANSWER_SECONDS = 0.7


def marked_cells(screen, grid):
    """Those with a pip, and those of the target."""
    frame = screen.grab(grid.box)
    ink = (frame.image == COLOUR).all(axis=2)
    rows, cols = np.nonzero(ink)
    shares = np.histogram2d(cols, rows, (grid.cols, grid.rows), [(0, n) for n in ink.shape[::-1]])[
        0
    ]
    shares /= grid.cell_width * grid.cell_height
    masks = (shares > PIP) & (shares < TARGET), shares >= TARGET
    return [{(int(col), int(row)) for col, row in np.argwhere(mask)} for mask in masks]


def pose_of(cells):
    left, top = map(min, zip(*cells, strict=True))
    return frozenset((col - left, row - top) for col, row in cells), left


def next_action(pips, target):
    if len(pips) + len(target) > 8:  # a word is written over the board
        return "hold"
    if len(target) < 4:
        return None
    if len(pips) < 4:
        return "soft_drop"
    (shape, col), (wanted, column) = pose_of(pips), pose_of(target)
    if shape != wanted:
        return "rotate_cw"
    return "hard_drop" if col == column else "left" if col > column else "right"


def follow(screen, grid, press, done):
    """After each key it waits for the marks to answer."""

    def gist():
        pips, target = marked_cells(screen, grid)
        return next_action(pips, target), target, pose_of(pips) if len(pips) == 4 else pips

    while not done():
        before, deadline = gist(), time.monotonic() + ANSWER_SECONDS
        if before[0]:
            press(before[0])
        while gist() == before and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.04)
