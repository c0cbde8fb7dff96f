"""Solvers by name."""

from screenbot.errors import BadInput, suggestion
from screenbot.tetris.board import Board
from screenbot.tetris.pieces import Piece
from screenbot.tetris.rules import GUIDELINE, State
from screenbot.tetris.solver import Solver
from screenbot.tetris.solvers.survival import Best

SOLVERS = ("best", "attack", "sprint")
DT20 = dict(
    landing_height=-2.68,
    eroded_cells=1.38,
    row_transitions=-2.41,
    column_transitions=-6.32,
    holes=2.03,
    shafts=-2.71,
    hole_depth=-0.43,
    rows_with_holes=-9.48,
    diversity=0.89,
    overflow=-300,
)


def make_solver(name: str = "best") -> Solver:
    if name not in SOLVERS:
        raise BadInput(f"There is no Tetris solver called {name!r}. {suggestion(name, SOLVERS)}")
    return Best(DT20)


def warm_up(name: str = "best") -> None:
    """Check the name and compile the solver's kernels, so that play does not wait for them."""
    make_solver(name).choose(GUIDELINE, State(Board.empty(), Piece.T, (Piece.I, Piece.O)))
