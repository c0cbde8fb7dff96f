"""Tetris: its rules, move generation and solvers. docs/tetris.md describes this API."""

from screenbot.tetris.board import Board
from screenbot.tetris.game import Game
from screenbot.tetris.movegen import placements
from screenbot.tetris.pieces import Piece
from screenbot.tetris.rotation import NO_KICKS, SRS, Position, Turns
from screenbot.tetris.rules import (
    CLASSIC,
    GUIDELINE,
    Action,
    Outcome,
    Placement,
    Reach,
    Rules,
    Spin,
    State,
    Timing,
    lock,
)
from screenbot.tetris.solver import Solver
from screenbot.tetris.solvers.ladder import SOLVERS, make_solver, warm_up

__all__ = [
    "CLASSIC",
    "GUIDELINE",
    "NO_KICKS",
    "SOLVERS",
    "SRS",
    "Action",
    "Board",
    "Game",
    "Outcome",
    "Piece",
    "Placement",
    "Position",
    "Reach",
    "Rules",
    "Solver",
    "Spin",
    "State",
    "Timing",
    "Turns",
    "lock",
    "make_solver",
    "placements",
    "warm_up",
]
