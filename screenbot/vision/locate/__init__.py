"""Finding a board, its columns and its rows in pictures of a whole screen."""

from screenbot.vision.locate.blobs import Blob, changes_between
from screenbot.vision.locate.candidate import NO_CELLS, Candidate
from screenbot.vision.locate.evidence import Evidence, frames_in_play
from screenbot.vision.locate.matching import is_in_place, place_of
from screenbot.vision.locate.priors import Sizes
from screenbot.vision.locate.refine import refine
from screenbot.vision.locate.search import find_boards

__all__ = [
    "NO_CELLS",
    "Blob",
    "Candidate",
    "Evidence",
    "Sizes",
    "changes_between",
    "find_boards",
    "frames_in_play",
    "is_in_place",
    "place_of",
    "refine",
]
