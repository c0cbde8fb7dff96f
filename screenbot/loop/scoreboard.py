"""Lives, scores and reaction times over a whole sitting."""

from dataclasses import dataclass
from typing import Any

from screenbot.stages import Phase, Status
from screenbot.timing import Delays

ENDINGS = (Phase.LOST, Phase.WON)


@dataclass(frozen=True, slots=True)
class Life:
    score: int
    ending: Phase
    """LOST, WON, or PLAYING for a life that the end of the sitting cut short."""


class Scoreboard:
    def __init__(self, game: str) -> None:
        self.game = game
        self.finished: list[Life] = []
        self.reactions = Delays()
        self.missed_keys = 0
        self.seconds = 0.0
        self._score: int | None = None

    @property
    def alive(self) -> bool:
        return self._score is not None

    @property
    def lives(self) -> list[Life]:
        return self.finished + ([] if self._score is None else [Life(self._score, Phase.PLAYING)])

    @property
    def best(self) -> int:
        return max((life.score for life in self.lives), default=0)

    def note(self, status: Status) -> None:
        self.missed_keys = status.missed_keys
        if status.phase is Phase.PLAYING:
            self._score = status.score
        elif status.phase in ENDINGS and self.alive:
            self.finished.append(Life(status.score, status.phase))
            self._score = None

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "score": self.best,
            "reaction_ms": {f"p{n}": self.reactions.percentile_ms(n) for n in (50, 99)},
            "scores": [life.score for life in self.lives],
            "wins": sum(life.ending is Phase.WON for life in self.finished),
            "losses": sum(life.ending is Phase.LOST for life in self.finished),
            "missed_keys": self.missed_keys,
            "seconds": round(self.seconds, 1),
        }
