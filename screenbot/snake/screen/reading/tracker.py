"""From frames to estimates: background, cell costs, the beam, and then what each step teaches."""

from collections import deque
from collections.abc import Sequence, Set
from contextlib import suppress
from itertools import filterfalse, islice, pairwise
from statistics import median_low

from screenbot.control.keys import actions_of, layouts_of
from screenbot.core.devices import Frame, Image
from screenbot.core.errors import Unsure
from screenbot.core.geometry import Cell
from screenbot.core.stages import NoBoard
from screenbot.snake.screen.estimate import SnakeEstimate
from screenbot.snake.screen.profile import SnakeProfile
from screenbot.snake.screen.reading.appearance import SnakeAppearance, SnakeCosts
from screenbot.snake.screen.reading.meals import MealCounter
from screenbot.snake.screen.reading.model import MOTION, SnakeModel, Track
from screenbot.snake.screen.reading.still import still_snake
from screenbot.snake.screen.reading.thing_map import ThingMap
from screenbot.snake.screen.reading.things import Thing
from screenbot.snake.screen.torus import Torus
from screenbot.tracking.beam import BeamTracker, Estimate
from screenbot.tracking.drift import DriftCheck
from screenbot.tracking.odds import Odds
from screenbot.tracking.ticks import TickEstimator
from screenbot.vision.background import BackgroundModel, Foreground
from screenbot.vision.palette import OTHER_COLOUR, Colour, Palette
from screenbot.vision.samples import from_text, sample

UNEXPLAINED = NoBoard("no snake explains what the board shows")
PROVING_STEPS = 2  # after which a track is a snake, and may teach
NEW_BACKGROUND_STEPS = 6  # longer than a flash
UNTIMED_STEPS = 2  # between two frames that have no time
REPORTED_MOVES = 6
OFFSET_CELLS = 5
MOST_GHOSTS = 2  # cells that are tested in a frame
AT_ONCE = 0.35  # ticks. A turn that shows so soon after a step has made a step of its own
TURN_EVIDENCE = 2.0  # log odds
RECENT_KEYS = 2  # any of which may be about to show
SHORTER = 2  # cells. A snake that has lost more, and half its growth, is a new one


class SnakeTracker:
    """Reads one Snake board, and learns its looks from the steps that it follows."""

    def __init__(self, profile: SnakeProfile) -> None:
        grid, looks, tick_ms = profile.grid, profile.looks, profile.timing.tick_ms
        self._grid, self._hollow = grid, looks.hollow
        self._layouts = layouts_of(profile)
        self._actions: deque[str] = deque(maxlen=RECENT_KEYS)
        self._torus = Torus(grid.cols, grid.rows)
        self._background = BackgroundModel(from_text(looks.ground, grid.cols, grid.rows))
        self._appearance = SnakeAppearance(looks, grid.cols, grid.rows)
        self._model = SnakeModel(self._torus)
        self._beam = BeamTracker[Track, SnakeCosts](self._model)
        self._things = ThingMap(looks)
        self._meals = MealCounter(profile.rules.growth)
        self._clock = TickEstimator(tick_ms and tick_ms / 1000)
        self._turns_at_once, self._drift = Odds(), DriftCheck()
        self._track = Track(())
        self._proven = Track(())
        """The latest track of the present life."""
        self._life = self._shortest = self._stand_in_steps = 0
        self._eaten: tuple[tuple[int, Thing], ...] = ()
        self._shrinking: tuple[Colour, ...] = ()
        self._frame_time: float | None = None
        self._trail: set[Cell] = set()
        """Cells that have filled one after another, in frames that no snake explains."""

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> SnakeEstimate | NoBoard:
        samples = sample(frame, self._grid, rims=self._hollow)
        self._model.shown = None
        if frame.time is None and not self._track.body and self._appearance.boldness == 1:
            with suppress(Unsure):  # no motion has been seen, now or at calibration
                self._model.shown = still_snake(frame, self._grid)
        self._actions.extend(actions_of(keys, self._layouts))
        return self.read_samples(samples, frame.time, self._actions)

    def read_samples(
        self, samples: Image, time: float | None, actions: Sequence[str] = ()
    ) -> SnakeEstimate | NoBoard:
        model, things, appearance = self._model, self._things, self._appearance
        seen = self._background.subtract(samples, [*self._track.body, *things.cells])
        # A new game may give its snake any colour, even one that food has had.
        food = Palette() if self._has_stopped(time) else things.food
        steps, remains = self._steps_since_frame(time), things.remains - set(self._track.body)
        costs = appearance.costs(seen, food, things.hiding(seen), steps, remains)
        self._frame_time = time
        showing = len(self._track.body)
        model.ticks, model.body_is_known = self._clock.ticks, bool(appearance.body)
        model.is_sliding = appearance.is_sliding
        model.knows_keys |= bool(actions)
        model.is_growing = bool(self._meals.growth) and self._full_length(showing) > showing
        estimate = self._beam.update(costs, actions, time)
        if estimate is None:
            self._watch_for_play(costs.arrivals)
            return UNEXPLAINED
        self._trail.clear()
        self._follow(estimate.state, seen)
        return self._report(estimate, seen)

    def move(self, profile: SnakeProfile) -> None:
        self._grid = profile.grid

    def taught(self, profile: SnakeProfile) -> SnakeProfile:
        looks = self._appearance.taught(profile.looks)
        learnt = {"ground": self._background.as_text(), "food": self._things.food.as_hex()}
        return profile.changed(
            looks=looks.model_copy(update=learnt),
            rules=profile.rules.model_copy(update={"growth": self._meals.growth}),
        )

    def _watch_for_play(self, arrivals: Set[Cell]) -> None:
        """The walls of a new game look like a menu, until something travels between them."""
        if not 0 < len(arrivals) <= MOTION.most_arrivals:
            return
        goes_on = any(self._torus.beside[cell].keys() & self._trail for cell in arrivals)
        self._trail = {*self._trail, *arrivals} if goes_on else set(arrivals)
        if goes_on and len(self._trail) > PROVING_STEPS:
            self._appearance.forget_arrivals()

    def _steps_since_frame(self, now: float | None) -> int:
        if now is None or self._frame_time is None:
            return UNTIMED_STEPS
        return min(int((now - self._frame_time) / self._clock.ticks.period), MOTION.most_steps)

    def _has_stopped(self, now: float | None) -> bool:
        stepped = self._proven.time
        return bool(now and stepped and now - stepped > self._clock.ticks.longest_step)

    def _full_length(self, showing: int) -> int:
        if self._track.origin != self._proven.origin:
            return showing
        return self._meals.full_length(showing, self._appearance.is_sliding)

    def _follow(self, track: Track, seen: Foreground) -> None:
        before, self._track = self._track, track
        if track.origin != before.origin and not self._continues(track):
            self._things.clear()
            if self._proven.body:
                self._clock.restart()
        if track.run >= PROVING_STEPS and track.origin != self._proven.origin:
            self._adopt(track, seen)
        if track.origin == self._proven.origin:
            self._proven = track
        if track.run:
            self._model.followed = track
        if track.body[:1] != before.body[:1] or track.origin != before.origin:
            self._stepped(track, before, seen)
        self._shortest = min(self._shortest, len(track.body))
        beside = self._torus.beside[track.body[0]]
        free = (cell for cell in beside if cell not in track.path and not self._things.holds(cell))
        self._appearance.watch_head(seen, track.body[0], free)
        # What is left in the snake's colours just behind it is its tail, still sliding or fading.
        wake = [cell for cell in track.behind[:2] if cell in seen.index]
        wake = [cell for cell in wake if self._appearance.likeness(seen.colour(cell))]
        halo = filterfalse(self._things.holds, self._appearance.halo(seen, track.body))
        snake, boldness = (*track.body, *wake, *halo), self._appearance.boldness
        new = islice(seen.index.keys() - self._things.cells - set(snake), MOST_GHOSTS)
        ghosts = [*filter(self._background.is_ghost, new)]
        for cell in (*ghosts, *self._things.update(seen, (*snake, *ghosts), track.steps, boldness)):
            self._background.absorb(cell)

    def _continues(self, track: Track) -> bool:
        """Whether a snake that was found afresh is the one that was being followed."""
        last = self._proven
        if not last.body:
            return False
        grown = len(last.body) - self._meals.first_length
        if len(track.body) < len(last.body) - max(SHORTER, grown / 2):
            return False
        apart = self._torus.rules.distance(track.body[0], last.body[0])
        return grown > SHORTER or apart <= track.run + 2

    def _adopt(self, track: Track, seen: Foreground) -> None:
        if not self._continues(track):
            self._life += 1
            self._meals.begin()
            colours = map(seen.colour, track.body & seen.index.keys()) if self._proven.body else ()
            for colour in filterfalse(self._appearance.likeness, colours):
                self._things.food.discard(colour, OTHER_COLOUR)
        self._proven = track

    def _stepped(self, track: Track, before: Track, seen: Foreground) -> None:
        sliding = self._appearance.is_sliding
        steps = track.steps - before.steps if track.origin == before.origin else 0
        heading = self._torus.move_between(*track.path[1::-1]) if track.run else None
        if track.run and track.time is not None:
            self._keep_time(track.steps, track.time, steps == 1 and heading in self._actions)
        in_view = steps > 0 and track.path[steps : steps + 1] == before.body[:1]
        in_view &= not self._eaten or self._eaten[0][0] != before.steps
        trusted = in_view and track.run >= PROVING_STEPS
        self._appearance.stepped(seen, track.body, self._things.food, trusted=trusted)
        if track.run:
            self._drift.note(0 if sliding else _offset(track, seen))
        if steps > 0 and track.run >= PROVING_STEPS:
            self._weigh_growth(sliding)
            self._stand_in_steps = (self._stand_in_steps + 1) * self._background.is_stand_in
            if self._stand_in_steps > NEW_BACKGROUND_STEPS:
                self._background.accept()
        if self._eaten and track.origin == before.origin and before.body[0] not in track.path:
            self._take_back_meal(before)
        while heading in self._actions:
            self._actions.popleft()
        for back in reversed(range(min(track.run, max(1, steps), len(track.path)))):
            if item := self._things.entered(track.path[back]):
                self._meals.ate(item)
                self._eaten = ((track.steps - back, item),)
        self._shortest = len(track.body)

    def _keep_time(self, step: int, time: float, is_keyed: bool) -> None:
        ticks, sliding = self._clock.ticks, self._appearance.is_sliding
        is_prompt = is_keyed and not sliding and time - ticks.latest < AT_ONCE * ticks.period
        if is_keyed:
            self._turns_at_once.weigh(TURN_EVIDENCE if is_prompt else -TURN_EVIDENCE)
            self._model.turns_at_once = self._turns_at_once.value > 0
        if is_prompt and self._model.turns_at_once:
            self._clock.bring_forward(time)
        else:
            self._clock.note(step, time, sliding=sliding)

    def _take_back_meal(self, revised: Track) -> None:
        step, item = self._eaten[0]
        if step == revised.steps:
            self._things.missed(revised.body[0])
            self._meals.missed(item)
            self._eaten = ()

    def _weigh_growth(self, sliding: bool) -> None:
        food = {thing.cell for thing in self._things.things if thing.food_odds > 0}
        items, gain = self._meals.stepped(self._shortest, sliding, food)
        if gain >= len(items):
            for item in items:
                self._things.fed(item)
        elif gain < 0 and len(items) == 1:
            self._shrinking = (items[0].colour,)

    def _report(self, estimate: Estimate[Track], seen: Foreground) -> SnakeEstimate:
        track, path = estimate.state, estimate.state.path
        links = pairwise(path[: min(track.run, REPORTED_MOVES) + 1])
        moves = [self._torus.move_between(start, end) for end, start in links]
        is_proven = track.origin == self._proven.origin
        return SnakeEstimate(
            cols=self._grid.cols,
            rows=self._grid.rows,
            body=track.body,
            path=path,
            things=self._things.things,
            moves=tuple(filter(None, moves)),
            steps=track.steps,
            ticks=self._clock.ticks,
            sliding=self._appearance.is_sliding,
            life=self._life if is_proven else 0,
            score=self._meals.score,
            full_length=self._full_length(len(track.body)),
            growth=self._meals.growth,
            eaten=self._eaten,
            shrinking=self._shrinking,
            misfit=estimate.contradicted + estimate.omitted,
            margin=estimate.margin,
            offset=_offset(track, seen),
            is_off_grid=self._drift.is_drifting,
        )


def _offset(track: Track, seen: Foreground) -> float:
    cells = track.body[:OFFSET_CELLS] & seen.index.keys()
    return float(median_low([seen.offset[seen.index[cell]] for cell in cells] or [0]))
