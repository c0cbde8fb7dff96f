"""Boards as text. A capital is a head, and each body cell points at the next one towards it.

    wrap A=90+1 B=40
    . * . ~ B
    > > A ~ ^

`*` is food and `~` a layer of hazard. `A=90+1` gives A's health, and the segments stacked on its
tail. The first line may also say `constrictor` and `damage=N`, and is left out when it is empty.
"""

import re
from string import ascii_uppercase

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.snake.notation import ARROWS, EMPTY, FOOD
from screenbot.versus.rules import FULL_HEALTH, HAZARD_DAMAGE, Board, Rules, Snake

HAZARD = "~"
MARKS = {EMPTY, FOOD, HAZARD, *ARROWS.values(), *ascii_uppercase}
SETTING = re.compile(r"wrap|constrictor|damage=-?\d+|[A-Z]=\d+(\+\d+)?")


def to_text(rules: Rules, board: Board) -> str:
    """Snakes are lettered in order. Hazard that is stacked, or lies under something, is lost."""
    marks = dict.fromkeys(board.hazards, HAZARD) | dict.fromkeys(board.food, FOOD)
    settings = {
        "wrap": rules.wrap,
        "constrictor": rules.constrictor,
        f"damage={rules.hazard_damage}": rules.hazard_damage != HAZARD_DAMAGE,
    }
    for letter, snake in zip(ascii_uppercase, board.snakes, strict=False):
        for ahead, cell in zip(snake.body, snake.body[1:], strict=False):
            if move := rules.move_between(cell, ahead):
                marks[cell] = ARROWS[move]
        marks[snake.head] = letter
        stacked = len(snake.body) - len(set(snake.body))
        word = f"{letter}={snake.health}" + (f"+{stacked}" if stacked else "")
        settings[word] = stacked > 0 or snake.health != FULL_HEALTH
    lines = [" ".join(word for word, needed in settings.items() if needed)]
    for row in range(rules.rows):
        lines.append(" ".join(marks.get((col, row), EMPTY) for col in range(rules.cols)))
    return "\n".join(lines).strip()


def from_text(text: str) -> tuple[Rules, Board]:
    """The inverse of `to_text`. Spaces between cells, and indentation, are optional."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    words = lines.pop(0) if lines and all(map(SETTING.fullmatch, lines[0])) else []
    settings = dict(word.partition("=")[::2] for word in words)
    rows = ["".join(line) for line in lines]
    if len(set(map(len, rows))) != 1 or not set("".join(rows)) <= MARKS:
        raise BadInput(
            "A board is rows of equal length, made of capitals and . * ~ ^ > v <. "
            "A line above it may hold wrap, constrictor, damage=N and A=HEALTH+STACKED."
        )
    marks = {(col, row): mark for row, line in enumerate(rows) for col, mark in enumerate(line)}
    damage = int(settings.get("damage", HAZARD_DAMAGE))
    rules = Rules(len(rows[0]), len(rows), "wrap" in settings, "constrictor" in settings, damage)
    food = frozenset(cell for cell, mark in marks.items() if mark == FOOD)
    hazards = {cell: 1 for cell, mark in marks.items() if mark == HAZARD}
    return rules, Board(_snakes(rules, marks, settings), food, hazards)


def _snakes(rules: Rules, marks: dict[Cell, str], settings: dict[str, str]) -> tuple[Snake, ...]:
    moves = {arrow: move for move, arrow in ARROWS.items()}
    links = [(rules.neighbour(cell, moves[m]), cell) for cell, m in marks.items() if m in moves]
    behind, snakes = dict(links), []
    for letter, head in sorted((mark, cell) for cell, mark in marks.items() if mark.isupper()):
        body = [head]
        while body[-1] in behind:
            body.append(behind[body[-1]])
        health, _, stacked = settings.get(letter, str(FULL_HEALTH)).partition("+")
        snakes.append(Snake(letter, (*body, *body[-1:] * int(stacked or 0)), int(health)))
    if sum(len(set(snake.body)) - 1 for snake in snakes) != len(links):
        raise BadInput("A body is not one chain. Point each arrow at the next cell to its head.")
    return tuple(snakes)
