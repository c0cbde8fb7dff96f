"""How unlike a snake's head, body and tail each cell looks."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import compress, product
from typing import NamedTuple

import cv2
import numpy as np

from screenbot.core.geometry import Cell
from screenbot.snake.screen.profile import Looks
from screenbot.tracking.beam import CellCosts
from screenbot.vision.background import Foreground, ramp
from screenbot.vision.palette import OTHER_COLOUR, SAME_COLOUR, Colour, Palette

HEAD, BODY, TAIL = "head", "body", "tail"
GLOW_REACH = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class AppearanceParameters:
    """Costs are logs of odds, and small, so that no spark or pointer can outweigh the rules."""

    blank: tuple[float, float, float] = (7.0, 1.5, 3.0)  # head, body and tail on an empty cell
    hidden: tuple[float, float, float] = (2.0, 0.5, 0.5)  # the same under something that stays
    camouflaged: float = 0.4  # any of them, if it is in the head's colour
    joined: float = 0.9  # least gain where a thing that had stayed has changed
    drawn: float = 0.1  # gain for any drawing
    arrived: float = 2.0  # more, if the cell was once seen empty
    familiar: float = 2.0  # more, in one of the snake's colours
    edible: float = 2.5  # cost of a colour that only food has
    partial_head: float = 5.0  # cost of a head that is a mere sliver or glow
    odd_head: tuple[float, float] = (0.5, 5.5)  # cost of a new colour, as the head's is steadier
    new_head: float = 1.2  # the most of that for a drawing as bold as its neighbours
    burst: tuple[float, float] = (2, 4)  # arrivals that no step accounts for: to sparks
    largest_burst: int = 15  # cells that count, so that a menu is soon forgotten
    spark_doubt: float = 0.6  # share of its gain that a cell loses in a burst
    burst_memory: float = 0.9  # share of a burst that still counts in the next frame
    new_bulk: tuple[float, float] = (0.35, 0.55)
    bold: tuple[float, float] = (0.15, 0.4)  # of the head's mass, from a spark to a segment
    boldest: tuple[float, float] = (0.6, 0.85)  # the same, for what cannot be a glow
    odd_tail: float = 0.8
    body_bulk: tuple[float, float] = (0.1, 0.35)  # of a neighbour's, from spill to a segment
    head_bulk: tuple[float, float] = (0.2, 0.5)
    askew: tuple[float, float, float] = (0.7, 0.1, 0.3)  # gain lost between these offsets
    halo: tuple[float, float] = (0.9, 0.2)  # greatest brightness, and gap from the snake's hue
    unlit: float = 0.9  # of `Foreground.own`, above which a dim segment's colour is its own
    many_hues: int = 3  # of six, from which a snake may be any colour
    any_hue: float = 0.6  # the likeness of a new colour to such a snake
    vivid: float = 100.0  # contrast, below which colours are compared more strictly
    strictest: float = 2.5
    leading: tuple[float, float] = (0.35, 0.5)  # least cover and greatest offset of a missed head
    led_steps: int = 3  # in a row, which sparks or new food seldom imitate
    memory: tuple[int, int] = (30, 150)  # sightings of the head and of the body, for a colour
    learning_rate: float = 0.2  # for each step
    sliding_gain: float = 1.25  # times its least cover, that a head which slides in comes to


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


class _Look(NamedTuple):
    """One cell in one frame."""

    colour: Colour
    cover: float
    bulk: float
    mass: float

    @classmethod
    def of(cls, seen: Foreground, cell: Cell) -> "_Look":
        values = (float(each[seen.index[cell]]) for each in (seen.cover, seen.bulk, seen.mass))
        return cls(seen.colour(cell), *values)


class SnakeAppearance:
    """The snake's colours, learnt from steps that the next step has borne out."""

    def __init__(self, looks: Looks, cols: int, rows: int) -> None:
        head, body = APPEARANCE.memory
        self.head, self._tail = Palette(looks.head, head), Palette((), head)
        self.body = Palette(looks.body, body)
        self._head_cover = looks.head_cover
        self.boldness = looks.head_mass
        """The usual mass of the head."""
        self._steadiness = 0.5
        """How often a new head has had a known colour."""
        self._sliding = float(looks.smooth)
        self._shape, self._was_empty = (cols, rows), np.zeros(cols * rows, bool)
        self._solid: Set[Cell] | None = None
        self._burst = 0.0
        self._head_bulk = looks.head_bulk
        self._head_looks: list[_Look] = []
        """The head's cell in each frame since it was entered."""
        self._ahead: dict[Cell, _Look] = {}
        """What was drawn beside it in the first of those."""
        self._led = self._length = 0
        """The steps in a row into a cell that was drawn already, and the length at the last."""

    @property
    def is_sliding(self) -> bool:
        return self._sliding > 0.5

    def costs(
        self,
        seen: Foreground,
        food: Palette,
        hiding: Mapping[Cell, bool],
        steps: int,
        remains: Set[Cell] = frozenset(),
    ) -> SnakeCosts:
        """`hiding` is the cells whose things may cover the snake: True if it has changed.

        `steps` is how many the snake may have taken since the last frame. `remains` is the cells
        in which a large food that has been eaten still shows.
        """
        p = APPEARANCE
        is_learnt = self.boldness > 1
        # A faint drawing has to match more closely, or a shadow would pass for a dark snake.
        scale = np.clip(p.vivid / seen.contrast, 1, p.strictest)
        like_head = self.head.likeness(seen.colours, scale)
        like = np.maximum(like_head, self.body.likeness(seen.colours, scale))
        filled = ramp(seen.cover / self._head_cover, p.head_bulk)
        mass = seen.mass / self.boldness
        own = np.maximum(seen.own * ramp(mass, p.bold), ramp(mass, p.boldest) * is_learnt)
        bulk = seen.bulk / self._head_bulk
        solid = np.maximum(own * ramp(bulk, p.body_bulk), like * filled)
        whole = np.maximum(own * ramp(bulk, p.head_bulk), like_head * filled)
        has_arrived, empty = self._was_empty[seen.places], np.ones_like(self._was_empty)
        # Debris was there before, so only the head's own colour is news in it.
        debris = _debris(remains, hiding, steps)
        places = [seen.index[cell] for cell in debris & seen.index.keys()]
        has_arrived[places] &= like_head[places] > 0.5
        empty[seen.places[solid > 0.15]] = False
        self._was_empty |= empty
        solids = {c for c in compress(seen.cells, (solid > 0.5).tolist()) if hiding.get(c, True)}
        arrivals = set() if self._solid is None else solids - self._solid
        self._solid = solids | hiding.keys()
        burst = min(len(arrivals) - steps, p.largest_burst)
        self._burst = max(burst, p.burst_memory * self._burst)
        sparks = float(np.interp(self._burst, p.burst, (0, 1)))
        # What has always been there, and does not sit in the middle of its cell, is a picture.
        placed = np.maximum(has_arrived, 1 - p.askew[0] * ramp(seen.offset, p.askew[1:]))
        gain = solid * placed * (p.drawn + p.arrived * has_arrived + p.familiar * like)
        body = p.edible * food.likeness(seen.colours) * (1 - like) - gain
        odd_head = min(max(-math.log(1.001 - self._steadiness), p.odd_head[0]), p.odd_head[1])
        # A colour that the snake has nowhere may be a spark over the head, and so says less.
        odd = odd_head * (1 - like_head) * (1 + like) / 2 * bool(self.head)
        odd += (like - like_head) * p.familiar * solid * placed
        # Whatever its colour, a whole cell that has arrived alone before the snake is its head.
        is_new_head = (1 - sparks) * has_arrived * own * ramp(bulk, p.new_bulk)
        odd -= np.maximum(0, odd - p.new_head) * is_new_head
        head = body + p.partial_head * (1 - whole) + odd
        tail = body + p.odd_tail * (1 - self._tail.likeness(seen.colours)) * bool(self._tail)
        labels = {
            label: dict(zip(seen.cells, values.tolist(), strict=True))
            for label, values in ((HEAD, head), (BODY, body), (TAIL, tail))
        }
        for cell, has_changed in hiding.items():
            if cell in debris:
                continue
            # A thing that looks just like the head would not change if the head were there.
            twin = float((like_head * filled)[seen.index[cell]]) if cell in seen.index else 0
            for costs, hidden in zip(labels.values(), p.hidden, strict=True):
                unseen = hidden + twin * (p.camouflaged - hidden)
                costs[cell] = min(costs[cell], -p.joined) if has_changed else unseen
        if self.body.hues >= p.many_hues:
            like = np.maximum(like, p.any_hue * (1 - food.likeness(seen.colours)))
        solids -= debris
        segments = {c: n for c, n in zip(seen.cells, like.tolist(), strict=True) if c in solids}
        likely = {cell: -cost for cell, cost in labels[BODY].items() if cost < -1}
        # Sparks fill cells too, so a snake must not run ahead of the clock to take them in.
        doubts = zip(seen.cells, (sparks * p.spark_doubt * gain).tolist(), strict=True)
        for (cell, doubt), costs in product(doubts, labels.values()) if sparks else ():
            costs[cell] += doubt * (cell not in hiding)
        blanks = dict(zip(labels, p.blank, strict=True))
        return SnakeCosts(labels, blanks, likely, seen, segments, hiding.keys(), arrivals)

    def forget_arrivals(self) -> None:
        """Take all that is drawn now to have always been there, as in a first frame."""
        self._was_empty[:] = False

    def likeness(self, colour: Colour) -> float:
        return float(min(self.head.gap_to(colour), self.body.gap_to(colour)) < OTHER_COLOUR / 2)

    def halo(self, seen: Foreground, snake: Sequence[Cell]) -> list[Cell]:
        """The cells near the snake and in its hue that are dimmer than one beside them."""
        neck = seen.index.get(snake[:2][-1])
        if neck is None or np.ptp(seen.colours[neck]) < OTHER_COLOUR:
            return []
        tints = seen.colours - seen.colours.min(axis=1, keepdims=True)
        hues = tints / np.maximum(tints.max(axis=1, keepdims=True), 1)
        brightness, apart = APPEARANCE.halo
        is_halo = (seen.brightness < brightness) & (abs(hues - hues[neck]).max(axis=1) < apart)
        if is_halo.any():
            drawn = np.zeros(self._shape, np.uint8)
            drawn[tuple(zip(*snake, strict=True))] = 1
            is_halo &= cv2.dilate(drawn, GLOW_REACH).ravel()[seen.places] > 0
        return list(compress(seen.cells, is_halo.tolist()))

    def watch_head(self, seen: Foreground, head: Cell, free: Iterable[Cell]) -> None:
        """`free` is the cells beside it in which nothing is known to be."""
        if not self._head_looks:
            cover, offset = APPEARANCE.leading
            drawn = ((cell, seen.index[cell]) for cell in free if cell in seen.index)
            self._ahead = {
                cell: _Look.of(seen, cell)
                for cell, at in drawn
                if seen.own[at] > 0.5 and seen.cover[at] > cover and seen.offset[at] < offset
            }
        if head in seen.index:
            self._head_looks.append(_Look.of(seen, head))
            del self._head_looks[1:-8]

    def stepped(
        self, seen: Foreground, body: Sequence[Cell], food: Palette, *, trusted: bool
    ) -> None:
        """The head has moved on. If `trusted`, it was in plain view in the cell before."""
        looks, self._head_looks = self._head_looks, []
        rate, leader = APPEARANCE.learning_rate, self._ahead.get(body[0])
        self._led = (self._led + 1) * (leader is not None and len(body) <= self._length)
        self._length = len(body)
        if leader and self._led >= APPEARANCE.led_steps:  # what keeps going ahead is the real head
            self.head, looks, rate = Palette((), APPEARANCE.memory[0]), [leader], 1.0
        elif not (trusted and looks):
            return
        first, fullest = looks[0], max(looks, key=lambda look: look.cover)
        is_known = self.head.gap_to(first.colour) < OTHER_COLOUR / 2
        self._steadiness += rate * (is_known - self._steadiness)
        self._head_cover += rate * (fullest.cover - self._head_cover)
        self._head_bulk += rate * (fullest.bulk - self._head_bulk)
        self.boldness += max(rate, self.boldness == 1) * (fullest.mass - self.boldness)
        slid = fullest.cover > APPEARANCE.sliding_gain * min(look.cover for look in looks)
        self._sliding += (
            2 * APPEARANCE.learning_rate * (slid - self._sliding) * (1 if slid else 0.3)
        )
        for colour in {first.colour, looks[len(looks) // 2].colour, looks[-1].colour}:
            self.head.add(colour)
        for cell in {*body[1 :: max(1, len(body) // 3)], *body[1:][-1:]} & seen.index.keys():
            index = seen.index[cell]
            is_bold = seen.mass[index] > APPEARANCE.bold[1] * self.boldness
            if seen.brightness[index] < APPEARANCE.halo[0]:  # a glow leans towards its source
                is_unlit = seen.own[index] > APPEARANCE.unlit
                is_placed = is_unlit and seen.offset[index] < APPEARANCE.askew[1]
            else:
                is_placed = is_bold or seen.offset[index] < APPEARANCE.askew[2]
            colour = seen.colour(cell)
            # Food can be drawn over the body.
            is_food = food.gap_to(colour) < min(
                OTHER_COLOUR / 2, self.body.gap_to(colour) - SAME_COLOUR
            )
            if seen.own[index] > 0.5 and is_placed and not (is_food and self.body):
                self.body.add(colour)
                if cell == body[-1]:
                    self._tail.add(colour)

    def taught(self, looks: Looks) -> Looks:
        learnt = {
            "head": self.head.as_hex(),
            "body": self.body.as_hex(),
            "head_cover": round(self._head_cover, 2),
            "head_mass": max(1, round(self.boldness)),
            "head_bulk": max(0.01, round(self._head_bulk, 2)),
            "smooth": self.is_sliding,
        }
        return looks.model_copy(update=learnt)


def _debris(remains: Set[Cell], hiding: Mapping[Cell, bool], steps: int) -> set[Cell]:
    """What a meal has left, and things that have changed in more cells than a head can enter."""
    changed = {cell for cell, has_changed in hiding.items() if has_changed}
    return {*remains, *changed} if len(changed) > steps + 1 else set(remains)
