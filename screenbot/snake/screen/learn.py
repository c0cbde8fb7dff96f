"""Learning how a Snake game looks from frames in which nobody need be playing."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.geometry import Cell
from screenbot.snake.screen.follower import Follower
from screenbot.snake.screen.profile import Looks, SnakeProfile
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.stages import Correction, Mark
from screenbot.vision import ground
from screenbot.vision.ink import Ground, Ink
from screenbot.vision.palette import Palette, gap

MOST_SCENES = 3
MEDIAN_FRAMES = 9
ENOUGH_STEPS = 2
CLEAN_SHARE = 0.5  # in most steps of a snake, nothing else appears
MOST_THINGS_AT_REST = 12
MOST_CHANGES_AT_REST = 4
SMALLEST_SIDE = 4


def learn(
    frames: Sequence[Frame], profile: SnakeProfile, corrections: Sequence[Correction] = ()
) -> SnakeProfile:
    """`profile` with the looks that the frames show. Raises `Unsure` if they show no Snake."""
    grid = profile.grid
    if min(grid.cols, grid.rows) < SMALLEST_SIDE:
        raise Unsure(f"A {grid.cols}x{grid.rows} board is too small for Snake. Check --grid.")
    if not frames:
        raise Unsure("There are no frames to learn from. Give a few seconds of a game in play.")
    clip = [ground.sample(frame, grid) for frame in frames]
    solid, hollow = (profile.looks.model_copy(update={"hollow": rim}) for rim in (False, True))
    follower = _watch(clip, solid)
    if follower is None:
        rims = [ground.sample(frame, grid, rims=True) for frame in frames]
        follower = _watch(rims, hollow, hollow_in=clip)
    if follower is None:
        only_food = len(_lit_at_rest(clip[-1])) == 1 < len(_lit_at_rest(rims[-1]))
        clip, looks = (rims, hollow) if only_food else (clip, solid)
        follower = _at_rest(clip, looks, trusted=bool(corrections))
    looks = follower.looks
    for correction in corrections:
        looks = _corrected(looks, follower.ground, correction, profile)
    wrap = True if follower.wraps and profile.rules.wrap is None else profile.rules.wrap
    return profile.changed(
        looks=looks.model_copy(update={"ground": ground.to_text(follower.ground.samples)}),
        rules=profile.rules.model_copy(update={"wrap": wrap}),
    )


def _scenes(clip: Sequence[Image]) -> list[list[Image]]:
    """The frames grouped by their ground, since menus and reloads come between games."""
    scenes: list[list[Image]] = []
    colours: list[ArrayLike] = []
    for samples in clip:
        colour = np.median(ground.mean_colours(samples).reshape(-1, 3), axis=0)
        same = (i for i, known in enumerate(colours) if gap(colour, known) <= ground.FAINTEST / 2)
        if (index := next(same, None)) is None:
            colours.append(colour)
            scenes.append([samples])
        else:
            scenes[index].append(samples)
    return scenes


def _empty_board(scene: Sequence[Image]) -> Image:
    return ground.empty_board(scene[:: math.ceil(len(scene) / MEDIAN_FRAMES)])


def _watch(clip: Sequence[Image], looks: Looks, hollow_in: Sequence[Image] = ()) -> Follower | None:
    """The follower that saw most of a snake, if any saw one move."""
    followers = []
    for scene in sorted(_scenes(clip), key=len, reverse=True)[:MOST_SCENES]:
        if len(scene) > ENOUGH_STEPS:
            first = _run(Follower(_empty_board(scene), looks), clip)
            # A second viewing reads the first frames too, now that the looks are known.
            if first.steps:
                followers.append(_run(Follower(first.ground.samples, first.looks), clip))
    best = max(followers, key=lambda follower: follower.clean_steps, default=None)
    if best is None or best.clean_steps < max(ENOUGH_STEPS, CLEAN_SHARE * best.steps):
        return None
    # Rims also light up when the grid is wrong, but then so do the insides of cells.
    if hollow_in and _changing_cells(hollow_in) > best.steps / 2 + MOST_CHANGES_AT_REST:
        return None
    return best


def _run(follower: Follower, clip: Sequence[Image]) -> Follower:
    for samples in clip:
        follower.read(samples)
    return follower


def _changing_cells(clip: Sequence[Image]) -> int:
    stack = np.stack(clip)
    moved = gap(stack.max(axis=0), stack.min(axis=0)) > ground.FAINTEST
    return int((moved.sum(axis=-1) >= ground.FEWEST_POINTS).sum())


def _at_rest(clip: Sequence[Image], looks: Looks, *, trusted: bool) -> Follower:
    """A follower for a game that waits for its first key: a short snake, and food."""
    scene = next(scene for scene in _scenes(clip) if scene[-1] is clip[-1])
    follower = Follower(ground.bare(clip[-1]), looks)
    seen = follower.read(clip[-1])
    if trusted:
        return follower
    if _changing_cells(scene) > MOST_CHANGES_AT_REST:
        raise Unsure(
            "Things change on the board, but nothing moves from cell to cell like a snake. "
            "Start a game, and check the board's box and its columns and rows."
        )
    ink = follower.ground.ink(clip[-1])
    if ink is None or not isinstance(seen, SnakeSighting) or not _is_a_start(seen, ink):
        raise Unsure(
            "Nothing moves on the board, and it does not show a short snake and its food. "
            "Close any menu and start a game."
        )
    if not any(map(ink.is_centred, seen.body)):
        raise Unsure(
            "Nothing moves on the board, and what is on it does not sit in the cells. "
            "Start a game, and check the board's box and its columns and rows."
        )
    return follower


def _is_a_start(seen: SnakeSighting, ink: Ink) -> bool:
    """Among much writing, as on a menu, a word can pass for a snake. So that must be solid."""
    unexplained = ink.lit.difference(seen.body, seen.food, seen.walls)
    plain = len(unexplained) <= MOST_THINGS_AT_REST or any(map(ink.is_bold, seen.body))
    return plain and 0 < len(seen.food) <= MOST_THINGS_AT_REST


def _lit_at_rest(samples: Image) -> set[Cell]:
    ink = Ground(ground.bare(samples)).ink(samples)
    return ink.lit if ink else set()


def _corrected(looks: Looks, empty: Ground, correction: Correction, profile: SnakeProfile) -> Looks:
    """The looks after a person's word on one cell, which may also change the ground."""
    cell = correction.cell
    ink = empty.ink(ground.sample(correction.frame, profile.grid, rims=looks.hollow))
    if ink is None or cell not in ink.lit:
        return looks
    if correction.mark is Mark.EMPTY:
        empty.absorb(ink, [cell])
        return looks
    fields = {Mark.MOVER: "head", Mark.BODY: "body", Mark.FOOD: "food", Mark.SOLID: "wall"}
    colour = ink.main_colour(cell) if correction.mark is Mark.MOVER else ink.colour(cell)
    update = {}
    for mark, name in fields.items():
        palette = Palette(getattr(looks, name))
        if mark is correction.mark:
            palette.add(colour)
        elif {mark, correction.mark} != {Mark.MOVER, Mark.BODY}:
            palette.discard(colour)
        update[name] = palette.as_hex()
    return looks.model_copy(update=update)
