"""Sorts what is drawn by hue, which a snake keeps through its shading, its eyes and a fade."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from screenbot.core.geometry import Cell
from screenbot.tracking.beam import CellCosts
from screenbot.vision.background import Foreground
from screenbot.vision.palette import to_hex

PRIMARIES = np.exp(1j * np.radians([240, 120, 0]))


@dataclass(frozen=True)
class AppearanceParameters:
    """What counts as one hue, and what a cell's looks are worth."""

    drawn: float = 2.0  # log of odds gained by a segment on a cell of its hue
    covered: float = 0.5  # log of odds lost under a new hue, such as a spark's
    blank: float = 1.5  # log of odds lost on any other cell
    own: float = 0.25  # of `Foreground.own`, below which a cell holds a neighbour's glow
    same_hue: float = 0.28  # radians
    grey: float = 0.18  # chroma over brightness, below which a colour has no hue
    faint: float = 0.3  # share of the usual cell's drawing, below which a cell may be writing
    off_centre: float = 0.2  # sample points by which writing misses the middle of its cell


APPEARANCE = AppearanceParameters()


@dataclass(frozen=True)
class HueCosts(CellCosts):
    """The costs of one frame. Each hue is a label, named by its colour when it was first seen."""

    hues: Mapping[str, complex]
    """Points on the unit circle, or 0 for grey."""
    patches: Mapping[str, Set[Cell]]


def hue_costs(seen: Foreground, known: Mapping[str, complex], hollow: bool) -> HueCosts:
    """Each cell goes to the nearest known hue that is near enough, or else to a new one."""
    drawn = _drawn(seen, hollow)
    colours = seen.colours[drawn]
    chroma = colours @ PRIMARIES
    is_grey = abs(chroma) <= APPEARANCE.grey * colours.max(axis=1)
    hues = np.where(is_grey, 0, chroma / abs(chroma).clip(1))
    centres = dict(known)
    left = (abs(hues[:, None] - [*known.values()]) > APPEARANCE.same_hue).all(axis=1)
    while left.any():
        group = left & (abs(hues - hues[left][0]) <= APPEARANCE.same_hue)
        blue, green, red = np.median(colours[group], axis=0).astype(int).tolist()
        centre = centres.setdefault(to_hex((blue, green, red)), complex(hues[group].mean()))
        left &= ~group & (abs(hues - centre) > APPEARANCE.same_hue)
    names, patches = [*centres], defaultdict[str, set[Cell]](set)
    nearest = abs(hues[:, None] - [*centres.values()]).argmin(axis=1).tolist() if drawn else []
    for index, number in zip(drawn, nearest, strict=True):
        patches[names[number]].add(seen.cells[index])
    covers = {c: APPEARANCE.covered for n in patches.keys() - known.keys() for c in patches[n]}
    own = {n: covers | dict.fromkeys(cells, -APPEARANCE.drawn) for n, cells in patches.items()}
    likely = {c: APPEARANCE.drawn for n in patches.keys() & known.keys() for c in patches[n]}
    blank = defaultdict[str, float](lambda: APPEARANCE.blank)
    return HueCosts(defaultdict(lambda: covers, own), blank, likely, centres, dict(patches))


def _drawn(seen: Foreground, hollow: bool) -> list[int]:
    """The numbers of the cells that hold neither a neighbour's glow nor part of a written score."""
    own = np.flatnonzero((seen.own > APPEARANCE.own) | hollow).tolist()
    mass = seen.cover * seen.contrast
    limit = APPEARANCE.faint * np.median(mass[own]) if own else 0
    faint = {seen.cells[index] for index in own if mass[index] < limit}
    writing = {(col + n, row) for col, row in faint for n in (-2, -1, 1, 2)} & faint
    writing |= {cell for cell in faint if seen.offset[seen.index[cell]] > APPEARANCE.off_centre}
    return [index for index in own if seen.cells[index] not in writing]
