"""The table of games that can be played on the screen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from screenbot.errors import BadInput

if TYPE_CHECKING:
    from screenbot.stages import Game

# Modules are named, not imported, so that one game does not load another's kernels.
GAME_MODULES = {
    "snake": "screenbot.snake.screen.game",
    "tetris": "screenbot.tetris.screen.game",
    "versus": "screenbot.versus.screen.game",
}


def game_of(kind: str) -> "Game[Any, Any]":
    if kind not in GAME_MODULES:
        raise BadInput(f"There is no game called {kind!r}. Choose from: {', '.join(GAME_MODULES)}.")
    game: Game[Any, Any] = import_module(GAME_MODULES[kind]).GAME
    return game
