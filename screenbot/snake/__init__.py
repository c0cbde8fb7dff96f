"""Snake: its rules and solvers. docs/snake.md describes this API."""

from screenbot.snake.notation import from_text, to_text
from screenbot.snake.rules import Move, Rules, State, safe_moves, step
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solver import Solver
from screenbot.snake.solvers.ladder import SOLVERS, make_solver, warm_up

__all__ = [
    "SOLVERS",
    "Game",
    "Move",
    "Outcome",
    "Rules",
    "Setup",
    "Solver",
    "State",
    "from_text",
    "make_solver",
    "safe_moves",
    "step",
    "to_text",
    "warm_up",
]
