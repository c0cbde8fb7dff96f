"""Presses a game's keys, and finds out which they are and whether a tap is enough."""

from collections.abc import Mapping, Sequence

from screenbot.control.answers import UnansweredKeys
from screenbot.core.profile import Profile
from screenbot.core.stages import KeyEvent
from screenbot.tracking.odds import Odds

Layout = Mapping[str, str]
"""The key for each action."""

ARROWS = {"up": "up", "down": "down", "left": "left", "right": "right"}
LETTERS = {"up": "w", "down": "s", "left": "a", "right": "d"}
LONGEST_HOLD = 0.45  # seconds: less than the delay after which a held key repeats
WORKED, FAILED = 3.0, -1.6  # a key that works can still be lost now and then
NEXT_CHOICE = -0.3  # the prior of each way of pressing, against the one before it
PROVING_TURNS = 3  # after which failures in a row are a game that gets no keys
DEAF_AFTER, RARE_AFTER = 2, 4  # such failures. Beyond the second number, few keys are sent
PROBE_SECONDS = 1.5


def layouts_of(profile: Profile) -> list[Layout]:
    """Those to try, likeliest first."""
    named = profile.keys
    if named and not profile.seek_keys:
        return [named]
    usual = sorted((ARROWS, LETTERS), key=lambda layout: -len(layout.items() & named.items()))
    return [layout | named for layout in usual]


def actions_of(keys: Sequence[str], layouts: Sequence[Layout]) -> list[str]:
    """What the keys would do under any of the layouts."""
    return [action for layout in layouts for action, key in layout.items() if key in keys]


class KeyFinder:
    """Keeps odds on each layout, tapped or held, and presses in the likeliest way."""

    def __init__(self, layouts: Sequence[Layout], hold: bool = False) -> None:
        self._ways = [(layout, held) for held in (hold, not hold) for layout in layouts]
        self._odds = [Odds(NEXT_CHOICE * rank) for rank in range(len(self._ways))]
        self._held: tuple[str, float] | None = None
        self._failed: int | None = None
        self._successes = self._failures = 0
        """The keys that have worked, and those that have failed since the last."""
        self.unanswered = UnansweredKeys()
        self.way = 0
        """The number of the way in use: the likeliest, unless a game at rest is being tried."""

    @property
    def layout(self) -> Layout:
        return self._ways[self.way][0]

    @property
    def holds(self) -> bool:
        return self._ways[self.way][1]

    @property
    def has_just_failed(self) -> bool:
        return self._failed is not None

    @property
    def is_proven(self) -> bool:
        return self._odds[self.way].value > 0

    @property
    def is_deaf(self) -> bool:
        return self._successes >= PROVING_TURNS and self._failures >= DEAF_AFTER

    def new_game(self) -> None:
        """Keys that went to a game which had stopped are not held against the next."""
        if not self.is_deaf:
            self.unanswered.forgive()

    def try_next_way(self) -> None:
        """A game at rest may be over and take no key, so its silence counts against no way."""
        self.way = (self.way + 1) % len(self._ways)

    def game_has_started(self) -> None:
        """It may have started by itself, and holding makes keys late where a tap would do."""
        self.new_game()
        ways = [number for number, way in enumerate(self._ways) if way[0] == self.layout]
        self.way = max(ways, key=lambda number: self._odds[number].value)

    def interrupt(self) -> None:
        """The focus may have come back."""
        self.release()
        self.unanswered.forgive()
        self._failures = min(self._failures, DEAF_AFTER)

    def key_of(self, action: str, way: int) -> str | None:
        return self._ways[way][0].get(action)

    def press(self, action: str, now: float, cause: float | None) -> list[KeyEvent]:
        key = self.key_of(action, self.way)
        is_rare = self.is_deaf and self._failures >= RARE_AFTER
        is_early = is_rare and now < self.unanswered.last_at + PROBE_SECONDS
        if key is None or is_early or not self.unanswered.allows(key):
            return []
        self.unanswered.sent(key, now)
        events = [*self.release(), KeyEvent(key, True, cause)]
        self._held = key, now
        return events if self.holds else events + self.release()

    def release(self) -> list[KeyEvent]:
        held, self._held = self._held, None
        return [KeyEvent(held[0], False)] if held else []

    def release_if_stale(self, now: float, tick: float = LONGEST_HOLD) -> list[KeyEvent]:
        """A key that has been down for a whole `tick` has been read."""
        is_stale = self._held and now - self._held[1] > min(tick, LONGEST_HOLD)
        return self.release() if is_stale else []

    def weigh(self, way: int, *, worked: bool) -> None:
        """A key that was pressed in this way had its effect, or had none."""
        self._successes, self._failures = (
            self._successes + worked,
            (self._failures + 1) * (not worked),
        )
        if worked:
            self.unanswered.answered()
        elif self.is_deaf:
            return
        failed, self._failed = self._failed, None if worked else way
        if worked and failed not in (None, way):  # it may be the late effect of the key before
            return
        self._odds[way].weigh(WORKED if worked else FAILED)
        if not worked:  # so that the ways keep taking turns while none answers
            for other, odds in enumerate(self._odds):
                odds.weigh(min(0.1, -odds.value) if other != way and odds.value < 0 else 0)
        self.way = max(range(len(self._ways)), key=lambda number: self._odds[number].value)
