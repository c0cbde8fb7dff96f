"""Seeded games of one solver against others, counted for the first."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any

from screenbot.core.errors import BadInput
from screenbot.core.timing import work_time
from screenbot.simulation.bench import play_all, print_table
from screenbot.snake.rules import Move
from screenbot.versus.match import MAX_TURNS, NAMES, US, Match, Setup
from screenbot.versus.solver import Solver, decide, decide_at_depth
from screenbot.versus.solvers.ladder import make_solver, warm_up

MAX_MOVE_MS = 60_000
Z_95 = 1.96


class Ending(StrEnum):
    WIN = "win"
    DRAW = "draw"  # we died on the same turn as the last of the others
    LOSS = "loss"
    UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class Budget:
    """What each snake may spend on a move."""

    move_ms: float = 20
    """Of `work_time`, so that a busy machine plays the same games more slowly."""
    depth: int | None = None
    """Turns ahead, in place of time. Then a seed always gives the same game."""

    def __post_init__(self) -> None:
        if not 0 < self.move_ms <= MAX_MOVE_MS:
            raise BadInput(f"--move-ms {self.move_ms:g} is out of range. Give 1 to {MAX_MOVE_MS}.")
        if self.depth is not None and self.depth < 1:
            raise BadInput(f"--depth {self.depth} looks at nothing. Give 1 or more.")


@dataclass(slots=True)
class Effort:
    """What our solver did, over the moves that it searched."""

    depths: Counter[int] = field(default_factory=Counter)
    positions: int = 0
    seconds: float = 0.0


class Contest:
    """A match, and the solvers that play it."""

    def __init__(self, setup: Setup, names: Sequence[str], budget: Budget, seed: str) -> None:
        self.match, self.effort, self._budget = Match(setup, seed), Effort(), budget
        self.solvers: dict[str, Solver] = dict(zip(NAMES, map(make_solver, names), strict=False))

    @property
    def ending(self) -> Ending | None:
        match = self.match
        if not match.board.has(US):
            return Ending.LOSS if match.board.snakes or match.setup.snakes == 1 else Ending.DRAW
        if match.over:
            return Ending.WIN
        return Ending.UNFINISHED if match.turn >= MAX_TURNS else None

    def play_turn(self) -> None:
        self.match.play([self._move_of(snake.name) for snake in self.match.board.snakes])

    def _move_of(self, name: str) -> Move:
        solver, rules, board = self.solvers[name], self.match.rules, self.match.board.seen_by(name)
        began = work_time()
        if depth := self._budget.depth:
            choice = decide_at_depth(solver, rules, board, depth)
        else:
            choice = decide(solver, rules, board, self._budget.move_ms / 1000, work_time)
        if name == US and choice.positions:
            self.effort.depths[choice.depth] += 1
            self.effort.positions += choice.positions
            self.effort.seconds += work_time() - began
        return choice.move


def tournament(
    setup: Setup, names: Sequence[str], budget: Budget, *, games: int, seed: int, jobs: int | None
) -> dict[str, Any]:
    """The figures of `bench versus --json`. A game is left as soon as our snake has died."""
    if games < 1:
        raise BadInput(f"--games {games} is too few. Give 1 or more.")
    for name in dict.fromkeys(names):
        warm_up(name)
    seeds = [f"{seed}/{game}" for game in range(games)]
    results = play_all(partial(_play, setup, names, budget), seeds, jobs=jobs)
    endings, turns, efforts = zip(*results, strict=True)
    wins, seconds = endings.count(Ending.WIN), sum(effort.seconds for effort in efforts)
    depths = sum((effort.depths for effort in efforts), Counter[int]())
    return {
        "solver": names[0],
        "against": list(names[1:]),
        "mode": setup.mode,
        "grid": [setup.cols, setup.rows],
        "games": games,
        "wins": wins,
        "draws": endings.count(Ending.DRAW),
        "losses": endings.count(Ending.LOSS),
        "unfinished": endings.count(Ending.UNFINISHED),
        "win_rate": wins / games,
        "win_rate_95": wilson_interval(wins, games),
        "mean_turns": round(statistics.fmean(turns), 1),
        "median_depth": statistics.median_low(depths.elements()) if depths else 0,
        "positions_per_s": round(sum(e.positions for e in efforts) / seconds) if seconds else 0,
    }


def _play(
    setup: Setup, names: Sequence[str], budget: Budget, seed: str
) -> tuple[Ending, int, Effort]:
    contest = Contest(setup, names, budget, seed)
    while not (ending := contest.ending):
        contest.play_turn()
    return ending, contest.match.turn, contest.effort


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the usual one, it is honest near 0 and 1."""
    middle = wins + Z_95**2 / 2
    spread = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    low, high = (abs(round((middle + sign * spread) / (games + Z_95**2), 4)) for sign in (-1, 1))
    return low, high


def print_figures(figures: dict[str, Any]) -> None:
    low, high = figures["win_rate_95"]
    columns = {
        "solver": figures["solver"],
        **{name: figures[name] for name in ("games", "wins", "draws", "losses", "unfinished")},
        "win rate (95% interval)": f"{figures['win_rate']:.1%} ({low:.1%} to {high:.1%})",
        "mean turns": figures["mean_turns"],
        "depth": figures["median_depth"],
        "positions/s": f"{figures['positions_per_s']:,}",
    }
    grid, rivals = "x".join(map(str, figures["grid"])), ", ".join(figures["against"]) or "nobody"
    print_table(f"{figures['mode']}, {grid}, against {rivals}", [*columns], [[*columns.values()]])
