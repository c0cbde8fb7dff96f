"""Why the snakes have stopped. A game's last step is seldom drawn, so the one before must tell."""

from screenbot.core.stages import Phase
from screenbot.snake.rules import Move
from screenbot.versus.rules import Board, Rules, safe_moves
from screenbot.versus.solvers.one_move import is_unopposed


def verdict(rules: Rules, board: Board, move: Move) -> Phase:
    """LOST if our move could have killed us, WON if every rival could have died, else PAUSED."""
    us, *rivals = board.snakes
    ours, *theirs = safe_moves(rules, board)
    if move not in ours or not is_unopposed(rules, board, move):
        return Phase.LOST
    cell = rules.neighbour(us.head, move)
    mortal = (
        not moves or rules.distance(rival.head, cell) == 1
        for rival, moves in zip(rivals, theirs, strict=True)
    )
    return Phase.WON if all(mortal) else Phase.PAUSED
