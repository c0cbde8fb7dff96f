"""What every game and every solver must do. Import `check_game` from `screenbot`."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import cv2
import numpy as np

from screenbot.core import registry
from screenbot.core.devices import Frame
from screenbot.core.errors import ScreenbotError
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board, Profile
from screenbot.core.stages import Game, NoBoard, PilotOptions, Scene, StateEstimate
from screenbot.games import chosen_game
from screenbot.loop.watcher import watching
from screenbot.storage.profile_reading import parse_profile
from screenbot.storage.profile_writing import profile_text
from screenbot.turns.game import TurnGame

SCENES, LEARNT_FROM = 40, 6
CELL = 16  # pixels
SCENE_SECONDS, TURNS_A_SCENE = 0.2, 20
LEAST_RIGHT = 0.9  # a look that has never been seen may take a few frames to learn


def check_game(game: str | TurnGame, solvers: Iterable[str] | None = None) -> None:
    """Raise `AssertionError` unless the game, and these solvers or all of its own, conform."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    row = chosen_game(game)
    names = registry.solver_names(row.kind) if solvers is None else tuple(solvers)
    try:
        scenes = _scenes(row, "best")
        _require(len(scenes) > 1, "its best solver does not get past the first move")
        profile, estimates = _check_reading(row, scenes)
        _check_pilots(row, profile, estimates)
        for name in names:
            _check_solver(row, name, profile, estimates)
    except (ScreenbotError, AssertionError) as fault:
        raise AssertionError(f"{row.kind} does not conform: {fault}") from fault


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def _scenes(game: Game[Any, Any], solver: str) -> list[Scene]:
    return list(islice(game.simulate(solver), SCENES))


def _check_reading(
    game: Game[Any, Any], scenes: Sequence[Scene]
) -> tuple[Profile, list[StateEstimate]]:
    cols, rows = len(scenes[0].picture[0]), len(scenes[0].picture)
    grid, numbers = Grid(Box(CELL, CELL, cols * CELL, rows * CELL), cols, rows), list[int]()
    frames = [_painted(scene, grid, numbers, n * SCENE_SECONDS) for n, scene in enumerate(scenes)]
    base = game.profile_type(game=game.kind, board=Board.of(grid), keys=dict(game.usual_keys))
    profile = game.learn(frames[:LEARNT_FROM], base, ())
    tracker = game.tracker(profile)
    readings = [tracker.read(frame) for frame in frames]
    right = [
        seen
        for seen, scene in zip(readings, scenes, strict=True)
        if not isinstance(seen, NoBoard) and seen.picture() == scene.picture
    ]
    _require(
        len(right) >= LEAST_RIGHT * len(scenes),
        f"only {len(right)} of {len(scenes)} pictures of its own play are read rightly",
    )
    json.dumps([seen.as_json() for seen in right])
    saved = tracker.taught(profile)
    _require(parse_profile(profile_text(saved, "")) == saved, "its profile changes on being saved")
    noise = np.random.default_rng(0).integers(256, size=(rows + 2, cols + 2, 3), dtype=np.uint8)
    menu = Frame(noise.repeat(CELL, 0).repeat(CELL, 1), len(scenes) * SCENE_SECONDS)
    _require(isinstance(tracker.read(menu), NoBoard), "cells of random colours pass for its board")
    return profile, right


def _check_pilots(
    game: Game[Any, Any], profile: Profile, estimates: Sequence[StateEstimate]
) -> None:
    for make, allowed in ((game.pilot, {*profile.keys.values()}), (watching(game).pilot, set())):
        pilot, sent = make(profile, PilotOptions()), set()
        for turn in range(len(estimates) * TURNS_A_SCENE):
            number, now = turn // TURNS_A_SCENE, turn * SCENE_SECONDS / TURNS_A_SCENE
            events = pilot.step(estimates[number], number * SCENE_SECONDS, now)
            sent |= {event.key for event in events}
        _require(sent <= allowed, f"it presses {sorted(sent - allowed)} unbidden")
        _require(sent or not allowed, "its pilot presses no key")


def _check_solver(
    game: Game[Any, Any], name: str, profile: Profile, estimates: Sequence[StateEstimate]
) -> None:
    game.warm_up(name)
    is_repeatable = _scenes(game, name) == _scenes(game, name)
    _require(is_repeatable, f"the solver {name} plays one seeded game in two ways")
    plans = list(map(game.adviser(profile, name), estimates[-LEARNT_FROM:]))
    _require(any(plan.move for plan in plans), f"the solver {name} gives no advice")
    json.dumps([plan.move for plan in plans])
    cols, rows = range(profile.grid.cols), range(profile.grid.rows)
    is_inside = all(col in cols and row in rows for plan in plans for col, row in plan.cells)
    _require(is_inside, f"the solver {name} plans off the board")


def _painted(scene: Scene, grid: Grid, numbers: list[int], time: float) -> Frame:
    """Each number gets a hue of its own, by its place in `numbers`, which new ones join."""
    image = np.full(((grid.rows + 2) * CELL, (grid.cols + 2) * CELL, 3), (0, 0, 20), np.uint8)
    numbers += sorted({*scene.looks.values()} - {*numbers})
    for cell, number in scene.looks.items():
        left, top, width, height = grid.cell_box(cell).grown(-1).pixels()
        place = numbers.index(number)
        hue, value = place * 55 % 180, 250 - 50 * (place // 12 % 4)
        image[top : top + height, left : left + width] = hue, 220, value
    return Frame(np.asarray(cv2.cvtColor(image, cv2.COLOR_HSV2BGR), np.uint8), time)
