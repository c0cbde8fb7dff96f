"""What a profile knows about a game of several snakes. Colours are found afresh in each game."""

from pydantic import Field

from screenbot.core.profile import Profile, Table


class GameRules(Table):
    """Where the game differs from the standard rules."""

    wrap: bool = Field(default=False, description="Whether snakes come back at the opposite edge")


class Timing(Table):
    """How fast the game runs, and how it takes keys."""

    tick_ms: float | None = Field(default=None, gt=0, description="One step of the snakes")
    hold_keys: bool = Field(
        default=False, description="Hold each key until it acts, as a tap is missed"
    )


class Looks(Table):
    """How the board is drawn."""

    hollow: bool = Field(default=False, description="Whether snakes show only at the rims of cells")
    ground: str = Field(
        default="",
        description="The empty board, as a PNG in base64. Remove it to have it learnt again",
    )


class VersusProfile(Profile):
    """All that is saved about one game of several snakes."""

    game: str = "versus"
    rules: GameRules = GameRules()
    timing: Timing = Timing()
    looks: Looks = Looks()
