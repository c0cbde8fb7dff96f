"""Snake against other snakes: its rules and solvers. docs/versus.md describes this API."""

from screenbot.snake.rules import Move
from screenbot.versus.notation import from_text, to_text
from screenbot.versus.rules import Board, Rules, Snake, safe_moves, step
from screenbot.versus.solver import Choice, Solver, decide
from screenbot.versus.solvers.ladder import SOLVERS, make_solver, warm_up

__all__ = [
    "SOLVERS",
    "Board",
    "Choice",
    "Move",
    "Rules",
    "Snake",
    "Solver",
    "decide",
    "from_text",
    "make_solver",
    "safe_moves",
    "step",
    "to_text",
    "warm_up",
]
