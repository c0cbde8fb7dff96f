"""Draws Snake boards in many looks."""

import colorsys
from dataclasses import dataclass

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board
from screenbot.snake.screen.profile import SnakeProfile

CELL, MARGIN = 12, 12


@dataclass(frozen=True)
class Look:
    ground: tuple = (30, 30, 30)
    checker: tuple | None = None
    head: tuple | None = None
    body: tuple = (60, 200, 60)
    food: tuple = (40, 40, 230)
    poison: tuple = (220, 60, 200)
    wall: tuple = (150, 150, 150)
    gap: int = 1
    round_food: bool = True
    fade: bool = False
    rainbow: bool = False
    hollow: bool = False
    glow: bool = False
    writing: bool = False
    eyes: bool = False


LOOKS = {
    "plain": Look(),
    "marked": Look(
        ground=(80, 215, 170), checker=(73, 209, 162), head=(0, 110, 0), body=(255,) * 3
    ),
    "gapless": Look(ground=(255,) * 3, body=(255, 0, 0), gap=0, round_food=False),
    "one colour": Look(ground=(90, 200, 150), body=(20,) * 3, food=(20,) * 3, round_food=False),
    "neon": Look(ground=(15, 10, 5), body=(150, 245, 0), fade=True, glow=True),
    "rainbow": Look(rainbow=True, food=(255,) * 3),
    "hollow": Look(hollow=True, gap=0),
    "writing": Look(writing=True),
    "large eyes": Look(ground=(255,) * 3, food=(40,) * 3, gap=0, rainbow=True, eyes=True),
}


def profile_of(cols, rows, **fields):
    grid = Grid(Box(MARGIN, MARGIN, cols * CELL, rows * CELL), cols, rows)
    return SnakeProfile(board=Board.of(grid), **fields)


def paint(look, cols, rows, body, food=(), walls=(), poison=(), score=0, time=None):
    """Cells of `body` may be fractional, for a snake that slides."""
    size = (rows * CELL + 2 * MARGIN, cols * CELL + 2 * MARGIN, 3)
    image = np.zeros(size, np.uint8)
    cv2.rectangle(
        image, (MARGIN, MARGIN), (size[1] - MARGIN - 1, size[0] - MARGIN - 1), look.ground, -1
    )
    if look.checker:
        for cell in np.ndindex(cols, rows):
            if sum(cell) % 2:
                _square(image, cell, look.checker, 0)
    for cell in walls:
        _square(image, cell, look.wall, 0)
    for cells, colour in ((food, look.food), (poison, look.poison)):
        for cell in cells:
            if look.round_food:
                centre = tuple(round(MARGIN + (n + 0.5) * CELL) for n in cell)
                cv2.circle(image, centre, CELL // 3, colour, -1)
            else:
                _square(image, cell, colour, look.gap)
    if look.glow:
        halo = np.zeros_like(image)
        _draw_snake(halo, look, body)
        image = cv2.addWeighted(image, 1, cv2.GaussianBlur(halo, (0, 0), CELL / 2), 0.7, 0)
    _draw_snake(image, look, body)
    if look.writing:
        write(image, f"Score {score}", (0.3, 1), 0.4)
    return Frame(image, time)


def write(image, text, cell, size):
    corner = tuple(round(MARGIN + n * CELL) for n in cell)
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, (255, 255, 255))


def _draw_snake(image, look, body):
    for index, cell in reversed(list(enumerate(body))):
        colour = look.head if look.head and index == 0 else look.body
        if look.rainbow:
            colour = [255 * n for n in colorsys.hsv_to_rgb((sum(body[0]) + index) / 17 % 1, 0.9, 1)]
        if look.fade:
            share = 1 - 0.6 * index / len(body)
            colour = [share * a + (1 - share) * b for a, b in zip(colour, look.ground, strict=True)]
        _square(image, cell, colour, look.gap, 1 if look.hollow else -1)
    if look.eyes and body:
        left, top = (round(MARGIN + n * CELL) for n in body[0])
        for x in (left + 1, left + CELL // 2 + 1):
            cv2.rectangle(image, (x, top + 2), (x + 4, top + CELL - 4), look.ground, -1)
            image[top + 4 : top + 7, x + 2] = 0


def _square(image, cell, colour, gap, line=-1):
    left, top = (round(MARGIN + n * CELL) for n in cell)
    corners = (left + gap, top + gap), (left + CELL - 1 - gap, top + CELL - 1 - gap)
    cv2.rectangle(image, *corners, colour, line)
