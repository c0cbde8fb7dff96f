"""Presses the game's keys, and finds out which they are and whether a tap is enough."""

from collections import deque
from collections.abc import Mapping

from screenbot.snake.rules import Move
from screenbot.stages import KeyEvent

ARROWS = {"up": "up", "down": "down", "left": "left", "right": "right"}
LETTERS = {"up": "w", "down": "s", "left": "a", "right": "d"}
LONGEST_HOLD = 0.45  # less than the delay after which a held key repeats
REMEMBERED_KEYS = 6
TOO_MANY_LOST = 4


class Keys:
    def __init__(self, given: Mapping[str, str], hold: bool) -> None:
        layouts = [given] if given else [ARROWS, LETTERS]
        self._ways = deque((layout, held) for held in (hold, not hold) for layout in layouts)
        self._outcomes: deque[bool] = deque(maxlen=REMEMBERED_KEYS)
        self._usually_held = hold
        self._patience = 2 if given else 1
        self._held: tuple[str, float] | None = None
        self.are_proven = False

    @property
    def layout(self) -> Mapping[str, str]:
        return self._ways[0][0]

    @property
    def layouts_to_try(self) -> int:
        return 1 if self.are_proven else len({id(layout) for layout, _ in self._ways})

    @property
    def holds(self) -> bool:
        return self._ways[0][1]

    def press(self, move: Move, now: float, cause: float | None) -> list[KeyEvent]:
        key = self.layout.get(move)
        if key is None:
            return []
        events = [*self.release(), KeyEvent(key, True, cause)]
        self._held = key, now
        return events if self.holds else events + self.release()

    def release(self) -> list[KeyEvent]:
        held, self._held = self._held, None
        return [KeyEvent(held[0], False)] if held else []

    def release_if_stale(self, now: float) -> list[KeyEvent]:
        return self.release() if self._held and now - self._held[1] > LONGEST_HOLD else []

    def did_not_start(self) -> None:
        if not self.are_proven:
            self._ways.rotate(-1)

    def started(self) -> None:
        """The snake moves. It may have started by itself, so holding has proved nothing yet."""
        if not self.are_proven:
            layout, hold = self.layout, self._usually_held
            ways = sorted(self._ways, key=lambda way: (way[1] != hold, way[0] is not layout))
            self._ways = deque(ways)

    def worked(self) -> None:
        self._outcomes.append(True)
        self.are_proven = True

    def failed(self) -> None:
        """A key had no effect. When too many have none, try the next way of pressing."""
        self._outcomes.append(False)
        if self._outcomes.count(False) >= (TOO_MANY_LOST if self.are_proven else self._patience):
            if self.are_proven:
                self._ways = deque(way for way in self._ways if way[0] is self.layout)
            self._ways.rotate(-1)
            self._outcomes.clear()
