"""A simulated game, as the conformance check draws and reads it."""

from collections.abc import Iterator

from screenbot.core.stages import Mark, Scene
from screenbot.snake.rules import Move, Rules
from screenbot.snake.simulation import Game, Setup
from screenbot.snake.solvers.ladder import make_solver

LOOKS = {Mark.BODY: 1, Mark.MOVER: 2, Mark.FOOD: 3}


def simulate(name: str) -> Iterator[Scene]:
    game, solver = Game(Setup(Rules(12, 10), start_length=4), seed=1), make_solver(name)
    while not game.outcome:
        rules, state = game.rules, game.state
        marks = dict.fromkeys(state.food, Mark.FOOD) | dict.fromkeys(state.body, Mark.BODY)
        marks[state.head] = Mark.MOVER
        yield Scene.of(marks, LOOKS, rules.cols, rules.rows)
        game.play(Move(solver.plan(rules, state)[0]))
