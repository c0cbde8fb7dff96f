"""The queue and the held piece, as the pilot believes them. A panel counts while it is right."""

from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.seat import Routine, Seat

FAILURES_TO_REST, REST_PIECES = 3, 50


class Stash:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._held: Piece | None = None
        self._foretold: Piece | None = None
        self._trusted = True
        self._used = False
        self._failures = self._resting = 0

    @property
    def queue(self) -> tuple[Piece, ...]:
        return self._seat.seen.next if self._trusted else ()

    @property
    def held(self) -> Piece | None:
        return self._held or self._seat.seen.hold

    @property
    def can_swap(self) -> bool:
        return Action.HOLD in self._seat.keys and not self._used and not self._resting

    def new_game(self) -> None:
        self._held = self._foretold = None

    def new_piece(self, kind: Piece) -> None:
        if self._foretold:
            self._trusted = kind is self._foretold
        self._foretold, self._used = None, False
        self._resting = max(0, self._resting - 1)

    def dropping(self) -> None:
        self._foretold = next(iter(self._seat.seen.next), None)

    def swapped(self, kind: Piece | None) -> None:
        self._held, self._used, self._failures = kind, True, 0

    def swap(self) -> Routine[None]:
        seat, kind = self._seat, self._seat.kind
        seat.press_firmly(Action.HOLD)
        seat.kind = None

        def swapped() -> bool:
            return not seat.same_piece or all(pose.shape.kind is not kind for pose in seat.poses)

        if (yield from seat.until(swapped, 2 * seat.pace.patience)):
            self.swapped(kind)
            return
        self._held, self._used = None if self._held else kind, True  # it may have been a twin
        self._failures += 1
        if self._failures >= FAILURES_TO_REST:
            self._resting = REST_PIECES
