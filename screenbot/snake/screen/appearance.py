"""How unlike a snake's head, body and tail each cell looks."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from screenbot.geometry import Cell
from screenbot.snake.screen.profile import Looks
from screenbot.tracking.beam import CellCosts
from screenbot.vision.background import Foreground, ramp
from screenbot.vision.palette import OTHER_COLOUR, Colour, Palette

HEAD, BODY, TAIL = "head", "body", "tail"


@dataclass(frozen=True)
class AppearanceParameters:
    """Costs are logs of odds, and small, so that no spark or pointer can outweigh the rules."""

    blank: tuple[float, float, float] = (7.0, 1.5, 3.0)  # head, body and tail on an empty cell
    hidden: tuple[float, float, float] = (2.0, 0.5, 0.5)  # the same under something that stays
    joined: float = 0.9  # least gain where a thing that had stayed has changed
    drawn: float = 0.1  # gain for any drawing
    arrived: float = 2.0  # more, if the cell was once seen empty
    familiar: float = 2.0  # more, in one of the snake's colours
    edible: float = 2.5  # cost of a colour that only food has
    partial_head: float = 5.0  # cost of a head that is a mere sliver or glow
    odd_head: tuple[float, float] = (0.5, 5.5)  # cost of a new colour, as the head's is steadier
    odd_tail: float = 0.8
    body_bulk: tuple[float, float] = (0.1, 0.35)  # of a neighbour's, from spill to a segment
    head_bulk: tuple[float, float] = (0.2, 0.5)
    askew: tuple[float, float, float] = (0.7, 0.1, 0.3)  # gain lost between these offsets
    learning_rate: float = 0.2  # for each step
    sliding_gain: float = 1.25  # times its first cover, that a head which slides in comes to


APPEARANCE = AppearanceParameters()


@dataclass(frozen=True)
class SnakeCosts(CellCosts):
    """The costs of one frame, with what a cold start needs to know besides."""

    foreground: Foreground
    solid: Mapping[Cell, float]
    """The cells that could be a segment, and how like the snake's colours each is."""
    hiding: Set[Cell]
    arrivals: Set[Cell]
    """The solid cells that were not so in the frame before."""


class SnakeAppearance:
    """The snake's colours, learnt from steps that the next step has borne out."""

    def __init__(self, looks: Looks, cols: int, rows: int) -> None:
        self.head, self.body, self._tail = Palette(looks.head), Palette(looks.body), Palette()
        self._head_cover = looks.head_cover
        self._steadiness = 0.5
        """How often a new head has had a known colour."""
        self._sliding = float(looks.smooth)
        self._was_empty = np.zeros(cols * rows, bool)
        self._solid: Set[Cell] | None = None
        self._head_looks: list[tuple[Colour, float]] = []
        """The colour and cover of the head's cell in each frame since it was entered."""

    @property
    def is_sliding(self) -> bool:
        return self._sliding > 0.5

    def costs(self, seen: Foreground, food: Palette, hiding: Mapping[Cell, bool]) -> SnakeCosts:
        """`hiding` is the cells whose things may cover the snake: True if it has changed."""
        p = APPEARANCE
        like_head = self.head.likeness(seen.colours)
        like = np.maximum(like_head, self.body.likeness(seen.colours))
        filled = ramp(seen.cover / self._head_cover, p.head_bulk)
        solid = np.maximum(seen.own * ramp(seen.bulk, p.body_bulk), like * filled)
        whole = np.maximum(seen.own * ramp(seen.bulk, p.head_bulk), like_head * filled)
        has_arrived, empty = self._was_empty[seen.places], np.ones_like(self._was_empty)
        empty[seen.places[solid > 0.15]] = False
        self._was_empty |= empty
        # What has always been there, and does not sit in the middle of its cell, is a picture.
        placed = np.maximum(has_arrived, 1 - p.askew[0] * ramp(seen.offset, p.askew[1:]))
        gain = solid * placed * (p.drawn + p.arrived * has_arrived + p.familiar * like)
        body = p.edible * food.likeness(seen.colours) * (1 - like) - gain
        odd_head = min(max(-math.log(1.001 - self._steadiness), p.odd_head[0]), p.odd_head[1])
        # A colour that the snake has nowhere may be a spark over the head, and so says less.
        odd = odd_head * (1 - like_head) * (1 + like) / 2 * bool(self.head)
        head = (
            body
            + p.partial_head * (1 - whole)
            + odd
            + (like - like_head) * p.familiar * solid * placed
        )
        tail = body + p.odd_tail * (1 - self._tail.likeness(seen.colours)) * bool(self._tail)
        labels = {
            label: dict(zip(seen.cells, values.tolist(), strict=True))
            for label, values in ((HEAD, head), (BODY, body), (TAIL, tail))
        }
        for costs, hidden in zip(labels.values(), p.hidden, strict=True):
            for cell, has_changed in hiding.items():
                costs[cell] = min(costs[cell], -p.joined) if has_changed else hidden
        is_solid = solid > 0.5
        segments = {
            cell: likeness
            for cell, likeness, yes in zip(
                seen.cells, like.tolist(), is_solid.tolist(), strict=True
            )
            if yes and hiding.get(cell, True)
        }
        arrivals = set() if self._solid is None else segments.keys() - self._solid
        self._solid = segments.keys() | hiding.keys()
        likely = {cell: -cost for cell, cost in labels[BODY].items() if cost < -1}
        blanks = dict(zip(labels, p.blank, strict=True))
        return SnakeCosts(labels, blanks, likely, seen, segments, hiding.keys(), arrivals)

    def likeness(self, colour: Colour) -> float:
        return float(min(self.head.gap_to(colour), self.body.gap_to(colour)) < OTHER_COLOUR / 2)

    def watch_head(self, seen: Foreground, cell: Cell) -> None:
        if cell in seen.index:
            self._head_looks.append((seen.colour(cell), float(seen.cover[seen.index[cell]])))
            del self._head_looks[1:-8]

    def stepped(self, seen: Foreground, body: Sequence[Cell], *, trusted: bool) -> None:
        """The head has moved on. If `trusted`, it was in plain view in the cell before."""
        looks, self._head_looks = self._head_looks, []
        if not (trusted and looks):
            return
        rate, (first, first_cover) = APPEARANCE.learning_rate, looks[0]
        self._steadiness += rate * ((self.head.gap_to(first) < OTHER_COLOUR / 2) - self._steadiness)
        cover = max(cover for _, cover in looks)
        self._head_cover += rate * (cover - self._head_cover)
        slid = len(looks) > 1 and cover > APPEARANCE.sliding_gain * first_cover
        self._sliding += 2 * rate * (slid - self._sliding) * (1 if slid else 0.3)
        for colour in {first, looks[len(looks) // 2][0], looks[-1][0]}:
            self.head.add(colour)
        for cell in {*body[1 :: max(1, len(body) // 3)], *body[1:][-1:]} & seen.index.keys():
            if seen.own[seen.index[cell]] > 0.5:
                self.body.add(seen.colour(cell))
                if cell == body[-1]:
                    self._tail.add(seen.colour(cell))

    def taught(self, looks: Looks) -> Looks:
        learnt = {
            "head": self.head.as_hex(),
            "body": self.body.as_hex(),
            "head_cover": round(self._head_cover, 2),
            "smooth": self.is_sliding,
        }
        return looks.model_copy(update=learnt)
