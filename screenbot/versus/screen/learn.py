"""Learns the empty board from frames in which nobody need be playing."""

from collections.abc import Sequence
from statistics import median

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.snake.screen.lattice import blobs, bounds
from screenbot.stages import Correction
from screenbot.versus.screen.follower import Follower
from screenbot.versus.screen.profile import Looks, VersusProfile
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision import ground
from screenbot.vision.ink import Ground

GROUNDS_TRIED = 3  # from different frames, since some may show a menu
ENOUGH_STEPS = 2
WRITING_MASS = 0.6  # writing has less than this share of the ink of a snake's cell
MOST_FOOD_PER_SNAKE = 3


def learn(
    frames: Sequence[Frame], profile: VersusProfile, corrections: Sequence[Correction] = ()
) -> VersusProfile:
    """`profile` with the empty board on which the frames show most of a game of several snakes."""
    for hollow in (False, True) if frames else ():
        clip = [ground.sample(frame, profile.grid, rims=hollow) for frame in frames]
        tried = clip[:: -max(1, len(clip) // GROUNDS_TRIED)][:GROUNDS_TRIED]
        grounds = [_with_writing(Ground(ground.bare(samples)), clip) for samples in tried]
        evidence = [_evidence(empty, clip) for empty in grounds]
        if max(evidence) >= ENOUGH_STEPS:
            empty = grounds[evidence.index(max(evidence))]
            for correction in corrections:
                if ink := empty.ink(ground.sample(correction.frame, profile.grid, rims=hollow)):
                    empty.absorb(ink, [correction.cell])
            return profile.changed(looks=Looks(hollow=hollow, ground=ground.to_text(empty.samples)))
    raise Unsure(
        "The board does not show several snakes, each in a colour of its own. "
        "Start a game, and check the board's box and its columns and rows."
    )


def _with_writing(empty: Ground, clip: Sequence[Image]) -> Ground:
    """Faint cells that touch, and are always there, are a score or a logo."""
    inks = [ink for ink in map(empty.ink, clip) if ink and ink.lit]
    if inks:
        last = inks[-1]
        faint = WRITING_MASS * median(map(last.mass, last.lit))
        still = set.intersection(*(ink.lit for ink in inks))
        for blob in blobs(still):
            if len(blob) > 1:
                empty.absorb(last, [cell for cell in blob if last.mass(cell) < faint])
    return empty


def _evidence(empty: Ground, clip: Sequence[Image]) -> int:
    """The steps in which two snakes or more slid on. A line-up that waits to start is enough."""
    cols, rows = clip[0].shape[:2]
    follower, steps, last = Follower(cols, rows, wrap=False), 0, None
    for ink in filter(None, map(empty.ink, clip)):
        seen = follower.read(ink)
        if last and seen is not last and seen.game == last.game and len(seen.moves) > 1:
            steps += seen.steps == 1  # on too fine a grid, every step looks like several
        last = seen
    return max(steps, ENOUGH_STEPS if last and _is_line_up(last) else 0)


def _is_line_up(seen: VersusSighting) -> bool:
    """Straight snakes of one length, and few enough things to be food."""
    snakes = seen.board.snakes
    straight = all(min(map(len, bounds(snake.body))) == 1 for snake in snakes)
    alike = len({len(snake.body) for snake in snakes}) == 1
    sparse = len(seen.board.food) <= MOST_FOOD_PER_SNAKE * len(snakes)
    return straight and alike and sparse and len(snakes) > 1
