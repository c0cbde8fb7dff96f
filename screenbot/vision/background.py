"""Background subtraction, cell by cell: what is drawn on a board, and how boldly."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Image
from screenbot.core.geometry import Cell
from screenbot.vision.empty_board import bare
from screenbot.vision.palette import Colour
from screenbot.vision.samples import POINTS, SIDE, to_text

Values = NDArray[np.float32]

_DOWN, _ACROSS = np.indices((SIDE, SIDE)).reshape(2, -1) - (SIDE - 1) / 2
_MIDDLE = (abs(_DOWN) < 1) & (abs(_ACROSS) < 1)
# One product with these gives a cell's mean, the mean of its middle, and its first moments.
_MOMENTS = np.array([np.ones(POINTS), 4.0 * _MIDDLE, _ACROSS, _DOWN], np.float32).T / POINTS
_SPREADS = np.array([_ACROSS, _DOWN, _ACROSS**2, _DOWN**2, _ACROSS * _DOWN], np.float32).T
# One product with this leaves what no smooth surface through a cell's points explains.
_CURVES = np.column_stack([np.ones(POINTS), _SPREADS])
_DETAIL = (np.eye(POINTS) - _CURVES @ np.linalg.pinv(_CURVES)).astype(np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class BackgroundParameters:
    """What counts as drawn. Contrasts are in levels of 255."""

    faintest: int = 20  # contrast of a cell's second boldest point
    noise: float = 2.5  # times the usual contrast of a free cell, on a background that moves
    hidden: float = 0.4  # share of the free cells that differ when the background is another
    fewest_free: int = 24  # cells, with fewer of which the background cannot be judged
    glow: tuple[float, float] = (0.45, 0.75)  # contrast over a neighbour's: from glow to drawn
    dim: tuple[float, float] = (0.15, 0.3)  # the same for a cell that is as bold in its middle
    line: tuple[float, float] = (0.3, 0.7)  # variance in points: most across one, least along it
    line_cells: int = 4  # that a line drawn over the board runs through
    flat: tuple[float, float] = (0.75, 0.95)  # contrast of the middle over that of the cell
    detail: tuple[float, float] = (0.1, 0.2)  # deviation from a smooth surface, over the contrast
    spread: tuple[float, float] = (0.3, 0.5)  # cover: from a spark or a tongue to a face
    leaning: tuple[float, float] = (0.4, 0.7)  # offset: from a face to spill


BACKGROUND = BackgroundParameters()


def ramp(values: Values, ends: tuple[float, float]) -> Values:
    """From 0 at one end to 1 at the other."""
    return np.interp(values, ends, (0, 1)).astype(np.float32)


@dataclass(frozen=True)
class Foreground:
    """The cells of one frame that differ from the background. Arrays follow `cells`."""

    cells: list[Cell]
    places: NDArray[np.intp]
    """Each cell's number, counting down the columns."""
    colours: NDArray[np.int16]
    contrast: Values
    mass: Values
    """The mean contrast over the cell."""
    cover: Values
    """The share of the cell that is drawn on."""
    bulk: Values
    """How much is drawn, as a share of the most in any cell that it touches, holes aside."""
    brightness: Values
    """Its contrast, as a share of the most in any cell that it touches."""
    own: Values
    """From 0 for a neighbour's glow or shadow, to 1 for something drawn in this cell."""
    offset: Values
    """How far the drawing lies from the middle: 0, up to 1.5 at an edge."""
    points: Values
    """The contrast of each of its points."""

    def lines(self, among: Collection[Cell]) -> set[Cell]:
        """Those that a thin straight line runs through, as it does through others."""
        cells = list(among)
        if len(cells) < BACKGROUND.line_cells:
            return set()
        points = self.points[[self.index[cell] for cell in cells]] ** 2
        x, y, xx, yy, xy = (points @ _SPREADS / points.sum(axis=1, keepdims=True)).T
        xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
        mean, half_gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
        is_thin = mean - half_gap <= BACKGROUND.line[0]
        is_line = is_thin & (mean + half_gap >= BACKGROUND.line[1])
        heading = np.exp(-0.5j * np.arctan2(2 * xy, xx - yy))[is_line, None]
        places = np.array([complex(*cell) for cell in cells])
        others = (places[is_thin] - places[is_line, None]) * heading
        is_in_line = (abs(others.imag) < 1) & (abs(others.real) <= 2 * BACKGROUND.line_cells)
        is_far = abs(others.real) >= BACKGROUND.line_cells - 1  # beyond the parts of a large fruit
        is_long = (is_in_line & is_far).any(axis=1) & (is_in_line.sum(axis=1) > 2)
        return set(compress(compress(cells, is_line), is_long))

    @cached_property
    def index(self) -> dict[Cell, int]:
        return dict(zip(self.cells, range(len(self.cells)), strict=True))

    def colour(self, cell: Cell) -> Colour:
        blue, green, red = self.colours[self.index[cell]].tolist()
        return blue, green, red


class BackgroundModel:
    """The empty board. Under a flash, a veil or a new level it makes do with a stand-in."""

    def __init__(self, samples: Image | None = None) -> None:
        self._proven = self._in_use = None if samples is None else samples.copy()
        self._latest: Image | None = None
        self._text: str | None = None

    @property
    def is_stand_in(self) -> bool:
        return self._in_use is not self._proven

    def subtract(self, samples: Image, occupied: Collection[Cell] = ()) -> Foreground:
        """`occupied` is the cells that are expected to differ."""
        self._latest = samples
        cols, rows = samples.shape[:2]
        free = np.ones(cols * rows, bool)
        free[[col * rows + row for col, row in occupied]] = False
        count = int(np.count_nonzero(free))
        for background in (self._proven, self._in_use if self.is_stand_in else None):
            if background is not None:
                gaps, peaks = _gaps(samples, background)
                differing = np.count_nonzero(peaks[free] > BACKGROUND.faintest)
                if count < BACKGROUND.fewest_free or differing < BACKGROUND.hidden * count:
                    break
        else:
            background = bare(samples)
            gaps, peaks = _gaps(samples, background)
        self._in_use = background
        if self._proven is None:
            self.accept()
        usual = np.partition(peaks[free], count // 2)[count // 2] if count else 0
        noise = BACKGROUND.noise * usual * (count >= BACKGROUND.fewest_free)
        return _foreground(samples, gaps, peaks, max(BACKGROUND.faintest, noise))

    def accept(self) -> None:
        """The game has been seen to go on over the stand-in, so that is the background now."""
        if self.is_stand_in:
            self._proven, self._text = self._in_use, None

    def absorb(self, cell: Cell) -> None:
        """What the latest frame shows in this cell is only a picture."""
        if self._in_use is not None and self._latest is not None:
            self._in_use[cell], self._text = self._latest[cell], None

    def is_ghost(self, cell: Cell) -> bool:
        """Whether the cell is as bare as others, so that the fault lies in the background."""
        if self._in_use is None or self._latest is None:
            return False
        col, row = cell
        # Every second cell, since a board may be chequered.
        around = self._in_use[col % 2 :: 2, row % 2 :: 2].reshape(-1, POINTS * 3)
        apart = np.abs(around - self._latest[cell].ravel().astype(np.int16)).max(axis=1)
        return bool(2 * np.count_nonzero(apart < BACKGROUND.faintest / 2) > len(around))

    def as_text(self) -> str:
        if self._text is None and self._proven is not None:
            self._text = to_text(self._proven)
        return self._text or ""


def _gaps(samples: Image, background: Image) -> tuple[Image, Image]:
    """Cells x points of contrast, and the greatest in each cell."""
    apart = cv2.absdiff(samples.reshape(-1, POINTS, 3), background.reshape(-1, POINTS, 3))
    blue, green, red = cv2.split(apart)
    gaps = np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)
    return gaps, np.ascontiguousarray(gaps.T).max(axis=0)


def _foreground(samples: Image, gaps: Image, peaks: Image, floor: float) -> Foreground:
    shape = samples.shape[:2]
    places = np.flatnonzero(peaks > floor)
    second = np.sort(gaps[places], axis=1)[:, -2]
    places, contrast = places[second > floor], second[second > floor].astype(np.float32)
    points = gaps[places].astype(np.float32)
    mass, middle, across, down = (points @ _MOMENTS).T
    weights = points**4  # the boldest points have the thing's own colour, unmixed
    weights /= weights.sum(axis=1, keepdims=True)
    colours = (weights[:, None] @ samples.reshape(-1, POINTS, 3)[places])[:, 0]
    both = np.zeros((len(peaks), 2), np.float32)
    both[places, 0], both[places, 1] = contrast, mass
    nearby = cv2.dilate(both.reshape(*shape, 2), _NEIGHBOURS).reshape(-1, 2)[places]
    relative = contrast / nearby[:, 0]
    cover, offset = np.minimum(mass / contrast, 1), np.maximum(abs(across), abs(down)) / mass
    # A face or a ring is whole despite its holes. A glow is smooth, and spill leans one way.
    detail = np.linalg.norm(points @ _DETAIL, axis=1) / (SIDE * contrast)
    patterned = ramp(detail, BACKGROUND.detail) * ramp(cover, BACKGROUND.spread)
    patterned *= 1 - ramp(offset, BACKGROUND.leaning)
    drawn = np.maximum(patterned, ramp(middle / contrast, BACKGROUND.flat))
    cols, rows = np.divmod(places, shape[1])
    return Foreground(
        list(zip(cols.tolist(), rows.tolist(), strict=True)),
        places,
        (colours + 0.5).astype(np.int16),
        contrast,
        mass,
        cover,
        np.maximum(mass / nearby[:, 1], patterned * relative),
        relative,
        np.maximum(ramp(relative, BACKGROUND.glow), drawn * ramp(relative, BACKGROUND.dim)),
        offset,
        points,
    )
