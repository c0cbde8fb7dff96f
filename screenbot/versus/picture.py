"""A board as the marks that the terminal and the live panel draw."""

from screenbot.stages import Mark
from screenbot.versus.rules import Board, Rules


def picture(rules: Rules, board: Board, us: str | None) -> list[str]:
    marks = dict.fromkeys(board.hazards, Mark.GHOST) | dict.fromkeys(board.food, Mark.FOOD)
    for snake in board.snakes:
        if snake.name == us:
            marks |= dict.fromkeys(snake.body, Mark.BODY) | {snake.head: Mark.MOVER}
        else:
            marks |= dict.fromkeys(snake.body, Mark.RIVAL)
    return [
        "".join(marks.get((col, row), Mark.EMPTY) for col in range(rules.cols))
        for row in range(rules.rows)
    ]
