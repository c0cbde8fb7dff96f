"""Clips of the bundled games: each frame with the page's own truth."""

import random
from dataclasses import dataclass

from screenbot.core.devices import Frame

WAYS = {"ArrowUp": (0, -1), "ArrowDown": (0, 1), "ArrowLeft": (-1, 0), "ArrowRight": (1, 0)}
TETRIS_FRAME_SECONDS = 0.2


@dataclass(frozen=True)
class Shot:
    frame: Frame
    truth: dict


def film(page, game, length, *, late=False):
    """Play the open page for `length` frames, from its start or from `late` in a game."""
    options = page.page.evaluate("arcade.options")
    chance = random.Random(options["seed"])
    if game == "tetris":
        truths, gap = _tetris(page, options, chance, late), TETRIS_FRAME_SECONDS
    else:
        truths, gap = _snake(page, options, chance, late), options["tick_ms"] / 1000
    shots = []
    for number, truth in zip(range(length), truths, strict=False):
        if truth["over"]:
            break
        shots.append(Shot(page.frame(number * gap), truth))
    return shots


def _snake(page, options, chance, late):
    cols, rows = options["cols"], options["rows"]
    truth = (
        page.load(body=_folded(cols, rows), food=[[cols - 2, rows - 2]]) if late else page.truth()
    )
    page.advance(options["ready_ms"])
    phase = 0
    while True:
        page.press(_greedy_key(truth, cols, rows, chance))
        earlier, phase = phase, chance.uniform(0.1, 0.9)  # how far a smooth snake has slid
        truth = page.advance(options["tick_ms"] * (1 - earlier + phase))
        yield truth


def _folded(cols, rows):
    """A body that snakes to and fro over the top third of the board, head lowest."""
    across = range(1, cols - 2)
    lines = [[[x, y] for x in (across if y % 2 else across[::-1])] for y in range(1, rows // 3 + 1)]
    return [cell for line in lines for cell in line][::-1]


def _greedy_key(truth, cols, rows, chance):
    taken = [*truth["body"], *truth["walls"], *truth["poison"]]
    taken += [cell for rival in truth["rivals"] for cell in rival]

    def is_free(x, y):
        return 0 <= x < cols and 0 <= y < rows and [x, y] not in taken

    def cost(key):
        x, y = (at + step for at, step in zip(truth["body"][0], WAYS[key], strict=True))
        boxed_in = not any(is_free(x + dx, y + dy) for dx, dy in WAYS.values())
        to_food = min(abs(x - col) + abs(y - row) for col, row in truth["food"])
        return not is_free(x, y), boxed_in, to_food, chance.random()

    return min(WAYS, key=cost)


def _tetris(page, options, chance, late):
    yield (
        page.load(grid=_ragged(options["cols"], options["rows"], chance)) if late else page.truth()
    )
    while True:
        for side in ("ArrowLeft", "ArrowRight", None):
            yield page.step()
            yield page.step()
            if options["hold"] and side == "ArrowRight":
                yield page.press("KeyC")
            yield page.press("ArrowUp")
            yield page.press(*[side] * chance.randint(2, 4)) if side else page.step()
            yield page.step()
            yield from _drop(page, options)


def _drop(page, options):
    pieces = page.truth()["pieces"]
    truth = page.press("Space")
    while truth["pieces"] == pieces and not truth["over"]:  # a game with no hard drop
        truth = page.step()
        if truth["cells"] and max(row for _, row in truth["cells"]) % 6 == 0:
            yield truth
    yield page.advance(options["entry_ms"] + options["clear_ms"]) if not truth["piece"] else truth


def _ragged(cols, rows, chance):
    """A stack nearly half the board high, with a hole in every row."""
    heights = [chance.randint(rows // 4, rows * 2 // 5) for _ in range(cols)]
    holes = [chance.randrange(cols) for _ in range(max(heights))]
    return [
        "".join("#" if level < heights[col] and col != hole else "." for col in range(cols))
        for level, hole in reversed(list(enumerate(holes)))
    ]
