"""A session, put into words."""

from collections.abc import Mapping

from screenbot.core.profile import Restart
from screenbot.core.stages import Moment, NoBoard, Phase
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard

SCORES_SHOWN = 20
LABELS = {"t_spins": "T-spins", "back_to_backs": "back-to-backs", "pieces_per_s": "pieces/s"}
PHASES = {
    Phase.WAITING: "Waiting for the game to begin.",
    Phase.PLAYING: "Playing.",
    Phase.PAUSED: "Waiting: the game is paused, or its picture is frozen.",
    Phase.LOST: "Waiting for the next game.",
    Phase.WON: "Waiting for the next game.",
}
WATCHING = "Watching you play. No key is sent."
DEAF = (
    "Waiting: the game does not answer the keys. Something else on its page may have the focus. "
    "Click on the board."
)
ENDINGS = {
    Ending.SECONDS: "The time is up.",
    Ending.GAMES: "The games are played.",
    Ending.CORNER: "Stopped: the pointer is in a corner of the screen.",
    Ending.STOPPED: "Stopped.",
}


def situation(moment: Moment) -> str:
    if isinstance(moment.seen, NoBoard):
        return f"Waiting: no board, since {moment.seen.reason.rstrip('.')}."
    if moment.obstacle is not None:
        return f"Waiting: {moment.obstacle.rstrip('.')}."
    if moment.status.is_deaf:
        return DEAF
    if moment.status.is_watching and moment.status.phase is Phase.PLAYING:
        return WATCHING
    return PHASES[moment.status.phase]


def restart_flag(restart: Restart) -> str:
    click = ["click={:.0f},{:.0f}".format(*restart.click)] if restart.click else []
    return ",".join([*click, *restart.keys])


def reaction(scoreboard: Scoreboard) -> str:
    median, worst = (scoreboard.reactions.percentile_ms(n) for n in (50, 99))
    return "none yet" if median is None else f"{median:g} ms median, {worst:g} ms at p99"


def label(name: str) -> str:
    """From a name in the JSON."""
    return LABELS.get(name, name)


def figures(values: Mapping[str, object]) -> str:
    shown = {n: "".join(v) or None if isinstance(v, list) else v for n, v in values.items()}
    return "   ".join(f"{label(n)} {'none' if v is None else v}" for n, v in shown.items())


def summary(scoreboard: Scoreboard, ending: Ending) -> str:
    scores = [
        f"{life.score}{' (won)' if life.ending is Phase.WON else ''}" for life in scoreboard.lives
    ]
    earlier = "..., " if len(scores) > SCORES_SHOWN else ""
    rows: dict[str, object] = {
        "Best score": scoreboard.best,
        "Scores": f"{earlier}{', '.join(scores[-SCORES_SHOWN:]) or 'none was seen'}",
    }
    if scoreboard.is_watching:
        rows["Keys sent"] = "none: it only watched"
    else:
        rows["Missed keys"] = scoreboard.missed_keys
        rows |= {label(name).capitalize(): count for name, count in scoreboard.counts.items()}
        rows["Reaction"] = reaction(scoreboard)
    rows["Time"] = f"{scoreboard.seconds:.0f} s"
    return "\n".join([ENDINGS[ending], *(f"{name:12} {value}" for name, value in rows.items())])
