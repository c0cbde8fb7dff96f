"""Collects a person's costliest moves, and shows them after each game."""

import time
from collections.abc import Callable, Sequence
from heapq import nlargest
from pathlib import Path
from typing import Any

import platformdirs

from screenbot.coaching.pictures import review_png, side_by_side
from screenbot.core.errors import ScreenbotError
from screenbot.core.profile import Profile
from screenbot.core.stages import Critic, Moment, NoBoard, Phase, Verdict
from screenbot.storage.files import check_writable, unused_path, write_atomically

SHOWN, KEPT = 3, 8  # more are kept, since a verdict can be taken back
NO_MISTAKE = "No move of that game was much worse than the advice."


def reviews_folder(chosen: Path | None) -> Path:
    if chosen is not None:
        check_writable(unused_path(chosen, "review", ".png"), overwrite=False)
    return chosen or platformdirs.user_cache_path("screenbot", appauthor=False) / "reviews"


class Review:
    """An observer of a pilot that advises. `close` reviews a game that has not ended."""

    def __init__(
        self, critic: Callable[[], Critic[Any]], folder: Path, say: Callable[[str], None]
    ) -> None:
        self.games: list[dict[str, Any]] = []
        """Each review so far, as JSON."""
        self._new_critic, self._folder, self._say = critic, folder, say
        self._critic = critic()
        self._verdicts: dict[int, tuple[Verdict, Profile]] = {}
        self._first: int | None = None
        """The number of this game's first move."""

    def __call__(self, moment: Moment) -> None:
        status, verdict = moment.status, None
        if moment.life_ended and status.phase is Phase.LOST:
            verdict = self._critic.lost()
        elif moment.frame and not isinstance(moment.seen, NoBoard):
            verdict = self._critic.watch(moment.seen, status.plan, moment.frame)
        if verdict:
            self._first = min(self._first or verdict.move, verdict.move)
            self._verdicts[verdict.move] = verdict, moment.profile
            self._verdicts = {each[0].move: each for each in self._costliest(KEPT)}
        if moment.life_ended:
            self.close()

    def close(self) -> None:
        if self._first is not None:
            self._report(self._costliest(SHOWN), self._first - 1)
        self._critic, self._verdicts, self._first = self._new_critic(), {}, None

    def _costliest(self, count: int) -> list[tuple[Verdict, Profile]]:
        mistakes = (each for each in self._verdicts.values() if each[0].cost > 0)
        return nlargest(count, mistakes, key=lambda each: each[0].cost)

    def _report(self, mistakes: Sequence[tuple[Verdict, Profile]], before: int) -> None:
        moves, titles = [], []
        self._say("The costliest moves of that game:" if mistakes else NO_MISTAKE)
        for verdict, _ in mistakes:
            number, better = verdict.move - before, verdict.better
            titles.append(f"Move {number}: {verdict.reason}. Better: {better.text}.")
            self._say("\n".join(["", titles[-1], *side_by_side(verdict)]))
            facts = {"number": number, "cost": verdict.cost, "reason": verdict.reason}
            moves.append(facts | {"played": verdict.played, "better": better.move})
        path = self._save(mistakes, titles) if mistakes else None
        self.games.append({"moves": moves, "picture": path and str(path)})

    def _save(self, mistakes: Sequence[tuple[Verdict, Profile]], titles: list[str]) -> Path | None:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{mistakes[0][1].game}"
        path = unused_path(self._folder, name, ".png")
        try:
            write_atomically(path, [review_png(mistakes, titles)])
        except ScreenbotError as error:
            self._say(f"The pictures were not saved. {error}")
            return None
        self._say(f"\nTheir pictures are in {path}")
        return path
