"""What a game provides to be played: frame -> tracker -> estimate -> pilot -> keys."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, Protocol, TypeVar

from screenbot.core.devices import Frame
from screenbot.core.geometry import Box, Cell
from screenbot.core.goals import SURVIVE
from screenbot.core.profile import Profile, Restart


class Mark(StrEnum):
    """One cell of a board's picture."""

    EMPTY = "."
    SOLID = "#"  # a wall, or a locked block
    MOVER = "@"  # the snake's head, or the falling piece
    BODY = "o"
    FOOD = "*"
    GHOST = ":"
    RIVAL = "x"


@dataclass(frozen=True, slots=True)
class NoBoard:
    """A frame that does not show the game in play."""

    reason: str


@dataclass(frozen=True, slots=True)
class Confidence:
    """How far a reading can be trusted."""

    margin: float = math.inf
    """Its lead over the next best state, as a log of odds."""
    fits: bool = True
    """Whether it accounts for nearly all that the frame shows."""


class StateEstimate(Protocol):
    """The tracked state at one frame. It never changes once made."""

    @property
    def confidence(self) -> Confidence: ...

    def as_json(self) -> dict[str, Any]:
        """The game's fields in a line of `replay --json`, without `frame` and `move`."""

    def picture(self) -> list[str]:
        """One `Mark` a cell, top row first."""


@dataclass(frozen=True, slots=True)
class Plan:
    """What the solver wants, for people and for recordings."""

    move: Any = None
    """The `move` in a line of `replay --json`."""
    text: str = ""
    cells: tuple[Cell, ...] = ()
    """The path ahead, or where the piece will land."""
    is_path: bool = False
    sign: str = ""
    """A word for what the cells cannot show, such as a swap with the held piece."""


@dataclass(frozen=True, slots=True)
class KeyEvent:
    key: str
    down: bool
    cause: float | None = None
    """The time of the capture whose change this key answers, if it answers one."""
    undoes: bool = False
    """Whether it takes back a key that has hidden the board. No other is sent without a board."""


class Phase(StrEnum):
    WAITING = "waiting"  # for a game to begin
    PLAYING = "playing"
    PAUSED = "paused"
    LOST = "lost"
    WON = "won"


class Cause(StrEnum):
    """Why a game was lost."""

    MISREAD = "misread"
    LATE_KEY = "late key"
    LOST_KEY = "lost key"
    WRONG_RULE = "wrong rule"
    NO_SAFE_MOVE = "no safe move"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Loss:
    """A cause, and what was seen that points to it."""

    cause: Cause = Cause.UNKNOWN
    evidence: str = "nothing that was seen accounts for it"

    def __str__(self) -> str:
        return f"{self.cause} ({self.evidence})"


@dataclass(frozen=True, slots=True)
class Status:
    """A life ends when `phase` turns LOST or WON, and the next begins when it turns PLAYING."""

    phase: Phase = Phase.WAITING
    score: int = 0
    """Meals or lines in this life, still standing while the phase is LOST or WON."""
    plan: Plan = Plan()
    missed_keys: int = 0
    """Keys whose effect never showed, over all lives."""
    note: str = ""
    counts: Mapping[str, int] = field(default_factory=dict)
    """What else this kind of game counts over all lives, by its name in the summary."""
    details: Mapping[str, object] = field(default_factory=dict)
    """What else it shows of the present, such as the pieces to come."""
    key_due: float = math.inf
    """When a key is next to go down or up by the clock, so that the loop can be punctual."""
    is_hurried: bool = False
    """Whether looking as often as can be is worth most of a core."""
    doubts_grid: bool = False
    """Whether the pieces stray from the cells. Nothing is counted meanwhile."""
    news: str = ""
    """Something to tell the person once, such as the keys that were found."""
    life: int = 0
    """Tells one life from the next."""
    moved_at: float = math.inf
    """When the game was last seen to move."""
    answered_at: float = math.inf
    """When the last key whose effect showed was sent."""
    is_deaf: bool = False
    """Whether the game runs, and no longer answers the keys."""
    loss: Loss | None = None
    """While the phase is LOST, if the pilot has a word on it."""
    is_watching: bool = False
    """Whether a person is playing, so that no key is sent."""


@dataclass(frozen=True, slots=True)
class Moment:
    """One turn of the loop, for the panel, the recorder and whatever else watches."""

    now: float
    profile: Profile
    frame: Frame | None
    """None when the pixels have not changed."""
    seen: StateEstimate | NoBoard
    status: Status
    keys: tuple[KeyEvent, ...] = ()
    obstacle: str | None = None
    """Why keys are being held back."""
    life_ended: bool = False
    has_moved: bool = False
    """Whether the board has just been found in another place."""
    learnt_restart: Restart | None = None
    scroll: int = 0
    """The pixels by which a scrolled page shows the board below its place in the profile."""

    def is_news(self, last_plan: Plan) -> bool:
        """Whether a recording would gain anything from this moment."""
        return bool(self.frame or self.keys or self.life_ended) or self.status.plan != last_plan


Observer = Callable[[Moment], None]


@dataclass(frozen=True, slots=True)
class PilotOptions:
    solver: str = "best"
    pieces_per_second: float | None = None
    goal: str = SURVIVE


ProfileT = TypeVar("ProfileT", bound=Profile)
EstimateT = TypeVar("EstimateT", bound=StateEstimate)
EstimateOut = TypeVar("EstimateOut", bound=StateEstimate, covariant=True)
EstimateIn = TypeVar("EstimateIn", bound=StateEstimate, contravariant=True)


class Tracker(Protocol[ProfileT, EstimateOut]):
    def read(self, frame: Frame, keys: Sequence[str] = ()) -> EstimateOut | NoBoard:
        """Take in a frame that holds at least the board, and the keys pressed since the last."""

    def move(self, profile: ProfileT) -> None:
        """The same game goes on, with its board and panels where `profile` has them."""

    def taught(self, profile: ProfileT) -> ProfileT:
        """`profile`, with what has been learnt about the game's looks."""


class Pilot(Protocol[ProfileT, EstimateIn]):
    @property
    def status(self) -> Status: ...

    def step(self, seen: EstimateIn | NoBoard, captured: float, now: float) -> Sequence[KeyEvent]:
        """The keys to send now. Called every few milliseconds, and never sleeps.

        `seen` is the same object for as long as the pixels stay the same, and `captured` is when
        they first showed. The loop sends nothing, and lets go of all keys, while there is no board.
        """

    def interrupt(self) -> None:
        """All keys were released, and steps may be skipped: the focus or the clock has jumped."""

    def taught(self, profile: ProfileT) -> ProfileT:
        """`profile`, with what has been learnt about the game's keys, rules and timing."""


Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom, in a picture's pixels."""


class Explorer(Protocol[ProfileT]):
    """Plays well enough to keep a game going, and to show its board, before that is calibrated."""

    target: Box
    """The part of the screen whose window the keys are meant for."""
    confirmed: ProfileT | None
    """A fit that movement has borne out."""

    @property
    def moving_since(self) -> float | None:
        """When the thing that it is steering set off."""

    @property
    def wants_time(self) -> bool:
        """Whether a fit should wait for what it is about to show."""

    @property
    def can_hand_over(self) -> bool:
        """Whether the game can do without keys while a pilot takes over."""

    def step(self, frame: Frame, changes: Sequence[Bounds], now: float) -> Sequence[KeyEvent]:
        """The keys to send now, given the whole screen and the patches that have just changed."""

    def interrupt(self) -> None:
        """The latest keys were held back."""

    def offer(self, rivals: Sequence[ProfileT], *, is_sure: bool = True) -> None:
        """The latest fit: a profile for each grid that suits the pictures, likeliest first.

        Unless it `is_sure`, the pictures do not yet show where the cells are.
        """

    def taught(self, profile: ProfileT) -> ProfileT:
        """`profile`, with the keys that have been found."""


@dataclass(frozen=True, slots=True)
class Correction:
    """A person's word on one cell of one frame."""

    frame: Frame
    cell: Cell
    mark: Mark


@dataclass(frozen=True, slots=True)
class Verdict:
    """One of a person's moves, beside the advice."""

    move: int
    """Its number. A later verdict on the same move replaces this one."""
    cost: float
    """In the game's own units. It is a mistake if this is above 0."""
    reason: str
    frame: Frame
    """From before the move, as is `seen`."""
    seen: StateEstimate
    played: tuple[Cell, ...]
    better: Plan


class Critic(Protocol[EstimateIn]):
    def watch(self, seen: EstimateIn, advice: Plan, frame: Frame) -> Verdict | None:
        """On the move that has just been made, if one has."""

    def lost(self) -> Verdict | None:
        """On the last move, which games seldom draw."""


@dataclass(frozen=True, slots=True)
class Scene:
    """One moment of a simulated game."""

    looks: Mapping[Cell, int]
    """The cells that are not empty. Those with one number look alike."""
    picture: list[str]
    """How it should be read."""

    @classmethod
    def of(
        cls, marks: Mapping[Cell, Mark], looks: Mapping[Mark, int], cols: int, rows: int
    ) -> "Scene":
        picture = ["".join(marks.get((x, y), Mark.EMPTY) for x in range(cols)) for y in range(rows)]
        return cls({cell: looks[mark] for cell, mark in marks.items()}, picture)


@dataclass(frozen=True)
class Game(Generic[ProfileT, EstimateT]):
    """One row of the table of games."""

    kind: str
    profile_type: type[ProfileT]
    usual_keys: Mapping[str, str]
    """Every action that a game of this kind can have, with its commonest key."""
    marks: tuple[Mark, ...]
    """The labels that a person can give a cell."""
    learn: Callable[[Sequence[Frame], ProfileT, Sequence[Correction]], ProfileT]
    """Add looks, and panels unless given, to a profile that has a board. Raises `Unsure`."""
    tracker: Callable[[ProfileT], Tracker[ProfileT, EstimateT]]
    pilot: Callable[[ProfileT, PilotOptions], Pilot[ProfileT, EstimateT]]
    adviser: Callable[[ProfileT, str], Callable[[EstimateT], Plan]]
    """Given a solver's name, makes the function that plans for each frame of a replay."""
    warm_up: Callable[[str], None]
    """Check a solver's name and compile its kernels, so that play does not wait for them."""
    simulate: Callable[[str], Iterator[Scene]]
    """A seeded game, played by the solver of that name. It raises `BadInput` at an illegal move."""
    coach: Callable[[ProfileT, PilotOptions], Pilot[ProfileT, EstimateT]] | None = None
    """A pilot that follows a person's lives and only advises. Without one, `adviser` serves."""
    critic: Callable[[], Critic[EstimateT]] | None = None
    explorer: Callable[[ProfileT], Explorer[ProfileT]] | None = None
    """Without one, calibration only watches."""
    goals: Mapping[str, str] = field(default_factory=lambda: {SURVIVE: "best"})
    """What it can be played for, each with its strongest solver."""
    rare_actions: tuple[str, ...] = ()
    """Those besides `usual_keys` that may be given a key."""
    panels: tuple[str, ...] = ()
    """The names of the boxes beside the board that it can read."""
    usual_size: tuple[int, int] | None = None
    """The columns and rows of most boards, if the game has a standard. It is only a prior."""
    is_turn_based: bool = False
    """Then its size is fixed, and nothing will move to show the cells: its rules judge a board."""
    sway_seconds: float = 0.0
    """For which its tracker follows a board that has left its place, as one that sways does."""
    proving_score: int = 10
    """A life that scores this much shows that an automatic calibration is right."""

    @property
    def actions(self) -> tuple[str, ...]:
        return *self.usual_keys, *self.rare_actions
