"""Runs saved frames past the coach, as if the person were playing now."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from screenbot.coaching.review import Review
from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput
from screenbot.core.stages import Moment, PilotOptions
from screenbot.games import game_of
from screenbot.loop.scoreboard import Scoreboard
from screenbot.playback.replay import SECONDS_A_SCREENSHOT, Reading

AFTERWARDS = 10.0  # seconds for which the last frame is taken to stay, so that an ending shows


def reviewed(
    readings: Iterable[Reading], solver: str, folder: Path, say: Callable[[str], None]
) -> list[dict[str, Any]]:
    """Each game's review, as JSON. It is also said, with its pictures."""
    shown = (reading for reading in readings if reading.frame)
    if (last := next(shown, None)) is None:
        return []
    game = game_of(last.profile.game)
    if not (game.coach and game.critic):
        raise BadInput(f"Moves of {game.kind} cannot be judged. --review is for snake and tetris.")
    pilot, review = game.coach(last.profile, PilotOptions(solver)), Review(game.critic, folder, say)
    scoreboard = Scoreboard(game.kind)

    def turn(reading: Reading, frame: Frame | None, captured: float, now: float) -> None:
        was_alive = scoreboard.alive
        pilot.step(reading.seen, captured, now)
        scoreboard.note(status := pilot.status)
        has_ended = was_alive and not scoreboard.alive
        review(Moment(now, reading.profile, frame, reading.seen, status, life_ended=has_ended))

    time = _time_of(last, 0.0)
    turn(last, last.frame, time, time)
    for reading in shown:
        before, time = time, _time_of(reading, time)
        turn(last, None, before, time)
        turn(reading, reading.frame, time, time)
        last = reading
    turn(last, None, time, time + AFTERWARDS)
    review.close()
    if not review.games:
        say("No move was seen. Give a recording or a video of a game in play.")
    return review.games


def _time_of(reading: Reading, before: float) -> float:
    time = reading.frame.time if reading.frame else None
    return before + SECONDS_A_SCREENSHOT if time is None else time
