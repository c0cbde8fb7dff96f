"""The keys that Tetris games usually have."""

from screenbot.tetris import Action

USUAL_KEYS = {
    "left": "left",
    "right": "right",
    "rotate_cw": "up",
    "rotate_ccw": "z",
    "soft_drop": "down",
    "hard_drop": "space",
    "hold": "c",
}

PAUSE_KEY = "space"  # in many games that have no hard drop, so it is tried late
HALF_TURN, USUAL_HALF_TURN_KEY = "rotate_180", "a"  # solvers plan it as two quarter turns
QUARTERS = {Action.ROTATE_CW: 1, Action.ROTATE_CCW: -1}
SHIFTS = {Action.LEFT: -1, Action.RIGHT: 1}
TURNS = (Action.ROTATE_CW, Action.ROTATE_CCW)
DROPS = (Action.HARD_DROP, Action.SOFT_DROP)

CANDIDATES = (
    *zip(("left", "right", "a", "d", "j", "l"), (Action.LEFT, Action.RIGHT) * 3, strict=True),
    *zip("xz", TURNS, strict=True),
    ("up", Action.ROTATE_CW),
    ("w", Action.ROTATE_CW),
    ("c", Action.HOLD),
    ("down", Action.SOFT_DROP),
    ("s", Action.SOFT_DROP),
    ("up", Action.HARD_DROP),
    ("w", Action.HARD_DROP),
    (PAUSE_KEY, Action.HARD_DROP),
)
"""Each key with the action that it is tried for, in the order of trial."""
RARE_CANDIDATES = (
    *zip("kjdaeq][", TURNS * 4, strict=True),
    ("i", Action.ROTATE_CW),
    *((key, Action.SOFT_DROP) for key in "kd"),
)
"""Tried only while no key turns the piece, or none drops it."""


def usual_meanings() -> dict[str, str]:
    return dict(reversed(CANDIDATES))
