"""Simulated games that have a finish: the dig race, and the console's climb to level 29."""

from dataclasses import replace

from screenbot.tetris.board import Board
from screenbot.tetris.game import Game, Seed
from screenbot.tetris.rules import Outcome, Placement, Rules, Timing

DIG_ROWS = 100
SHOWN_ROWS = 9, 4  # of garbage: after a piece that cleared no row, and after one that did

LAST_LEVEL = 28  # on the next, a piece falls a row in every frame
FRAMES_A_ROW = (48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, *[2] * 10)
FRAME_SECONDS = 1 / 60
KEY_SECONDS, REACTION_SECONDS = 0.04, 0.08  # about what play through the screen manages
CLEAR_POINTS = (0, 40, 100, 300, 1200)  # by rows, at level 0


class DigRace(Game):
    """Ends when `rows` of garbage have been cleared. No two rows in turn share their hole."""

    def __init__(self, rules: Rules, board: Board, seed: Seed, rows: int = DIG_ROWS) -> None:
        super().__init__(rules, board, seed)
        self.rows_left = rows
        self._shown, self._hole = 0, int(self._gaps.integers(board.width))
        self.state = replace(self.state, board=self._topped_up(board, SHOWN_ROWS[0]))

    @property
    def is_over(self) -> bool:
        return super().is_over or not self.rows_left

    def _with_garbage(self, placement: Placement, after: Outcome) -> Board:
        full = (1 << self._shown) - 1
        for column in self.state.board.with_blocks(placement.cells).columns:
            full &= column
        self._shown -= full.bit_count()
        self.rows_left -= full.bit_count()
        return self._topped_up(after.board, SHOWN_ROWS[after.lines > 0])

    def _topped_up(self, board: Board, rows: int) -> Board:
        while self._shown < min(rows, self.rows_left, board.height // 2):
            self._hole = (self._hole + int(self._gaps.integers(1, board.width))) % board.width
            board, self._shown = board.with_garbage(self._hole), self._shown + 1
        return board


class ConsoleGame(Game):
    """Gravity and points go by the level. A piece falls for a moment before its first key."""

    def __init__(self, rules: Rules, board: Board, seed: Seed, level: int) -> None:
        super().__init__(rules, board, seed)
        self._first_level = level
        self._begin_piece()

    @property
    def level(self) -> int:
        first = self._first_level
        lines_to_next = min(10 * first + 10, max(100, 10 * first - 50))
        return first + max(0, (self.score.lines - lines_to_next) // 10 + 1)

    @property
    def is_over(self) -> bool:
        return super().is_over or self.level > LAST_LEVEL

    def play(self, placement: Placement | None) -> None:
        lines = self.score.lines
        super().play(placement)
        self.score.points += CLEAR_POINTS[self.score.lines - lines] * (self.level + 1)
        if not self.is_over:
            self._begin_piece()

    def _begin_piece(self) -> None:
        row = FRAMES_A_ROW[self.level] * FRAME_SECONDS
        self.rules = replace(self.rules, timing=Timing(row, KEY_SECONDS))
        board, turns = self.state.board, self.rules.rotation[self.state.piece]
        position = turns.start(board.width)
        for _ in range(round(REACTION_SECONDS / row)):
            lower = position._replace(row=position.row + 1)
            position = lower if board.fits(turns.cells(lower)) else position
        self.state = replace(self.state, position=position)
