"""What the dots on a board mean in each game."""

from typing import Any

from screenbot.core.stages import Game, Mark

LEGENDS = {
    "snake": {Mark.SOLID: "wall", Mark.MOVER: "head", Mark.BODY: "body", Mark.FOOD: "food"},
    "tetris": {Mark.SOLID: "locked block", Mark.MOVER: "falling piece", Mark.GHOST: "ghost"},
    "versus": {Mark.MOVER: "head", Mark.BODY: "body", Mark.RIVAL: "rival", Mark.FOOD: "food"},
}


def legend_of(game: Game[Any, Any]) -> dict[Mark, str]:
    plain: dict[Mark, str] = {
        mark: mark.name.lower() for mark in game.marks if mark is not Mark.EMPTY
    }
    return LEGENDS.get(game.kind, plain)
