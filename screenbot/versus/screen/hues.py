"""Sorts what is drawn by hue, which a snake keeps through its shading, its eyes and a fade."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

import numpy as np

from screenbot.geometry import Cell
from screenbot.vision.ink import Ink, index_of
from screenbot.vision.palette import to_hex

Hue = complex
"""A point on the unit circle, or 0 for grey."""

PRIMARIES = np.array([cmath.rect(1, math.radians(angle)) for angle in (240, 120, 0)])
SAME_HUE = math.radians(16)
WRITING_MASS = 0.3  # a cell of writing has less than this share of the usual cell's ink
GREY_BELOW = 0.18  # chroma, as a share of brightness


@dataclass(frozen=True, slots=True)
class Patch:
    """All the cells of one hue."""

    name: str
    """Its colour when it was first seen, as #rrggbb."""
    hue: Hue
    cells: frozenset[Cell]

    def is_like(self, other: "Patch") -> bool:
        return abs(self.hue - other.hue) <= SAME_HUE


def patches(ink: Ink, known: Mapping[str, Hue]) -> dict[str, Patch]:
    """Each cell goes to the nearest known hue that is near enough, or else to a new one."""
    cells = sorted(ink.lit - _writing(ink))
    if not cells:
        return {}
    colours = ink.colours[index_of(cells)]
    chroma = colours @ PRIMARIES
    strength = abs(chroma)
    hues = np.where(strength > GREY_BELOW * colours.max(axis=1), chroma / strength.clip(1), 0)
    centres, left = dict(known), np.ones(len(cells), bool)
    for centre in known.values():
        left &= abs(hues - centre) > SAME_HUE
    while left.any():
        group = left & (abs(hues - hues[left][0]) <= SAME_HUE)
        blue, green, red = np.median(colours[group], axis=0).astype(int).tolist()
        centre = complex(hues[group].mean())
        centres.setdefault(to_hex((blue, green, red)), centre)
        left &= ~group & (abs(hues - centre) > SAME_HUE)
    nearest = abs(hues[:, None] - np.array([*centres.values()])).argmin(axis=1).tolist()
    members: dict[int, list[Cell]] = {}
    for cell, number in zip(cells, nearest, strict=True):
        members.setdefault(number, []).append(cell)
    return {
        name: Patch(name, hue, frozenset(members[number]))
        for number, (name, hue) in enumerate(centres.items())
        if number in members
    }


def _writing(ink: Ink) -> set[Cell]:
    """Faint cells that are thin, or near each other on a row: a score on the board."""
    masses = {cell: ink.mass(cell) for cell in ink.lit}
    limit = WRITING_MASS * median(masses.values() or [0])
    faint = {cell for cell, mass in masses.items() if mass < limit}
    return {
        (col, row)
        for col, row in faint
        if any((col + n, row) in faint for n in (-2, -1, 1, 2)) or not ink.is_bold((col, row))
    }
