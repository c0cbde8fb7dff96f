"""A simulated game, as the conformance check draws and reads it."""

from collections.abc import Iterator

from screenbot.core.stages import Scene
from screenbot.versus.match import NAMES, START_LENGTH, Match, Setup
from screenbot.versus.picture import picture
from screenbot.versus.solver import decide_at_depth
from screenbot.versus.solvers.ladder import make_solver

FOOD = 1


def simulate(name: str) -> Iterator[Scene]:
    match, solvers = Match(Setup(), seed=1), (make_solver(name), make_solver("food"))
    while not match.over:
        rules, board = match.rules, match.board
        looks = dict.fromkeys(board.food, FOOD)
        for snake in board.snakes:
            looks |= dict.fromkeys(snake.body, FOOD + 1 + NAMES.index(snake.name))
        if match.turn >= START_LENGTH:  # until then each snake is still coiled in one cell
            yield Scene(looks, picture(rules, board, None))
        match.play(
            [
                decide_at_depth(solver, rules, board.seen_by(snake.name), 1).move
                for solver, snake in zip(solvers, board.snakes, strict=True)
            ]
        )
