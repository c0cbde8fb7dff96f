"""The tracked state of a game of several snakes at one frame. It does not say which is ours."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from screenbot.core.geometry import Cell
from screenbot.core.stages import Confidence, Mark
from screenbot.snake.rules import Move
from screenbot.snake.screen.torus import spans
from screenbot.versus.picture import picture
from screenbot.versus.rules import Board, Rules

MOST_FOOD_PER_SNAKE = 3


@dataclass(frozen=True, slots=True, eq=False)
class VersusEstimate:
    """Every snake and thing on the board, and the steps that led there."""

    rules: Rules
    board: Board
    """Snakes are named by their colours. A wall is a hazard that kills at once."""
    moves: Mapping[str, tuple[Move, ...]] = field(default_factory=dict)
    """Each snake's latest moves, oldest first. Empty while no snake has been seen to move."""
    steps: int = 0
    """How many of those it has made since the frame before."""
    fed: frozenset[str] = frozenset()
    """The snakes that ate in those steps."""
    game: int = 0
    """Goes up when moving snakes appear that are not the ones from before."""
    confidence: Confidence = field(default_factory=Confidence)

    @property
    def is_line_up(self) -> bool:
        """Whether it shows straight snakes of one length, and few enough things to be food."""
        snakes = self.board.snakes
        shapes = {tuple(sorted(spans(snake.body))) for snake in snakes}
        sparse = len(self.board.food) <= MOST_FOOD_PER_SNAKE * len(snakes)
        return len(snakes) > 1 and sparse and shapes == {(1, len(snakes[0].body))}

    def as_json(self) -> dict[str, Any]:
        def listed(cells: Iterable[Cell]) -> list[list[int]]:
            return [list(cell) for cell in cells]

        return {
            "snakes": {
                snake.name: listed(dict.fromkeys(snake.body)) for snake in self.board.snakes
            },
            "food": listed(sorted(self.board.food)),
            "walls": listed(sorted(self.board.hazards)),
        }

    def picture(self) -> list[str]:
        return picture(self.rules, self.board, None, hazard=Mark.SOLID)
