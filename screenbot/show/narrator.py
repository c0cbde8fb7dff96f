"""Says in plain lines what happens, for a log or a pipe."""

from collections.abc import Callable
from dataclasses import replace

from screenbot.core.profile import Restart
from screenbot.core.stages import Loss, Moment, NoBoard, Phase
from screenbot.show.words import restart_flag, situation

SETTLE_SECONDS = 0.5  # a flash or a torn frame is not worth a line
HIDDEN_SECONDS = 1.5  # nor is an effect that hides the board
# It names no place, so that a page that scrolls at every key gets one line.
SCROLLED = "The board has moved with its page, and is followed."
SHOW_ME = "Start the next game yourself, once. After that the bot will start them the same way."


class _Settled:
    """Says a text once it has stood for a while, unless that was the last one said."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._said, self._current, self._since = say, "", "", 0.0

    def offer(self, text: str, now: float, seconds: float = SETTLE_SECONDS) -> None:
        if text != self._current:
            self._current, self._since = text, now
        if text and text != self._said and now - self._since >= seconds:
            self._said = text
            self._say(text)


class Narrator:
    """An observer. With `only_endings` it leaves the situation to the panel."""

    def __init__(self, say: Callable[[str], None], *, only_endings: bool = False) -> None:
        self._say, self._only_endings = say, only_endings
        self._situation, self._news, self._place = _Settled(say), _Settled(say), _Settled(say)
        self._move, self._scroll = "", 0
        self._has_asked = False

    def __call__(self, moment: Moment) -> None:
        status, profile, now = moment.status, moment.profile, moment.now
        if moment.life_ended:
            verb = "Won" if status.phase is Phase.WON else "Lost"
            has_cause = status.phase is Phase.LOST and not status.is_watching
            cause = f" Cause: {status.loss or Loss()}." if has_cause else ""
            self._say(f"{verb} with a score of {status.score}.{cause}")
            if profile.restart == Restart() and not (self._has_asked or status.is_watching):
                self._has_asked = True
                self._say(SHOW_ME)
        if moment.learnt_restart:
            self._say(f"Learnt how a game starts: --restart {restart_flag(moment.learnt_restart)}")
        if moment.has_moved:
            place = replace(profile.grid.box, top=profile.grid.box.top + moment.scroll)
            self._move = f"The board has moved, and is followed at {place}."
        elif moment.scroll != self._scroll:
            self._move = SCROLLED
        self._scroll = moment.scroll
        self._place.offer(self._move, now)
        self._news.offer(status.news, now, 0)
        if not self._only_endings:
            is_hidden = isinstance(moment.seen, NoBoard)
            seconds = HIDDEN_SECONDS if is_hidden else SETTLE_SECONDS
            self._situation.offer(situation(moment), now, seconds)
