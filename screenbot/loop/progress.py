"""An automatic calibration is on trial until it has shown that it can score."""

import math

from screenbot.core.stages import Moment, NoBoard
from screenbot.loop.scoreboard import Scoreboard

PATIENCE_SECONDS = 25.0
PATIENCE_GROWTH = 1.5  # so that a game that is merely slow gets its time in the end
UNSEEN_SECONDS = 3.0  # for a board that goes before it answers a key, such as a page's own demo
GONE_SECONDS = 8.0  # for one that was seen for a while, and on which nothing was scored
HASTY_TRIALS = 2  # that a doubt about the grid ends at once. A later one has its time


class ProgressCheck:
    """An observer. Time without the keyboard focus is not held against the calibration."""

    def __init__(self, scoreboard: Scoreboard, proving_score: int, earlier_trials: int) -> None:
        self._scoreboard, self._proving_score = scoreboard, proving_score
        self._patience = PATIENCE_SECONDS * PATIENCE_GROWTH**earlier_trials
        self._is_hasty = earlier_trials < HASTY_TRIALS
        self._best, self.doubts_grid = -1, False
        self._fruitless = self._last = 0.0
        self._began: float | None = None
        self._has_answered = False
        self._hidden = 0.0

    @property
    def has_lost_sight(self) -> bool:
        """The only test for a game that a person plays, who may be slow to score."""
        return self._hidden > GONE_SECONDS and not self._scoreboard.best

    @property
    def failed(self) -> bool:
        is_gone = not self._has_answered and self._hidden > UNSEEN_SECONDS
        is_doubted = self._is_hasty and (is_gone or self.doubts_grid)
        is_hopeless = is_doubted or self._fruitless > self._patience
        return is_hopeless and self._scoreboard.best < self._proving_score

    def __call__(self, moment: Moment) -> None:
        self._began = moment.now if self._began is None else self._began
        is_hidden = isinstance(moment.seen, NoBoard)
        self._has_answered |= not is_hidden and moment.status.answered_at > -math.inf
        is_hidden &= moment.now > self._began
        self._hidden = (self._hidden + moment.now - self._last) * is_hidden
        self.doubts_grid = moment.status.doubts_grid
        if moment.status.score > self._best:
            self._best, self._fruitless = moment.status.score, 0.0
        elif moment.obstacle is None:
            self._fruitless += moment.now - self._last
        self._last = moment.now
