"""Keys may be going to a text box in the game's own window, where no guard can see that."""

import math

MOST_CHARACTERS = 3
EDITING_KEYS = ("space", "enter", "tab", "backspace", "delete")


def is_character(key: str) -> bool:
    """Whether it would change a text. An arrow only moves the caret."""
    return len(key) == 1 or key in EDITING_KEYS or key.startswith("num")


class UnansweredKeys:
    """The keys that have gone down since the game last showed the effect of one."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.first_at = self.last_at = self.answered_at = -math.inf

    @property
    def characters_left(self) -> int:
        return MOST_CHARACTERS - sum(map(is_character, self.keys))

    def allows(self, key: str) -> bool:
        return self.characters_left > 0 or not is_character(key)

    def sent(self, key: str, now: float) -> None:
        self.first_at, self.last_at = self.first_at if self.keys else now, now
        self.keys.append(key)

    def answered(self) -> None:
        self.answered_at = self.last_at
        self.forgive()

    def forgive(self) -> None:
        """There is another reason for the silence, or reason to think that it is over."""
        self.keys.clear()
