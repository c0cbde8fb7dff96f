"""A game of several snakes that is a Screen and a Keyboard, so the real loop can play it."""

import random

import numpy as np

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board as BoardTable
from screenbot.versus import Move
from screenbot.versus.match import US, Match, Setup
from screenbot.versus.screen.profile import VersusProfile
from screenbot.versus.solvers.one_move import Food
from tests.support.fakes import FakeKeyboard

SIDE, CELL, MARGIN = 13, 10, 20
GRID = Grid(Box(MARGIN, MARGIN, SIDE * CELL, SIDE * CELL), SIDE, SIDE)
PROFILE = VersusProfile(board=BoardTable.of(GRID))
GROUND, FOOD = (30, 22, 18), (60, 50, 235)
COLOURS = [(90, 190, 45), (240, 130, 50), (15, 200, 240), (215, 80, 180)]
ARROWS = {move.value: move for move in Move}
TICK, INTERVAL = 0.12, 1.0


def draw(board, colours):
    image = np.full((SIDE * CELL + 2 * MARGIN,) * 2 + (3,), GROUND, np.uint8)
    paints = dict.fromkeys(board.food, FOOD) | dict.fromkeys(board.hazards, (120, 120, 120))
    for snake in board.snakes:
        paints |= dict.fromkeys(snake.body, colours[snake.name])
    for (col, row), colour in paints.items():
        x, y = MARGIN + col * CELL, MARGIN + row * CELL
        image[y + 1 : y + CELL - 1, x + 1 : x + CELL - 1] = colour
    return image


class Arena(FakeKeyboard):
    """We are snake A, in a new colour each game. The picture freezes for a while between games."""

    bounds = GRID.box.grown(MARGIN)

    def __init__(self, clock, seed=0, keys=ARROWS, waits=False):
        super().__init__(clock)
        self.random, self.keys, self.waits = random.Random(seed), keys, waits
        self.results, self.paused = [], False
        self._begin()

    def _begin(self):
        self.match = Match(Setup(4, cols=SIDE, rows=SIDE), self.random.random())
        for _ in range(2):  # which lays the snakes out
            self.match.play(
                [Move.RIGHT if s.body[-1][0] < 6 else Move.LEFT for s in self.match.board.snakes]
            )
        self.colours = dict(zip("ABCD", self.random.sample(COLOURS, 4), strict=True))
        us = self.match.board.snakes[0]
        self.heading = self.match.rules.move_between(us.body[1], us.head)
        self.turns, self.ended, self.due = [], False, self.clock.now() + INTERVAL
        self.waiting, self.image = self.waits, draw(self.match.board, self.colours)

    def pressed(self, key):
        self._catch_up()
        latest = [self.heading, *self.turns][-1]
        self.waiting &= key not in self.keys
        if self.keys.get(key, latest) not in (latest, latest.opposite):
            self.turns.append(self.keys[key])

    def grab(self, box):
        self._catch_up()
        return Frame(self.image, self.clock.now()).cropped(box)

    def _catch_up(self):
        while self.clock.now() >= self.due:
            self.due += TICK
            if self.ended:
                self._begin()
            elif not (self.paused or self.waiting):
                self._tick()

    def _tick(self):
        match = self.match
        self.heading = self.turns.pop(0) if self.turns else self.heading
        views = [match.board.seen_by(snake.name) for snake in match.board.snakes[1:]]
        match.play([self.heading, *(next(Food().think(match.rules, v)).move for v in views)])
        if match.board.has(US) and not match.over:
            self.image = draw(match.board, self.colours)
        else:
            self.results.append(match.board.has(US))
            self.ended, self.due = True, self.due + INTERVAL
