"""The next pieces and the held one. A panel counts for as long as it is right."""

from screenbot.tetris import Action, Piece
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.playing.observation import Observation, Routine

FAILURES_TO_REST, REST_PIECES = 3, 50


class PieceQueue:
    """What is believed of the pieces that are out of play, and the swap with the held one."""

    def __init__(self, keypad: Keypad) -> None:
        self._keypad = keypad
        self._held: Piece | None = None
        self._foretold: Piece | None = None
        self._is_trusted, self._has_swapped = True, False
        self._failures = self._resting = 0

    def coming(self, seen: TetrisEstimate) -> tuple[Piece, ...]:
        return seen.next if self._is_trusted else ()

    def held(self, seen: TetrisEstimate) -> Piece | None:
        return self._held or seen.hold

    @property
    def expected(self) -> Piece | None:
        """The piece that is to come after the last drop."""
        return self._foretold if self._is_trusted else None

    @property
    def has_hold(self) -> bool:
        return self._keypad.has(Action.HOLD) and not self._resting

    @property
    def can_swap(self) -> bool:
        return self.has_hold and not self._has_swapped

    def lost_track(self) -> None:
        """Several pieces have gone by since the next was foretold."""
        self._foretold = None

    def new_game(self) -> None:
        self._held = self._foretold = None

    def new_piece(self, kind: Piece) -> None:
        if self._foretold:
            self._is_trusted = kind is self._foretold
        self._foretold, self._has_swapped = None, False
        self._resting = max(0, self._resting - 1)

    def dropping(self, seen: TetrisEstimate) -> None:
        self._foretold = next(iter(seen.next), None)

    def swapped(self, kind: Piece) -> None:
        self._held, self._has_swapped, self._failures = kind, True, 0

    def swap(self, view: Observation, kind: Piece) -> Routine[tuple[Observation, bool]]:
        """With True if another piece came."""
        keypad, self._has_swapped = self._keypad, True
        was_held, self._held = self._held, kind

        def is_swapped(seen: TetrisEstimate) -> bool:
            return all(pose.shape.kind is not kind for pose in seen.poses)

        keypad.press_firmly(view, Action.HOLD)
        view = yield from keypad.until(view, is_swapped, 2 * keypad.pace.patience)
        if is_swapped(view.seen):
            keypad.map.worked(Action.HOLD)
            self._failures = 0
            return view, True
        self._held = None if was_held else kind  # it may have been a twin
        self._failures += 1
        self._resting = REST_PIECES * (self._failures >= FAILURES_TO_REST)
        return view, False
