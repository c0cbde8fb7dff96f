"""Following one board from picture to picture, and learning its looks on the way."""

from collections.abc import Sequence

from screenbot.core.devices import Image
from screenbot.core.stages import NoBoard
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.reading.appearance import Cells, TetrisAppearance
from screenbot.tetris.screen.reading.costs import SteadinessFilter, TetrisCosts, costs_of
from screenbot.tetris.screen.reading.model import MOTION, TetrisModel, Track
from screenbot.tetris.screen.well import PIECE_CELLS
from screenbot.tracking.beam import BEAM, BeamTracker, Estimate

UNEXPLAINED = NoBoard("no stack and piece explain what the board shows")
GHOST_EVIDENCE = -0.5, 1.0  # log odds, for a piece in the air with no ghost and with one
MOST_CLUTTER = 10.0  # the cost of stray cells, beyond which a frame teaches no tints
REPAINTED = 0.25  # their cost for each cell of the board, beyond which its looks may be new
VOTE_EVERY = 4  # moves, while no tint is new


class BoardTracker:
    """Turns the patches of a board into estimates."""

    def __init__(self, appearance: TetrisAppearance) -> None:
        self.appearance, self._well = appearance, appearance.well
        self._model = TetrisModel(self._well)
        self._beam = BeamTracker[Track, TetrisCosts](self._model)
        self._steadiness = SteadinessFilter()

    def read(
        self, patches: Image, time: float | None = None, actions: Sequence[str] = ()
    ) -> TetrisEstimate | NoBoard:
        cells = self.appearance.look(patches)
        stack = self._model.followed.stack if self._model.followed and time else cells.filled
        costs = costs_of(cells, self._steadiness.note(cells, time), stack)
        self._model.knows_keys |= bool(actions)
        estimate = self._beam.update(costs, actions, time)
        if estimate is None:
            return UNEXPLAINED
        before, track = self._model.followed, estimate.state
        self._model.followed = track
        has_moved = before and (track.run, track.stack) == (before.run + 1, before.stack)
        if before and has_moved and not track.fading:
            self._learn(costs, estimate, before)
        return TetrisEstimate(
            well=self._well,
            stack=track.stack,
            piece=track.piece,
            ghost=track.ghost,
            poses=track.poses if track.shows_piece else (),
            life=track.life,
            lines=track.lines,
            locks=track.locks,
            locked=track.locked,
            is_sound=estimate.contradicted <= BEAM.restart,
            is_clean=estimate.contradicted + estimate.omitted <= BEAM.restart,
            is_cluttered=estimate.omitted > REPAINTED * self._well.cols * self._well.rows,
            is_crisp=_is_crisp(track, cells),
            is_guessed=track.piece.bit_count() < PIECE_CELLS and _has_false_ghosts(track, cells),
            margin=estimate.margin,
        )

    def misfit(self, patches: Image) -> int:
        """The cells that differ from the last stack. A grid in the wrong place has more."""
        stack = self._model.followed.stack if self._model.followed else 0
        return (self.appearance.marked(patches) ^ stack).bit_count()

    def repaint(self, appearance: TetrisAppearance, patches: Image) -> None:
        """Take on new looks. Blocks of the stack that look as before are no part of the board."""
        old, last = self.appearance, self._model.followed
        self.appearance = appearance
        if kept := last and last.stack & old.look(patches).blocks:
            appearance.cover(self._well.unpack(kept))
            appearance.palette = old.palette
            appearance.has_ghost, appearance.bold_ghost = old.has_ghost, old.bold_ghost

    def _learn(self, costs: TetrisCosts, estimate: Estimate[Track], before: Track) -> None:
        """A piece has moved over a stack that has not, so each cell has shown what it is."""
        well, cells, track = self._well, costs.cells, estimate.state
        if track.run >= MOTION.settled_run:
            moving = track.piece | track.ghost | track.blur
            strays = costs.steady.marked & ~track.stack & ~moving & ~well.around(moving)
            self.appearance.palette.vote(cells.tints_in(strays & cells.ghosts & cells.bold), 2)
            hanging = ~cells.filled | well.floating(track.stack | strays) & ~cells.blocks
            self.appearance.adopt(cells.patches, well.unpack(strays & hanging))
        is_new = (track.stack | track.piece) & ~cells.blocks or track.ghost & ~cells.ghosts
        is_due = (is_new or track.run % VOTE_EVERY == 0) and track.pose_kinds & before.pose_kinds
        if is_due and track.piece and _is_crisp(track, cells) and estimate.omitted <= MOST_CLUTTER:
            self._vote(cells, track, before)

    def _vote(self, cells: Cells, track: Track, before: Track) -> None:
        appearance, palette = self.appearance, self.appearance.palette
        tint, rows = cells.like(track.piece), self._well.fall(track.piece, track.stack)
        if rows and not track.piece & ~tint:
            palette.vote(cells.tints_in(track.piece), 1)
        if rows >= PIECE_CELLS:
            appearance.has_ghost.weigh(GHOST_EVIDENCE[bool(track.ghost)])
        left = before.ghost & ~track.ghost & ~track.piece
        has_followed = bool(left) and not left & cells.marked
        if track.ghost & tint or (track.ghost and cells.like(track.ghost) & track.stack):
            appearance.bold_ghost.weigh(has_followed)
        elif track.ghost.bit_count() == PIECE_CELLS:
            doubtful = 0 if has_followed else cells.blocks
            palette.vote(cells.tints_in(track.ghost & ~doubtful), -4 if has_followed else -1)
        if track.poses[0].place != before.poses[0].place:  # a ghost would have moved too
            palette.vote(cells.tints_in(track.stack & cells.filled & ~cells.blocks), 2)


def _is_crisp(track: Track, cells: Cells) -> bool:
    """A glow shows on all sides of a piece, and a slide only above or below it."""
    piece, loose = track.piece, cells.entered & ~track.piece & ~track.stack & ~track.ghost
    ends = [loose & moved for moved in (piece << cells.well.stride, piece >> cells.well.stride)]
    return not piece & ~cells.filled and (all(ends) or not (any(ends) or track.blur & loose))


def _has_false_ghosts(track: Track, cells: Cells) -> bool:
    return cells.bold_ghost or bool(track.fading & ~track.stack)
