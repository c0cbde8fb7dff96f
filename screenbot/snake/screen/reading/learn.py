"""Learning how a Snake game looks, by finding the reading of a clip that the tracker can follow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import Unsure
from screenbot.core.stages import Correction, Mark
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.profile import Looks, SnakeProfile
from screenbot.snake.screen.reading.still import NO_SNAKE, shows_bent_snake, still_snake
from screenbot.snake.screen.reading.things import Kind
from screenbot.snake.screen.reading.tracker import SnakeTracker
from screenbot.snake.screen.torus import crosses_edge, spans
from screenbot.vision.background import BackgroundModel
from screenbot.vision.empty_board import FAINTEST, bare, empty_board
from screenbot.vision.frames import is_lone_screenshot
from screenbot.vision.palette import OTHER_COLOUR, Palette, colour_gap, gap
from screenbot.vision.samples import from_text, mean_colours, sample, to_text

MOST_SCENES = 2
MEDIAN_FRAMES = 9
ENOUGH_STEPS = 2
CLEAN_MISFIT, CLEAN_SHARE = 3.0, 0.5  # most steps of a snake leave nothing unexplained
MOST_OFFSET = 0.75  # a snake that keeps to one side of its cells has smaller ones
MOST_ITEMS_AT_REST = 8
MOST_CHANGES_AT_REST = 4
SMALLEST_SIDE = 4
PALETTES = {Mark.MOVER: "head", Mark.BODY: "body", Mark.FOOD: "food", Mark.SOLID: "wall"}

Clip = Sequence[tuple[Image, float | None]]


@dataclass(frozen=True)
class _Reading:
    """What a tracker made of a clip."""

    profile: SnakeProfile
    estimates: list[SnakeEstimate]

    @property
    def offset(self) -> float:
        return float(np.median([seen.offset for seen in self.estimates] or [0]))

    @property
    def steps(self) -> list[tuple[SnakeEstimate, SnakeEstimate]]:
        pairs = pairwise(self.estimates)
        return [(a, b) for a, b in pairs if a.body[0] != b.body[0]]

    @property
    def clean_steps(self) -> int:
        """Steps of one cell that keep the length. On a wrong grid, few are."""
        return sum(
            b.misfit < CLEAN_MISFIT
            and b.path[1:2] == a.body[:1]
            and abs(len(b.body) - len(a.body)) <= 1
            for a, b in self.steps
            if b.moves
        )

    @property
    def wraps(self) -> bool:
        """Whether a step across an edge was borne out by the next. Food there can pass for one."""
        return any(len(b.moves) > 1 and crosses_edge(*b.path[1:3]) for _, b in self.steps)

    @property
    def is_convincing(self) -> bool:
        moves = sum(max(1, b.steps - a.steps) for a, b in self.steps)
        enough = self.clean_steps >= max(ENOUGH_STEPS, CLEAN_SHARE * moves)
        return enough and bool(self.profile.looks.head)


def learn(
    frames: Sequence[Frame], profile: SnakeProfile, corrections: Sequence[Correction] = ()
) -> SnakeProfile:
    """`profile` with the looks that the frames show. Raises `Unsure` if they show no Snake."""
    grid = profile.grid
    if min(grid.cols, grid.rows) < SMALLEST_SIDE:
        raise Unsure(f"A {grid.cols}x{grid.rows} board is too small for Snake. Check --grid.")
    if not frames:
        raise Unsure("There are no frames to learn from. Give a few seconds of a game in play.")
    if is_lone_screenshot(frames) and not corrections and shows_bent_snake(frames[0], grid):
        return _from_still(frames[0], profile)
    insides = [(sample(frame, grid), frame.time) for frame in frames]
    reading = _best_reading(insides, _with_looks(profile, hollow=False))
    if reading is None:
        rims = [(sample(frame, grid, rims=True), frame.time) for frame in frames]
        reading = _best_reading(rims, _with_looks(profile, hollow=True))
        # Rims also change when the grid is wrong, but then so do the insides of cells.
        if reading and _changing_cells(insides) > reading.clean_steps / 2 + MOST_CHANGES_AT_REST:
            reading = None
    if reading is None:
        try:
            profile = _at_rest(insides, rims, profile, trusted=bool(corrections))
        except Unsure:
            if not is_lone_screenshot(frames):
                raise
            profile = _from_still(frames[0], profile)
    else:
        wrap = True if reading.wraps and profile.rules.wrap is None else profile.rules.wrap
        profile = reading.profile.changed(
            rules=reading.profile.rules.model_copy(update={"wrap": wrap})
        )
    for correction in corrections:
        profile = profile.changed(looks=_corrected(profile, correction))
    return profile


def fits_cleanly(seen: SnakeEstimate) -> bool:
    """Whether the snake lies in its cells and explains the frame, as it cannot on a wrong grid."""
    return seen.misfit < CLEAN_MISFIT and seen.offset < MOST_OFFSET


def _with_looks(profile: SnakeProfile, **looks: object) -> SnakeProfile:
    return profile.changed(looks=profile.looks.model_copy(update=looks))


def _read(clip: Clip, profile: SnakeProfile) -> _Reading:
    tracker = SnakeTracker(profile)
    seen = [tracker.read_samples(samples, time) for samples, time in clip]
    return _Reading(tracker.taught(profile), [s for s in seen if isinstance(s, SnakeEstimate)])


def _best_reading(clip: Clip, profile: SnakeProfile) -> _Reading | None:
    readings = []
    for scene in sorted(_scenes(clip), key=len, reverse=True)[:MOST_SCENES]:
        if len(scene) > ENOUGH_STEPS:
            spread = [samples for samples, _ in scene[:: math.ceil(len(scene) / MEDIAN_FRAMES)]]
            first = _read(scene, _with_looks(profile, ground=to_text(empty_board(spread))))
            # A second viewing reads the first frames too, now that the looks are known.
            readings += [_read(scene, first.profile)] if first.profile.looks.head else []
    readings = [reading for reading in readings if reading.offset < MOST_OFFSET]
    convincing = (reading for reading in readings if reading.is_convincing)
    return max(convincing, key=lambda reading: reading.clean_steps, default=None)


def _scenes(clip: Clip) -> Iterator[Clip]:
    """The frames grouped by their background, since menus and reloads come between games."""
    colours = np.array([mean_colours(samples).reshape(-1, 3) for samples, _ in clip])
    left = np.ones(len(clip), bool)
    while left.any():
        scene = left & (np.median(gap(colours, colours[left][-1]), axis=1) <= FAINTEST / 2)
        left &= ~scene
        yield [clip[index] for index in np.flatnonzero(scene).tolist()]


def _changing_cells(clip: Clip) -> int:
    stack = np.stack([samples for samples, _ in clip])
    moved = gap(stack.max(axis=0), stack.min(axis=0)) > FAINTEST
    return int((moved.sum(axis=-1) > 2).sum())


def _at_rest(insides: Clip, rims: Clip, profile: SnakeProfile, *, trusted: bool) -> SnakeProfile:
    """The profile of a game that waits for its first key: a short straight snake, and food."""
    if not trusted and _changing_cells(next(_scenes(insides))) > MOST_CHANGES_AT_REST:
        raise Unsure(
            "Things change on the board, but nothing moves from cell to cell like a snake. "
            "Start a game, and check the board's box and its columns and rows."
        )
    readings = [
        _read(clip[-1:], _with_looks(profile, hollow=hollow, ground=to_text(bare(clip[-1][0]))))
        for hollow, clip in ((False, insides), (True, rims))
    ]
    for reading, clip in zip(readings, (insides, rims), strict=True):
        if reading.estimates and _is_a_start(reading.estimates[0], clip[-1][0]):
            return reading.profile
    if trusted:
        return readings[0].profile
    raise Unsure(
        "Nothing moves on the board, and its cells do not show a short snake and its food. "
        "Close any menu, start a game, and check the board's box and its columns and rows."
    )


def _from_still(frame: Frame, profile: SnakeProfile) -> SnakeProfile:
    snake = still_snake(frame, profile.grid)
    head, body = Palette(), Palette()
    for cell in snake.body:
        (head if cell == snake.body[0] else body).add(snake.drawn.colour(cell))
    ground = to_text(bare(sample(frame, profile.grid)))
    profile = profile.changed(looks=Looks(head=head.as_hex(), body=body.as_hex(), ground=ground))
    seen = SnakeTracker(profile).read(frame)
    if not isinstance(seen, SnakeEstimate) or seen.body != snake.body or not seen.food:
        raise Unsure(NO_SNAKE)
    return profile


def _is_a_start(seen: SnakeEstimate, samples: Image) -> bool:
    """A word on a menu can pass for a snake, but it does not sit in the middle of its cells."""
    drawn = BackgroundModel(bare(samples)).subtract(samples)
    items = sum(thing.kind is Kind.ITEM for thing in seen.things)
    # Food that touches an end of the snake passes for its head.
    ends = [drawn.colour(cell) for cell in (seen.body[0], seen.body[-1]) if cell in drawn.index]
    items += len(seen.body) > 2 and len(ends) == 2 and colour_gap(*ends) > OTHER_COLOUR
    crowded = len(drawn.cells) - len(seen.body) > 2 * MOST_ITEMS_AT_REST
    centred = seen.offset < (0.05 if crowded else 0.2)
    has_food = items > 0 or (crowded and len(seen.body) > 1)  # a hint may be covering it
    return centred and min(spans(seen.body)) == 1 and has_food and items <= MOST_ITEMS_AT_REST


def _corrected(profile: SnakeProfile, correction: Correction) -> Looks:
    """The looks after a person's word on one cell, which may also change the background."""
    looks, grid, cell = profile.looks, profile.grid, correction.cell
    background = BackgroundModel(from_text(looks.ground, grid.cols, grid.rows))
    drawn = background.subtract(sample(correction.frame, grid, rims=looks.hollow))
    if cell not in drawn.index:
        return looks
    if correction.mark is Mark.EMPTY:
        background.absorb(cell)
        return looks.model_copy(update={"ground": background.as_text()})
    update = {}
    for mark, name in PALETTES.items():
        palette = Palette(getattr(looks, name))
        if mark is correction.mark:
            palette.add(drawn.colour(cell))
        elif {mark, correction.mark} != {Mark.MOVER, Mark.BODY}:
            palette.discard(drawn.colour(cell), OTHER_COLOUR // 2)
        update[name] = palette.as_hex()
    return looks.model_copy(update=update)
