"""Solvers by name."""

from collections.abc import Callable
from pathlib import Path

from screenbot import plugins
from screenbot.errors import BadInput, suggestion
from screenbot.snake.rules import Rules
from screenbot.snake.solver import Solver
from screenbot.snake.solvers.learned import Learned
from screenbot.snake.solvers.paths import AStar, Bfs
from screenbot.snake.solvers.plugin import Plugin
from screenbot.snake.solvers.safe import Safe
from screenbot.snake.solvers.simple import Direct, Gap, Greedy, Random, RandomSafe
from screenbot.snake.solvers.sweep import Shortcut, Sweep

_LADDER: dict[str, Callable[[int], Solver]] = {
    "random": Random,
    "random-safe": RandomSafe,
    "greedy": Greedy,
    "direct": Direct,
    "gap": Gap,
    "bfs": Bfs,
    "astar": AStar,
    "safe": Safe,
    "sweep": Sweep,
    "shortcut": Shortcut,
    "learned": Learned,
}
SOLVERS = (*_LADDER, "best")
_OWN_POLICY = "learned="


def make_solver(name: str = "best", *, seed: int = 0, late_keys: bool = False) -> Solver:
    """A new solver: one of `SOLVERS`, `learned=FILE`, or a user's own as `module:name`.

    `late_keys` tells `best` that a key may land one tick late.
    """
    if name == "best":
        from screenbot.snake.solvers.best.solver import Best  # numba is slow to import

        return Best(seed, late_keys=late_keys)
    if name in _LADDER:
        return _LADDER[name](seed)
    if name.startswith(_OWN_POLICY):
        return Learned(seed, Path(name.removeprefix(_OWN_POLICY)))
    if plugins.is_plugin(name):
        return Plugin(name)
    if name == "human":
        raise BadInput("`human` plays only in `screenbot watch snake`. Choose another solver.")
    cure = suggestion(name, SOLVERS, f"Choose from: {', '.join(SOLVERS)}, or module:name.")
    raise BadInput(f"There is no Snake solver called {name!r}. {cure}")


def warm_up(name: str = "best", rules: Rules | None = None) -> None:
    """Check the name, compile, and lay out the board of `rules`, so that no move waits for it."""
    make_solver(name)
    if name == "best":
        from screenbot.snake.solvers.best.solver import prepare

        prepare(rules or Rules(2, 2))
