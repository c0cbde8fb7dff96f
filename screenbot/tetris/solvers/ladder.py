"""Tetris's entry in the registry of solvers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from screenbot.core.errors import BadInput
from screenbot.core.registry import Ladder, register
from screenbot.tetris.board import Board
from screenbot.tetris.kernels import attack, dig, survival
from screenbot.tetris.pieces import Piece
from screenbot.tetris.rules import GUIDELINE, State
from screenbot.tetris.solvers.attack import Attacker, Scorer, Stacker
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.beam import BeamSolver
from screenbot.tetris.solvers.dig import Digger
from screenbot.tetris.solvers.plugin import Plugin
from screenbot.tetris.solvers.survival import Searcher, Sprinter, Survivor
from screenbot.tetris.weights import WEIGHTS, Weights, read_weights

SCORE = "score"  # has no weights of its own
GOALS = {"survive": "best", "sprint": "sprint", "score": SCORE, "dig": "dig"}
"""The strongest solver for each goal."""
BEAM_SOLVERS: dict[str, type[BeamSolver]] = {
    "attack": Attacker,
    "tetrises": Stacker,
    "dig": Digger,
}
_SEARCHING: dict[str, Callable[[Weights, float | None], Picker]] = {
    "best": Searcher,
    "sprint": Sprinter,
    **BEAM_SOLVERS,
}
_FEATURES = {"attack": attack.FEATURES, "tetrises": attack.FEATURES, "dig": dig.FEATURES}


def make_solver(name: str = "best", *, move_ms: float | None = None) -> Picker:
    """A new solver: one of `SOLVERS`, `NAME=FILE` for other weights, or `module:name`.

    `move_ms` is the time that one choice may take. Without it, choices are the same on every run.
    """
    if move_ms is not None and not 0 < move_ms <= 60_000:
        raise BadInput(f"--move-ms {move_ms:g} is out of range. Give above 0, and at most 60000.")
    return LADDER.make(name, move_ms)


def resolve(name: str) -> tuple[str, Weights]:
    """The built-in solver that `NAME` or `NAME=FILE` means, and its weights."""
    kind, file = LADDER.parse(name)
    return kind, _weights(kind, file)


def _weights(kind: str, file: Path | None) -> Weights:
    if kind == SCORE:
        raise BadInput("score has no weights: it plays as attack or tetrises. Name one of those.")
    return {**WEIGHTS[kind], **(read_weights(file, features(kind)) if file else {})}


def _weighted(kind: str, file: Path | None, move_ms: float | None) -> Picker:
    return with_weights(kind, _weights(kind, file), move_ms)


LADDER = register(
    "tetris",
    Ladder[Picker](
        "Tetris",
        {**{kind: partial(_weighted, kind, None) for kind in WEIGHTS}, SCORE: Scorer},
        Plugin,
        {kind: partial(_weighted, kind) for kind in (*WEIGHTS, SCORE)},
    ),
)
SOLVERS = tuple(LADDER.makers)


def features(kind: str) -> tuple[str, ...]:
    return _FEATURES.get(kind, survival.FEATURES)


def with_weights(kind: str, weights: Weights, move_ms: float | None = None) -> Picker:
    return _SEARCHING.get(kind, Survivor)(weights, move_ms)


def warm_up(name: str = "best") -> None:
    """Check the name and compile the solver's kernels, so that play does not wait for them."""
    solver, empty = make_solver(name), Board.empty()
    nearly_full = Board.from_text([".#########"] * 16, empty.height)  # `attack` plays it as `best`
    for board in (empty, nearly_full):
        solver.choose(GUIDELINE, State(board, Piece.T, (Piece.I, Piece.O)))
