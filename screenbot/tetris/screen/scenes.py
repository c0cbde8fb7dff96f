"""A simulated game, as the conformance check draws and reads it."""

from collections.abc import Iterator
from itertools import count

from screenbot.core.errors import BadInput
from screenbot.core.stages import Mark, Scene
from screenbot.tetris import GUIDELINE, Game, make_solver, placements

LOOKS = {Mark.SOLID: 1, Mark.MOVER: 2}
ROWS_A_SCENE = 3


def simulate(name: str) -> Iterator[Scene]:
    game, solver = Game(GUIDELINE, seed=1), make_solver(name)
    while not game.is_over:
        board, choice = game.state.board, solver.choose(game.rules, game.state)
        if choice is None:
            return
        if choice.cells not in {each.cells for each in placements(game.rules, game.state)}:
            raise BadInput(f"The solver {name} chose {choice.cells}, which no keys reach.")
        cells = [(col, row) for col in range(board.width) for row in range(board.height)]
        stack = {cell: Mark.SOLID for cell in cells if not board.is_free(cell)}
        top = min(row for _, row in choice.cells)
        for fall in count(0, ROWS_A_SCENE):
            piece = [(col, row - top + fall) for col, row in choice.cells]
            if not board.fits((col, row + below) for col, row in piece for below in (0, 1)):
                break
            marks = stack | dict.fromkeys(piece, Mark.MOVER)
            yield Scene.of(marks, LOOKS, board.width, board.height)
        game.play(choice)
