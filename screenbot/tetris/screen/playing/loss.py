"""Why a stack reached the top, from what became of the last pieces and of their keys."""

import math
from collections import Counter, deque
from dataclasses import dataclass
from enum import Enum, auto

from screenbot.core.stages import Cause, Loss
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import QUARTERS, SHIFTS


@dataclass(frozen=True)
class BlameParameters:
    """What counts as evidence, and how much of it names a cause."""

    pieces: int = 15  # that are looked back on
    prompt: float = 0.15  # seconds within which a key that is on time shows
    room: int = 2  # rows between a piece and the stack, with which nothing can block a key
    least: int = 3  # signs of one kind
    unanswered: float = 0.25  # share of keys, from which they are being lost
    late: float = 0.2  # share of effects
    astray: float = 0.2  # share of pieces, under which play has gone as planned


BLAME = BlameParameters()


class Sign(Enum):
    KEY = auto()  # a shift or a turn that had room
    EFFECT = auto()
    LATE_EFFECT = auto()
    BLOCKED_KEY = auto()  # the piece was already beside the stack
    ODD_MOVE = auto()  # a turn or a drop that did not end where the rules had it
    ODD_STACK = auto()  # a change that the rules do not lead to
    ASTRAY = auto()


class LossJudge:
    """Counts signs for each piece. It is told what is sent and seen, and steers nothing."""

    def __init__(self) -> None:
        self._pieces: deque[Counter[Sign]] = deque([Counter()], maxlen=BLAME.pieces)
        self._sent_at = self._shifted_at = self._answered_at = -math.inf
        self._had_room = True
        self._misplaced = self._odd_turns = 0

    def new_game(self) -> None:
        self._pieces = deque([Counter()], maxlen=BLAME.pieces)

    def sent(self, action: str | None, seen: TetrisEstimate, now: float) -> None:
        if action in (*SHIFTS, *QUARTERS):
            self._sent_at, self._shifted_at = now, now if action in SHIFTS else self._shifted_at
            if pose := seen.pose:
                self._had_room = pose.row + pose.shape.height + BLAME.room <= seen.well.top(
                    seen.stack
                )
                self._pieces[-1][Sign.KEY if self._had_room else Sign.BLOCKED_KEY] += 1

    def watch(self, before: TetrisEstimate, seen: TetrisEstimate, time: float) -> None:
        signs, well = self._pieces[-1], seen.well
        if seen.locks > before.locks:
            self._pieces.append(Counter())
            if before.pose and seen.locked and self._answered_at > self._sent_at:
                signs[Sign.ODD_MOVE] += seen.locked != well.dropped(before.piece, before.stack)
        if seen.stack not in (before.stack, well.cleared(before.stack)):
            signs[Sign.ODD_STACK] += seen.locks <= before.locks or not seen.locked
        elif before.pose and seen.pose and before.pose.shape.kind is seen.pose.shape.kind:
            has_turned = before.pose.shape is not seen.pose.shape
            effects = abs(seen.pose.col - before.pose.col)
            if has_turned:  # that moves its box, and so hides a shift that went with it
                effects = 1 + (self._shifted_at > self._answered_at)
            self._answered_at = time if effects else self._answered_at
            signs[Sign.EFFECT] += effects * self._had_room
            signs[Sign.LATE_EFFECT] += effects * (time - self._sent_at > BLAME.prompt)

    def count(self, misplaced: int, odd_turns: int) -> None:
        """Both are totals over all lives."""
        self._pieces[-1][Sign.ASTRAY] += misplaced - self._misplaced
        self._pieces[-1][Sign.ODD_MOVE] += odd_turns - self._odd_turns
        self._misplaced, self._odd_turns = misplaced, odd_turns

    def judge(self, *, has_topped_out: bool) -> Loss:
        signs, pieces = sum(self._pieces, Counter()), len(self._pieces)
        keys, effects, late = signs[Sign.KEY], signs[Sign.EFFECT], signs[Sign.LATE_EFFECT]
        if (odd := signs[Sign.ODD_STACK]) >= BLAME.least:
            return Loss(Cause.MISREAD, f"the stack had to be read anew {odd} times")
        if not has_topped_out:
            return Loss(Cause.UNKNOWN, "the game started again while the stack was low")
        if late >= max(BLAME.least, BLAME.late * effects):
            return Loss(Cause.LATE_KEY, f"{late} of the last {effects} moves showed late")
        if (odd := signs[Sign.ODD_MOVE]) >= max(BLAME.least, keys - effects):
            return Loss(
                Cause.WRONG_RULE, f"{odd} turns or drops did not end where they should have"
            )
        if keys - effects >= max(BLAME.least, BLAME.unanswered * keys):
            return Loss(Cause.LOST_KEY, f"{keys - effects} of the last {keys} keys did nothing")
        if pieces > BLAME.least and signs[Sign.ASTRAY] <= BLAME.astray * pieces:
            return Loss(Cause.NO_SAFE_MOVE, "pieces went as planned, and the stack still rose")
        if (blocked := signs[Sign.BLOCKED_KEY]) >= BLAME.least:
            return Loss(Cause.LATE_KEY, f"{blocked} keys came after the piece had fallen too far")
        return Loss()
