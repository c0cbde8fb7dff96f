"""The snake in one screenshot, where no motion shows which end is its head."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenbot.core.devices import Frame
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Cell, Grid
from screenbot.snake.screen.torus import Torus, crosses_edge, spans
from screenbot.vision.background import BackgroundModel, Foreground
from screenbot.vision.cells import board_image
from screenbot.vision.empty_board import bare
from screenbot.vision.palette import gap
from screenbot.vision.samples import mean_colours, sample

NO_SNAKE = (
    "Nothing moves in one picture, and this one shows no snake with its food. "
    "Give a screenshot of a game in play."
)
NO_HEAD = (
    "One picture does not show which part of this snake is its head. "
    "Give two or more screenshots in a row, or a video."
)


@dataclass(frozen=True)
class StillParameters:
    """Contrasts are in levels of 255."""

    size: int = 16  # pixels a cell, at which the joins between cells are read
    segment: float = 0.3  # least mass, as a share of the most in any cell beside it
    shortest: int = 3  # cells
    most_things: int = 12  # on the board. More are text, or a picture
    centred: float = 0.3  # greatest usual offset of a segment in its cell
    joined: float = 0.5  # least contrast between two segments, as a share of theirs
    odd: float = 24.0  # least contrast of a head with the segment that is most like it
    lead: float = 1.5  # times that of any other segment


STILL = StillParameters()


@dataclass(frozen=True)
class StillSnake:
    """Its body runs from the head. Where it lies against itself, the order is a guess."""

    body: tuple[Cell, ...]
    drawn: Foreground


def shows_bent_snake(frame: Frame, grid: Grid) -> bool:
    """Then it is no game that waits for its first key, though a part of it may look like one."""
    cells, _, _ = _largest_thing(frame, grid)
    return bool(cells) and min(spans(cells)) > 1


def _largest_thing(frame: Frame, grid: Grid) -> tuple[set[Cell], int, Foreground]:
    """Its cells if it could be a snake, how many things there are, and what is drawn."""
    samples = sample(frame, grid)
    drawn = BackgroundModel(bare(samples)).subtract(samples)
    is_solid = (drawn.own > 0.5) & (drawn.bulk >= STILL.segment)
    solid = {cell for cell, yes in zip(drawn.cells, is_solid, strict=True) if yes}
    inner = {(x, y) for x, y in solid if 0 < x < grid.cols - 1 and 0 < y < grid.rows - 1}
    groups = list(Torus(grid.cols, grid.rows).groups(solid))
    cells = max(groups, key=lambda group: (bool(group & inner), len(group)), default=set())
    is_snake = len(groups) <= STILL.most_things and len(cells) >= STILL.shortest
    if is_snake and np.median([drawn.offset[drawn.index[c]] for c in cells]) <= STILL.centred:
        return cells, len(groups), drawn
    return set(), len(groups), drawn


def still_snake(frame: Frame, grid: Grid) -> StillSnake:
    """The largest thing that is no border. Raises `Unsure` unless its head can be told."""
    cells, things, drawn = _largest_thing(frame, grid)
    if not cells:
        raise Unsure(NO_SNAKE)
    if things == 1:  # its food may be touching it, and would pass for its head
        raise Unsure(NO_HEAD)
    samples, torus = sample(frame, grid), Torus(grid.cols, grid.rows)
    course, odd = _course(frame, grid, cells, torus), _odd_one(mean_colours(samples), sorted(cells))
    if odd and not course:
        return StillSnake((odd, *torus.thread(odd, cells)), drawn)
    if not course:
        raise Unsure(NO_HEAD)

    def boldness(end: Cell) -> tuple[bool, float]:
        return end == odd, float(drawn.mass[drawn.index[end]] * drawn.contrast[drawn.index[end]])

    return StillSnake(max(course, course[::-1], key=lambda body: boldness(body[0])), drawn)


def _course(frame: Frame, grid: Grid, cells: Set[Cell], torus: Torus) -> tuple[Cell, ...]:
    """From end to end, for a snake that lies apart from itself or is drawn as a tube."""
    image, size = board_image(frame, grid, STILL.size), STILL.size
    contrast = gap(image, np.median(image[::size, ::size], axis=(0, 1)).astype(np.uint8))

    def are_joined(cell: Cell, near: Cell) -> bool:
        (left, top), (right, bottom) = np.sort([cell, near], axis=0) * size + size // 2
        line = contrast[top : bottom + 1, left : right + 1].ravel()
        return not crosses_edge(cell, near) and line.min() >= STILL.joined * line[[0, -1]].min()

    touching = {cell: torus.beside[cell].keys() & cells for cell in cells}
    joined = {cell: {n for n in near if are_joined(cell, n)} for cell, near in touching.items()}
    for links in (touching, joined):
        ends = sorted(cell for cell, near in links.items() if len(near) != 2)
        if [len(links[end]) for end in ends] == [1, 1]:
            course = ends[:1]
            while following := links[course[-1]] - set(course[-2:]):
                course += following
            return tuple(course) if len(course) == len(cells) else ()
    return ()


def _odd_one(colours: NDArray[np.int16], cells: list[Cell]) -> Cell | None:
    own = np.array([colours[cell] for cell in cells])
    apart = gap(own[:, None], own) + np.diag(np.full(len(cells), np.inf))
    # A cell that a sliding snake only partly fills lies between its colour and the ground's.
    ground = np.median(colours, axis=(0, 1))
    usual = np.median(own, axis=0) - ground
    shares = ((own - ground) @ usual / max(usual @ usual, 1)).clip(0, 1)
    novelty = np.abs(own - ground - shares[:, None] * usual).max(axis=1)
    oddness = np.minimum(apart.min(axis=1), novelty)
    second, first = np.argsort(oddness)[-2:]
    is_plain = oddness[first] >= max(STILL.odd, STILL.lead * oddness[second])
    return cells[first] if is_plain else None
