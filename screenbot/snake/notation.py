"""Boards as text. Each body cell points at the next one towards the head.

    pending=4 heading=right wrap growth=5 follows
    . . * .
    > > @ #

The first line is left out when it has nothing to say. Food under the body is `food=C,R` there.
"""

from screenbot.core.errors import BadInput
from screenbot.core.geometry import Cell
from screenbot.snake.rules import MOVES, Move, Rules, State

ARROWS = dict(zip(MOVES, "^>v<", strict=True))
EMPTY, WALL, HEAD, FOOD = ".#@*"
MARKS = {EMPTY, WALL, HEAD, FOOD, *ARROWS.values()}


def to_text(rules: Rules, state: State) -> str:
    marks = dict.fromkeys(state.food, FOOD) | dict.fromkeys(rules.walls, WALL)
    for ahead, cell in zip(state.body, state.body[1:], strict=False):
        move = rules.move_between(cell, ahead)
        marks[cell] = ARROWS[move] if move else "?"
    marks[state.head] = HEAD
    settings = {
        f"pending={state.pending}": state.pending,
        f"heading={state.heading}": state.heading,
        "wrap": rules.wrap,
        f"growth={rules.growth}": rules.growth != 1,
        "follows": rules.tail_follows,
    } | {f"food={col},{row}": marks[col, row] != FOOD for col, row in sorted(state.food)}
    lines = [" ".join(word for word, needed in settings.items() if needed)]
    for row in range(rules.rows):
        lines.append(" ".join(marks.get((col, row), EMPTY) for col in range(rules.cols)))
    return "\n".join(lines).strip()


def from_text(text: str) -> tuple[Rules, State]:
    """The inverse of `to_text`. Spaces between cells, and indentation, are optional."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    words = lines.pop(0) if lines and not set(lines[0][0]) <= MARKS else []
    rows = ["".join(line) for line in lines]
    if len(set(map(len, rows))) != 1 or not set("".join(rows)) <= MARKS:
        raise BadInput(f"A board is rows of equal length, made of {' '.join(sorted(MARKS))}.")
    marks = {(col, row): mark for row, line in enumerate(rows) for col, mark in enumerate(line)}
    walls = frozenset(cell for cell, mark in marks.items() if mark == WALL)
    food = {cell for cell, mark in marks.items() if mark == FOOD}
    wrap, growth, follows, pending, heading = False, 1, False, 0, None
    for word in words:
        match word.replace(",", "=").split("="):
            case ["wrap"]:
                wrap = True
            case ["follows"]:
                follows = True
            case ["growth", number] if number.isdecimal():
                growth = int(number)
            case ["pending", number] if number.isdecimal():
                pending = int(number)
            case ["heading", name] if name in MOVES:
                heading = Move(name)
            case ["food", col, row] if col.isdecimal() and row.isdecimal():
                food.add((int(col), int(row)))
            case _:
                raise BadInput(
                    f"{word!r} is no setting of a board. "
                    "Use wrap, follows, growth=N, pending=N, heading=up or food=C,R."
                )
    rules = Rules(len(rows[0]), len(rows), wrap, growth, follows, walls)
    return rules, State(_body(rules, marks), frozenset(food), pending, heading)


def _body(rules: Rules, marks: dict[Cell, str]) -> tuple[Cell, ...]:
    body = [cell for cell, mark in marks.items() if mark == HEAD]
    if len(body) != 1:
        raise BadInput(f"The board has {len(body)} heads. Mark exactly one cell with {HEAD}.")
    moves = {arrow: move for move, arrow in ARROWS.items()}
    links = [(rules.neighbour(cell, moves[m]), cell) for cell, m in marks.items() if m in moves]
    behind = dict(links)
    while body[-1] in behind:
        body.append(behind[body[-1]])
    if len(body) != len(links) + 1:
        raise BadInput("The body is not one chain. Point each arrow at the next cell to the head.")
    return tuple(body)
