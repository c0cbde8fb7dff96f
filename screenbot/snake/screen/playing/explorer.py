"""Keeps a snake alive before its grid is known, by steering it in small loops.

The loops show the size of the cells on both axes, and which keys the game takes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from screenbot.control.keys import KeyFinder, layouts_of
from screenbot.core.devices import Frame
from screenbot.core.geometry import Box
from screenbot.core.stages import Bounds, KeyEvent
from screenbot.snake.rules import MOVES, Move
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.playing.pilot import opening_moves
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.screen.reading.learn import fits_cleanly
from screenbot.snake.screen.reading.tracker import SnakeTracker
from screenbot.vision.motion import Mover, MoverFinder

MOVE_OF = {move.delta: move for move in MOVES}


@dataclass(frozen=True)
class ExplorerParameters:
    """Lengths are in widths of the snake."""

    leg: float = 3.2  # after which it turns
    shortest_leg: float = 0.9
    near: float = 2.5  # a free run at which it turns at once
    roomy: float = 5.5  # one that is as good as any longer
    answer: tuple[float, float] = (2.7, 0.08)  # widths and seconds within which a turn shows
    stopped: tuple[float, float] = (4.0, 0.35)  # the same, for any advance
    turns_to_fit: int = 2
    exact: float = 0.05  # offset of a first step that may confirm a doubtful grid
    most_unanswered: tuple[int, int] = (4, 12)  # keys for one mover, and in all
    nudge_seconds: float = 0.9
    most_nudges: int = 8


EXPLORER = ExplorerParameters()


class SnakeExplorer:
    """Steers whatever travels like a snake, and starts a snake that waits."""

    def __init__(self, base: SnakeProfile) -> None:
        self._layouts = layouts_of(base)
        self._holds = base.timing.hold_keys
        self._keys = KeyFinder(self._layouts, self._holds)
        self._finder = MoverFinder()
        self._mover: Mover | None = None
        self._frame: Frame | None = None
        self._sent: tuple[Move, float, int] | None = None
        """The turn that has not shown yet, when it was sent, and in which way."""
        self._left_behind: Move | None = None
        self._turns = self._ignored = self._unanswered = self._nudges = 0
        self._has_obeyed = self._is_sure = False
        self._rests = False
        """Whether the board at rest explains the latest frame."""
        self._openings: list[Move] = []
        self._nudge_at = 0.0
        self._resting: tuple[SnakeProfile, SnakeTracker, SnakeEstimate] | None = None
        self.target = Box(0, 0, 0, 0)
        self.confirmed: SnakeProfile | None = None

    @property
    def moving_since(self) -> float | None:
        return self._mover.began if self._mover else None

    @property
    def wants_time(self) -> bool:
        if self._mover is None:  # a fit would still be running when that board is confirmed
            return self._rests and self._nudges <= EXPLORER.turns_to_fit
        return self._turns < EXPLORER.turns_to_fit and self._ignored < 2

    @property
    def can_hand_over(self) -> bool:
        mover, frame = self._mover, self._frame
        if not (mover and frame):
            return True
        return self._sent is None and mover.free_run(frame, mover.way) >= EXPLORER.roomy - 1

    def offer(self, rivals: Sequence[SnakeProfile], *, is_sure: bool = True) -> None:
        """A board at rest is only a reason to press a key. Movement has to bear it out."""
        self._openings, self._resting, self._rests = [], None, False
        if not rivals or self._frame is None:
            return
        profile, mover, is_sole = rivals[0], self._mover, len(rivals) == 1
        self._is_sure = is_sure
        if profile.looks.head:
            box = profile.grid.box
            holds_mover = not (self._turns and mover) or box.grown(mover.width).contains(
                self.target
            )
            is_tested = is_sure or self._turns >= EXPLORER.turns_to_fit
            self.confirmed = profile if is_sole and holds_mover and is_tested else None
        elif not mover:
            tracker = SnakeTracker(profile)
            if isinstance(seen := tracker.read(self._frame), SnakeEstimate):
                self._openings, self.target = opening_moves(seen), profile.grid.box
                # One step cannot choose between rivals. The loops that follow it can.
                if is_sole:
                    self._resting, self._rests = (profile, tracker, seen), True

    def interrupt(self) -> None:
        self._keys.interrupt()
        self._sent, self._nudges = None, 0

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        if not self._keys.is_proven:
            return profile
        timing = profile.timing.model_copy(update={"hold_keys": self._keys.holds})
        return profile.changed(keys=dict(self._keys.layout), timing=timing, seek_keys=False)

    def step(self, frame: Frame, changes: Sequence[Bounds], now: float) -> Sequence[KeyEvent]:
        before, self._frame = self._frame, frame
        events: list[KeyEvent] = []
        if changes and before and before.box == frame.box:
            self._watch_resting_board(frame)
            if self._mover:
                self._mover.advance(before, frame, now, self._sent and self._sent[0].delta)
            if mover := self._new_mover(changes, before, frame, now):
                self._mover, self._openings, self._left_behind = mover, [], None
                # A menu or a decoration may have had the keys so far, and says nothing about them.
                if not self._has_obeyed:
                    events = self._keys.release()
                    self._keys, self._nudges = KeyFinder(self._layouts, self._holds), 0
                self._turns, self._ignored, self._sent = 0, 0, None
        events += self._keys.release_if_stale(now)
        if self._mover is None:
            return events + self._nudge(now)
        self.target = self._mover.box(frame)
        return events + self._steer(self._mover, frame, now)

    def _new_mover(
        self, changes: Sequence[Bounds], before: Frame, frame: Frame, now: float
    ) -> Mover | None:
        """One that has come all its way since the last was seen to advance, which was then lost."""
        advanced = self._mover.moved if self._mover else -math.inf
        found = self._finder.look(changes, before, frame, now) if advanced < now else None
        return found if found and found.began > advanced else None

    def _watch_resting_board(self, frame: Frame) -> None:
        if self._resting:
            profile, tracker, start = self._resting
            seen = tracker.read(frame)
            self._rests = isinstance(seen, SnakeEstimate) and fits_cleanly(seen)
            if self._rests and isinstance(seen, SnakeEstimate) and _has_set_off(start, seen):
                if self._nudges:
                    self._keys.weigh(self._keys.way, worked=True)
                # For one step, a snake can keep roughly to cells of the wrong size.
                is_exact = self._is_sure or seen.offset < EXPLORER.exact
                self.confirmed = tracker.taught(profile) if is_exact else None
                self._resting, self._rests = None, is_exact

    def _steer(self, mover: Mover, frame: Frame, now: float) -> list[KeyEvent]:
        def seconds(limit: tuple[float, float]) -> float:
            return limit[0] * mover.width / mover.speed + limit[1]

        if now - mover.moved > seconds(EXPLORER.stopped):
            self._mover = self._sent = None
            return self._keys.release()
        if self._sent:
            move, time, way = self._sent
            if mover.way == move.delta:
                self._keys.weigh(way, worked=True)
                self._turns += 1
                self._has_obeyed |= self._turns >= EXPLORER.turns_to_fit
            elif now - time > seconds(EXPLORER.answer) or self._cannot_wait(mover, frame, time):
                self._keys.weigh(way, worked=False)
                self._ignored, self._unanswered = self._ignored + 1, self._unanswered + 1
            else:
                return []
            self._sent = None
        for_one, in_all = EXPLORER.most_unanswered
        if self._ignored >= for_one + self._turns or self._unanswered >= in_all + self._turns:
            return self._keys.release()
        if mover.leg < EXPLORER.shortest_leg or mover.moved < now:
            return []
        if mover.leg < EXPLORER.leg and mover.free_run(frame, mover.way) > EXPLORER.near:
            return []
        move = self._best_turn(mover, frame)
        self._sent, self._left_behind = (move, now, self._keys.way), MOVE_OF[mover.way]
        return self._keys.press(move, now, None)

    def _cannot_wait(self, mover: Mover, frame: Frame, sent: float) -> bool:
        """Whether a key that may be the wrong one has had its step, and a crash is near."""
        has_stepped = mover.moved - sent > EXPLORER.shortest_leg * mover.width / mover.speed
        is_doubtful = has_stepped and not self._keys.is_proven and not self._keys.has_just_failed
        return is_doubtful and mover.free_run(frame, mover.way) < EXPLORER.near - 1

    def _best_turn(self, mover: Mover, frame: Frame) -> Move:
        """To the side with room. Given room on both, it doubles back, and so stays in one place."""
        heading, inward = MOVE_OF[mover.way], frame.box.centre - mover.centre - frame.origin

        def merit(move: Move) -> tuple[float, bool, float]:
            room = min(EXPLORER.roomy, mover.free_run(frame, move.delta))
            return room, move.opposite is self._left_behind, float(inward @ move.delta)

        return max((m for m in MOVES if m not in (heading, heading.opposite)), key=merit)

    def _nudge(self, now: float) -> list[KeyEvent]:
        if not self._openings or self._nudges >= EXPLORER.most_nudges:
            self._nudge_at = now + EXPLORER.nudge_seconds
        if now < self._nudge_at:
            return []
        if self._nudges:
            self._keys.weigh(self._keys.way, worked=False)
        move = self._openings[self._nudges // 2 % len(self._openings)]
        self._nudges, self._nudge_at = self._nudges + 1, now + EXPLORER.nudge_seconds
        return self._keys.press(move, now, None)


def _has_set_off(start: SnakeEstimate, seen: SnakeEstimate) -> bool:
    """A word that fades or blinks can seem to move, but not as a whole and into an empty cell."""
    drawn = {*start.body, *(thing.cell for thing in start.things)}
    is_same_snake = abs(len(seen.body) - len(start.body)) <= 1 and seen.steps > start.steps
    came_from_it = not set(start.body).isdisjoint(seen.path[1 : len(seen.moves) + 1])
    return is_same_snake and came_from_it and seen.body[0] not in drawn
