"""The edges of a board: whether they are in their place, and whether something lies across them.

A *section* is a short line of pixels that crosses one side of the board, from the inside out.
Sides go left, top, right, bottom.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Edges

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class OutlineParameters:
    """Contrasts are in levels of 255."""

    sections: int = 32  # across each side
    inside: int = 3  # pixels at which a section starts
    reach: float = 1.15  # cells at which it ends, so that it meets the next line of a larger grid
    frame: float = 0.8  # cells, within which the board's own frame lies
    bold: int = 60  # contrast from which edges count alike
    faintest: float = 4.0  # mean contrast of a side that shows
    drawn: float = 0.45  # share of its sections that must have an edge
    unbroken: float = 0.9  # that share, for a gap in it to mean anything. A line may be dotted
    lost: float = 0.3  # share of its contrast, below which a side has gone. A veil leaves more
    minor: float = 0.2  # share of the boldest side's contrast, below which a side says little
    slack: float = 0.08  # cells by which an edge may be off
    flat: int = 10  # contrast within something that covers an edge
    foreign: int = 12  # its least contrast with both the board and the page
    covering: float = 1.5  # cells of a side that it must hide
    margin: tuple[float, float] = (0.35, 0.95)  # cells: the strip beside a board with no frame
    marked: int = 40  # contrast of something in that strip
    marks: int = 2  # cells of it that are marked when the board has moved or is covered
    frames: int = 5  # that are learnt from


OUTLINE = OutlineParameters()


def sections(frame: Frame, boxes: Floats, offsets: Floats, count: int = OUTLINE.sections) -> Floats:
    """Boxes x sides x sections x offsets x colours. `boxes` are left, top, right and bottom.

    `offsets` are pixels outwards: one row for all boxes, or one for each.
    """
    return _sampled(frame, _places(frame.origin, boxes, offsets, count)).astype(np.float32)


def _places(origin: tuple[int, int], boxes: Floats, offsets: Floats, count: int) -> Floats:
    boxes = boxes - np.tile(origin, 2).astype(np.float32) - 0.5  # OpenCV's pixel centres
    shares = ((np.arange(count, dtype=np.float32) + 0.5) / count)[:, None]
    outward = np.broadcast_to(offsets + 0.5, (len(boxes), offsets.shape[-1]))[:, None]
    places = np.empty((2, len(boxes), 4, count, offsets.shape[-1]), np.float32)
    ends = boxes.T[..., None, None]
    for side in range(4):
        axis, other = side % 2, 1 - side % 2
        places[axis, :, side] = ends[side] + (outward if side >= 2 else -outward)
        places[other, :, side] = ends[other] + shares * (ends[other + 2] - ends[other])
    return places


def _sampled(frame: Frame, places: Floats) -> Image:
    x, y = places.reshape(2, places.shape[1], -1)
    colours = cv2.remap(frame.image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(colours.reshape(*places.shape[1:], 3), np.uint8)


def corners(box: Box) -> Floats:
    return np.array([[box.left, box.top, box.right, box.bottom]], np.float32)


def _steps(colours: Floats) -> Floats:
    """The contrast from each pixel of a section to the next but one, as an edge may be blurred."""
    gaps = np.abs(colours[..., 2:, :] - colours[..., :-2, :])
    largest = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2])
    return np.asarray(np.minimum(largest, OUTLINE.bold))


def learn_edges(frames: Sequence[Frame], grid: Grid) -> Edges | None:
    """None for a board that has neither a frame nor plain margins."""
    cell = min(grid.cell_width, grid.cell_height)
    offsets = np.arange(-OUTLINE.inside, math.ceil(OUTLINE.reach * cell), dtype=np.float32)
    chosen = frames[:: math.ceil(len(frames) / OUTLINE.frames)]
    colours = np.median([sections(f, corners(grid.box), offsets)[0] for f in chosen], axis=0)
    steps = _steps(colours)[..., : OUTLINE.inside + round(OUTLINE.frame * cell)]
    contrasts = steps.mean(axis=1) * ((steps >= OUTLINE.faintest).mean(axis=1) >= OUTLINE.drawn)
    contrasts[contrasts < OUTLINE.faintest] = 0
    places, strengths = contrasts.argmax(axis=1), contrasts.max(axis=1)
    means = np.rint(colours.mean(axis=1)).astype(np.uint8)
    if np.count_nonzero(strengths) >= 2:
        plain = (steps[range(4), :, places] > OUTLINE.flat).mean(axis=1) >= OUTLINE.unbroken
    else:
        plain = ~np.any([_marks(frame, grid, means[:, -1]) for frame in chosen], axis=0)
        if not plain.any():
            return None
    return Edges(
        width=round(grid.box.width, 2),
        offsets=tuple((offsets[places] + 1).astype(int).tolist()),
        contrasts=tuple(np.rint(strengths).astype(int).tolist()),
        plain=tuple(plain.tolist()),
        colours=tuple(side.tobytes().hex() for side in means),
    )


def _marks(frame: Frame, grid: Grid, page: NDArray[np.uint8] | Floats) -> NDArray[np.intp]:
    """For each side, the cells beside it that are not of the page's colour."""
    box, (near, far) = grid.box, np.array(OUTLINE.margin) * min(grid.cell_width, grid.cell_height)
    strips = (
        Box(box.left - far, box.top, far - near, box.height),
        Box(box.left, box.top - far, box.width, far - near),
        Box(box.right + near, box.top, far - near, box.height),
        Box(box.left, box.bottom + near, box.width, far - near),
    )
    counts = []
    for side, strip in enumerate(strips):
        gaps = np.abs(frame.cropped(strip).image - page[side].astype(np.int16))
        places = np.flatnonzero((gaps > OUTLINE.marked).any(axis=(1 - side % 2, 2)))
        counts.append(len(set(places // (grid.cell_width if side % 2 else grid.cell_height))))
    return np.array(counts)


class Outline:
    """Checks frames against the edges that a profile holds."""

    def __init__(self, edges: Edges) -> None:
        self.width = edges.width
        self.offsets = np.array(edges.offsets, np.float32)
        self.contrasts = np.array(edges.contrasts, np.float32)
        self.shows = self.contrasts > 0
        self.is_framed = bool(self.shows.sum() >= 2)
        self._plain = np.array(edges.plain) & [True, self.is_framed, True, True]  # pieces come in
        self._layout: tuple[object, Floats] | None = None
        self._last: tuple[bytes, tuple[int, bool]] = b"", (0, False)
        colours = [np.frombuffer(bytes.fromhex(side), np.uint8) for side in edges.colours]
        self._colours = np.array(colours, np.float32).reshape(4, -1, 3)
        ends = np.sort(self._colours[:, [0, -1]], axis=1)
        beyond_ends = np.abs(self._colours - self._colours.clip(ends[:, :1], ends[:, 1:]))
        self._is_ruled = bool((beyond_ends.max(axis=(1, 2)) > 2 * OUTLINE.foreign).sum() >= 2)
        """Whether the frame is a line, and not just where the board meets the page."""
        self._span = np.arange(self._colours.shape[1], dtype=np.float32) - OUTLINE.inside

    def misfit(
        self, frame: Frame, boxes: Floats, blur: float, count: int = OUTLINE.sections
    ) -> Floats:
        """Boxes x sides: how far the colours across each are from the board's.

        Without a `blur` of some pixels, a thin line that is a little off fits worse than none.
        """
        zooms = (boxes[:, 2:3] - boxes[:, :1]) / self.width
        means = sections(frame, boxes, (self._span + 0.5) * zooms - 0.5, count).mean(axis=2)
        gaps = self._blurred(means - self._colours, blur)
        return np.asarray(np.sqrt((gaps**2).mean(axis=(2, 3))))

    @property
    def detail(self) -> Floats:
        """For each side, the misfit that a plain picture would have."""
        return np.asarray(self._blurred(self._colours, 2).std(axis=1).mean(axis=1))

    def _blurred(self, colours: Floats, blur: float) -> Floats:
        weights = np.exp(-0.5 * ((self._span - self._span[:, None]) / blur) ** 2)
        return np.asarray((weights / weights.sum(axis=1, keepdims=True)) @ colours)

    def check(self, frame: Frame, grid: Grid) -> tuple[int, bool]:
        """How many sides have gone, and whether something lies across one that has not."""
        if not self.is_framed:
            marks = _marks(frame, grid, self._colours[:, -1])
            return 0, bool((marks[self._plain] >= OUTLINE.marks).any())
        zoom, cell = grid.box.width / self.width, min(grid.cell_width, grid.cell_height)
        slack, inside = max(1, round(OUTLINE.slack * cell)), round(cell / 2) + 2
        places = np.rint(self.offsets * zoom).astype(int) + inside
        if self._layout is None or self._layout[0] != (grid, frame.origin):
            offsets = np.arange(places.max() + slack + 4, dtype=np.float32) - inside
            layout = _places(frame.origin, corners(grid.box), offsets, OUTLINE.sections)
            self._layout = (grid, frame.origin), layout
        pixels = _sampled(frame, self._layout[1])[0]
        if (shown := pixels.tobytes()) != self._last[0]:  # few frames change at the edges
            self._last = shown, self._judged(pixels.astype(np.float32), grid, places, slack)
        return self._last[1]

    def _judged(
        self, colours: Floats, grid: Grid, places: NDArray[np.intp], slack: int
    ) -> tuple[int, bool]:
        lost, is_covered = np.zeros(4, np.bool_), False
        for side in np.flatnonzero(self.shows).tolist():
            place = places[side]
            steps = _steps(colours[side, :, max(0, place - slack - 1) : place + slack + 2])
            if steps.mean(axis=0).max() < OUTLINE.lost * self.contrasts[side]:
                lost[side] = True
            elif self._plain[side] and (is_open := steps.max(axis=1) <= OUTLINE.flat).sum() > 1:
                cells = grid.cols if side % 2 else grid.rows
                is_covered |= self._is_covered(colours[side, :, : place + 4], is_open, cells)
        is_bold = self.contrasts >= OUTLINE.minor * self.contrasts.max()
        return int((lost & is_bold).sum() or lost.sum()), is_covered

    def _is_covered(self, lines: Floats, is_open: NDArray[np.bool_], cells: int) -> bool:
        """Whether a run of sections is all of one colour, which no block or page would give it."""
        # A drawn line would show even between a block and a page of its colour.
        shown = lines if is_open.all() else lines[~is_open]
        usual = np.median(shown[:, [0] if self._is_ruled else [0, -1]], axis=0)
        is_flat = np.ptp(lines, axis=1).max(axis=1) <= OUTLINE.flat
        is_foreign = np.abs(lines[:, :1] - usual).max(axis=2).min(axis=1) >= OUTLINE.foreign
        runs = [len(list(run)) for hidden, run in groupby(is_open & is_flat & is_foreign) if hidden]
        return max(runs, default=0) >= max(2, OUTLINE.covering * len(lines) / cells)
