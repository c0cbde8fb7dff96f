"""The row in the table of games for Snake against other snakes."""

from collections.abc import Callable

from screenbot.control.keys import ARROWS
from screenbot.core.stages import Game, Mark, Plan
from screenbot.versus.screen.estimate import VersusEstimate
from screenbot.versus.screen.learn import learn
from screenbot.versus.screen.pilot import VersusPilot
from screenbot.versus.screen.profile import VersusProfile
from screenbot.versus.screen.scenes import simulate
from screenbot.versus.screen.tracker import VersusTracker
from screenbot.versus.solver import decide_at_depth
from screenbot.versus.solvers.ladder import make_solver, warm_up

ADVICE_DEPTH = 2


def adviser(_: VersusProfile, name: str) -> Callable[[VersusEstimate], Plan]:
    """A move for every snake, since pictures alone do not say which is ours."""
    solver = make_solver(name)

    def advise(seen: VersusEstimate) -> Plan:
        rules, board = seen.rules, seen.board
        moves = {
            snake: decide_at_depth(solver, rules, board.seen_by(snake), ADVICE_DEPTH).move
            for snake in seen.moves
        }
        return Plan(moves or None, ", ".join(f"{snake} {move}" for snake, move in moves.items()))

    return advise


GAME = Game(
    kind="versus",
    profile_type=VersusProfile,
    usual_keys=ARROWS,
    marks=(Mark.EMPTY,),
    learn=learn,
    tracker=VersusTracker,
    pilot=VersusPilot,
    adviser=adviser,
    warm_up=warm_up,
    simulate=simulate,
    proving_score=1,  # a life begins only once a snake has obeyed the keys
)
