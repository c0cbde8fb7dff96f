"""Scripted clips of a snake, with their truth."""

from dataclasses import dataclass, field

from screenbot.snake.screen.game import GAME
from tests.snake.screen.painting import Look, paint, profile_of

COLS, ROWS = 14, 12
WAYS = {"^": (0, -1), "v": (0, 1), "<": (-1, 0), ">": (1, 0)}
OPENING = ">>>>>vvv<<<<"


@dataclass
class Scene:
    look: Look = field(default_factory=Look)
    body: list = field(default_factory=lambda: [(4, 4), (3, 4), (2, 4)])
    food: list = field(default_factory=lambda: [(8, 4), (1, 10), (12, 3)])
    """Each appears when the one before it is eaten."""
    walls: tuple = ()

    def frame(self):
        return paint(
            self.look, COLS, ROWS, self.body, self.food[:1], self.walls, score=len(self.body)
        )

    def move(self, moves):
        for way in moves:
            (col, row), (across, down) = self.body[0], WAYS[way]
            head = (col + across) % COLS, (row + down) % ROWS
            eats = head == self.food[0]
            self.body = [head, *(self.body if eats else self.body[:-1])]
            self.food = self.food[eats:]
        return self.frame()

    def film(self, moves):
        return [self.frame(), *map(self.move, moves)]

    def truth(self):
        groups = {"body": self.body, "food": self.food[:1], "walls": sorted(self.walls)}
        return {name: [list(cell) for cell in cells] for name, cells in groups.items()}


def calibrated(look=None, walls=()):
    return GAME.learn(Scene(look or Look(), walls=walls).film(OPENING), profile_of(COLS, ROWS), ())


def under_way(look=None, walls=()):
    """A scene, and a tracker that has followed its opening."""
    tracker, scene = GAME.tracker(calibrated(look, walls)), Scene(look or Look(), walls=walls)
    for frame in scene.film(OPENING):
        tracker.read(frame)
    return scene, tracker


def folded(length):
    """A body that winds to and fro in a block, with its head at the top left."""
    rows = [
        [(col, row) for col in range(3, 9)][:: 1 if row % 2 == 0 else -1] for row in range(4, 11)
    ]
    return [cell for row in rows for cell in row][:length]
