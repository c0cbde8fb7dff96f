"""The states that several snakes can be in, and how likely each is to follow another.

All snakes step together. Given the number of steps, each snake's hue speaks of that snake alone,
so its cheapest fate is chosen by itself, and the beam decides between numbers of steps.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from screenbot.geometry import Cell
from screenbot.snake.screen.torus import Torus
from screenbot.tracking.beam import Estimate, Rendering
from screenbot.versus.rules import Board, Rules, Snake, step
from screenbot.versus.screen.appearance import HueCosts

Body = tuple[Cell, ...]


@dataclass(frozen=True)
class MotionParameters:
    """Prior costs, as logs of odds, and the limits of the search."""

    step: float = 0.3  # each step between two frames
    resize: float = 1.2  # each cell more or less than the rules predict
    late: float = 0.3  # a snake that is not drawn stepping with the others
    repair: float = 3.0  # guessing a snake's order anew
    redrawn: float = 4.0  # a thing at rest that changes without a step
    death: float = 3.0
    new_game: float = 8.0  # snakes with no history, in each frame until they have moved
    most_steps: int = 6  # between two frames
    shortest: int = 3  # cells; fewer that lie still, or grow, are food
    contradicted: tuple[float, float] = (4.0, 0.3)  # the most that is explained, and per cell


MOTION = MotionParameters()


@dataclass(frozen=True, slots=True)
class Track:
    """One hue's cells as a snake. Growth to come lies stacked on the tail, as in the rules."""

    name: str
    body: Body
    lag: int | None = None
    """The steps by which a torn frame shows it late. None at rest, when its order is a guess."""

    @property
    def cells(self) -> Body:
        return tuple(dict.fromkeys(self.body))


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """Every snake, and the steps that all have taken in this game."""

    tracks: tuple[Track, ...] = ()
    game: int = 0
    steps: int = 0

    @property
    def moving(self) -> list[Track]:
        return [track for track in self.tracks if track.lag is not None]


Fate = tuple[Track, float]
"""What has become of one snake, and the prior cost of that. The dead have no body."""


class VersusModel:
    """Predicts with the versus rules. Its public attributes are set before each frame."""

    def __init__(self, torus: Torus) -> None:
        self.food = frozenset[Cell]()
        self.followed = Hypothesis()
        """The latest snakes that were seen to move, which may return from behind a banner."""
        self._torus = torus
        self._rules = Rules(torus.rules.cols, torus.rules.rows, wrap=True)

    def render(self, state: Hypothesis) -> Rendering:
        return [(track.name, track.cells) for track in state.tracks]

    def explains(self, estimate: Estimate[Hypothesis], now: float | None) -> bool:
        size = sum(len(track.body) for track in estimate.state.tracks)
        least, per_cell = MOTION.contradicted
        return size > 0 and estimate.contradicted <= least + per_cell * size

    def initial(self, costs: HueCosts, now: float | None) -> Iterator[tuple[Hypothesis, float]]:
        tracks = self._at_rest(costs, ())
        prior = MOTION.new_game + MOTION.redrawn * len(tracks)
        yield Hypothesis(tracks, self.followed.game + 1), prior

    def successors(
        self, state: Hypothesis, costs: HueCosts, actions: Sequence[str], now: float | None
    ) -> Iterator[tuple[Hypothesis, float]]:
        if not state.moving and self.followed.moving:
            yield from self.successors(self.followed, costs, actions, now)
        moves = [[*self._moves(track, costs.labels[track.name].keys())] for track in state.tracks]
        for steps in sorted({0} | {count for each in moves for count, _ in each}):
            fates = [
                self._cheapest(track, steps, [fate for n, fate in each if n == steps], costs)
                for track, each in zip(state.tracks, moves, strict=True)
            ]
            moving = [track for track, _ in fates if track.body and track.lag is not None]
            if not steps or any(track.lag == 0 for track in moving):
                tracks = (*moving, *self._at_rest(costs, moving))
                prior = sum(cost for _, cost in fates) + MOTION.step * steps
                prior += MOTION.new_game * (not state.moving)
                yield Hypothesis(tracks, state.game, state.steps + steps), prior

    def _at_rest(self, costs: HueCosts, moving: Sequence[Track]) -> tuple[Track, ...]:
        """Each other hue whose cells are all joined."""
        patches = [(name, costs.labels[name].keys()) for name in costs.hues]
        others = [(name, cells) for name, cells in patches if all(t.name != name for t in moving)]
        return tuple(Track(n, body) for n, cells in others if (body := self._thread(cells, ())))

    def _cheapest(self, track: Track, steps: int, fates: list[Fate], costs: HueCosts) -> Fate:
        """Of `fates`, and of not stepping with the others. Snakes die only on a step."""
        if track.lag is None or (track.lag and steps):
            rest = self._thread(costs.labels[track.name].keys(), ())
            has_changed = set(rest) != set(track.body)
            fates.append((Track(track.name, rest), MOTION.redrawn * has_changed))
        elif steps or track.lag:
            fates.append((replace(track, lag=1), MOTION.late))
        if steps:
            fates.append((Track(track.name, ()), MOTION.death))
        return min(fates, key=lambda fate: fate[1] + sum(costs.of(track.name, fate[0].cells)))

    def _moves(self, track: Track, shown: Set[Cell]) -> Iterator[tuple[int, Fate]]:
        """Each way to be in step with the game, and the steps that the game has then taken."""
        name, cells, lag = track.name, track.cells, track.lag or 0
        arrived, is_sure = (
            shown - set(cells),
            len(cells) >= MOTION.shortest or track.lag is not None,
        )
        for body in (track.body, cells[::-1]) if track.lag is None else (track.body,):
            for route, after in self._routes(body, shown, arrived, ()):
                path, due = (*route, *dict.fromkeys(body)), len(set(after))
                if len(route) >= (1 if track.lag is None else lag):
                    yield len(route) - lag, (Track(name, after, 0), 0)
                    for size in (due - 1, *range(due + 1, len(path) + 1)) if is_sure else ():
                        resized = Track(name, path[: max(2, size)], 0)
                        yield len(route) - lag, (resized, MOTION.resize * abs(size - due))
        if is_sure and len(arrived) <= MOTION.most_steps and shown != set(cells):
            body = self._thread(shown, cells) if shown - arrived else ()
            # Cells that arrive behind the head are a tail that was hidden.
            steps = next((n for n, cell in enumerate(body) if cell not in arrived), 0)
            if body and steps >= (1 if track.lag is None else lag):
                prior = MOTION.repair + MOTION.resize / 2 * abs(len(body) - len(cells))
                yield steps - lag, (Track(name, body, 0), prior)

    def _routes(
        self, body: Body, shown: Set[Cell], arrived: Set[Cell], route: Body
    ) -> Iterator[tuple[Body, Body]]:
        """The cells that the head may have entered, latest first, and the body by the rules."""
        if not route or route[0] in shown:
            yield route, body
        beside = self._torus.beside
        for cell, move in beside[body[0]].items() if len(route) < MOTION.most_steps else ():
            # One cell on the way may be hidden, by a pointer or a score.
            leads_on = shown >= set(route) and not arrived.isdisjoint(beside[cell])
            if cell != body[1] and (cell in shown or leads_on):
                board = Board((Snake("", body),), self.food)
                for snake in step(self._rules, board, [move]).snakes:
                    yield from self._routes(snake.body, shown, arrived - {cell}, (cell, *route))

    def _thread(self, cells: Set[Cell], before: Body) -> Body:
        """A guess at the order, if the cells are joined. A head is an end, and new if any is."""
        if len(cells) < 2 or next(self._torus.groups(cells)) != cells:
            return ()
        old, degree = set(before), self._torus.degree
        head = min(cells, key=lambda c: (c in old, (c,) != before[:1], degree(c, cells), c))
        return (head, *self._torus.thread(head, cells, before))
