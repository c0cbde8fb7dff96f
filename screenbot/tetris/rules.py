"""The rules in plain Python. The kernels are checked against these."""

import math
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from screenbot.core.errors import BadInput
from screenbot.tetris.board import Board
from screenbot.tetris.pieces import Piece, Shape, piece_of
from screenbot.tetris.rotation import CONSOLE_TURNS, NO_KICKS, SRS, Position, RotationSystem

ROW_ATTACK = (0, 0, 1, 2, 4)
SPIN_ATTACK_A_ROW = 2
COMBO_ATTACK = (0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)
PERFECT_CLEAR_ATTACK = 10
MOST_PREVIEWS = 6


class Action(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    ROTATE_CW = "rotate_cw"
    ROTATE_CCW = "rotate_ccw"
    SOFT_DROP = "soft_drop"
    HARD_DROP = "hard_drop"
    HOLD = "hold"


class Reach(StrEnum):
    """Which placements are on offer."""

    ABOVE = "above"  # any turn over any column, dropped from above however high the stack is
    DROPS = "drops"  # turn and shift from where the piece is, then drop
    LANDINGS = "landings"  # and from where it lands: each soft drop goes all the way down
    TUCKS = "tucks"  # all that keys can reach, with soft drops, tucks and spins


class Spin(IntEnum):
    NONE = 0
    MINI = 1
    FULL = 2


@dataclass(frozen=True, slots=True)
class Timing:
    """Gravity, against the time that keys take. All in seconds."""

    row: float
    """To fall one row."""
    key: float
    """From one key to the next."""
    lock: float = 0.0
    """How long a piece can still be moved once gravity has failed to lower it."""

    def __post_init__(self) -> None:
        if not (self.row > 0 and 0 <= self.key < math.inf and self.lock >= 0):
            raise BadInput(f"{self} is impossible. Give row above 0, and key and lock from 0 up.")


@dataclass(frozen=True, slots=True)
class Rules:
    rotation: RotationSystem = field(default_factory=lambda: SRS, hash=False, repr=False)
    actions: frozenset[Action] = frozenset(Action)
    reach: Reach = Reach.TUCKS
    timing: Timing | None = None
    """None where the piece waits for the player."""
    hidden_rows: bool = True
    """Whether a piece may lock partly above the board."""
    previews: int = 5
    """How many pieces a simulated game shows. Solvers go by `State.queue`."""
    bag: bool = True
    """Whether a simulated game deals from a 7-bag. Solvers go by `State.bag`."""

    def __post_init__(self) -> None:
        for piece in Piece:
            if piece not in self.rotation or piece_of(self.rotation[piece].shapes[0]) != piece:
                raise BadInput(
                    f"The rotation system has no turns for {piece}. "
                    "Fill its gaps from another, as in {**NO_KICKS, **measured}."
                )


GUIDELINE = Rules()
CLASSIC = Rules(
    NO_KICKS,
    frozenset(Action) - {Action.HOLD, Action.SOFT_DROP},
    Reach.ABOVE,
    hidden_rows=False,
    previews=0,
    bag=False,
)
CONSOLE = Rules(
    CONSOLE_TURNS,
    frozenset(Action) - {Action.HOLD, Action.HARD_DROP},
    Reach.DROPS,
    hidden_rows=False,
    previews=1,
    bag=False,
)


@dataclass(frozen=True, slots=True)
class State:
    """All that a player can know."""

    board: Board
    piece: Piece
    queue: tuple[Piece, ...] = ()
    hold: Piece | None = None
    position: Position | None = None
    """Where `piece` is now. None is where it spawns."""
    can_hold: bool = True
    """False once hold has been used on this piece."""
    bag: frozenset[Piece] = frozenset(Piece)
    """What the first piece after the queue can be."""
    combo: int = 0
    """How many pieces in a row have just cleared rows."""
    back_to_back: bool = False


@dataclass(frozen=True, slots=True)
class Placement:
    """Press hold if `hold`, then `keys`, then drop: `piece` locks on `cells`."""

    piece: Piece
    cells: Shape
    keys: tuple[Action, ...] = ()
    """A soft drop is one row, but for `Reach.LANDINGS`. Hold and the final drop are left out."""
    hold: bool = False
    spin: Spin = Spin.NONE


class Outcome(NamedTuple):
    """What locking a piece leads to."""

    board: Board
    queue: tuple[Piece, ...]
    """The known pieces still to come, beginning with the next to play."""
    hold: Piece | None
    lines: int
    attack: int
    combo: int
    back_to_back: bool
    topped_out: bool

    def next_state(self, *revealed: Piece, bag: frozenset[Piece] = frozenset(Piece)) -> State:
        """The next turn, once `revealed` have joined the queue."""
        if not (pieces := self.queue + revealed):
            raise BadInput("The next piece is not known. Pass it to next_state.")
        return State(
            self.board, pieces[0], pieces[1:], self.hold, None, True, bag,
            self.combo, self.back_to_back,
        )  # fmt: skip


def swap_piece(rules: Rules, state: State) -> Piece | None:
    """The piece that pressing hold would bring, if that is allowed and the piece is known."""
    if not (state.can_hold and Action.HOLD in rules.actions):
        return None
    return state.hold or next(iter(state.queue), None)


def lock(rules: Rules, state: State, placement: Placement) -> Outcome:
    """Play a placement, without asking whether keys can reach it."""
    queue, hold = state.queue, state.hold
    if placement.hold:
        queue, hold = queue if hold else queue[1:], state.piece
    board, lines = state.board.with_blocks(placement.cells).cleared()
    difficult = lines >= 4 or placement.spin is not Spin.NONE
    back_to_back = difficult if lines else state.back_to_back
    attack = _attack(state, lines, placement.spin, back_to_back) if lines else 0
    if lines and not board.stack_height:
        attack = PERFECT_CLEAR_ATTACK
    above = [row < 0 for _, row in placement.cells]
    topped_out = all(above) if rules.hidden_rows else any(above)
    combo = state.combo + 1 if lines else 0
    return Outcome(board, queue, hold, lines, attack, combo, back_to_back, topped_out)


def _attack(state: State, lines: int, spin: Spin, difficult: bool) -> int:
    base = SPIN_ATTACK_A_ROW * lines if spin is Spin.FULL else ROW_ATTACK[min(lines, 4)]
    combo = COMBO_ATTACK[min(state.combo, len(COMBO_ATTACK) - 1)]
    return base + combo + (difficult and state.back_to_back)


def can_spawn(rules: Rules, board: Board, piece: Piece) -> bool:
    turns = rules.rotation[piece]
    return rules.reach is Reach.ABOVE or board.fits(turns.cells(turns.start(board.width)))
