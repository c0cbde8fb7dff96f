"""Tetris, as a row of the table of games."""

from screenbot.core.stages import Game, Mark
from screenbot.tetris.screen.coach import Adviser, TetrisCoach, TetrisCritic
from screenbot.tetris.screen.keys import HALF_TURN, USUAL_KEYS
from screenbot.tetris.screen.playing.pilot import TetrisPilot
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.reading.learn import learn
from screenbot.tetris.screen.reading.survey import HOLD, NEXT
from screenbot.tetris.screen.reading.tracker import TetrisTracker
from screenbot.tetris.screen.scenes import simulate
from screenbot.tetris.solvers.ladder import GOALS, warm_up

GAME = Game(
    kind="tetris",
    profile_type=TetrisProfile,
    usual_keys=USUAL_KEYS,
    marks=(Mark.EMPTY, Mark.SOLID, Mark.GHOST),
    learn=learn,
    tracker=TetrisTracker,
    pilot=TetrisPilot,
    adviser=Adviser,
    warm_up=warm_up,
    simulate=simulate,
    coach=TetrisCoach,
    critic=TetrisCritic,
    goals=GOALS,
    rare_actions=(HALF_TURN,),
    panels=(NEXT, HOLD),
    usual_size=(10, 20),
    sway_seconds=0.8,
)
