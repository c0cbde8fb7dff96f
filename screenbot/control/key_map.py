"""Which key does what, as odds that each press can move."""

from collections import defaultdict
from collections.abc import Mapping

from screenbot.tracking.odds import SURE, Odds

GIVEN = 2.0  # log odds for a key that a person or a profile names
SEEN, SILENT = 4.0, -1.6  # a key that works can still be lost now and then


class KeyMap:
    """Keeps odds on each key having each action."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self._odds: dict[tuple[str, str], Odds] = defaultdict(Odds)
        self.keys: dict[str, str] = {}
        """The likeliest key for each action that has one."""
        for action, key in given.items():
            self.weigh(key, action, GIVEN)

    def odds(self, key: str, action: str) -> float:
        return self._odds[key, action].value

    def is_known(self, key: str) -> bool:
        """Whether it is likely to have any action, though another key may have that too."""
        return any(own == key and odds.value > 0 for (own, _), odds in self._odds.items())

    def is_proven(self, action: str) -> bool:
        return action in self.keys and self.odds(self.keys[action], action) >= SURE

    def weigh(self, key: str, action: str, evidence: float) -> None:
        self._odds[key, action].weigh(evidence)
        ranked = sorted(self._odds.items(), key=lambda item: item[1].value)
        self.keys = {action: key for (key, action), odds in ranked if odds.value > 0}

    def saw(self, key: str, action: str) -> None:
        """The key had this effect, so it has no other. A key that was only said to is in doubt."""
        for (own, said), odds in self._odds.items():
            if said == action and own != key and 0 < odds.value < SURE:
                odds.weigh(-odds.value)
        for other in [other for own, other in self._odds if own == key and other != action]:
            self.weigh(key, other, -2 * SEEN)
        self.weigh(key, action, SEEN - min(0, self.odds(key, action)))

    def worked(self, action: str) -> None:
        if action in self.keys:
            self._odds[self.keys[action], action].weigh(SEEN)
