"""Reads a turn-based game. The rules say which number each look must stand for."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from operator import attrgetter
from typing import Annotated, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from screenbot.core.devices import Frame
from screenbot.core.profile import Profile
from screenbot.core.stages import Confidence, Mark, NoBoard
from screenbot.turns.game import Cells, TurnGame
from screenbot.vision.cells import cell_patches


@dataclass(frozen=True)
class TurnParameters:
    """Costs are logs of odds."""

    side: int = 24  # points a cell
    rim: int = 4  # of them, left out at each side, since a neighbour may glow into it
    same_look: float = 7.0  # levels of 255
    settled: float = 0.12  # seconds for which a picture must last, to be no part of an animation
    other_move: float = 6.0  # than the one whose key was sent
    unrelated: float = 10.0  # a board that does not follow from the last
    width: int = 8  # hypotheses kept
    sure: float = 6.0  # lead from which looks are saved


TURNS = TurnParameters()
UNEXPLAINED = NoBoard("it shows neither a new game nor a move from the last board that was read")

Look = NDArray[np.float32]
"""A cell's median colour, then the mean colour of each of its nine parts."""


class TurnProfile(Profile):
    """The profile of any turn-based game."""

    looks: dict[
        Annotated[str, Field(pattern=r"^-?\d{1,18}$")],
        Annotated[str, Field(pattern=r"^[0-9a-f]{60}$")],
    ] = Field(default={}, description="For each number, ten colours of its cell, as BGR in hex")


@dataclass(frozen=True, slots=True)
class TurnEstimate:
    """The likeliest board."""

    cols: int
    cells: Cells
    confidence: Confidence
    has_new_look: bool = False
    """Whether a number is seen for the first time, so that an animation could pass for it."""

    def as_json(self) -> dict[str, Any]:
        starts = range(0, len(self.cells), self.cols)
        return {"cells": [list(self.cells[start : start + self.cols]) for start in starts]}

    def picture(self) -> list[str]:
        rows = self.as_json()["cells"]
        return ["".join(Mark.SOLID if cell else Mark.EMPTY for cell in row) for row in rows]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """A board, and the number that it takes each look for."""

    cells: Cells
    numbers: Mapping[int, int]
    """By the index of the look."""
    cost: float = 0.0

    def showing(self, cells: Cells, looks: Sequence[int], cost: float) -> "Hypothesis | None":
        """None if a look would stand for two numbers, or a number would have two looks."""
        numbers = dict(self.numbers)
        for look, number in zip(looks, cells, strict=True):
            if numbers.setdefault(look, number) != number:
                return None
        is_one_to_one = len(set(numbers.values())) == len(numbers)
        return Hypothesis(cells, numbers, self.cost + cost) if is_one_to_one else None


class TurnTracker:
    """Judges each frame against the last one that had settled, so animations teach it nothing."""

    def __init__(self, game: TurnGame, profile: TurnProfile) -> None:
        self._game, self._grid = game, profile.grid
        self._move_of = {key: move for move, key in (profile.keys or game.keys).items()}
        self._looks: list[Look] = [
            np.frombuffer(bytes.fromhex(text), np.uint8).astype(np.float32)
            for text in profile.looks.values()
        ]
        self._beam = [Hypothesis((), dict(enumerate(map(int, profile.looks))))]
        self._latest: tuple[list[Hypothesis], list[Look], float | None] | None = None
        """The last frame's hypotheses, looks and time, if it was explained."""
        self._sent: set[str] = set()

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> TurnEstimate | NoBoard:
        if self._latest:
            beam, looks, time = self._latest
            if keys or time is None or frame.time is None or frame.time - time >= TURNS.settled:
                self._beam, self._looks, self._sent = beam, looks, set()
        self._sent |= {self._move_of[key] for key in keys if key in self._move_of}
        looks = list(self._looks)
        shown = [_index_of(look, looks) for look in self._looks_in(frame)]
        best: dict[object, Hypothesis] = {}
        for each in sorted(self._explanations(shown), key=attrgetter("cost")):
            best.setdefault((each.cells, frozenset(each.numbers.items())), each)
        beam = nsmallest(TURNS.width, best.values(), key=attrgetter("cost"))
        self._latest = (beam, looks, frame.time) if beam else None
        if not beam:
            return UNEXPLAINED
        cells, rivals = beam[0].cells, (each for each in beam if each.cells != beam[0].cells)
        margin = next((rival.cost - beam[0].cost for rival in rivals), math.inf)
        is_new = len(looks) > len(self._looks)
        return TurnEstimate(self._grid.cols, cells, Confidence(margin), is_new)

    def move(self, profile: TurnProfile) -> None:
        self._grid = profile.grid

    def taught(self, profile: TurnProfile) -> TurnProfile:
        best, *others = self._beam
        close = [each for each in others if each.cost < best.cost + TURNS.sure]
        looks = {
            str(number): self._looks[look].round().astype(np.uint8).tobytes().hex()
            for look, number in sorted(best.numbers.items(), key=lambda pair: pair[1])
            if all(each.numbers.get(look) == number for each in close)
        }
        return profile.changed(looks=looks)

    def _explanations(self, shown: Sequence[int]) -> Iterator[Hypothesis]:
        is_explained = False
        for before in self._beam:
            for cells, cost in self._following(before.cells):
                if after := before.showing(cells, shown, cost):
                    is_explained = True
                    yield after
        for before in () if is_explained else self._beam:
            known = [before.numbers[look] for look in shown if look in before.numbers]
            is_whole = len(known) == len(shown) and any(known)
            for cells, chance in [(tuple(known), 1.0)] if is_whole else self._game.starts():
                if after := before.showing(cells, shown, TURNS.unrelated - math.log(chance)):
                    yield after

    def _following(self, cells: Cells) -> Iterator[tuple[Cells, float]]:
        if cells:
            yield cells, 0.0
            for move in self._game.moves(cells):
                cost = TURNS.other_move * bool(self._sent and move not in self._sent)
                for after, chance in self._game.successors(cells, move):
                    yield after, cost - math.log(chance)

    def _looks_in(self, frame: Frame) -> Iterator[Look]:
        inside = slice(TURNS.rim, -TURNS.rim)
        for row in cell_patches(frame, self._grid, TURNS.side)[:, :, inside, inside]:
            for patch in row:
                parts = cv2.resize(patch, (3, 3), interpolation=cv2.INTER_AREA)
                yield np.append(np.median(patch, axis=(0, 1)), parts).astype(np.float32)


def _index_of(look: Look, known: list[Look]) -> int:
    """A look that is like none of those `known` is added to them."""
    gaps = np.abs(np.reshape(known, (-1, len(look))) - look)
    apart = np.maximum(gaps[:, :3].max(axis=1), gaps[:, 3:].mean(axis=1))
    if len(known) and apart.min() <= TURNS.same_look:
        return int(apart.argmin())
    known.append(look)
    return len(known) - 1
