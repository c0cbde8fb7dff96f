"""2048, as a game from outside screenbot. Open a new game, and from this folder run:

    screenbot play --game game2048:GAME

Nothing here says how a tile looks. screenbot works that out from the rules as it plays.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, pairwise

import screenbot

Cells = tuple[int, ...]
Chances = Iterator[tuple[Cells, float]]

SIDE, GOAL = 4, 2048
NEW_TILES = {2: 0.9, 4: 0.1}
ROWS = [tuple(range(start, start + SIDE)) for start in range(0, SIDE * SIDE, SIDE)]
COLUMNS = list(zip(*ROWS, strict=True))
# For each move, the lines of cells, each beginning at the side that the tiles slide to.
LINES = {
    "left": ROWS,
    "up": COLUMNS,
    "right": [row[::-1] for row in ROWS],
    "down": [column[::-1] for column in COLUMNS],
}

# The rules


@cache
def slid_line(line: Cells) -> Cells:
    tiles, result = [tile for tile in line if tile], []
    while tiles:
        tile = tiles.pop(0)
        result.append(tile + tiles.pop(0) if tiles[:1] == [tile] else tile)
    return (*result, *[0] * (SIDE - len(result)))


def slid(cells: Cells, move: str) -> Cells:
    after = list(cells)
    for a, b, c, d in LINES[move]:
        after[a], after[b], after[c], after[d] = slid_line((cells[a], cells[b], cells[c], cells[d]))
    return tuple(after)


def moves(cells: Cells) -> list[str]:
    return [move for move in LINES if slid(cells, move) != cells]


# The model: what the screen may show next


def with_new_tile(cells: Cells) -> Chances:
    empty = [place for place, tile in enumerate(cells) if not tile]
    for place in empty:
        for tile, chance in NEW_TILES.items():
            yield (*cells[:place], tile, *cells[place + 1 :]), chance / len(empty)


def starts() -> Chances:
    pairs = list(combinations(range(SIDE * SIDE), 2))
    for first, second in pairs:
        for one, chance in NEW_TILES.items():
            for other, other_chance in NEW_TILES.items():
                tiles = {first: one, second: other}
                cells = tuple(tiles.get(place, 0) for place in range(SIDE * SIDE))
                yield cells, chance * other_chance / len(pairs)


def successors(cells: Cells, move: str) -> Chances:
    return with_new_tile(slid(cells, move))


# The solvers

LOST = -1e7
CROWDED = 4  # empty cells, from which the search looks one move further


@cache
def line_value(line: Cells) -> float:
    """Good lines have room, tiles that can merge, and tiles in order of size."""
    ranks = [max(0, tile.bit_length() - 1) for tile in line]
    steps = [a**4 - b**4 for a, b in pairwise(ranks)]
    disorder = min(sum(s for s in steps if s > 0), -sum(s for s in steps if s < 0))
    merges = sum(a == b for a, b in pairwise(filter(None, ranks)))
    weight = sum(rank**3.5 for rank in ranks)
    return 270 * ranks.count(0) + 1400 * merges - 47 * disorder - 11 * weight


@lru_cache(maxsize=100_000)
def expected_value(cells: Cells, depth: int) -> float:
    """Of a board that has just been slid, by expectimax over `depth` more moves."""
    if not depth:
        lines = ((cells[a], cells[b], cells[c], cells[d]) for a, b, c, d in ROWS + COLUMNS)
        return sum(map(line_value, lines))
    total = 0.0
    for board, chance in with_new_tile(cells):
        options = [after for move in LINES if (after := slid(board, move)) != board]
        total += chance * max((expected_value(each, depth - 1) for each in options), default=LOST)
    return total


def best(cells: Cells) -> str:
    depth = 2 if cells.count(0) <= CROWDED else 1
    return max(moves(cells), key=lambda move: expected_value(slid(cells, move), depth))


def corner(cells: Cells) -> str:
    return moves(cells)[0]


GAME = screenbot.TurnGame(
    name="2048",
    size=(SIDE, SIDE),
    keys={move: move for move in LINES},
    moves=moves,
    score=max,
    is_won=lambda cells: max(cells) >= GOAL,
    starts=starts,
    successors=successors,
    solvers={"best": best, "corner": corner},
)
