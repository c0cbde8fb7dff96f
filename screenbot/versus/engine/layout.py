"""The kernel's memory, as numpy records. A record is one pointer, so it is cheap to pass.

A cell is `row * 32 + col`, a set of cells is 32 rows of bits, and moves are numbered clockwise
from up. We are snake 0. A joint move holds snake n's move in bits 2n and 2n + 1.
"""

from enum import IntEnum, auto

import numpy as np

from screenbot.versus.engine.bitboard import WIDE

CELLS = WIDE * WIDE
NOWHERE = -1
MAX_SNAKES = 16
MAX_LENGTH = CELLS
MAX_TURNS = 64
PLIES_PER_TURN = 2  # our move, then the rivals' joint reply
MAX_CHOICES = 9
UNOPENED = -1

WIN = 1_000_000
"""Less a point for each turn that it takes. A loss is the negative."""
DRAW = -WIN // 2
"""Worse than any position that is still alive: we play to win."""
DECIDED = WIN // 4
POINTS_PER_LOGIT = 1000


class Situation(IntEnum):
    """Each has its own weights. The first three count the rivals."""

    SOLO = 0
    DUEL = auto()
    MELEE = auto()
    CONSTRICTOR = auto()


class Feature(IntEnum):
    """What the evaluation weighs. Most are ours less the mean of the rivals'."""

    BIAS = 0
    RIVALS = auto()
    SPACE = auto()  # free cells reached first, as a share of the board
    SPACE_SHARE = auto()  # the same, as a share of the free cells that anyone reaches
    ROOM_SHARE = auto()  # the same, with the cells that tails leave
    LINKS = auto()  # pairs of those free cells side by side: open ground, not corridors
    TAILS = auto()  # body cells reached first, once the tails have left them
    CRAMPED = auto()  # shut in with less room than length
    HAZARD_SPACE = auto()
    IN_HAZARD = auto()
    FOOD = auto()  # food reached first
    FOOD_NEARNESS = auto()
    EARLY_MEALS = auto()  # eaten since the root, the sooner the more. Else a meal is always put off
    HEALTH = auto()
    HUNGER = auto()  # little health left on arriving at the nearest food
    LONGER = auto()  # than the longest rival
    SHORTER = auto()
    LEAD = auto()  # in length over the longest rival, levelling off
    LENGTH = auto()
    ON_EDGE = auto()


FEATURES = len(Feature)
WEIGHTS_SHAPE = (len(Situation), 2, FEATURES)
"""The middle axis is for an empty board, then a full one."""
_ROWS = (np.uint32, WIDE)

GAME = np.dtype(
    [
        ("cols", np.int64),
        ("rows", np.int64),
        ("wrap", np.bool_),
        ("constrictor", np.bool_),
        ("snakes", np.int64),
        ("floor", *_ROWS),  # the cells that a snake can cross and live
        ("hazards", *_ROWS),
        ("cost", np.int16, CELLS),  # in health, of entering a cell without food
        ("step_cost", np.float32),  # the mean of that over the floor
        ("neighbours", np.int16, (CELLS, 4)),
        # Where each head has been. Now is at index MAX_LENGTH, and the search writes beyond it.
        ("trails", np.int16, (MAX_SNAKES, MAX_LENGTH + MAX_TURNS + 1)),
        ("history", np.int32, (2, CELLS, 4)),  # how well a move has done: for us, for rivals
        ("menus", np.int64, (MAX_SNAKES, 4)),  # each snake's `merit * 4 + move`, best first
        ("weights", np.float32, WEIGHTS_SHAPE),
        # Three facts about the last position evaluated.
        ("features", np.float32, FEATURES),
        ("crowding", np.float32),  # 0 is empty and 1 full
        ("situation", np.int64),
        ("ply", np.int64),  # the top of the stack of nodes
        ("evaluated", np.int64),
    ],
    align=True,
)

POSITION = np.dtype(
    [
        ("blocked", *_ROWS),  # bodies, without the tails that are about to move
        ("food", *_ROWS),
        ("health", np.int16, MAX_SNAKES),  # 0 once dead
        ("length", np.int16, MAX_SNAKES),
        ("key", np.uint64),  # a hash of all that has changed since the root
        ("early_meals", np.float32),
        ("now", np.int32),  # the heads' index in the trails
        ("rivals", np.int32),  # that still live
    ],
    align=True,
)

NODE = np.dtype(
    [
        ("depth", np.int64),  # in plies
        ("alpha", np.int64),
        ("beta", np.int64),
        ("value", np.int64),  # for the side that chooses: us at even plies, the rivals at odd
        ("best", np.int64),  # the joint move that gave the value
        ("key", np.uint64),
        ("choices", np.int64, MAX_CHOICES),  # joint moves, which at our plies hold only ours
        ("count", np.int64),
        ("tried", np.int64),
        ("scouting", np.bool_),  # the child is only being tested, with an empty window
        ("must_search", np.bool_),  # it passed the test, so it is searched again in full
    ],
    align=True,
)

ENTRY = np.dtype(
    [
        ("key", np.uint64),
        ("best", np.uint32),
        ("depth", np.int32),
        ("at_least", np.int32),
        ("at_most", np.int32),
    ],
    align=True,
)
