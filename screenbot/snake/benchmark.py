"""Plays seeded games with a solver, and sums them up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from screenbot.core.timing import Delays, work_time
from screenbot.simulation.bench import Mean, play_all, print_table
from screenbot.snake.simulation import Game, Outcome, Setup
from screenbot.snake.solvers.ladder import make_solver, warm_up

CURVE_POINTS = 100
_warm_up_once = lru_cache(maxsize=1)(warm_up)


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    steps: int
    score: int
    thinking_seconds: float
    move_times: Delays
    milestones: list[int]
    """The step at which the snake reached each of `curve_lengths`, as far as it got."""


def curve_lengths(setup: Setup) -> list[int]:
    first, last = setup.start_length, setup.rules.area - setup.obstacles
    return sorted({first + (last - first) * n // CURVE_POINTS for n in range(CURVE_POINTS + 1)})


def play_game(setup: Setup, name: str, seed: int) -> Result:
    game, solver = Game(setup, seed), make_solver(name, seed=seed)
    _warm_up_once(name, game.rules)
    lengths, milestones = curve_lengths(setup), [0]
    thinking, move_times = 0.0, Delays()
    while not game.outcome:
        began = work_time()
        moves = solver.plan(game.rules, game.state)
        seconds = work_time() - began
        thinking += seconds
        move_times.add(seconds)
        game.play(moves[0])
        if len(game.state.body) == lengths[len(milestones)]:
            milestones.append(game.steps)
    return Result(game.outcome, game.steps, game.score, thinking, move_times, milestones)


@dataclass(frozen=True)
class Report:
    solver: str
    setup: Setup
    seed: int
    results: Sequence[Result]

    @classmethod
    def play(cls, solver: str, setup: Setup, seeds: range, jobs: int | None = None) -> "Report":
        results = play_all(partial(play_game, setup, solver), seeds, jobs=jobs, label=solver)
        return cls(solver, setup, seeds.start, results)

    def as_json(self) -> dict[str, Any]:
        outcomes = Counter(result.outcome for result in self.results)
        steps = Mean.of(r.steps for r in self.results if r.outcome is Outcome.WON)
        score = Mean.of(result.score for result in self.results)
        move_times = Delays()
        for result in self.results:
            move_times.merge(result.move_times)
        thinking = sum(result.thinking_seconds for result in self.results)
        return {
            "solver": self.solver,
            "seed": self.seed,
            "games": len(self.results),
            "wins": outcomes[Outcome.WON],
            "crashes": outcomes[Outcome.CRASHED],
            "stalls": outcomes[Outcome.STALLED],
            "mean_steps": steps.value,
            "steps_error": steps.error,
            "mean_score": score.value,
            "score_error": score.error,
            "move_ms": {
                "mean": 1000 * thinking / sum(result.steps for result in self.results),
                "p99": move_times.percentile_ms(99),
            },
        }

    def curve(self) -> list[tuple[float, int]]:
        """Mean steps and length, for the lengths that at least half the games reached."""
        first, *lengths = curve_lengths(self.setup)
        points = [(0.0, first)]
        for index, length in enumerate(lengths):
            # Leg by leg, or the curve would step back whenever a slow game drops out.
            legs = [r.milestones[index : index + 2] for r in self.results]
            steps = [leg[1] - leg[0] for leg in legs if len(leg) == 2]
            if 2 * len(steps) >= len(self.results):
                points.append((points[-1][0] + sum(steps) / len(steps), length))
        return points


def describe(setup: Setup) -> str:
    rules = setup.rules
    parts = [
        f"{rules.cols}x{rules.rows}",
        "wrap" if rules.wrap else "walls",
        f"tail {'follows' if rules.tail_follows else 'kills'}",
        f"growth {rules.growth}",
        f"foods {setup.foods}",
        f"start length {setup.start_length}",
    ]
    return ", ".join(parts + [f"obstacles {setup.obstacles}"] * bool(setup.obstacles))


def print_reports(reports: Sequence[Report]) -> None:
    rows = [
        (
            figures["solver"],
            f"{figures['wins']}/{figures['games']}",
            figures["crashes"],
            figures["stalls"],
            Mean(figures["mean_steps"], figures["steps_error"]).text(0),
            Mean(figures["mean_score"], figures["score_error"]).text(1),
            f"{1000 * figures['move_ms']['mean']:,.0f}",
            f"{1000 * figures['move_ms']['p99']:,.0f}",
        )
        for figures in (report.as_json() for report in reports)
    ]
    headings = "solver", "wins", "crashes", "stalls", "steps to win", "score", "us a move", "p99"
    print_table(f"Snake {describe(reports[0].setup)}; seed {reports[0].seed}", headings, rows)
