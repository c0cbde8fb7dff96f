"""The states that a snake can be in, and how likely each is to follow another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise, takewhile
from operator import eq

from screenbot.core.geometry import Cell
from screenbot.snake.rules import Move, State, step
from screenbot.snake.screen.reading.appearance import BODY, HEAD, TAIL, SnakeCosts
from screenbot.snake.screen.reading.still import StillSnake
from screenbot.snake.screen.torus import Torus, crosses_edge, spans
from screenbot.tracking.beam import Estimate, Rendering
from screenbot.tracking.ticks import Ticks
from screenbot.vision.palette import OTHER_COLOUR, colour_gap

SETTLED_RUN = 3  # steps, after which a track is unlikely to be the wrong end of a snake
SPARE_CELLS = 8  # of the path behind the tail, into which the body may turn out to reach


@dataclass(frozen=True)
class MotionParameters:
    """Prior costs, as logs of odds, and the limits of the search."""

    turn: tuple[float, float] = (1.0, 2.0)  # with no key sent: if a person steers, and if we do
    wrap: float = 1.0
    resize: float = 1.2  # times the square of the cells by which the rules mispredict
    gap: float = 1.5  # the body goes on along its path, past a segment that does not show
    early: float = 5.0  # a step at once after the last. It falls to 0 at `on_time`
    on_time: float = 0.7  # ticks
    catch_up: float = 0.5  # ticks for each further step, as the last may have been seen late
    clutter: int = 4  # stray cells, at which a step's other priors count double
    overdue: float = 0.5  # each frame with no step, once one is due
    skipped: tuple[float, float] = (1.5, 3.5)  # each further step, with a clock and without
    new_food: float = -1.0  # a meal, as something appears elsewhere
    retract: float = 3.0  # taking back the last step
    reorder: float = 0.5  # the tail was at another place in the part whose order is a guess
    repair: float = 3.0  # keeping the head's path, and finding the rest anew
    appear: tuple[float, float] = (2.5, 6.0)  # a snake with no history: before one moves, and after
    no_motion: float = 2.0  # more, if its head has not just arrived
    foreign: float = 4.2  # more, for each cell that is not part of a snake being followed
    usurp: float = 10.0  # more, while one has lately stepped
    lost_after: float = 3.0  # ticks without a step, after which it no longer is
    head_gate: float = 4.5  # a cell whose cost as the head is more is not tried
    most_steps: int = 5  # between two frames
    most_arrivals: int = 4  # cells; more at once are a menu or an explosion
    most_heads: int = 8  # tried in one cold start
    longest_at_rest: int = 12  # cells, for a snake of unknown colours that has not moved
    contradicted: tuple[float, float] = (5.5, 0.35)  # the most that is explained, and per cell
    omitted: tuple[float, float] = (16.0, 0.5)  # the same, for a snake that is not stepping


MOTION = MotionParameters()


@dataclass(frozen=True, slots=True, unsafe_hash=True)
class Track:
    """One hypothesis. Two are equal when they draw the same snake."""

    body: tuple[Cell, ...]
    behind: tuple[Cell, ...] = field(default=(), compare=False)
    """The cells that the tail has left, latest first."""
    run: int = field(default=0, compare=False)
    """The steps that were followed. Beyond them, the order of the body is a guess."""
    steps: int = field(default=0, compare=False)
    time: float | None = field(default=None, compare=False)
    """When the latest step showed."""
    origin: int = field(default=0, compare=False)
    """Tells the descendants of one cold start from those of another."""
    haste: float = field(default=0.0, compare=False)
    """How far ahead of the beat its latest steps have come, from 0 to 1."""

    @property
    def path(self) -> tuple[Cell, ...]:
        return self.body + self.behind

    def resized(self, length: int) -> "Track":
        path = self.path
        behind = path[length : length + SPARE_CELLS]
        return Track(
            path[:length], behind, self.run, self.steps, self.time, self.origin, self.haste
        )


class SnakeModel:
    """Predicts with the rules of Snake. Its public attributes are set before each frame."""

    def __init__(self, torus: Torus) -> None:
        self.ticks = Ticks()
        self.is_growing = False
        self.is_sliding = False
        self.turns_at_once = False
        self.body_is_known = False
        self.knows_keys = False
        self.followed: Track | None = None
        """The latest track that had been seen to move."""
        self.shown: StillSnake | None = None
        """The snake that a lone screenshot shows."""
        self._torus = torus
        self._origins = count(1)

    def render(self, state: Track) -> Rendering:
        body = state.body
        return (HEAD, body[:1]), (BODY, body[1:-1]), (TAIL, body[1:][-1:])

    def explains(self, estimate: Estimate[Track], now: float | None) -> bool:
        track, (contradicted, omitted) = estimate.state, (MOTION.contradicted, MOTION.omitted)
        size = len(track.body)
        if estimate.contradicted > contradicted[0] + contradicted[1] * size:
            return False
        age = self._ticks_since_step(track, now)
        # Some way through a menu always fits a few steps, so they count only for a proven snake.
        run_before = max(track.run - MOTION.most_steps, self.followed.run if self.followed else 0)
        is_proven = min(track.run, run_before) > 1
        stepping = is_proven and (track != self.followed if age is None else age < 2)
        return stepping or estimate.omitted <= omitted[0] + omitted[1] * size

    def successors(
        self, state: Track, costs: SnakeCosts, actions: Sequence[str], now: float | None
    ) -> Iterator[tuple[Track, float]]:
        age, length = self._ticks_since_step(state, now), len(state.body)
        overdue = MOTION.overdue * (age is not None and age > 0.95)
        yield from _lengths(state, length, overdue)
        if (reordered := self._reordered(state, length, costs)) is not None:
            yield reordered, MOTION.reorder
        if state.run and state.behind:
            path = state.path[1:]
            time = state.time and state.time - self.ticks.period
            run = state.run - 1 if path[1:] else 0  # one cell has no heading
            back = Track(path, (), run, state.steps - 1, time, state.origin)
            back = back.resized(min(length, _until_repeated(path)))
            yield back, MOTION.retract
            # The last step may have been new food. A sliding head is too unsettled to tell.
            others = () if self.is_sliding else self._steps(back, costs, actions, now)
            for moved, prior in others:
                if state.body[0] not in moved.path:
                    yield moved, prior + MOTION.retract * (1 - state.haste)
        yield from self._steps(state, costs, actions, now)

    def _steps(
        self, state: Track, costs: SnakeCosts, actions: Sequence[str], now: float | None
    ) -> Iterator[tuple[Track, float]]:
        age, length = self._ticks_since_step(state, now), len(state.body)
        unclaimed = len(costs.likely.keys() - state.body)
        for cells, prior in self._routes(state, costs, actions):
            steps = len(cells)
            is_prompted = self.turns_at_once and self._obeys(state, cells[0], actions)
            needed = MOTION.catch_up * (steps - 1) - MOTION.on_time * is_prompted
            haste = 0 if age is None else (needed - age) / MOTION.on_time + 1 + state.haste
            prior += MOTION.skipped[age is None] * (steps - 1) + MOTION.early * max(0, haste)
            # Among sparks, a drawn cell is poor evidence of a step.
            prior *= 1 + min(max(0, unclaimed - steps - 1) / MOTION.clutter, 1)
            path, run, haste = (*cells[::-1], *state.path), state.run + steps, min(max(haste, 0), 1)
            moved = Track(path, (), run, state.steps + steps, now, state.origin, haste)
            # A tail that is drawn late may still show in the cell that the head has entered.
            longest = _until_repeated(path)
            yield from _lengths(moved, length + self.is_growing, prior, longest, steps)
            if beyond := [n for n in range(length + 1, longest) if path[n] in costs.likely]:
                yield moved.resized(beyond[0] + 1), prior + MOTION.gap
            if cells[-1] in costs.hiding and length < longest:  # a meal
                yield moved.resized(length + 1), prior + MOTION.new_food * bool(costs.arrivals)
            if (reordered := self._reordered(moved, length + steps, costs)) is not None:
                yield reordered, prior + MOTION.reorder

    def initial(self, costs: SnakeCosts, now: float | None) -> Iterator[tuple[Track, float]]:
        if shown := self.shown:
            for body, prior in zip((shown.body, shown.body[::-1]), MOTION.appear, strict=True):
                yield Track(body, steps=1, origin=next(self._origins)), prior
            return
        arrivals = costs.arrivals if len(costs.arrivals) <= MOTION.most_arrivals else set()
        followed, owned = self.followed or Track(()), None
        age = self._ticks_since_step(followed, now)
        is_live = age is not None and age < MOTION.lost_after and followed.run > SETTLED_RUN
        if followed.run <= len(followed.body):
            yield from self._repairs(costs, now)
        elif is_live and _misfit(followed, costs) < MOTION.contradicted[0]:
            return  # whatever else shows is clutter, and searching it is slow
        if is_live or (age is None and followed.run > len(followed.body)):
            owned = set(followed.path)
        head_costs, placed = costs.labels[HEAD], set[Cell]()
        is_familiar = any(costs.solid.values())
        ends: list[tuple[Cell, set[Cell]]] = []
        for start in sorted(costs.solid, key=lambda cell: (cell not in arrivals, head_costs[cell])):
            if start in placed or (is_familiar and not costs.solid[start]):
                if start in arrivals:
                    ends.append((start, self._segments(start, costs)))
                continue
            group = self._segments(start, costs)
            placed |= group
            is_bar = min(spans(group)) == 1 and len(group) <= MOTION.longest_at_rest
            if is_familiar or is_bar or start in arrivals:
                tips = {cell for cell in group if self._torus.degree(cell, group) < 2}
                ends += [(cell, group) for cell in sorted({start} | tips)]
        ends.sort(key=lambda end: (end[0] not in arrivals, -len(end[1]), head_costs[end[0]]))
        for head, group in ends[: MOTION.most_heads]:
            body = (head, *self._torus.thread(head, group, followed.body))
            prior = MOTION.appear[bool(followed.run) or head not in arrivals]
            prior += MOTION.no_motion * (head not in arrivals) + MOTION.usurp * is_live
            prior += MOTION.reorder * any(b not in self._torus.beside[a] for a, b in pairwise(body))
            if owned is not None:
                gains = (costs.likely.get(cell, 0) for cell in group - owned - {head})
                prior += sum(min(gain, MOTION.foreign) for gain in gains)
            yield Track(body, steps=followed.steps + 1, origin=next(self._origins)), prior

    def _ticks_since_step(self, track: Track, now: float | None) -> float | None:
        if now is None or track.time is None or not self.ticks.is_measured:
            return None
        return (now - track.time) / self.ticks.period

    def _obeys(self, track: Track, cell: Cell, actions: Sequence[str]) -> bool:
        return self._torus.move_between(track.body[0], cell) in actions

    def _routes(
        self, track: Track, costs: SnakeCosts, actions: Sequence[str]
    ) -> Iterator[tuple[tuple[Cell, ...], float]]:
        """The cells that the head may have entered, oldest first, and the cost of its turns."""
        torus, path, head_costs = self._torus, track.path, costs.labels[HEAD]
        heading = torus.move_between(path[1], path[0]) if track.run else None
        start = State(track.body[:-1] if len(track.body) > 3 else track.body)
        unclaimed = costs.likely.keys() - track.body
        stack: list[tuple[State, tuple[Cell, ...], Move | None, float]] = [
            (start, (), heading, 0.0)
        ]
        while stack:
            state, cells, heading, cost = stack.pop()
            for cell, move in torus.beside[state.head].items():
                shows = head_costs.get(cell, MOTION.head_gate) < MOTION.head_gate
                # A short snake leaves no trace of the steps between two frames.
                traceless = len(track.body) <= 2 and move is heading and bool(unclaimed)
                if not (shows or traceless or cell in unclaimed):
                    continue
                after = step(torus.rules, state, move)
                if after is None or cell in cells or cell == path[0]:
                    continue
                turned = heading is not None and move is not heading and move not in actions
                prior = cost + MOTION.turn[self.knows_keys] * turned
                prior += MOTION.wrap * crosses_edge(state.head, cell)
                route = (*cells, cell)
                if shows and (not cells or cell in unclaimed):
                    yield route, prior
                deepest = MOTION.most_steps if cell in unclaimed or traceless else 2
                if len(route) < min(deepest, len(unclaimed) + 2) and unclaimed - set(route):
                    stack.append((after, route, move, prior))
                    del stack[: -2 * MOTION.most_steps]

    def _reordered(self, track: Track, longest: int, costs: SnakeCosts) -> Track | None:
        """The track without the empty cells of its guessed part, one of which was the tail."""
        sure, guessed = track.body[: track.run + 1], track.body[track.run + 1 : longest]
        gone = [c for c, cost in zip(guessed, costs.of(BODY, guessed), strict=True) if cost > 1]
        if not gone or list(guessed[-len(gone) :]) == gone or len(gone) > MOTION.most_steps:
            return None
        rest = set(guessed).difference(gone, sure)
        ends = self._torus.beside[gone[-1]].keys() & rest
        last = [min(ends, key=lambda cell: (self._torus.degree(cell, rest), cell))] if ends else []
        middle = self._torus.thread(sure[-1], rest.difference(last), track.body)
        return replace(track, body=(*sure, *middle, *last), behind=(gone[-1],))

    def _repairs(self, costs: SnakeCosts, now: float | None) -> Iterator[tuple[Track, float]]:
        """The followed snake, with its guessed part laid over the cells that show now."""
        if (track := self.followed) is None:
            return
        for cells in ((), *(cells for cells, _ in self._routes(track, costs, ()))):
            run = track.run + len(cells)
            sure = [*dict.fromkeys((*cells[::-1], *track.path))][: run + 1]
            while sure and sure[-1] not in costs.solid:
                sure.pop()
            if sure and sure[0] in costs.solid:
                rest = self._segments(sure[-1], costs, frozenset(sure)) - set(sure)
                body = (*sure, *self._torus.thread(sure[-1], rest, track.body))
                time = now if cells else track.time
                repaired = replace(track, body=body, behind=(), time=time)
                if all(b in self._torus.beside[a] for a, b in pairwise(body[:2])) and body[1:]:
                    yield replace(repaired, run=run, steps=track.steps + len(cells)), MOTION.repair

    def _segments(
        self, start: Cell, costs: SnakeCosts, known: frozenset[Cell] = frozenset()
    ) -> set[Cell]:
        """The cells that could be one snake with `start`, whose own colour may be a head's."""
        solid, colour = costs.solid, costs.foreground.colour

        def joins(cell: Cell, near: Cell) -> bool:
            if near in known or solid.get(near, 0) > 0.5:
                return True
            if near not in solid or cell not in solid or crosses_edge(cell, near):
                return False
            is_neck = cell == start and not known and not (self.body_is_known and solid[start])
            return is_neck or colour_gap(colour(cell), colour(near)) < OTHER_COLOUR

        return self._torus.spread(start, joins)


def _misfit(track: Track, costs: SnakeCosts) -> float:
    return sum([cost for cost in costs.of(BODY, track.body) if cost > 0])


def _until_repeated(path: Sequence[Cell]) -> int:
    """How many cells come before the first that the path visits twice."""
    distinct = tuple(dict.fromkeys(path))
    if len(distinct) == len(path):
        return len(path)
    return sum(takewhile(bool, map(eq, distinct, path)))


def _lengths(
    track: Track, expected: int, prior: float, longest: int | None = None, reach: int = 1
) -> Iterator[tuple[Track, float]]:
    """The track at the length that the rules predict, and at those near it."""
    longest = longest or len(track.body) + bool(track.behind and track.behind[0] not in track.body)
    expected = min(expected, longest)
    for length in range(max(1, expected - 1), min(expected + reach, longest) + 1):
        yield track.resized(length), prior + MOTION.resize * (length - expected) ** 2
