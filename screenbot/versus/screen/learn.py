"""Learns the empty board from frames in which nobody need be playing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.snake.screen.lattice import bounds
from screenbot.stages import Correction
from screenbot.versus.screen.follower import Follower
from screenbot.versus.screen.profile import Looks, VersusProfile
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision import ground
from screenbot.vision.ink import Ground

GROUNDS_TRIED = 3  # from different frames, since some may show a menu
ENOUGH_EVIDENCE = 4  # two steps of two snakes
MOST_FOOD_PER_SNAKE = 3


@dataclass(frozen=True, slots=True)
class _Reading:
    hollow: bool
    empty: Ground
    evidence: int


def learn(
    frames: Sequence[Frame], profile: VersusProfile, corrections: Sequence[Correction] = ()
) -> VersusProfile:
    """`profile` with the empty board on which the frames show most of a game of several snakes."""
    readings = [
        reading for hollow in (False, True) for reading in _readings(frames, profile, hollow)
    ]
    best = max(readings, key=lambda reading: reading.evidence, default=None)
    if best is None or best.evidence < ENOUGH_EVIDENCE:
        raise Unsure(
            "The board does not show several snakes, each in a colour of its own. "
            "Start a game, and check the board's box and its columns and rows."
        )
    for correction in corrections:
        if ink := best.empty.ink(ground.sample(correction.frame, profile.grid, rims=best.hollow)):
            best.empty.absorb(ink, [correction.cell])
    looks = Looks(hollow=best.hollow, ground=ground.to_text(best.empty.samples))
    return profile.changed(looks=looks)


def _readings(frames: Sequence[Frame], profile: VersusProfile, hollow: bool) -> Iterator[_Reading]:
    clip = [ground.sample(frame, profile.grid, rims=hollow) for frame in frames]
    for samples in clip[:: -max(1, len(clip) // GROUNDS_TRIED)][:GROUNDS_TRIED]:
        empty = Ground(ground.bare(samples))
        yield _Reading(hollow, empty, _evidence(empty, clip))


def _evidence(empty: Ground, clip: Sequence[Image]) -> int:
    """The steps of snakes that slid on together. A line-up that waits to start is enough."""
    cols, rows = clip[0].shape[:2]
    follower, steps, last = Follower(cols, rows, wrap=False), 0, None
    for ink in filter(None, map(empty.ink, clip)):
        seen = follower.read(ink)
        # On too fine a grid, every step looks like several.
        if last and seen is not last and seen.game == last.game and seen.steps == 1:
            steps += len(seen.moves) if len(seen.moves) > 1 else 0
        last = seen
    return max(steps, ENOUGH_EVIDENCE if last and _is_line_up(last) else 0)


def _is_line_up(seen: VersusSighting) -> bool:
    """Straight snakes of one length, and few enough things to be food."""
    snakes = seen.board.snakes
    straight = all(min(map(len, bounds(snake.body))) == 1 for snake in snakes)
    alike = len({len(snake.body) for snake in snakes}) == 1
    sparse = len(seen.board.food) <= MOST_FOOD_PER_SNAKE * len(snakes)
    return straight and alike and sparse and len(snakes) > 1
