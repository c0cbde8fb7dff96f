"""Tetris, as a row of the table of games."""

from collections.abc import Callable

from screenbot.stages import Game, Mark, Plan
from screenbot.tetris import Action, make_solver, warm_up
from screenbot.tetris.registry import GOALS
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import HALF_TURN, USUAL_KEYS
from screenbot.tetris.screen.playing.pilot import TetrisPilot
from screenbot.tetris.screen.playing.planner import Planner, Situation
from screenbot.tetris.screen.playing.rule_estimator import RuleEstimator
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.learn import learn
from screenbot.tetris.screen.reading.survey import HOLD, NEXT
from screenbot.tetris.screen.reading.tracker import TetrisTracker
from screenbot.tetris.screen.well import Well


def adviser(profile: TetrisProfile, solver: str) -> Callable[[TetrisEstimate], Plan]:
    well = Well(profile.grid.cols, profile.grid.rows)
    planner = Planner(make_solver(solver), well, RuleEstimator(profile.rules))
    unseen = () if HOLD in profile.panels else (Action.HOLD,)
    actions = frozenset(a for a in Action if a in (profile.keys or USUAL_KEYS) and a not in unseen)

    def advise(seen: TetrisEstimate) -> Plan:
        if seen.pose is None:
            return Plan()
        return planner.route(Situation(seen.stack, seen.pose, seen.next, seen.hold, actions)).plan()

    return advise


GAME = Game(
    kind="tetris",
    profile_type=TetrisProfile,
    usual_keys=USUAL_KEYS,
    marks=(Mark.EMPTY, Mark.SOLID, Mark.GHOST),
    learn=learn,
    tracker=TetrisTracker,
    pilot=TetrisPilot,
    adviser=adviser,
    warm_up=warm_up,
    goals=GOALS,
    rare_actions=(HALF_TURN,),
    panels=(NEXT, HOLD),
    usual_size=(10, 20),
    sway_seconds=0.8,
)
