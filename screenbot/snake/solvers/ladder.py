"""Snake's entry in the registry of solvers."""

from collections.abc import Callable

from screenbot.core.errors import BadInput
from screenbot.core.registry import Ladder, register
from screenbot.snake.rules import Rules
from screenbot.snake.solver import Solver
from screenbot.snake.solvers.learned import Learned
from screenbot.snake.solvers.paths import AStar, Bfs
from screenbot.snake.solvers.plugin import Plugin
from screenbot.snake.solvers.safe import Safe
from screenbot.snake.solvers.simple import Direct, Gap, Greedy, Random, RandomSafe
from screenbot.snake.solvers.sweep import Shortcut, Sweep

_PLAIN: dict[str, Callable[[int], Solver]] = {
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


def _seeded(maker: Callable[[int], Solver]) -> Callable[[int, bool], Solver]:
    return lambda seed, _late_keys: maker(seed)


def _best(seed: int, late_keys: bool) -> Solver:
    from screenbot.snake.solvers.best.solver import Best  # numba is slow to import

    return Best(seed, late_keys=late_keys)


LADDER = register(
    "snake",
    Ladder[Solver](
        "Snake",
        {name: _seeded(maker) for name, maker in _PLAIN.items()} | {"best": _best},
        Plugin,
        {"learned": lambda file, seed, _late_keys: Learned(seed, file)},
    ),
)
SOLVERS = tuple(LADDER.makers)


def make_solver(name: str = "best", *, seed: int = 0, late_keys: bool = False) -> Solver:
    """A new solver: one of `SOLVERS`, `learned=FILE`, or a user's own as `module:name`.

    `late_keys` tells `best` that a key may land one tick late.
    """
    if name == "human":
        raise BadInput("`human` plays only in `screenbot watch snake`. Choose another solver.")
    return LADDER.make(name, seed, late_keys)


def warm_up(name: str = "best", rules: Rules | None = None) -> None:
    """Check the name, compile, and lay out the board of `rules`, so that no move waits for it."""
    make_solver(name)
    if name == "best":
        from screenbot.snake.solvers.best.solver import prepare

        prepare(rules or Rules(2, 2))
