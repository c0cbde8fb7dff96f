"""The ways in which a falling piece and its ghost could account for the cells above a stack."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from screenbot.tetris.screen.reading.costs import BLUR, GHOST, PIECE, TetrisCosts
from screenbot.tetris.screen.well import PIECE_CELLS, Pose, Well


@dataclass(frozen=True)
class SearchParameters:
    """Limits of the search, and the priors that need no history, as logs of odds."""

    most_faint: int = 16  # loose cells, beyond which only filled ones can be the piece
    most_filled: int = 48  # loose cells, beyond which something covers the board
    most_drawings: int = 10
    attached: float = 0.8  # each filled cell beside the piece that nothing accounts for
    ghost_alone: float = 1.0  # a piece that is wholly above the board
    unexpected_ghost: float = 5.0  # in a game that has shown none
    fringe: float = (
        1.0  # each faint cell of a piece or ghost, that a block beside it may have marked
    )
    strays: int = 2  # cells beside a lone ghost of unknown tint, beyond which it is sparks


SEARCH = SearchParameters()


class Drawing(NamedTuple):
    """A piece as it shows. Several poses show alike while part of it is above the board."""

    piece: int
    ghost: int
    blur: int
    poses: tuple[Pose, ...]
    prior: float
    cost: float
    """Of its cells, with the prior."""


def drawings(costs: TetrisCosts, stack: int) -> list[Drawing]:
    """The best few, best first."""
    cells, well = costs.cells, costs.cells.well
    loose = cells.marked & ~stack
    filled = cells.filled & loose
    if filled.bit_count() > SEARCH.most_filled:
        return []
    within = loose if loose.bit_count() <= SEARCH.most_faint else filled
    shown: dict[tuple[int, int, int], list[Pose]] = defaultdict(list)
    for whole in well.tetrominoes(within | well.sky):
        piece, shadow = whole & well.board, well.dropped(whole, stack) & well.board
        blur = _blur(well, whole, loose & ~shadow)
        ghost = shadow & ~piece
        if (ghost & ~loose).bit_count() > (ghost.bit_count() // 2 if piece == whole else 0):
            ghost = 0
        if pose := well.pose(whole):
            for each in {ghost & loose, 0} if cells.lacks_ghost else [ghost & loose]:
                shown[piece, each, blur].append(pose)
    for ghost, pose in _lone_ghosts(costs, stack, loose):
        shown[0, ghost, 0].append(pose)
    found, fringe = [], (stack << 1 | stack >> 1) & ~cells.entered
    for (piece, ghost, blur), poses in shown.items():
        attached = well.around(piece | blur) & filled & ~ghost
        prior = SEARCH.attached * attached.bit_count() if piece else SEARCH.ghost_alone
        prior += SEARCH.fringe * (ghost & fringe).bit_count() * (not piece)
        prior += SEARCH.fringe * (piece & ~cells.entered & well.around(filled)).bit_count()
        prior += SEARCH.unexpected_ghost * bool(ghost and cells.lacks_ghost)
        cost = costs.total(PIECE, piece) + costs.total(GHOST, ghost) + costs.total(BLUR, blur)
        found.append(Drawing(piece, ghost, blur, tuple(poses), prior, prior + cost))
    return sorted(found, key=attrgetter("cost"))[: SEARCH.most_drawings]


def _blur(well: Well, whole: int, loose: int) -> int:
    """The further cells of a piece that is between cells. It counts as the upper and left."""
    down, across = whole | whole << well.stride, whole | whole << 1
    smears = (smear & ~whole & ~well.sky for smear in (down | down << 1, down, across))
    return next((smear for smear in smears if not smear & ~loose), 0)


def _lone_ghosts(costs: TetrisCosts, stack: int, loose: int) -> Iterator[tuple[int, Pose]]:
    cells, well = costs.cells, costs.cells.well
    within = loose if cells.bold_ghost else loose & ~cells.blocks
    if (within & ~well.around(stack)).bit_count() > PIECE_CELLS + SEARCH.strays:
        within &= cells.ghosts
    for ghost in well.tetrominoes(within & ~well.lines[0]):
        if (pose := well.pose(ghost)) and not well.fall(ghost, stack):
            above = pose._replace(row=-pose.shape.height)
            if well.landing(above, stack) == pose:
                yield ghost, above
