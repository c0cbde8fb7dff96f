"""From frames to sightings. When the ground changes for good, it is learnt again.

A crash, its sparks and the menu after it can pass for steps, and teach false looks. So each new
snake is read with the looks as they were after the last long run of clean steps.
"""

from screenbot.devices import Frame, Image
from screenbot.snake.screen.follower import OTHER_PICTURE, Follower
from screenbot.snake.screen.profile import Looks, SnakeProfile
from screenbot.snake.screen.sighting import SnakeSighting
from screenbot.stages import NoBoard
from screenbot.vision import ground
from screenbot.vision.ink import Ground

CONVINCING_STEPS = 2
SOUND_RUN = 8


class SnakeTracker:
    def __init__(self, profile: SnakeProfile) -> None:
        self._grid, self._looks = profile.grid, profile.looks
        samples = ground.from_text(profile.looks.ground, self._grid.cols, self._grid.rows)
        self._follower = None if samples is None else Follower(samples, profile.looks)
        self._challenger: Follower | None = None
        self._sound: tuple[Image, Looks] | None = None
        if samples is not None and profile.looks.head:
            self._sound = samples, profile.looks
        self._is_doubtful = False
        """Whether anything may have been learnt since then."""
        self._saved = None if self._follower is None else _version(self._follower)
        self._ground_text = profile.looks.ground

    def read(self, frame: Frame) -> SnakeSighting | NoBoard:
        samples = ground.sample(frame, self._grid, rims=self._looks.hollow)
        seen = self._follower.read(samples) if self._follower else OTHER_PICTURE
        if isinstance(seen, NoBoard):
            return self._challenge(samples) or seen
        self._challenger = None
        if self._is_doubtful and self._sound and not seen.has_moved:
            self._follower, self._is_doubtful = Follower(*self._sound), False
            return self._follower.read(samples)
        if seen.entered and self._follower:
            self._note_step(self._follower)
        return seen

    def _note_step(self, follower: Follower) -> None:
        self._is_doubtful = not follower.clean_run or follower.clean_run % SOUND_RUN > 0
        if not self._is_doubtful:
            self._sound = follower.ground.samples.copy(), follower.looks

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        follower = self._follower
        if follower is None:
            return profile
        if self._saved != _version(follower):
            self._saved = _version(follower)
            self._ground_text = ground.to_text(follower.ground.samples)
        return profile.changed(
            looks=follower.looks.model_copy(update={"ground": self._ground_text})
        )

    def _challenge(self, samples: Image) -> SnakeSighting | None:
        """Read the frame as a board of another colour, and believe that once a snake moves on it.

        A ground on which no snake has ever moved may have been a menu, and gives way at once.
        """
        seen = self._challenger.read(samples) if self._challenger else OTHER_PICTURE
        if self._challenger is None or seen is OTHER_PICTURE:
            latest = self._follower.looks if self._follower else self._looks
            looks = self._sound[1] if self._sound else latest
            self._challenger = Follower(ground.bare(samples), looks)
            seen = self._challenger.read(samples)
        proven = self._sound or (self._follower is not None and self._follower.steps)
        if isinstance(seen, NoBoard) or (proven and self._challenger.clean_run < CONVINCING_STEPS):
            return None
        self._follower, self._challenger = self._challenger, None
        return seen


def _version(follower: Follower) -> tuple[Ground, int]:
    return follower.ground, len(follower.ground.decor)
