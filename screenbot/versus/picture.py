"""A board as the marks that the terminal and the live panel draw."""

from screenbot.core.stages import Mark
from screenbot.versus.rules import Board, Rules


def picture(rules: Rules, board: Board, us: str | None, hazard: Mark = Mark.GHOST) -> list[str]:
    """Our head is marked or, while we are not known, every head."""
    marks = dict.fromkeys(board.hazards, hazard) | dict.fromkeys(board.food, Mark.FOOD)
    for snake in board.snakes:
        marks |= dict.fromkeys(snake.body, Mark.BODY if snake.name == us else Mark.RIVAL)
        if us in (snake.name, None):
            marks[snake.head] = Mark.MOVER
    return [
        "".join(marks.get((col, row), Mark.EMPTY) for col in range(rules.cols))
        for row in range(rules.rows)
    ]
