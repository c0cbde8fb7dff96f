"""What a game is played for."""

from collections.abc import Mapping

from screenbot.core.errors import BadInput, suggestion

SURVIVE, SPRINT, DIG = "survive", "sprint", "dig"


def solver_for(goal: str, goals: Mapping[str, str], game: str, chosen: str | None = None) -> str:
    """`chosen`, or else the one that `goals` names."""
    if goal not in goals:
        cure = suggestion(goal, goals, f"Choose from: {', '.join(goals)}.")
        raise BadInput(f"{game} has no goal called {goal!r}. {cure}")
    return goals[goal] if chosen is None else chosen
