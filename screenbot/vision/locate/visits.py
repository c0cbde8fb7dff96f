"""The cells of a lattice in which something moved."""

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.vision.locate.clues import centring
from screenbot.vision.locate.evidence import Blobs
from screenbot.vision.locate.ruler import Lattice

CENTRED = 1.5  # the odds, on each axis, from which a blob is taken to sit on its cells
LEAST_WEIGHT = 0.3
THICKEST_CELLS, LONGEST_CELLS = 4, 12  # anything larger is a banner, or a page that scrolled
LEAST_FILL = 0.3  # of a cell's side


def visited_cells(moved: Blobs, lattice: Lattice) -> NDArray[np.bool_]:
    """Columns x rows."""
    fits = moved.weights > LEAST_WEIGHT
    cells = []
    for axis, ruler in enumerate(lattice):
        low, high = moved.bounds[:, axis] * 1.0, moved.bounds[:, axis + 2] * 1.0
        odds, count = centring(low, high, np.array(ruler.start), np.array(ruler.pitch))
        fits &= (odds > CENTRED) & (high - low > (count - 1 + LEAST_FILL) * ruler.pitch)
        first = np.round(((low + high) / 2 - ruler.start) / ruler.pitch - count / 2)
        cells += [first, first + count]
    sides = np.sort([cells[1] - cells[0], cells[3] - cells[2]], axis=0)
    fits &= (sides[0] <= THICKEST_CELLS) & (sides[1] <= LONGEST_CELLS)
    visited = np.zeros((lattice[0].count, lattice[1].count), bool)
    for left, right, top, bottom in np.array(cells).clip(0).astype(int)[:, fits].T:
        visited[left:right, top:bottom] = True
    return visited


def busiest_part(moved: Blobs, lattice: Lattice) -> Lattice | None:
    """The cells around the largest patch of visits, which are surely on the board if any are."""
    visited = visited_cells(moved, lattice).view(np.uint8)
    count, _, stats, _ = cv2.connectedComponentsWithStats(visited)
    if count < 2:
        return None
    row, col, rows, cols, _ = stats[1 + np.argmax(stats[1:, cv2.CC_STAT_AREA])].tolist()
    return lattice[0].part(col, col + cols), lattice[1].part(row, row + rows)
