"""The games that can be played on the screen: ours, installed ones, and those named by module."""

from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from screenbot.core import plugins
from screenbot.core.errors import BadInput
from screenbot.core.stages import Game
from screenbot.turns.game import TurnGame

ENTRY_POINTS = "screenbot.games"
# Modules are named, not imported, so that one game does not load another's kernels.
GAME_MODULES = {
    "snake": "screenbot.snake.screen.game",
    "tetris": "screenbot.tetris.screen.game",
    "versus": "screenbot.versus.screen.game",
}
_outside: dict[str, Game[Any, Any]] = {}


def game_names() -> list[str]:
    installed = sorted(point.name.lower() for point in entry_points(group=ENTRY_POINTS))
    return list(dict.fromkeys([*GAME_MODULES, *installed, *_outside]))


def game_of(kind: str) -> Game[Any, Any]:
    """By its name alone, since a profile names its game and must never choose code to run."""
    if kind in GAME_MODULES:
        game: Game[Any, Any] = import_module(GAME_MODULES[kind]).GAME
        return game
    if kind not in _outside:
        for point in entry_points(group=ENTRY_POINTS):
            if point.name.lower() == kind and chosen_game(point.value).kind != kind:
                raise BadInput(
                    f"The entry point {kind!r} gives a game of another name. Name the two alike."
                )
    if kind not in _outside:
        raise BadInput(
            f"There is no game called {kind!r}. Choose from: {', '.join(game_names())}. "
            "For a game of your own, give --game module:NAME."
        )
    return _outside[kind]


def chosen_game(choice: str | TurnGame) -> Game[Any, Any]:
    """By a name, by `module:NAME`, or the game itself. After this, its name is enough."""
    if isinstance(choice, str) and not plugins.is_plugin(choice):
        return game_of(choice.strip().lower())
    found = plugins.load(choice.strip()) if isinstance(choice, str) else choice
    if not isinstance(found, TurnGame):
        raise BadInput(f"{choice!r:.60} is no game. Give a game's name, or a screenbot.TurnGame.")
    if found.name in GAME_MODULES:
        raise BadInput(f"There is already a game called {found.name!r}. Give yours another name.")
    from screenbot.turns.screen import on_screen  # OpenCV is slow to import

    _outside[found.name] = on_screen(found)
    return _outside[found.name]
