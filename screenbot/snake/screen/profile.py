"""What a profile knows about one Snake game."""

from typing import Annotated

from pydantic import Field

from screenbot.core.profile import Profile, Table

Colours = tuple[Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")], ...]


class GameRules(Table):
    wrap: bool | None = Field(default=None, description="Whether it is safe to cross an edge")
    growth: int | None = Field(default=None, ge=0, le=100, description="The cells that a meal adds")
    tail_follows: bool | None = Field(
        default=None, description="Whether the head may enter the cell that the tail is leaving"
    )
    harmful: Colours = Field(
        default=(), description="Things that look like food, but kill or shrink"
    )


class Timing(Table):
    tick_ms: float | None = Field(
        default=None, gt=0, description="One step, at the start of a game"
    )
    lag_ticks: float | None = Field(
        default=None, ge=-1, le=3, description="How far the picture is behind the game's logic"
    )
    latency_ms: float | None = Field(
        default=None, ge=0, le=1000, description="The further delay from a key to its effect"
    )
    hold_keys: bool = Field(
        default=False, description="Hold each key until it acts, as a tap is missed"
    )


class Looks(Table):
    head: Colours = Field(
        default=(), description="Colours are #rrggbb, and more are learnt in play"
    )
    body: Colours = ()
    food: Colours = ()
    wall: Colours = ()
    obstacle: Colours = Field(
        default=(), description="Lone blocks, which are tried if food runs out"
    )
    head_cover: float = Field(
        default=1.0, gt=0, le=1, description="The share of its cell that the head's colour fills"
    )
    head_mass: float = Field(
        default=1.0, ge=1, le=255, description="Its mean contrast with the ground. 1 is unknown"
    )
    head_bulk: float = Field(
        default=1.0, gt=0, le=1, description="That contrast, as a share of the neck's"
    )
    smooth: bool = Field(default=False, description="Whether the snake slides from cell to cell")
    hollow: bool = Field(
        default=False, description="Whether the snake shows only at the rims of cells"
    )
    ground: str = Field(
        default="",
        description="The empty board, as a PNG in base64. Remove it to have it learnt again",
    )


class SnakeProfile(Profile):
    game: str = "snake"
    rules: GameRules = GameRules()
    timing: Timing = Timing()
    looks: Looks = Looks()
