"""Says in plain lines what happens, for a log or a pipe."""

from collections.abc import Callable

from screenbot.show.words import situation
from screenbot.stages import Moment, Phase

SETTLE_SECONDS = 0.5  # a flash or a torn frame is not worth a line


class Narrator:
    """An observer. With `only_endings` it leaves the rest to the panel."""

    def __init__(self, say: Callable[[str], None], *, only_endings: bool = False) -> None:
        self._say, self._only_endings = say, only_endings
        self._said = self._current = self._news = ""
        self._since = 0.0

    def __call__(self, moment: Moment) -> None:
        if moment.life_ended:
            verb = "Won" if moment.status.phase is Phase.WON else "Lost"
            self._say(f"{verb} with a score of {moment.status.score}.")
        if moment.status.news and moment.status.news != self._news:
            self._news = moment.status.news
            self._say(self._news)
        if self._only_endings:
            return
        words = situation(moment)
        if words != self._current:
            self._current, self._since = words, moment.now
        if words != self._said and moment.now - self._since >= SETTLE_SECONDS:
            self._said = words
            self._say(words)
