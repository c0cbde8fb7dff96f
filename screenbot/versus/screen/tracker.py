"""From frames to sightings."""

from screenbot.devices import Frame
from screenbot.stages import NoBoard
from screenbot.versus.screen.follower import Follower
from screenbot.versus.screen.profile import GameRules, Looks, VersusProfile
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.vision import ground
from screenbot.vision.ink import Ground

OTHER_PICTURE = NoBoard("The board's background is not showing.")


class VersusTracker:
    def __init__(self, profile: VersusProfile) -> None:
        self._grid = grid = profile.grid
        self._hollow = profile.looks.hollow
        samples = ground.from_text(profile.looks.ground, grid.cols, grid.rows)
        self._ground = None if samples is None else Ground(samples)
        self._ground_text = "" if samples is None else profile.looks.ground
        self._follower = Follower(grid.cols, grid.rows, profile.rules.wrap)

    def read(self, frame: Frame) -> VersusSighting | NoBoard:
        samples = ground.sample(frame, self._grid, rims=self._hollow)
        if self._ground is None:
            self._ground = Ground(ground.bare(samples))
            self._ground_text = ground.to_text(self._ground.samples)
        ink = self._ground.ink(samples, len(self._follower.seen.board.blocked()))
        return self._follower.read(ink) if ink else OTHER_PICTURE

    def taught(self, profile: VersusProfile) -> VersusProfile:
        rules = GameRules(wrap=self._follower.seen.rules.wrap)
        return profile.changed(
            rules=rules, looks=Looks(hollow=self._hollow, ground=self._ground_text)
        )
