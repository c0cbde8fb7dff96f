"""From frames to estimates: background, hue costs, the beam, and the things that are left over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from screenbot.core.devices import Frame, Image
from screenbot.core.geometry import Cell
from screenbot.core.stages import Confidence, NoBoard
from screenbot.snake.screen.torus import Torus, crosses_edge
from screenbot.tracking.beam import BEAM, BeamTracker
from screenbot.versus.rules import FULL_HEALTH, Board, Rules, Snake
from screenbot.versus.screen.appearance import HueCosts, hue_costs
from screenbot.versus.screen.estimate import VersusEstimate
from screenbot.versus.screen.model import MOTION, Hypothesis, VersusModel
from screenbot.versus.screen.profile import GameRules, Looks, VersusProfile
from screenbot.vision.background import BackgroundModel
from screenbot.vision.samples import from_text, sample

UNEXPLAINED = NoBoard("no snakes explain what the board shows")
LARGEST_FOOD = 3  # cells; more that touch, and never move, are a wall
NEW_BACKGROUND = 6  # steps over a stand-in, which is longer than a flash


class VersusTracker:
    """Reads one board of several snakes, and learns whether its edges wrap."""

    def __init__(self, profile: VersusProfile) -> None:
        self._grid = grid = profile.grid
        self._hollow = profile.looks.hollow
        self._background = BackgroundModel(from_text(profile.looks.ground, grid.cols, grid.rows))
        self._torus = Torus(grid.cols, grid.rows)
        self._model = VersusModel(self._torus)
        self._beam = BeamTracker[Hypothesis, HueCosts](self._model)
        self._hues: dict[str, complex] = {}
        self._stand_in_steps = 0
        rules = Rules(grid.cols, grid.rows, profile.rules.wrap, hazard_damage=FULL_HEALTH)
        self._seen = VersusEstimate(rules, Board(()))

    def read(self, frame: Frame, keys: Sequence[str] = ()) -> VersusEstimate | NoBoard:
        """`keys` predict nothing here, since only the pilot knows which snake they steer."""
        return self.read_samples(sample(frame, self._grid, rims=self._hollow))

    def read_samples(self, samples: Image) -> VersusEstimate | NoBoard:
        background, model = self._background, self._model
        foreground = background.subtract(samples, self._seen.board.blocked())
        costs = hue_costs(foreground, self._hues, self._hollow)
        estimate = self._beam.update(costs)
        state = estimate.state if estimate else Hypothesis()
        names = {track.name for track in (*state.tracks, *model.followed.tracks)}
        self._hues = {name: hue for name, hue in costs.hues.items() if name in names}
        if any(track.lag for track in state.tracks):  # a torn frame shows no moment of the game
            return self._seen
        seen = self._report(state, costs)
        if not estimate or (background.is_stand_in and not (seen.moves or seen.is_line_up)):
            return UNEXPLAINED
        fits = estimate.contradicted + estimate.omitted <= BEAM.restart
        seen = replace(seen, confidence=Confidence(estimate.margin, fits))
        if state.moving:
            model.followed = state
        self._seen, model.food = seen, seen.board.food
        self._stand_in_steps = (self._stand_in_steps + seen.steps) * background.is_stand_in
        if self._stand_in_steps > NEW_BACKGROUND:
            background.accept()
        return seen

    def move(self, profile: VersusProfile) -> None:
        self._grid = profile.grid

    def taught(self, profile: VersusProfile) -> VersusProfile:
        looks = Looks(hollow=self._hollow, ground=self._background.as_text())
        return profile.changed(rules=GameRules(wrap=self._seen.rules.wrap), looks=looks)

    def _report(self, state: Hypothesis, costs: HueCosts) -> VersusEstimate:
        before, rules = self._model.followed, self._seen.rules
        if not state.moving:
            snakes = [Snake(t.name, t.body) for t in state.tracks if len(t.body) >= MOTION.shortest]
            return VersusEstimate(rules, self._board(snakes, costs), game=before.game)
        before = before if before.game == state.game else Hypothesis()
        steps, heads = max(0, state.steps - before.steps), {t.body[0] for t in before.moving}
        moves, fed = {}, set()
        for track in state.moving:
            links = [*pairwise(track.cells[: steps + 2][::-1])]
            moves[track.name] = tuple(filter(None, (self._torus.move_between(*x) for x in links)))
            fed |= {track.name} if self._model.food & set(track.body[:steps]) else set()
            # Only a followed head is proof: a guessed order may join the edges by chance.
            if steps and track.body[1] in heads and moves[track.name] and crosses_edge(*links[-1]):
                rules = replace(rules, wrap=True)
        board = self._board([Snake(track.name, track.body) for track in state.moving], costs)
        return VersusEstimate(rules, board, moves, steps, frozenset(fed), state.game)

    def _board(self, snakes: list[Snake], costs: HueCosts) -> Board:
        food, walls = set[Cell](), set[Cell]()
        for name in costs.patches.keys() - {snake.name for snake in snakes}:
            for group in self._torus.groups(costs.patches[name]):
                (food if len(group) <= LARGEST_FOOD else walls).update(group)
        return Board(tuple(snakes), frozenset(food), dict.fromkeys(walls, 1))
