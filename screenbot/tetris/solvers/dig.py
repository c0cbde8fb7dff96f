"""`dig`: through rows of garbage in the fewest pieces."""

from screenbot.tetris.board import Board
from screenbot.tetris.kernels import dig
from screenbot.tetris.rules import Rules, State
from screenbot.tetris.solvers.beam import BeamSolver, Style


def garbage_holes(board: Board) -> list[int]:
    """The hole's column in each row, from the floor up, for as long as rows have just one."""
    holes = []
    for row in range(board.stack_height):
        empty = [x for x, column in enumerate(board.columns) if not column >> row & 1]
        if len(empty) != 1:
            break
        holes += empty
    return holes


class Digger(BeamSolver):
    style = Style(dig, beam=300, safe_share=0.8)

    def describe(self, rules: Rules, state: State) -> None:
        holes = garbage_holes(state.board)
        self._root["garbage"] = len(holes)
        self._search["hole_columns"][0, : len(holes)] = [hole + 1 for hole in holes]
