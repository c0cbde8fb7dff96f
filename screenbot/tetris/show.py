"""A simulated game, as `watch tetris` shows it."""

from functools import cache

from screenbot.core.geometry import Cell
from screenbot.core.stages import Mark
from screenbot.tetris.game import Seed
from screenbot.tetris.rules import Placement
from screenbot.tetris.setting import Setting
from screenbot.tetris.solvers.ladder import make_solver


class TetrisShow:
    """A piece takes two steps: one shows where it will go, and the next locks it."""

    def __init__(self, setting: Setting, seed: Seed) -> None:
        self._game = setting.new_game(seed)
        self._cap = setting.max_pieces
        self._solver = cache(make_solver)
        self._chosen: Placement | None = None

    @property
    def over(self) -> bool:
        return self._game.is_over or self._game.score.pieces == self._cap

    def step(self, solver: str) -> None:
        game = self._game
        shown, self._chosen = self._chosen, None
        if not shown:
            self._chosen = self._solver(solver).choose(game.rules, game.state)
        if not self._chosen:
            game.play(shown)

    def picture(self) -> list[str]:
        moving: tuple[Cell, ...] = self._chosen.cells if self._chosen else ()
        return [
            "".join(Mark.MOVER if (x, y) in moving else mark for x, mark in enumerate(row))
            for y, row in enumerate(self._game.state.board.picture())
        ]

    def caption(self) -> str:
        state, score = self._game.state, self._game.score
        parts = [f"{score.lines} lines", f"{score.pieces} pieces", f"{score.attack} attack"]
        if self.over:
            finish = "finished" if self._game.is_over else "reached the cap"
            return "   ".join([*parts, "topped out" if score.topped_out else finish])
        parts.append(f"next {''.join((state.piece, *state.queue))}")
        return "   ".join([*parts, f"hold {state.hold}"] if state.hold else parts)

    def press(self, key: str) -> None:
        """No key of its own steers a Tetris show."""
