"""Plays a turn-based game: one key, and then a wait until the picture has changed and settled."""

import math
from collections.abc import Callable
from dataclasses import replace

from screenbot.control.answers import UnansweredKeys
from screenbot.control.scheduler import KeyScheduler
from screenbot.core.stages import Cause, KeyEvent, Loss, NoBoard, Phase, Plan, Status
from screenbot.turns.game import Cells, TurnGame
from screenbot.turns.tracker import TurnEstimate, TurnProfile

TAP_SECONDS = 0.034  # two frames, for a game that polls its keys
SETTLE_SECONDS = 0.05, 0.5  # before a picture is acted on: and if it holds a new look
RETRY_SECONDS = 1.5
DEAF_AFTER = 3  # keys


class TurnPilot:
    """Presses the solver's move on each board that has come to rest."""

    def __init__(
        self, game: TurnGame, profile: TurnProfile, advise: Callable[[TurnEstimate], Plan]
    ) -> None:
        self.status = Status()
        self._game, self._advise, self._keys = game, advise, profile.keys or game.keys
        self._scheduler, self._unanswered = KeyScheduler(), UnansweredKeys()
        self._starts = {cells for cells, _ in game.starts()}
        self._cells: Cells = ()
        self._retry_at = math.inf

    def step(self, seen: TurnEstimate | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        if isinstance(seen, NoBoard):
            self._scheduler.forget()
            return []
        if seen.cells != self._cells and not seen.has_new_look and self._is_over(seen.cells):
            self._arrive(seen, captured)  # at once, as a banner may soon cover it
        elif now - captured >= SETTLE_SECONDS[seen.has_new_look]:
            if seen.cells != self._cells:
                self._arrive(seen, captured)
                self._retry_at = now
            if self.status.phase is Phase.PLAYING and now >= self._retry_at:
                self._press(seen, captured, now)
        return self._scheduler.events(now)

    def interrupt(self) -> None:
        self._scheduler.forget()
        self._unanswered.forgive()

    def taught(self, profile: TurnProfile) -> TurnProfile:
        return profile

    def _is_over(self, cells: Cells) -> bool:
        return self._game.is_won(cells) or not self._game.moves(cells)

    def _arrive(self, seen: TurnEstimate, captured: float) -> None:
        game, status, cells = self._game, self.status, seen.cells
        self._unanswered.answered()
        is_new_game = cells in self._starts and game.score(cells) < status.score
        self._cells, phase, loss = cells, Phase.PLAYING, None
        if game.is_won(cells):
            phase = Phase.WON
        elif not game.moves(cells):
            phase, loss = Phase.LOST, Loss(Cause.NO_SAFE_MOVE, "the board allowed no move")
        self.status = Status(
            phase,
            game.score(cells),
            missed_keys=status.missed_keys,
            life=status.life + is_new_game,
            moved_at=captured,
            answered_at=self._unanswered.answered_at,
            loss=loss,
        )

    def _press(self, seen: TurnEstimate, captured: float, now: float) -> None:
        plan, is_retry = self._advise(seen), bool(self._unanswered.keys)
        self._retry_at = now + RETRY_SECONDS
        self.status = replace(
            self.status,
            plan=plan,
            missed_keys=self.status.missed_keys + is_retry,
            is_deaf=len(self._unanswered.keys) >= DEAF_AFTER,
        )
        if (key := self._keys.get(plan.move)) and self._unanswered.allows(key):
            self._scheduler.tap([[key]], TAP_SECONDS, None if is_retry else captured)
            self._unanswered.sent(key, now)
