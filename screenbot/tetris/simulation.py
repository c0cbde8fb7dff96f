"""Plays seeded games to their end, and sums them up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from statistics import median
from typing import Any

import numpy as np

from screenbot.core.timing import work_time
from screenbot.simulation.bench import Mean, play_all
from screenbot.tetris.board import Board
from screenbot.tetris.game import Score, Seed, uniform_batches
from screenbot.tetris.kernels.survival import TALLY
from screenbot.tetris.rules import CLASSIC
from screenbot.tetris.setting import MOST_GAMES, Setting, check_range
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.ladder import make_solver
from screenbot.tetris.solvers.survival import Survivor


@dataclass(frozen=True, slots=True)
class Result:
    score: Score
    offered: int
    seconds: float
    """By the CPU clock, as are `decisions`."""
    decisions: Counter[float] = field(default_factory=Counter)
    """How many choices took each time, in ms to two digits, so that memory stays flat."""


def play(setting: Setting, solver: Picker, seed: Seed) -> Result:
    """One game. Classic games run inside the kernel where they can, with the same result."""
    is_plain = setting.rules == CLASSIC and not (setting.garbage or setting.is_dig_race)
    if isinstance(solver, Survivor) and is_plain:
        return _play_compiled(setting, solver, seed)
    return play_plainly(setting, solver, seed)


def play_plainly(setting: Setting, solver: Picker, seed: Seed) -> Result:
    game, cap, offered = setting.new_game(seed), setting.cap, solver.offered
    decisions: Counter[float] = Counter()
    began = work_time()
    while not game.is_over and game.score.pieces < cap:
        asked = work_time()
        placement = solver.choose(game.rules, game.state)
        decisions[float(f"{(work_time() - asked) * 1000:.2g}")] += 1
        game.play(placement)
    return Result(game.score, solver.offered - offered, work_time() - began, decisions)


def _play_compiled(setting: Setting, solver: Survivor, seed: Seed) -> Result:
    tallies, batches = np.zeros(1, TALLY), uniform_batches(seed)
    tally = tallies[0]
    board: Board | None = Board.empty(*setting.grid)
    began = work_time()
    while board and (left := setting.cap - int(tally["pieces"])):
        board = solver.play_out(CLASSIC, board, next(batches)[:left], tallies)
    pieces, lines, attack, keys, offered, *_ = tally.tolist()
    score = Score(pieces, lines, attack, keys, topped_out=board is None)
    return Result(score, offered, work_time() - began)


def rehearse(setting: Setting, solver: Picker) -> None:
    """Load or compile the kernels that a game needs, so that no clock counts it."""
    play(replace(setting, max_pieces=1), solver, 0)


def _play_named(setting: Setting, name: str, move_ms: float | None, seed: Seed) -> Result:
    rehearse(setting, make_solver(name))
    return play(setting, make_solver(name, move_ms=move_ms), seed)


def bench(
    setting: Setting, solver: str, games: int, seed: int, move_ms: float | None, jobs: int | None
) -> dict[str, Any]:
    """The JSON of `bench tetris`. Game n has the seed (`seed`, n)."""
    check_range("--games", games, 1, MOST_GAMES)
    check_range("--seed", seed, 0)
    _play_named(replace(setting, max_pieces=1), solver, move_ms, 0)
    seeds = ((seed, game) for game in range(games))
    results = play_all(
        partial(_play_named, setting, solver, move_ms), seeds, jobs=jobs, label=solver
    )
    return {"solver": solver, **setting.as_json(), "seed": seed, **summary(results)} | (
        _console_summary([result.score for result in results]) if setting.is_console else {}
    )


def _console_summary(scores: Sequence[Score]) -> dict[str, Any]:
    points = [score.points for score in scores]
    mean, lines = Mean.of(points), sum(score.lines for score in scores)
    return {
        "mean_points": mean.value,
        "points_error": mean.error,
        "median_points": median(points),
        "tetris_rate": _ratio(4 * sum(score.tetrises for score in scores), lines),
    }


def summary(results: Sequence[Result]) -> dict[str, Any]:
    scores = [result.score for result in results]
    lines, top_outs = [score.lines for score in scores], sum(s.topped_out for s in scores)
    pieces, seconds = sum(s.pieces for s in scores), sum(result.seconds for result in results)
    mean, length = Mean.of(lines), Mean.of([score.pieces for score in scores])
    attack = Mean.of([_ratio(score.attack, score.pieces) for score in scores])
    return {
        "games": len(scores),
        "top_outs": top_outs,
        "reached_cap": len(scores) - top_outs,
        "mean_lines": mean.value,
        "lines_error": mean.error,
        "median_lines": median(lines),
        "min_lines": min(lines),
        "max_lines": max(lines),
        "total_lines": sum(lines),
        "total_pieces": pieces,
        "mean_pieces": length.value,
        "pieces_error": length.error,
        "attack_per_piece": _ratio(sum(score.attack for score in scores), pieces),
        "attack_error": attack.error,
        "keys_per_line": _ratio(sum(s.keys for s in scores), sum(lines)) or None,
        "placements_per_s": _ratio(sum(result.offered for result in results), seconds),
        "pieces_per_s": _ratio(pieces, seconds),
        "decision_ms": _percentiles(sum((result.decisions for result in results), Counter())),
    }


def _ratio(total: float, count: float) -> float:
    return total / count if count else 0.0


def _percentiles(counts: Counter[float]) -> dict[str, float] | None:
    if not counts:
        return None
    times = sorted(counts)
    ranks = list(accumulate(counts[each] for each in times))
    shares = {"p50": 0.5, "p99": 0.99, "max": 1.0}
    return {name: times[np.searchsorted(ranks, part * ranks[-1])] for name, part in shares.items()}
