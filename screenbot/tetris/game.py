"""A simulated game. It keeps the pieces to come, and shows only what the rules show."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from screenbot.tetris.board import Board
from screenbot.tetris.kernels.base import Ints
from screenbot.tetris.pieces import PIECES, Piece
from screenbot.tetris.rules import Action, Outcome, Placement, Rules, State, can_spawn, lock

Seed = int | tuple[int, ...]
BATCH = 4096
_PIECE_STREAM, _GARBAGE_STREAM = range(2)


@dataclass(slots=True)
class Score:
    pieces: int = 0
    lines: int = 0
    attack: int = 0
    keys: int = 0
    """Hold and the drop count as one each."""
    topped_out: bool = False
    tetrises: int = 0
    points: int = 0
    """Under console rules."""


class Game:
    """`garbage` pushes in a row with one gap after every so many pieces."""

    def __init__(
        self, rules: Rules, board: Board | None = None, seed: Seed = 0, garbage: int | None = None
    ) -> None:
        self.rules = rules
        self.score = Score()
        self._garbage, self._gaps = garbage, _generator(seed, _GARBAGE_STREAM)
        self._pieces = _deal(rules, seed)
        self._bag = frozenset(PIECES)
        # With no preview, nobody can tell what an empty hold would bring. So it starts filled.
        blind = Action.HOLD in rules.actions and not rules.previews
        hold = self._draw() if blind else None
        piece, *queue = (self._draw() for _ in range(rules.previews + 1))
        self.state = State(board or Board.empty(), piece, tuple(queue), hold, bag=self._bag)

    @property
    def is_over(self) -> bool:
        return self.score.topped_out

    def play(self, placement: Placement | None) -> None:
        """Lock a placement and bring the next piece. None gives up, as when nothing fits."""
        score = self.score
        after = placement and lock(self.rules, self.state, placement)
        if not (placement and after) or after.topped_out:
            score.topped_out = True
            return
        score.pieces += 1
        score.lines += after.lines
        score.tetrises += after.lines == 4
        score.attack += after.attack
        score.keys += len(placement.keys) + placement.hold + 1
        revealed = [self._draw() for _ in range(self.rules.previews + 1 - len(after.queue))]
        board = self._with_garbage(placement, after)
        score.topped_out = board.stack_height > board.height and not self.rules.hidden_rows
        after = after._replace(board=board)
        self.state = after.next_state(*revealed, bag=self._bag)
        score.topped_out |= not can_spawn(self.rules, after.board, self.state.piece)

    def _with_garbage(self, placement: Placement, after: Outcome) -> Board:
        if self._garbage and self.score.pieces % self._garbage == 0:
            return after.board.with_garbage(int(self._gaps.integers(after.board.width)))
        return after.board

    def _draw(self) -> Piece:
        piece = next(self._pieces)
        if self.rules.bag:
            self._bag = self._bag - {piece} or frozenset(PIECES)
        return piece


def uniform_batches(seed: Seed) -> Iterator[Ints]:
    """The pieces of a game without a bag, as indices in `PIECES`."""
    generator = _generator(seed, _PIECE_STREAM)
    while True:
        yield generator.integers(len(PIECES), size=BATCH, dtype=np.int64)


def _bags(seed: Seed) -> Iterator[Ints]:
    generator = _generator(seed, _PIECE_STREAM)
    while True:
        yield generator.permutation(len(PIECES))


def _deal(rules: Rules, seed: Seed) -> Iterator[Piece]:
    batches = _bags(seed) if rules.bag else uniform_batches(seed)
    return (PIECES[index] for batch in batches for index in batch.tolist())


def _generator(seed: Seed, stream: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream,)))
