"""From frames to sightings, and the learning of the empty board that this needs."""

from collections.abc import Sequence

from screenbot.devices import Frame, Image
from screenbot.errors import Unsure
from screenbot.snake.screen.lattice import bounds
from screenbot.stages import Correction, NoBoard
from screenbot.versus.screen.follower import Follower
from screenbot.versus.screen.profile import GameRules, Looks, VersusProfile
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision import ground
from screenbot.vision.ink import Ground

OTHER_PICTURE = NoBoard("The board's background is not showing.")
GROUNDS_TRIED = 3
ENOUGH_STEPS = 2


class VersusTracker:
    def __init__(self, profile: VersusProfile) -> None:
        self._grid = grid = profile.grid
        samples = ground.from_text(profile.looks.ground, grid.cols, grid.rows)
        self._ground = None if samples is None else Ground(samples)
        self._ground_text = "" if samples is None else profile.looks.ground
        self._follower = Follower(grid.cols, grid.rows, profile.rules.wrap)

    def read(self, frame: Frame) -> VersusSighting | NoBoard:
        samples = ground.sample(frame, self._grid)
        if self._ground is None:
            self._ground = Ground(ground.bare(samples))
            self._ground_text = ground.to_text(self._ground.samples)
        ink = self._ground.ink(samples, len(self._follower.seen.board.blocked()))
        return self._follower.read(ink) if ink else OTHER_PICTURE

    def taught(self, profile: VersusProfile) -> VersusProfile:
        rules = GameRules(wrap=self._follower.seen.rules.wrap)
        return profile.changed(rules=rules, looks=Looks(ground=self._ground_text))


def learn(
    frames: Sequence[Frame], profile: VersusProfile, corrections: Sequence[Correction] = ()
) -> VersusProfile:
    """`profile` with the empty board on which the frames show most of a game of several snakes."""
    clip = [ground.sample(frame, profile.grid) for frame in frames]
    tried = clip[:: -max(1, len(clip) // GROUNDS_TRIED)][:GROUNDS_TRIED]  # some may show a menu
    grounds = [Ground(ground.bare(samples)) for samples in tried]
    evidence = [_evidence(empty, clip) for empty in grounds]
    if not grounds or (max(evidence) < ENOUGH_STEPS and not corrections):
        raise Unsure(
            "The board does not show several snakes, each in a colour of its own. "
            "Start a game, and check the board's box and its columns and rows."
        )
    empty = grounds[evidence.index(max(evidence))]
    for correction in corrections:
        if ink := empty.ink(ground.sample(correction.frame, profile.grid)):
            empty.absorb(ink, [correction.cell])
    return profile.changed(looks=Looks(ground=ground.to_text(empty.samples)))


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
    return straight and alike and len(snakes) > 1 and len(seen.board.food) <= 3 * len(snakes)
