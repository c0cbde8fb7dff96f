"""Tunes a solver's weights by the cross-entropy method.

Each generation draws weights around a mean, plays them all on the same pieces, and moves the mean
to the best quarter. Its random numbers depend only on the seed and its number, so a run that is
stopped and resumed ends exactly as one that is not.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from screenbot.core.errors import BadInput
from screenbot.simulation.bench import play_all
from screenbot.tetris.kernels.base import Floats
from screenbot.tetris.setting import MOST_GAMES, Setting, check_range
from screenbot.tetris.simulation import Result, play, rehearse
from screenbot.tetris.solvers.base import Picker
from screenbot.tetris.solvers.ladder import BEAM_SOLVERS, features, with_weights
from screenbot.tetris.weights import LARGEST_WEIGHT, Weights, checked, read_document

FIXED = ("overflow", "attack", "dug_rows")  # the first forbids, and the others set the scale
LARGEST_POPULATION = 10_000
ELITE_SHARE = 0.25
SPREAD_SHARE, LEAST_SPREAD_SHARE = 0.25, 0.05  # of each weight, and of their mean size
SPREAD_FROM_ZERO = 5.0
SPREAD_MEMORY = 0.8  # scores are noisy, so the search narrows slowly
TRAINING_BEAM = 24
TRAINING_STREAM = 1  # a third number in the seed keeps these games apart from those of `bench`
TOP_OUT_KEYS = 1000


@dataclass(frozen=True, slots=True)
class Plan:
    kind: str
    start: Weights
    from_zero: bool
    setting: Setting
    population: int
    games: int
    seed: int

    def __post_init__(self) -> None:
        check_range("--population", self.population, 4, LARGEST_POPULATION)
        check_range("--games", self.games, 1, MOST_GAMES)
        check_range("--seed", self.seed, 0)

    @property
    def measure(self) -> str:
        if self.setting.is_dig_race or self.setting.is_console:
            return "points" if self.setting.is_console else "pieces, negated"
        return {"attack": "attack a piece", "sprint": "keys a line, negated"}.get(
            self.kind, "lines"
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "solver": self.kind,
            "start": "zero" if self.from_zero else dict(self.start),
            **self.setting.as_json(),
            "population": self.population,
            "games": self.games,
            "seed": self.seed,
        }


@dataclass(frozen=True, slots=True)
class Progress:
    weights: Weights
    spread: Weights
    """Of each weight that is being tuned."""
    scores: tuple[float, ...] = ()
    """The population's mean in each generation so far."""

    @classmethod
    def first(cls, plan: Plan) -> "Progress":
        tuned = {name: weight for name, weight in plan.start.items() if name not in FIXED}
        if plan.from_zero:
            zeros = dict.fromkeys(tuned, 0.0)
            return cls({**plan.start, **zeros}, dict.fromkeys(tuned, SPREAD_FROM_ZERO))
        least = LEAST_SPREAD_SHARE * fmean(map(abs, tuned.values()))
        return cls(plan.start, {name: SPREAD_SHARE * abs(w) + least for name, w in tuned.items()})

    @classmethod
    def resumed(cls, plan: Plan, path: Path) -> "Progress":
        cure = "Choose another --output, or add --force to replace it."
        try:
            document = read_document(path)
            saved = document["training"]
            known = features(plan.kind)
            progress = cls(
                checked(document["weights"], known, path),
                checked(saved["spread"], known, path),
                tuple(map(float, saved["scores"])),
            )
            changed = [key for key, value in plan.as_json().items() if saved["plan"][key] != value]
            if not changed and not progress.spread.keys() <= progress.weights.keys():
                raise KeyError
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise BadInput(f"{path} exists, and is no run that can be resumed. {cure}") from None
        if changed:
            raise BadInput(f"{path} holds a run with another {', '.join(changed)}. {cure}")
        return progress

    def as_json(self, plan: Plan) -> dict[str, Any]:
        training = {"plan": plan.as_json(), "spread": self.spread, "scores": self.scores}
        return {"weights": self.weights, "training": training}


def next_generation(plan: Plan, progress: Progress, jobs: int | None = None) -> Progress:
    generation, names = len(progress.scores), list(progress.spread)
    mean = np.array([progress.weights[name] for name in names])
    spread = np.array([progress.spread[name] for name in names])
    noise = np.random.default_rng([plan.seed, generation]).normal(
        size=(plan.population, len(names))
    )
    noise[1::2] = -noise[:-1:2]  # in mirrored pairs, so that luck alone moves the mean less
    drawn = np.clip(mean + spread * noise, -LARGEST_WEIGHT, LARGEST_WEIGHT)

    def named(values: Floats) -> dict[str, float]:
        return dict(zip(names, np.round(values, 4).tolist(), strict=True))

    rehearse(plan.setting, _solver(plan, progress.weights))
    scores = play_all(
        partial(_fitness, plan, generation),
        [{**progress.weights, **named(row)} for row in drawn],
        jobs=jobs,
        label=f"Generation {generation + 1}",
    )
    elite = drawn[np.argsort(scores, kind="stable")[-max(2, int(ELITE_SHARE * len(drawn))) :]]
    seen_spread = np.sqrt(((elite - mean) ** 2).mean(axis=0))
    return Progress(
        {**progress.weights, **named(elite.mean(axis=0))},
        named(SPREAD_MEMORY * spread + (1 - SPREAD_MEMORY) * seen_spread),
        (*progress.scores, round(fmean(scores), 4)),
    )


def _solver(plan: Plan, weights: Weights) -> Picker:
    if plan.kind in BEAM_SOLVERS:
        return BEAM_SOLVERS[plan.kind](weights, beam=TRAINING_BEAM)
    return with_weights(plan.kind, weights)


def _fitness(plan: Plan, generation: int, weights: Weights) -> float:
    solver = _solver(plan, weights)
    seeds = ((plan.seed, generation * plan.games + n, TRAINING_STREAM) for n in range(plan.games))
    return fmean(_worth(plan, play(plan.setting, solver, seed)) for seed in seeds)


def _worth(plan: Plan, result: Result) -> float:
    score = result.score
    if plan.setting.is_console:
        return score.points
    if plan.setting.is_dig_race:
        return -(plan.setting.cap if score.topped_out else score.pieces)
    if plan.kind == "attack":
        return score.attack / plan.setting.cap
    if plan.kind == "sprint":
        return -(score.keys + TOP_OUT_KEYS * score.topped_out) / max(1, score.lines)
    return score.lines
