"""The states that a Tetris board can be in, and how likely each is to follow another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from heapq import nsmallest
from operator import itemgetter

from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.reading.cold_start import likeliest_stack
from screenbot.tetris.screen.reading.costs import (
    BLOCK,
    BLUR,
    FADING,
    FULL_ROW,
    GHOST,
    PIECE,
    TetrisCosts,
)
from screenbot.tetris.screen.reading.piece_search import Drawing, drawings
from screenbot.tetris.screen.well import PIECE_CELLS, Pose, Well
from screenbot.tracking.beam import Estimate, Rendering

MOST_FULL_ROWS = 4


@dataclass(frozen=True)
class MotionParameters:
    """Prior costs, as logs of odds. Of a pair, the second holds after the key for it."""

    steer: tuple[float, float] = (2.0, 0.8)  # a shift or a turn
    each_row: tuple[float, float] = (0.25, 0.03)  # of a fall
    same_ghost: float = -1.5  # one that stays put under the piece, though it may pulse
    rise: float = 0.5  # each row, as in a kick or a bounce
    swap: tuple[float, float] = (7.0, 1.5)  # another piece, or none, on the same stack
    lock: tuple[float, float] = (2.5, 0.0)  # straight down from where the piece was
    outlast: float = 0.6  # each frame for which a piece that has landed outlasts a hard drop
    pushed_rows: int = 4  # that a soft drop may cover between two frames
    lock_elsewhere: float = 6.0
    retract: float = 3.0  # taking back the last lock
    revisable: float = 1.5  # seconds for which that can be done
    unbidden: float = 5.0  # more, for a piece that leaves the air when no key was sent for that
    garbage: float = 5.0
    spawn: float = 0.5
    depth: tuple[float, float] = (3.0, 0.2)  # each row that a new piece is too low: timed, and not
    off_centre: float = 1.0  # each column beyond the first, for a new piece of which no cell shows
    spawn_rows: int = 4  # within which a new piece shows
    fastest_fall: float = 6.0  # rows a second that it may have come unseen
    unseen: float = 0.3  # each frame with no piece, or with one that does not show whole
    clearing: tuple[float, float] = (1.0, 2.0)  # each frame of full rows: alone, and under a piece
    fade: tuple[float, float] = (2.0, 0.3)  # the effects of a lock: their first frame, and others
    debris_rows: int = 3  # around cleared rows, in which they may flash or fly about
    cold_start: float = 4.0  # a stack with no history
    new_game: float = 8.0
    mend: tuple[float, float] = (2.0, 0.3)  # a stack that has changed for good, and each cell of it
    settled_run: int = 4  # moves of pieces, after which a track is only mended
    most_drawings: int = 4  # tried on one stack
    contradicted: tuple[float, float] = (14.0, 0.3)  # the most that is explained, and per block
    omitted: tuple[float, float] = (0.05, 0.4)  # the same per cell: with no piece, and with one


MOTION = MotionParameters()


@dataclass(frozen=True, slots=True, unsafe_hash=True)
class Track:
    """One hypothesis. Two are equal when they draw the same cells."""

    stack: int
    piece: int = 0
    ghost: int = 0
    blur: int = 0
    fading: int = 0
    """Cells that may show or not: a locked piece that fades in, or what is left of rows."""
    poses: tuple[Pose, ...] = field(default=(), compare=False)
    """Where the piece in play was last seen. Empty once it has locked."""
    time: float | None = field(default=None, compare=False)
    """When that was."""
    run: int = field(default=0, compare=False)
    """The moves that have been followed since a cold start."""
    life: int = field(default=0, compare=False)
    lines: int = field(default=0, compare=False)
    locks: int = field(default=0, compare=False)
    locked: int = field(default=0, compare=False)
    unlocked: "Track | None" = field(default=None, compare=False)
    """The track just before that lock, which may yet be taken back."""

    @property
    def shows_piece(self) -> bool:
        return bool(self.piece or self.ghost)

    @property
    def pose_kinds(self) -> set[Piece]:
        return {pose.shape.kind for pose in self.poses}


class TetrisModel:
    """Predicts with the rules of Tetris: pieces move, lock, clear rows and are raised."""

    def __init__(self, well: Well) -> None:
        self.followed: Track | None = None
        """The best track of the last frame that was explained."""
        self.knows_keys = False
        """Whether the tracker is told of every key, as it is not when a person plays."""
        self._well = well
        self._cells, self._full = lru_cache(256)(well.cells), lru_cache(64)(well.full)
        self._costs: TetrisCosts | None = None
        self._drawings: dict[int, list[Drawing]] = {}

    def render(self, state: Track) -> Rendering:
        full = self._full(state.stack)
        fading = state.fading & ~full & ~state.piece & ~state.ghost
        masks = (state.stack & ~full & ~fading, full, fading, state.piece, state.ghost, state.blur)
        labelled = zip((BLOCK, FULL_ROW, FADING, PIECE, GHOST, BLUR), masks, strict=True)
        return [(label, self._cells(mask)) for label, mask in labelled if mask]

    def explains(self, estimate: Estimate[Track], now: float | None) -> bool:
        track, well, (base, per_block) = estimate.state, self._well, MOTION.contradicted
        is_in_play = track.shows_piece and track.life == (self.followed or track).life
        return (
            estimate.contradicted <= base + per_block * track.stack.bit_count()
            and estimate.omitted <= MOTION.omitted[is_in_play] * well.cols * well.rows
            and well.full_rows(track.stack) <= MOST_FULL_ROWS
        )

    def successors(
        self, state: Track, costs: TetrisCosts, actions: Sequence[str], now: float | None
    ) -> Iterator[tuple[Track, float]]:
        well, cells = self._well, costs.cells
        yield state, MOTION.unseen + MOTION.clearing[1] * bool(self._full(state.stack))
        missing = (state.stack & ~self._full(state.stack) & ~cells.marked).bit_count()
        is_upset = missing or (cells.filled & ~state.stack).bit_count() > 2 * PIECE_CELLS
        if is_upset and (earlier := state.unlocked) and _age(earlier, now) < MOTION.revisable:
            for track, prior in self.successors(earlier, costs, actions, now):
                if track.stack != state.stack:
                    yield track, prior + MOTION.retract
        locks = list(self._locks(state, costs, actions))
        if is_upset and Action.HARD_DROP in actions:  # the key may act twice between two frames
            for track in [track for track, prior in locks if prior == MOTION.lock[1]][:1]:
                locks += self._locks(track, costs, actions)
        has_landed = state.piece and not well.fall(state.piece, state.stack)
        outlast = MOTION.outlast * bool(has_landed and Action.HARD_DROP in actions)
        for track, prior in [(state, outlast), *locks]:
            stacks = [(track.stack, 0, prior)]
            if self._full(track.stack):
                stacks.append((well.cleared(track.stack), 0, prior))
            if is_upset:
                raised = self._raised(stacks[-1][0], costs)
                stacks += [(stack, 0, prior + MOTION.garbage) for stack in raised]
            if fading := self._effects(track, costs, actions, now):
                cost = prior + MOTION.fade[bool(track.fading)]
                stacks.append((well.cleared(track.stack), fading, cost))
            for stack, fading, cost in stacks:
                if (
                    stack & ~self._full(stack) & ~fading & ~cells.marked
                ).bit_count() <= missing + 1:
                    based = replace(track, stack=stack, fading=fading)
                    yield from self._with_pieces(based, cost, costs, actions, now)

    def initial(self, costs: TetrisCosts, now: float | None) -> Iterator[tuple[Track, float]]:
        well, last, steady = self._well, self.followed, costs.steady
        if last is None or now is None or last.run < MOTION.settled_run:
            before = last.stack | last.piece if last else None
            stack, piece, ghost = likeliest_stack(costs.cells, before)
            for each in {stack, stack | ghost}:
                track, prior = self._carried_on(each, now), MOTION.cold_start
                prior += MOTION.spawn * (each != stack)
                yield track, prior + MOTION.spawn
                for drawing in self._drawings_on(each, costs):
                    if drawing.piece == piece or drawing.blur:
                        yield _drawn(track, drawing, drawing.poses, now), prior + drawing.prior
            return
        stack = last.stack & ~steady.empty | steady.filled & ~last.piece & ~last.ghost
        options = [(0, MOTION.new_game)] if last.stack else []
        if stack != last.stack:
            for each in {stack, stack & ~likeliest_stack(costs.cells, None)[1]}:
                each &= ~well.floating(each)
                changes = (each ^ last.stack).bit_count()
                options += [(each, MOTION.mend[0] + MOTION.mend[1] * changes)] * bool(changes)
        for stack, prior in options:
            track = self._carried_on(stack, last.time)
            for drawn, cost in self._with_pieces(track, prior, costs, (), now):
                if drawn.shows_piece and not self._full(stack):  # a pause may hide the stack
                    yield drawn, cost

    def _carried_on(self, stack: int, time: float | None) -> Track:
        """The followed track on a stack that the rules do not lead to. Cells are conserved."""
        if (last := self.followed) is None:
            return Track(stack, time=time)
        well = self._well
        before = well.cleared(last.stack).bit_count()
        gone = before - well.cleared(stack).bit_count()
        is_settled = last.run >= MOTION.settled_run
        track = Track(stack, time=time, run=last.run * is_settled, life=last.life, locks=last.locks)
        if is_settled and gone > max(before / 2, MOST_FULL_ROWS * well.cols if stack else 0):
            return replace(track, life=last.life + 1)
        for pieces in (0, 1):
            rows, rest = divmod(gone + pieces * PIECE_CELLS, well.cols)
            if is_settled and not rest and 0 <= rows <= MOST_FULL_ROWS and rows + pieces:
                return replace(track, lines=last.lines + rows, locks=last.locks + pieces)
        return replace(track, lines=last.lines, poses=last.poses, locked=last.locked)

    def _locks(
        self, state: Track, costs: TetrisCosts, actions: Sequence[str]
    ) -> Iterator[tuple[Track, float]]:
        """The state after each place in which its piece may have locked."""
        well, stack = self._well, self._well.cleared(state.stack)
        loose = costs.cells.filled & ~costs.cells.ghosts & ~stack
        places: dict[int, float] = {}
        if PIECE_CELLS < loose.bit_count() <= 4 * PIECE_CELLS:
            for whole in well.tetrominoes(loose):
                if not well.fall(whole, stack) and (pose := well.pose(whole)):
                    places[whole] = MOTION.lock_elsewhere + MOTION.swap[0] * (
                        pose.shape.kind not in state.pose_kinds
                    )
        if (stack & ~costs.cells.marked).bit_count() >= 2:
            clearing = (
                p for p in well.landings(state.pose_kinds or Piece, stack) if self._full(stack | p)
            )
            places |= dict.fromkeys(
                clearing, MOTION.lock_elsewhere + MOTION.swap[0] * (not state.poses)
            )
        for pose in (pose for pose in state.poses if well.fits(pose, stack)):
            landed = well.dropped(well.stamp(pose), stack)
            reach = MOTION.pushed_rows * _is_pushed(actions)
            is_due = Action.HARD_DROP in actions or well.fall(well.stamp(pose), stack) <= reach
            places[landed & well.board] = MOTION.lock[is_due]
        before = replace(state, unlocked=None) if places else None
        is_aloft = all(well.fall(well.stamp(pose), stack) > 1 for pose in state.poses)
        is_unbidden = self.knows_keys and is_aloft and not _is_pushed(actions)
        for place, prior in places.items():
            rows = well.full_rows(stack | place)
            if place and (rows or _is_pushed(actions) or costs.total(BLOCK, place) < PIECE_CELLS):
                counts = (state.run, state.life, state.lines + rows, state.locks + 1, place, before)
                yield (
                    Track(stack | place, 0, 0, 0, 0, (), state.time, *counts),
                    prior + MOTION.unbidden * is_unbidden,
                )

    def _effects(
        self, track: Track, costs: TetrisCosts, actions: Sequence[str], now: float | None
    ) -> int:
        """The cells that the last lock may still be animating, if any of them looks so."""
        well, cells, before = self._well, costs.cells, track.unlocked
        if before is None or _age(before, now) > MOTION.revisable:
            return 0
        if near := self._full(well.cleared(before.stack) | track.locked):
            for _ in range(MOTION.debris_rows):
                near |= well.around(near)
        # Debris can outlast the next piece.
        near = (near | before.fading) & well.board & ~well.cleared(track.stack)
        if near & cells.entered & ~cells.ghosts:
            return near
        is_dropped = track.fading or Action.HARD_DROP in actions
        return track.locked if is_dropped and track.locked & ~cells.blocks else 0

    def _raised(self, stack: int, costs: TetrisCosts) -> Iterator[int]:
        """The stack on top of rows of garbage, each of which has one gap."""
        well, garbage = self._well, 0
        for rows, line in enumerate(reversed(well.lines), start=1):
            if (costs.cells.filled & line).bit_count() != well.cols - 1:
                return
            garbage |= costs.cells.filled & line
            yield stack >> rows * well.stride & well.board | garbage

    def _drawings_on(self, stack: int, costs: TetrisCosts) -> list[Drawing]:
        if costs is not self._costs:
            self._costs, self._drawings = costs, {}
        if stack not in self._drawings:
            self._drawings[stack] = drawings(costs, stack)
        return self._drawings[stack]

    def _with_pieces(
        self,
        track: Track,
        prior: float,
        costs: TetrisCosts,
        actions: Sequence[str],
        now: float | None,
    ) -> Iterator[tuple[Track, float]]:
        """The track's stack with no piece in sight, and with the likeliest few."""
        is_clearing, holds = bool(self._full(track.stack)), Action.HOLD in actions
        swap = MOTION.swap[holds] if track.poses else MOTION.spawn
        hidden = MOTION.unseen + swap * track.shows_piece + MOTION.clearing[0] * is_clearing
        yield replace(track, piece=0, ghost=0, blur=0), prior + hidden
        prior += MOTION.clearing[1] * is_clearing
        was = {pose.shape.kind: pose for pose in track.poses}
        options = []
        for drawing in self._drawings_on(track.stack, costs):
            if not drawing.piece and drawing.ghost & track.fading:  # debris passes for any ghost
                continue
            kin = tuple(pose for pose in drawing.poses if pose.shape.kind in was)
            if kin:
                cost = min(_motion(was[pose.shape.kind], pose, actions) for pose in kin)
                cost += MOTION.same_ghost * bool(drawing.piece and track.ghost == drawing.ghost > 0)
                options.append(
                    (drawing.cost + cost, cost, drawing, drawing.poses if holds else kin)
                )
            if 2 * (drawing.piece & costs.cells.filled).bit_count() >= drawing.piece.bit_count():
                pose = drawing.poses[0]
                aside = abs(pose.col + (pose.shape.width - self._well.cols) / 2)
                cost = swap + _depth(pose.row, track.time, now)
                cost += MOTION.off_centre * max(0, aside - 1) * (not drawing.piece)
                options.append((drawing.cost + cost, cost, drawing, drawing.poses))
        for _, cost, drawing, poses in nsmallest(MOTION.most_drawings, options, key=itemgetter(0)):
            yield _drawn(track, drawing, poses, now), prior + cost + drawing.prior


def _drawn(track: Track, drawing: Drawing, poses: tuple[Pose, ...], now: float | None) -> Track:
    run = track.run + (bool(track.poses) and poses != track.poses)
    piece, ghost, blur = drawing[:3]
    counts = (run, track.life, track.lines, track.locks, track.locked, track.unlocked)
    return Track(track.stack, piece, ghost, blur, track.fading, poses, now, *counts)


def _age(track: Track, now: float | None) -> float:
    return math.inf if now is None or track.time is None else now - track.time


def _is_pushed(actions: Sequence[str]) -> bool:
    return Action.HARD_DROP in actions or Action.SOFT_DROP in actions


def _motion(before: Pose, after: Pose, actions: Sequence[str]) -> float:
    rows = after.row - before.row
    cost = rows * (MOTION.each_row[_is_pushed(actions)] if rows > 0 else -MOTION.rise)
    return cost + MOTION.steer[bool(actions)] * (after.place != before.place)


def _depth(row: int, since: float | None, now: float | None) -> float:
    """Against a piece that is first seen so low."""
    if since is None or now is None:
        return MOTION.depth[1] * max(0, row)
    return MOTION.depth[0] * max(0, row - MOTION.spawn_rows - MOTION.fastest_fall * (now - since))
