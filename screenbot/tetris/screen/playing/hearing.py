"""Whether the game takes keys at all. While it does not, nothing is learnt and little is typed."""

import math
from dataclasses import dataclass

from screenbot.control.answers import UnansweredKeys, is_character
from screenbot.control.key_map import KeyMap
from screenbot.tetris.screen.estimate import TetrisEstimate


@dataclass(frozen=True)
class HearingParameters:
    """When silence is taken for a game that gets no keys."""

    deaf: tuple[int, int] = (8, 3)  # keys: if none of them is known to work, and if one is
    silence: float = 1.5  # seconds: longer than any game ignores keys between pieces
    last_character: tuple[float, float] = (0.7, 3.0)  # seconds: if the piece falls, and if not
    probe_gap: float = 1.5  # seconds between keys, for a game that is deaf
    prompt: float = 0.3  # seconds within which a fall or a lock answers a key


HEARING = HearingParameters()


class Hearing:
    """Matches what the piece does with the keys that were sent."""

    def __init__(self, key_map: KeyMap) -> None:
        self.unanswered, self._map = UnansweredKeys(), key_map
        self._ran_at = -math.inf
        """When the game last moved by itself."""

    @property
    def is_deaf(self) -> bool:
        """The game runs, and has long answered nothing."""
        keys = self.unanswered
        if not keys.keys or self._ran_at <= keys.first_at + HEARING.silence:
            return False
        proven = {key for action, key in self._map.keys.items() if self._map.is_proven(action)}
        return len(keys.keys) >= HEARING.deaf[not proven.isdisjoint(keys.keys)]

    def may_press(self, key: str, now: float) -> bool:
        keys = self.unanswered
        if is_character(key) and keys.characters_left == 1:
            # It is kept for a moment when the game is running, as it may be the last.
            soonest, latest = (keys.last_at + wait for wait in HEARING.last_character)
            return self._ran_at >= soonest or now >= latest
        return keys.allows(key) and not (self.is_deaf and now < keys.last_at + HEARING.probe_gap)

    def watch(
        self, before: TetrisEstimate, seen: TetrisEstimate, time: float, drop_keys: set[str | None]
    ) -> None:
        """`seen` differs from `before`."""
        keys, is_same_piece = self.unanswered, seen.locks == before.locks
        is_pushed = bool(keys.keys) and drop_keys.issuperset(keys.keys)
        was = {pose.place for pose in before.poses}
        has_moved = bool(was and seen.poses) and was.isdisjoint(pose.place for pose in seen.poses)
        has_dropped = not is_same_piece and not drop_keys.isdisjoint(keys.keys[-1:])
        is_prompt = time - keys.last_at < HEARING.prompt
        if (has_moved and is_same_piece) or (has_dropped and is_prompt):
            keys.answered()
        elif is_pushed and (is_prompt or not is_same_piece):
            keys.forgive()
        else:
            self._ran_at = time
