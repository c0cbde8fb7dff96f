"""A `TetrisAppearance` to and from the [looks] table of a profile."""

import base64

import numpy as np

from screenbot.core.devices import Image
from screenbot.tetris.screen.profile import GUESSED, Looks
from screenbot.tetris.screen.reading.appearance import NOISE, TetrisAppearance
from screenbot.tetris.screen.reading.colours import RIM_WEIGHT, SIDE, Floats, differences
from screenbot.tracking.odds import Odds

SAME_TILE = NOISE / 4
SAVED_VOTES = 3
TINT_WEIGHTS = np.repeat(np.array([1, RIM_WEIGHT], np.float32), 3)


def looks_of(appearance: TetrisAppearance, seek_panels: bool) -> Looks:
    patches = appearance.empty.reshape(-1, SIDE, SIDE, 3)
    numbers, tiles = np.full(len(patches), -1), list[str]()
    while (left := np.flatnonzero(numbers < 0)).size:
        tile = patches[left[0]]
        numbers[left[differences(patches[left], tile).mean(axis=-1) <= SAME_TILE]] = len(tiles)
        tiles.append(_tile_text(tile))
    words = [
        f"{n}{GUESSED * bool(g)}" for n, g in zip(numbers, appearance.guessed.flat, strict=True)
    ]
    cols = appearance.well.cols
    voted = sorted(
        zip(map(_tint_text, appearance.palette.tints), appearance.palette.votes, strict=True)
    )
    return Looks(
        blocks=tuple(text for text, votes in voted if votes > 0),
        ghosts=tuple(text for text, votes in voted if votes < 0),
        bold_ghost=appearance.bold_ghost.value > 0,
        contrast=round(appearance.contrast),
        footprint=tuple(map("".join, np.where(appearance.footprint, "#", ".").reshape(SIDE, SIDE))),
        seek_panels=seek_panels,
        empty_map=tuple(" ".join(words[n : n + cols]) for n in range(0, len(words), cols)),
        empty_tiles=tuple(tiles),
    )


def appearance_of(looks: Looks) -> TetrisAppearance:
    words = np.array([row.split() for row in looks.empty_map])
    tiles = np.stack([_tile(text) for text in looks.empty_tiles])
    empty = tiles[np.char.rstrip(words, GUESSED).astype(int)]
    footprint = np.array([mark == "#" for mark in "".join(looks.footprint)])
    appearance = TetrisAppearance(
        empty, np.char.endswith(words, GUESSED), footprint, looks.contrast
    )
    if looks.bold_ghost:
        appearance.bold_ghost = Odds(saved=True)
    for texts, votes in ((looks.blocks, SAVED_VOTES), (looks.ghosts, -SAVED_VOTES)):
        for text in texts:
            tint = np.concatenate([_colour(word) for word in text.split()]) * TINT_WEIGHTS
            appearance.palette.vote(tint[None], votes)
    return appearance


def _colour(text: str) -> Image:
    return np.frombuffer(bytes.fromhex(text[1:])[::-1], np.uint8)


def _colour_text(colour: Image) -> str:
    return "#" + colour[::-1].tobytes().hex()


def _tint_text(tint: Floats) -> str:
    colours = np.rint(tint / TINT_WEIGHTS).astype(np.uint8).reshape(2, 3)
    return " ".join(map(_colour_text, colours))


def _tile(text: str) -> Image:
    if text.startswith("#"):
        return np.tile(_colour(text), (SIDE, SIDE, 1))
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(SIDE, SIDE, 3)


def _tile_text(tile: Image) -> str:
    if (tile == tile[0, 0]).all():
        return _colour_text(tile[0, 0])
    return base64.b64encode(tile.tobytes()).decode()
