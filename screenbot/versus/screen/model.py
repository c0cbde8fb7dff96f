"""The states that several snakes can be in, and how likely each is to follow another.

All snakes step together. Given the number of steps, each snake's hue speaks of that snake alone,
so its cheapest fate is chosen by itself, and the beam decides between numbers of steps.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from screenbot.core.geometry import Cell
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
    appear: float = 4.0  # each snake at rest that is new, or has changed without a step
    death: float = 1.5
    new_game: float = 2.0  # snakes with no history, in each frame until they have moved
    most_steps: int = 6  # between two frames
    most_hidden: int = 2  # cells of those steps that do not show the snake's hue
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
        return self._advanced(Hypothesis(game=self.followed.game + 1), costs)

    def successors(
        self, state: Hypothesis, costs: HueCosts, actions: Sequence[str], now: float | None
    ) -> Iterator[tuple[Hypothesis, float]]:
        if not state.moving and self.followed.moving:
            yield from self._advanced(self.followed, costs)
        yield from self._advanced(state, costs)

    def _advanced(self, state: Hypothesis, costs: HueCosts) -> Iterator[tuple[Hypothesis, float]]:
        """The best state for each number of steps. A new hue whose cells are joined is at rest."""
        others = sorted(costs.patches.keys() - {track.name for track in state.tracks})
        new = [Track(n, body) for n in others if (body := self._thread(costs.patches[n], ()))]
        prior = MOTION.new_game * (not state.moving) + MOTION.appear * len(new)
        moves = [[*self._moves(track, costs)] for track in state.tracks]
        for steps in sorted({0} | {count for each in moves for count, _ in each}):
            fates = [
                self._cheapest(track, steps, [fate for n, fate in each if n == steps], costs)
                for track, each in zip(state.tracks, moves, strict=True)
            ]
            if not steps or any(track.lag == 0 for track, _ in fates):
                tracks = (*(track for track, _ in fates if track.body), *new)
                total = prior + MOTION.step * steps + sum(cost for _, cost in fates)
                yield Hypothesis(tracks, state.game, state.steps + steps), total

    def _cheapest(self, track: Track, steps: int, fates: list[Fate], costs: HueCosts) -> Fate:
        """Of `fates`, and of not stepping with the others. A snake that is late twice is a wall."""
        if track.lag is None or (track.lag and steps):
            rest = self._thread(costs.patches.get(track.name, set()), ())
            fates.append((Track(track.name, rest), MOTION.appear * (set(rest) != set(track.body))))
        elif steps or track.lag:
            fates.append((replace(track, lag=1), MOTION.late))
        if steps:
            fates.append((Track(track.name, ()), MOTION.death))
        return min(fates, key=lambda fate: fate[1] + sum(costs.of(track.name, fate[0].cells)))

    def _moves(self, track: Track, costs: HueCosts) -> Iterator[tuple[int, Fate]]:
        """Each way to be in step with the game, and the steps that the game has then taken."""
        name, cells, lag, is_new = track.name, track.cells, track.lag or 0, track.lag is None
        shown, fewest = costs.patches.get(name, set()), max(lag, is_new)
        arrived, may_resize = shown - set(cells), len(cells) >= MOTION.shortest or not is_new
        for body in (cells, cells[::-1]) if is_new else (track.body,):
            for route, after in self._routes(body, costs.labels[name], arrived, ()):
                path, due = (*route, *dict.fromkeys(body)), len(set(after))
                for size in range(max(2, due - 1), len(path) + 1) if len(route) >= fewest else ():
                    if size == due or may_resize:
                        moved = Track(name, after if size == due else path[:size], 0)
                        yield len(route) - lag, (moved, MOTION.resize * abs(size - due))
        if may_resize and shown != set(cells) and shown - arrived:
            body = self._thread(shown, cells)
            steps = next((n for n, cell in enumerate(body) if cell not in arrived), -1)
            if fewest <= steps <= MOTION.most_steps:
                prior = MOTION.repair + MOTION.resize / 2 * abs(len(body) - len(cells))
                yield steps - lag, (Track(name, body, 0), prior)

    def _routes(
        self, body: Body, drawn: Mapping[Cell, float], arrived: Set[Cell], route: Body
    ) -> Iterator[tuple[Body, Body]]:
        """The cells that the head may have entered, latest first, and the body by the rules."""
        if not route or route[0] in drawn:
            yield route, body
        beside, hidden = self._torus.beside, sum(drawn.get(cell, 1) > 0 for cell in route)
        for cell, move in beside[body[0]].items() if len(route) < MOTION.most_steps else ():
            is_likely = cell in drawn or not arrived.isdisjoint(beside[cell])
            if cell != body[1] and is_likely and (cell in arrived or hidden < MOTION.most_hidden):
                board = Board((Snake("", body),), self.food)
                for snake in step(self._rules, board, [move]).snakes:
                    yield from self._routes(snake.body, drawn, arrived - {cell}, (cell, *route))

    def _thread(self, cells: Set[Cell], before: Body) -> Body:
        """A guess at the order, if the cells are joined. A head is an end, and new if any is."""
        if len(cells) < 2 or next(self._torus.groups(cells)) != cells:
            return ()
        old, degree = set(before), self._torus.degree
        head = min(cells, key=lambda c: (c in old, (c,) != before[:1], degree(c, cells), c))
        return (head, *self._torus.thread(head, cells, before))
