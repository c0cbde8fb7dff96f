"""Quicker ways to make the same move: a key for a half turn, and a held key to the wall."""

from collections.abc import Sequence
from typing import Literal

from screenbot.tetris import Action
from screenbot.tetris.screen.keys import HALF_TURN, QUARTERS, SHIFTS, USUAL_HALF_TURN_KEY
from screenbot.tetris.screen.playing.contest import Contest
from screenbot.tetris.screen.playing.keypad import Keypad
from screenbot.tetris.screen.profile import Rules
from screenbot.tetris.screen.well import Pose, Well

Way = Literal["tap", "hold"]

GUESSED_KEY = 1.0  # log odds, which one failure outweighs
HALF_TURN_EVIDENCE = -2.5, 3.0  # it failed, and it worked
FAR_FROM_WALL = 3  # cells


class Shortcuts:
    """One that is not known to work is used only while it `may_try`."""

    def __init__(self, keypad: Keypad, rules: Rules, *, seeks_half_turn: bool) -> None:
        self.to_wall = Contest[Way](("tap", "hold"), rules.to_wall)
        self.may_try = False
        self._keypad, self._seeks_half_turn = keypad, seeks_half_turn

    def with_half_turn(self, keys: Sequence[Action], *, may_fail: bool) -> Sequence[str]:
        """`keys` with their first two as one, if those are the same turn."""
        rare, is_double = self._keypad.rare, len(keys) > 1 and keys[0] == keys[1] in QUARTERS
        may_try = may_fail and self.may_try
        if is_double and may_try and self._seeks_half_turn:
            self._seeks_half_turn = False
            if HALF_TURN not in rare.keys and not self._keypad.map.is_known(USUAL_HALF_TURN_KEY):
                rare.weigh(USUAL_HALF_TURN_KEY, HALF_TURN, GUESSED_KEY)
        is_usable = rare.is_proven(HALF_TURN) or (may_fail and HALF_TURN in rare.keys)
        return [HALF_TURN, *keys[2:]] if is_double and is_usable else keys

    def half_turned(self, worked: bool) -> None:
        rare = self._keypad.rare
        rare.weigh(rare.keys[HALF_TURN], HALF_TURN, HALF_TURN_EVIDENCE[worked])

    def way_to_wall(self, well: Well, goal: Pose, keys: Sequence[Action]) -> Way | None:
        """None unless the keys are a long shift that ends at a wall."""
        if len(keys) < FAR_FROM_WALL or len(set(keys)) > 1 or keys[0] not in SHIFTS:
            return None
        if well.fits(goal.moved(SHIFTS[keys[0]], 0), 0):
            return None
        return self.to_wall.choose() if self.may_try else self.to_wall.winner or "tap"

    def taught(self, rules: Rules) -> Rules:
        return rules.model_copy(update={"to_wall": self.to_wall.winner})
