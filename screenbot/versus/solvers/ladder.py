"""The entry for versus in the registry of solvers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from screenbot.core import plugins
from screenbot.core.errors import BadInput
from screenbot.core.registry import Ladder, register
from screenbot.snake.rules import Move
from screenbot.versus.match import Match, Setup
from screenbot.versus.rules import Board, Rules
from screenbot.versus.solver import Choice, Solver
from screenbot.versus.solvers.one_move import Food, Voronoi
from screenbot.versus.solvers.trees import MaxN, Minimax, Paranoid


def _best(weights: Path | None = None) -> Solver:
    # Only this solver needs numba, which is slow to import.
    from screenbot.versus.engine.weights import load_weights
    from screenbot.versus.solvers.best import Best

    return Best(load_weights(weights))


_MAKERS: dict[str, Callable[[], Solver]] = {
    "best": _best,
    "food": Food,
    "voronoi": Voronoi,
    "minimax": Minimax,
    "paranoid": Paranoid,
    "maxn": MaxN,
}
SOLVERS = tuple(_MAKERS)


def make_solver(name: str = "best") -> Solver:
    """One of `SOLVERS`, `module:Class` for your own, or `best` with a `.json` file of weights."""
    is_bare_file = name.endswith(".json") and not name.startswith("best=")
    return LADDER.make(f"best={name}" if is_bare_file else name)


def warm_up(name: str = "best") -> None:
    """Check the name and compile the solver, so that its first move is as quick as the rest."""
    match = Match(Setup(), seed=0)
    next(make_solver(name).think(match.rules, match.board))


class _Checked:
    """A user's solver, whose mistakes are reported by name."""

    def __init__(self, name: str) -> None:
        self._name = name
        maker = plugins.load(name)
        with self._blamed():
            self._think = maker().think

    def think(self, rules: Rules, board: Board) -> Iterator[Choice]:
        choice = None
        with self._blamed():
            for choice in self._think(rules, board):
                yield replace(choice, move=Move(choice.move))
            if choice is None:
                raise ValueError("think() yielded nothing")

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise BadInput(
                f"The solver {self._name} failed with {type(error).__name__}: {error}. "
                "It must be a class whose think(rules, board) yields one Choice or more."
            ) from error


LADDER = register("versus", Ladder[Solver]("versus", _MAKERS, _Checked, {"best": _best}))
