"""Learns the empty board from frames in which nobody need be playing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from screenbot.core.devices import Frame, Image
from screenbot.core.errors import Unsure
from screenbot.core.stages import Correction
from screenbot.versus.screen.estimate import VersusEstimate
from screenbot.versus.screen.profile import Looks, VersusProfile
from screenbot.versus.screen.tracker import VersusTracker
from screenbot.vision.empty_board import bare
from screenbot.vision.samples import sample, to_text

GROUNDS_TRIED = 3  # from different frames, since some may show a menu
ENOUGH_EVIDENCE = 4  # two steps of two snakes


def learn(
    frames: Sequence[Frame], profile: VersusProfile, corrections: Sequence[Correction] = ()
) -> VersusProfile:
    """`profile` with the empty board on which the frames show most of a game of several snakes."""
    readings = [each for hollow in (False, True) for each in _readings(frames, profile, hollow)]
    if max((evidence for evidence, _, _ in readings), default=0) < ENOUGH_EVIDENCE:
        raise Unsure(
            "The board does not show several snakes, each in a colour of its own. "
            "Start a game, and check the board's box and its columns and rows."
        )
    _, hollow, empty = max(readings, key=lambda reading: reading[0])
    for told in corrections:
        empty[told.cell] = sample(told.frame, profile.grid, rims=hollow)[told.cell]
    return profile.changed(looks=Looks(hollow=hollow, ground=to_text(empty)))


def _readings(
    frames: Sequence[Frame], profile: VersusProfile, hollow: bool
) -> Iterator[tuple[int, bool, Image]]:
    """Empty boards, each with the steps of snakes that slid together on it."""
    clip = [sample(frame, profile.grid, rims=hollow) for frame in frames]
    for empty in map(bare, clip[:: -max(1, len(clip) // GROUNDS_TRIED)][:GROUNDS_TRIED]):
        tracker = VersusTracker(profile.changed(looks=Looks(hollow=hollow, ground=to_text(empty))))
        distinct = dict.fromkeys(map(tracker.read_samples, clip))
        read = [seen for seen in distinct if isinstance(seen, VersusEstimate)]
        # On too fine a grid, every step looks like several.
        steps = [b for a, b in pairwise(read) if a.game == b.game and b.steps == 1]
        evidence = sum(len(seen.moves) for seen in steps if len(seen.moves) > 1)
        # A line-up that waits to start is enough.
        yield max(evidence, ENOUGH_EVIDENCE * any(s.is_line_up for s in read[-1:])), hollow, empty
