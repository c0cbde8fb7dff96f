"""The weights of each solver, and the file that holds a user's own."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from screenbot.core.errors import BadInput, suggestion

Weights = Mapping[str, float]

LARGEST_WEIGHT = 1e6
LARGEST_FILE = 1 << 20
_NO_OVERFLOW = {"overflow": -LARGEST_WEIGHT}


def _named(names: str, *weights: float) -> dict[str, float]:
    return dict(zip(names.split(), weights, strict=True)) | _NO_OVERFLOW


_DELLACHERIE = "landing_height eroded_cells row_transitions column_transitions holes wells"
_BCTS = f"{_DELLACHERIE} hole_depth rows_with_holes"
_DT = f"{_BCTS.replace('wells', 'shafts')} diversity"
_DT20 = _named(_DT, -2.68, 1.38, -2.41, -6.32, 2.03, -2.71, -0.43, -9.48, 0.89)

WEIGHTS: dict[str, Weights] = {
    "holes": _named("holes", -1),
    "low": _named("holes landing_height", -4, -1),
    "pillars": _named("holes landing_height pillars", -4, -1, -2),
    # As published by Scherrer et al., "Approximate Modified Policy Iteration and its
    # Application to the Game of Tetris".
    "dellacherie": _named(_DELLACHERIE, -1, 1, -1, -1, -4, -1),
    "bcts": _named(_BCTS, -12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04),
    "dt10": _named(_DT, -2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27),
    "dt20": _DT20,
    # In a search, overflow is a risk among others. The weight on keys only breaks ties.
    "best": _DT20 | {"overflow": -100, "keys": -0.01},
    # The outer columns must be filled some time. Without credit for them, it would put them off.
    "sprint": _DT20 | {"overflow": -1000, "keys": -6, "outwards": 12},
    "attack": {
        "attack": 100,
        "burnt_rows": -130,
        "tetris": -60,
        "spin_single": -120,
        "spin_triple": -40,
        "wasted_t": -250,
        "landing_height": -2,
        "back_to_back": 120,
        "spare_t": 60,
        "spare_i": 10,
        "slot_0": 60,
        "slot_1": 170,
        "slot_2": 300,
        "slot_3": 450,
        "second_slot": -60,
        "holes": -110,
        "overhangs": -45,
        "hole_depth": -12,
        "rows_with_holes": -50,
        "row_transitions": -10,
        "bumps": -15,
        "bumps_squared": -4,
        "diversity": 8,
        "height": -10,
        "upper_height": -100,
        "well_depth": 35,
        "well_at_wall": -50,
        "well_near_wall": -30,
        "level_well": 20,
    },
    "tetrises": {
        "attack": 100,
        "burnt_rows": -45,
        "holes": -80,
        "overhangs": -224,
        "hole_depth": -24.9,
        "rows_with_holes": -200.9,
        "row_transitions": -35,
        "bumps": -4.3,
        "bumps_squared": -0.8,
        "diversity": 3.3,
        "height": 2,
        "upper_height": -48.9,
        "well_depth": 47,
        "well_at_wall": 33,
        "tetris_ready": 67.6,
        "shafts": -32.9,
        "crowding": -30,
        "climbs": -10,
        "in_the_way": -5.3,
    },
    "dig": {
        "dug_rows": 200,
        "burnt_rows": -20,
        "delay": -4,
        "covers": -50,
        "empty_cells": -12,
        "gaps": -20,
        "nested_covers": -40,
        "shaft": -25,
        "fading": 70,
        "later_fading": 70,
        "holes": -15,
        "overhangs": -10,
        "row_transitions": -6,
        "rows": -10,
        "bumps": -3,
        "bumps_squared": -0.5,
        "pillars": -15,
        "upper_height": -50,
        "spare_i": 15,
        "spare_t": 10,
    },
}


def read_document(path: Path) -> dict[str, Any]:
    """A weights file as JSON: an object, whose `weights` is an object too."""
    cure = "Give a file that `screenbot train tetris` wrote."
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(LARGEST_FILE))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. {cure}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is not JSON. {cure}") from None
    if not (isinstance(document, dict) and isinstance(document.get("weights"), dict)):
        raise BadInput(f'{path} has no "weights". {cure}')
    return document


def read_weights(path: Path, features: Collection[str]) -> Weights:
    return checked(read_document(path)["weights"], features, path)


def checked(weights: dict[str, Any], features: Collection[str], path: Path) -> Weights:
    for name, weight in weights.items():
        if name not in features:
            cure = suggestion(name, features)
            raise BadInput(f"{path} weighs {name!r}, which this solver does not know. {cure}")
        if type(weight) not in (int, float) or not abs(weight) <= LARGEST_WEIGHT:
            raise BadInput(
                f"{path} gives {name} the weight {weight!r}. "
                f"Give a number within ±{LARGEST_WEIGHT:,.0f}."
            )
    return weights
