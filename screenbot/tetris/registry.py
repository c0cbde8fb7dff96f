"""Solvers by name."""

from collections.abc import Callable
from pathlib import Path

from screenbot import plugins
from screenbot.errors import BadInput, suggestion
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
SOLVERS = (*WEIGHTS, SCORE)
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
    if "=" not in name and plugins.is_plugin(name):
        return Plugin(name)
    return Scorer(move_ms) if name == SCORE else with_weights(*resolve(name), move_ms)


def resolve(name: str) -> tuple[str, Weights]:
    """The built-in solver that `NAME` or `NAME=FILE` means, and its weights."""
    kind, has_file, file = name.partition("=")
    if kind not in SOLVERS:
        cure = suggestion(kind, SOLVERS, f"Choose from: {', '.join(SOLVERS)}, or module:name.")
        raise BadInput(f"There is no Tetris solver called {kind!r}. {cure}")
    if kind == SCORE:
        raise BadInput("score has no weights: it plays as attack or tetrises. Name one of those.")
    own = read_weights(Path(file), features(kind)) if has_file else {}
    return kind, {**WEIGHTS[kind], **own}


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
