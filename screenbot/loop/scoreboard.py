"""Lives, scores and reaction times over a whole session."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from screenbot.core.stages import Loss, Phase, Status
from screenbot.core.timing import Delays

ENDINGS = (Phase.LOST, Phase.WON)


@dataclass(frozen=True, slots=True)
class Life:
    """One game, from its start to its end."""

    score: int
    ending: Phase
    """LOST, WON, or PLAYING for a life that was not played to its end."""
    loss: Loss = field(default_factory=Loss)


class Scoreboard:
    """Adds up what the pilots report."""

    def __init__(self, game: str, *, is_watching: bool = False) -> None:
        self.game, self.is_watching = game, is_watching
        self.reactions = Delays()
        self.missed_keys = 0
        self.counts: Mapping[str, int] = {}
        self.details: Mapping[str, object] = {}
        self.seconds = 0.0
        self._score: int | None = None
        self._earlier: list[Life] = []
        self._ended: Status | None = None
        self._missed_before = 0
        self._counts_before: Mapping[str, int] = {}

    @property
    def alive(self) -> bool:
        return self._score is not None

    @property
    def lives(self) -> list[Life]:
        return self._earlier + ([] if self._score is None else [Life(self._score, Phase.PLAYING)])

    @property
    def finished(self) -> list[Life]:
        return [life for life in self._earlier if life.ending in ENDINGS]

    @property
    def best(self) -> int:
        return max((life.score for life in self.lives), default=0)

    def note(self, status: Status) -> None:
        self.missed_keys = self._missed_before + status.missed_keys
        before, self.details = self._counts_before, status.details
        self.counts = {name: before.get(name, 0) + count for name, count in status.counts.items()}
        if status.phase is Phase.PLAYING:
            ended, self._ended = self._ended, None
            if ended and ended.life == status.life and 0 < ended.score <= status.score:
                self._earlier.pop()  # it had only seemed to end
            self._score = status.score
        elif status.phase in ENDINGS and self.alive:
            self._ended = status
            self._earlier.append(Life(status.score, status.phase, status.loss or Loss()))
            self._score = None

    def change_pilot(self) -> None:
        """A new pilot counts from zero."""
        self._earlier, self._score, self._missed_before = self.lives, None, self.missed_keys
        self._counts_before, self._ended = self.counts, None

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "score": self.best,
            "reaction_ms": {f"p{n}": self.reactions.percentile_ms(n) for n in (50, 99)},
            "scores": [life.score for life in self.lives],
            "wins": sum(life.ending is Phase.WON for life in self.lives),
            "losses": sum(life.ending is Phase.LOST for life in self.lives),
            "causes": [life.loss.cause for life in self.lives if life.ending is Phase.LOST],
            "missed_keys": self.missed_keys,
            **self.counts,
            **self.details,
            "seconds": round(self.seconds, 1),
        }
