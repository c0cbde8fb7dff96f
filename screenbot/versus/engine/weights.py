"""The evaluation's weights, which are data: `screenbot train versus` writes them."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from screenbot.core.errors import BadInput
from screenbot.versus.engine.layout import Feature, Situation

SHIPPED = Path(__file__).with_name("weights.json")
MAX_WEIGHT = 100  # so that no evaluation is taken for a decided game

Weights = NDArray[np.float32]
"""Of `layout.WEIGHTS_SHAPE`."""


def load_weights(path: Path | None = None) -> Weights:
    path = path or SHIPPED
    try:
        tables = json.loads(path.read_text(encoding="utf-8"))
        rows = [[tables[s.name.lower()][f.name.lower()] for f in Feature] for s in Situation]
        weights = np.array(rows, np.float32).reshape(len(Situation), len(Feature), 2)
        if not (abs(weights) <= MAX_WEIGHT).all():
            raise ValueError(f"a weight is not between -{MAX_WEIGHT} and {MAX_WEIGHT}")
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(
            f"{path} cannot be read as weights: {cause}. Make some with `screenbot train versus`."
        ) from None
    return weights.transpose(0, 2, 1).copy()


def weights_text(weights: Weights) -> str:
    """JSON, with a line for each feature: its weight on an empty board, and on a full one."""
    tables = []
    for situation, (empty, full) in zip(Situation, weights, strict=True):
        lines = (f'    "{f.name.lower()}": [{empty[f]:.3f}, {full[f]:.3f}]' for f in Feature)
        tables.append(f'  "{situation.name.lower()}": {{\n' + ",\n".join(lines) + "\n  }")
    return "{\n" + ",\n".join(tables) + "\n}\n"
