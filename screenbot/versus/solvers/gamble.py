"""What to play when every move loses against rivals who see it coming.

They do not see it: all snakes move at once. So each of our moves is searched against each of their
replies, and the one that leaves the best mean chance is played.
"""

from collections.abc import Iterator
from itertools import product

from screenbot.snake.rules import Move
from screenbot.versus.engine.layout import DECIDED, DRAW, WIN
from screenbot.versus.engine.search import Search, win_chance
from screenbot.versus.rules import Board, Rules, options, step
from screenbot.versus.solvers.one_move import cautious_move

RIVALS_VARIED = 3
SLIP_CHANCE = 0.04  # that the rivals miss their one winning move, on each turn that they need it
DRAW_WORTH = 0.2
ALIVE_WORTH = 0.4  # of a position that is not lost, however bad it looks
SUICIDE_ODDS = 0.3  # of a reply that a rival does not survive, against one that it does


def gamble(
    search: Search, rules: Rules, board: Board, turns: int
) -> Iterator[tuple[Move | None, int]]:
    """Yields the likeliest move to survive so far, and the positions evaluated for it."""
    replies = _replies(rules, board)
    best, positions = None, 0
    for depth in sorted({(turns + 1) // 2, turns, turns + 2}):
        chances = {}
        for move in options(rules, board)[0]:
            total = weight = 0.0
            for reply in replies:
                after = step(rules, board, (move, *reply))
                if after.has(board.snakes[0].name) and len(after.snakes) > 1:
                    search.load(rules, after)
                    for _ in _deepen(search, depth):
                        yield best, positions + search.evaluated
                    chance, positions = _chance(search.value), positions + search.evaluated
                else:
                    chance = after.has(board.snakes[0].name) if after.snakes else DRAW_WORTH
                odds = SUICIDE_ODDS ** sum(not after.has(r.name) for r in board.snakes[1:])
                total, weight = total + odds * chance, weight + odds
            chances[move] = total / weight
        best = max(chances, key=chances.__getitem__)
        yield best, positions


def _replies(rules: Rules, board: Board) -> list[tuple[Move, ...]]:
    us, *rivals = board.snakes
    nearest = sorted(rivals, key=lambda rival: rules.distance(us.head, rival.head))[:RIVALS_VARIED]
    menus = [
        moves if rival in nearest else [cautious_move(rules, board.seen_by(rival.name))]
        for rival, moves in zip(rivals, options(rules, board)[1:], strict=True)
    ]
    return list(product(*menus))


def _deepen(search: Search, depth: int) -> Iterator[None]:
    for turns in range(1, depth + 1):
        yield from search.deepen(turns)
        if abs(search.value) > DECIDED:
            break
    yield


def _chance(value: int) -> float:
    if value > -DECIDED:
        return ALIVE_WORTH + (1 - ALIVE_WORTH) * win_chance(value)
    if value >= DRAW:
        return (DRAW_WORTH + ALIVE_WORTH) / 2  # few rivals want the draw that they could force
    return ALIVE_WORTH * (1 - (1 - SLIP_CHANCE) ** (value + WIN))
