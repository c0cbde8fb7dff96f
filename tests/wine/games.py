"""Snake and Tetris in Tk, since keys sent under Wine reach only its own windows."""

import random
import tkinter as tk
from itertools import product

CELL, MARGIN = 24, 72
WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
PIECES = {  # by colour, about the cell on which each turns
    "#3cd": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "#ed3": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "#b5d": [(-1, 0), (0, 0), (1, 0), (0, -1)],
    "#5c4": [(-1, 0), (0, 0), (0, -1), (1, -1)],
    "#e44": [(-1, -1), (0, -1), (0, 0), (1, 0)],
    "#46e": [(-1, -1), (-1, 0), (0, 0), (1, 0)],
    "#e93": [(-1, 0), (0, 0), (1, 0), (1, -1)],
}
SQUARE = "#ed3"


class Game:
    """A framed board of coloured cells, which starts again after a loss."""

    def __init__(self, window):
        self.random, self.best = random.Random(1), 0
        self.cells = list(product(range(self.cols), range(self.rows)))
        width, height = self.cols * CELL, self.rows * CELL
        self.canvas = tk.Canvas(
            window, width=width + 2 * MARGIN, height=height + 2 * MARGIN, background="#556"
        )
        self.canvas.pack()
        self.canvas.create_rectangle(
            MARGIN - 2, MARGIN - 2, MARGIN + width + 2, MARGIN + height + 2, fill="#222", width=0
        )
        self.tiles = {cell: self._tile(*cell) for cell in self.cells}
        self.drawn = {}
        self.restart()
        self._tick()

    def _tile(self, col, row):
        left, top = MARGIN + col * CELL + 1, MARGIN + row * CELL + 1
        right, bottom = left + CELL - 2, top + CELL - 2
        return self.canvas.create_rectangle(left, top, right, bottom, fill="#111", width=0)

    def restart(self):
        self.score = 0
        self.begin()

    def press(self, key):
        self.obey(key)
        self._draw()

    def _tick(self):
        self.canvas.after(self.tick_ms, self._tick)
        self.step()
        self._draw()

    def _draw(self):
        self.best, colours = max(self.best, self.score), self.colours()
        for cell, tile in self.tiles.items():
            if colours.get(cell) != self.drawn.get(cell):
                self.canvas.itemconfigure(tile, fill=colours.get(cell, "#111"))
        self.drawn = colours


class Snake(Game):
    cols, rows, tick_ms = 16, 14, 140

    def begin(self):
        self.body, self.food = [(4, 7), (3, 7), (2, 7)], (11, 3)
        self.heading = self.wanted = WAYS["Right"]

    def obey(self, key):
        if key in WAYS and WAYS[key] != (-self.heading[0], -self.heading[1]):
            self.wanted = WAYS[key]

    def step(self):
        self.heading = self.wanted
        head = self.body[0][0] + self.heading[0], self.body[0][1] + self.heading[1]
        if head in self.body or head not in self.tiles:
            self.restart()
        elif head == self.food:
            self.body, self.score = [head, *self.body], self.score + 1
            self.food = self.random.choice([cell for cell in self.cells if cell not in self.body])
        else:
            self.body = [head, *self.body[:-1]]

    def colours(self):
        return dict.fromkeys(self.body, "#4b4") | {self.body[0]: "#cf8", self.food: "#e33"}


class Tetris(Game):
    cols, rows, tick_ms = 10, 20, 400

    def begin(self):
        self.stack = {}
        self._spawn()

    def _spawn(self):
        self.colour = self.random.choice(list(PIECES))
        self.shape, self.place = PIECES[self.colour], (4, 1)

    def _piece(self, shape, place):
        return [(place[0] + x, place[1] + y) for x, y in shape]

    def _move(self, shape, right, down):
        place = self.place[0] + right, self.place[1] + down
        fits = all(c in self.tiles and c not in self.stack for c in self._piece(shape, place))
        if fits:
            self.shape, self.place = shape, place
        return fits

    def obey(self, key):
        if key == "Up" and self.colour != SQUARE:
            self._move([(-y, x) for x, y in self.shape], 0, 0)
        elif key in ("Left", "Right", "Down"):
            self._move(self.shape, *WAYS[key])
        elif key == "space":
            while self._move(self.shape, 0, 1):
                pass
            self.step()

    def step(self):
        if self._move(self.shape, 0, 1):
            return
        stack = self.colours()
        full = [y for y in range(self.rows) if all((x, y) in stack for x in range(self.cols))]
        self.stack = {
            (x, y + sum(row > y for row in full)): colour
            for (x, y), colour in stack.items()
            if y not in full
        }
        self.score += len(full)
        self._spawn()
        if not self._move(self.shape, 0, 0):
            self.restart()

    def colours(self):
        return self.stack | dict.fromkeys(self._piece(self.shape, self.place), self.colour)


GAMES = {"snake": Snake, "tetris": Tetris}
