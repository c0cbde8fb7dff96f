"""When a life begins, pauses and ends, in games that may show none of it."""

from screenbot.core.stages import Phase

FIRST_NUDGE_SECONDS = 1.3  # in which a game may start by itself, or a person may start it
MOST_NUDGES = 12


class LifeCycle:
    """The phase and the score of the present life, and when to try to start a game that waits."""

    def __init__(self) -> None:
        self.phase = Phase.WAITING
        self.score = 0
        self.nudges = 0
        """The keys sent since the game last moved."""
        self.number = -1
        """Tells the present life from others."""
        self._nudge_at: float | None = None

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    def is_replaced_by(self, life: int) -> bool:
        """Whether another life has begun before the end of this one was noticed."""
        return self.is_under_way and life != self.number

    def moved(self, life: int, score: int) -> None:
        self.number, self.phase, self.score = life, Phase.PLAYING, score
        self._nudge_at, self.nudges = None, 0

    def stopped(self, phase: Phase) -> None:
        self.phase = phase

    def should_nudge(self, waiting: bool, now: float, pause: float) -> bool:
        """Whether to press a key for a board that is `waiting`. Nudges come `pause` apart."""
        self.nudges *= waiting
        if not waiting or self._nudge_at is None:
            self._nudge_at = now + FIRST_NUDGE_SECONDS
        if now < self._nudge_at or self.nudges >= MOST_NUDGES:
            return False
        self._nudge_at, self.nudges = now + pause, self.nudges + 1
        return True
