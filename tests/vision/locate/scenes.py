"""Random screens with a board in a known place, drawn without a browser."""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid

SCREEN = (900, 640)
GROUNDS = ("flat", "lines", "checker", "dots", "gradient")
FRAMES = ("edge", "line", "thick", "padded")
BLOCKS = ("full", "gap", "outlined", "round")
PIECES = [
    [(0, 0), (1, 0), (2, 0), (3, 0)],
    [(0, 0), (1, 0), (0, 1), (1, 1)],
    [(1, 0), (0, 1), (1, 1), (2, 1)],
    [(0, 0), (1, 0), (1, 1), (2, 1)],
    [(0, 0), (0, 1), (1, 1), (2, 1)],
]
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@dataclass(frozen=True)
class Scene:
    kind: str
    grid: Grid
    ground: str = "flat"
    frame: str = "line"
    block: str = "gap"
    clutter: bool = False
    """A toolbar, text, a video and a terminal whose numbers change."""
    seed: int = 0

    def changed(self, **fields):
        return replace(self, **fields)

    def frames(self, count=20, played=True):
        """Unless `played`, nobody presses a key."""
        random = np.random.default_rng(self.seed)
        page, board, *inks = _colours(random)
        backdrop = self._backdrop(page, board, inks[0])
        play = _snake if self.kind == "snake" else _tetris
        frames = []
        for tick, cells in zip(range(count), play(self.grid, random, played), strict=False):
            image = backdrop.copy()
            for cell, ink in cells.items():
                self._draw_block(image, self.grid.cell_box(cell), inks[ink])
            if self.clutter:
                _draw_live_clutter(image, tick)
            frames.append(Frame(image, tick / 10))
        return frames

    def _backdrop(self, page, board, ink):
        image = np.full((SCREEN[1], SCREEN[0], 3), page, np.uint8)
        box, cell = self.grid.box, self.grid.cell_width
        if self.clutter:
            _draw_still_clutter(image, ink)
        padding = round(cell / 3) if self.frame == "padded" else 0
        border = {"edge": 0, "thick": cell}.get(self.frame, 2)
        _fill(image, box.grown(padding + border), ink)
        _fill(image, box.grown(padding), board)
        faint = _mixed(board, ink, 0.12)
        for col, row in product(range(self.grid.cols), range(self.grid.rows)):
            part = self.grid.cell_box((col, row))
            if self.ground == "lines":
                _fill(image, part, faint)
                _fill(
                    image, Box(part.left + 1, part.top + 1, part.width - 1, part.height - 1), board
                )
            elif self.ground == "checker" and (col + row) % 2:
                _fill(image, part, faint)
            elif self.ground == "dots":
                _fill(image, Box(*part.centre, 0, 0).grown(1), _mixed(board, ink, 0.5))
        if self.ground == "gradient":
            for y in range(round(box.top), round(box.bottom)):
                share = 0.2 * (y - box.top) / box.height
                _fill(image, Box(box.left, y, box.width, 1), _mixed(board, ink, share))
        return image

    def _draw_block(self, image, box, ink):
        if self.block == "round":
            centre = [round(16 * (n - 0.5)) for n in box.centre]
            cv2.circle(image, centre, round(16 * 0.45 * box.width), ink, -1, cv2.LINE_AA, 4)
            return
        if self.block == "outlined":
            _fill(image, box, _mixed(ink, (128, 128, 128), 0.6))
        _fill(image, box.grown(0 if self.block == "full" else -1), ink)


def random_scene(seed, kind):
    random = np.random.default_rng(seed)
    cols, rows = (int(n) for n in random.integers(10, 33, 2))
    if kind == "tetris":
        cols, rows = [(10, 20), (10, 20), (12, 20), (10, 22), (10, 18)][random.integers(5)]
    largest = min(520 / (cols + 2), 560 / (rows + 2))
    pitch = random.uniform(max(12, largest / 2), largest)
    pitch = int(pitch) if random.random() < 0.6 else pitch
    left = 30 + pitch + random.uniform(0, 520 - (cols + 2) * pitch)
    top = 60 + pitch + random.uniform(0, 560 - (rows + 2) * pitch)
    grid = Grid(Box(round(left), round(top), cols * pitch, rows * pitch), cols, rows)
    ground, frame, block = (str(random.choice(names)) for names in (GROUNDS, FRAMES, BLOCKS))
    return Scene(kind, grid, ground, frame, block, bool(random.integers(2)), seed)


def error_of(found, true):
    """The pixels by which the worst side is wrong. Infinite if the size is wrong."""
    if (found.cols, found.rows) != (true.cols, true.rows):
        return np.inf
    sides = ("left", "top", "right", "bottom")
    return max(abs(getattr(found.box, side) - getattr(true.box, side)) for side in sides)


def _snake(grid, random, played):
    def food():
        return int(random.integers(grid.cols)), int(random.integers(grid.rows))

    body, turn, meal = [(3 - i, grid.rows // 2) for i in range(3)], 0, food()
    while True:
        yield {meal: 1} | dict.fromkeys(body, 2)
        turns = [turn, (turn + 1) % 4, (turn - 1) % 4]
        if played and random.random() < 0.25:
            turns = list(random.permutation(turns))
        for turn in turns if played else turns[:1]:
            head = body[0][0] + STEPS[turn][0], body[0][1] + STEPS[turn][1]
            if 0 <= head[0] < grid.cols and 0 <= head[1] < grid.rows:
                break
        else:
            return
        body = [head, *body[:-1]]


def _tetris(grid, random, played):
    stack = {}

    def fits(cells):
        return all(0 <= x < grid.cols and y < grid.rows and (x, y) not in stack for x, y in cells)

    while True:
        ink, drift = int(random.integers(1, 3)), int(random.choice([-1, 1])) if played else 0
        piece = [(x + 3, y) for x, y in PIECES[random.integers(len(PIECES))]]
        for _ in range(4 if played else grid.rows - 2):
            yield stack | dict.fromkeys(piece, ink)
            if fits(moved := [(x + drift, y + 1) for x, y in piece]):
                piece = moved
        while fits(lower := [(x, y + 1) for x, y in piece]):
            piece = lower
        stack |= dict.fromkeys(piece, ink)


def _colours(random):
    """For the page, the board, the frame and two kinds of block, all plainly different."""
    colours = []
    while len(colours) < 5:
        colour = random.integers(0, 256, 3)
        if all(np.abs(colour - other).max() > 70 for other in colours):
            colours.append(colour)
    return [tuple(colour.tolist()) for colour in colours]


def _mixed(one, other, share):
    return tuple(round(a + share * (b - a)) for a, b in zip(one, other, strict=True))


def _fill(image, box, colour):
    left, top, right, bottom = (
        max(0, round(n)) for n in (box.left, box.top, box.right, box.bottom)
    )
    image[top:bottom, left:right] = colour


def _write(image, text, x, y, colour):
    cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)


def _draw_still_clutter(image, ink):
    _fill(image, Box(0, 0, SCREEN[0], 40), (225, 225, 225))
    _fill(image, Box(90, 8, 600, 24), (255, 255, 255))
    _write(image, "example.test/games/play-now", 100, 25, (40, 40, 40))
    for line in range(6):
        _write(
            image,
            "Use the arrow keys to play, and good luck"[3 * line :],
            590,
            290 + 18 * line,
            ink,
        )


def _draw_live_clutter(image, tick):
    random = np.random.default_rng(tick)
    noise = random.integers(0, 256, (6, 8, 3), np.uint8)
    image[70:250, 600:860] = cv2.resize(noise, (260, 180), interpolation=cv2.INTER_CUBIC)
    _fill(image, Box(590, 420, 290, 200), (20, 20, 20))
    for line in range(min(10, 2 + tick // 2)):
        _write(image, f"frame {random.integers(10**5)}  ms", 598, 440 + 18 * line, (200, 200, 200))
