"""What a person has said about a game's keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from screenbot.core.profile import Profile


@dataclass(frozen=True, slots=True)
class KeyChoice:
    usual: Mapping[str, str]
    """Every action that the game can have, with its commonest key."""
    named: Mapping[str, str]
    absent: frozenset[str]

    @classmethod
    def of(cls, profile: Profile, usual: Mapping[str, str]) -> "KeyChoice":
        is_whole = profile.keys and not profile.seek_keys
        return cls(usual, profile.keys, frozenset(usual.keys() - profile.keys if is_whole else ()))

    @property
    def is_partial(self) -> bool:
        """Whether some keys are named, and play has others to find."""
        return bool(self.named and self.usual.keys() - self.named.keys() - self.absent)

    def shown(self, action: str) -> str:
        return self.named.get(action, "auto" if self.is_partial or not self.named else "none")

    def with_key(self, action: str, key: str) -> "KeyChoice":
        """An action that had this key is left to be found."""
        others = {name: held for name, held in self.named.items() if held != key}
        return replace(self, named=others | {action: key}, absent=self.absent - {action})

    def without(self, action: str) -> "KeyChoice":
        """A profile can deny an action only by listing all others, so they get their usual keys."""
        kept = {name: key for name, key in self.named.items() if name != action}
        taken, absent = set(kept.values()), self.absent | {action}
        free = {name: key for name, key in self.usual.items() if key not in taken}
        named = {name: key for name, key in (free | kept).items() if name not in absent}
        return replace(self, named=named, absent=frozenset(self.usual.keys() - named.keys()))
