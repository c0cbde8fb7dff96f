"""Makes a row of the table of games from an outside author's `TurnGame`."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from screenbot.core import plugins
from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput, Unsure
from screenbot.core.keynames import key_map
from screenbot.core.registry import Ladder, register
from screenbot.core.stages import Confidence, Correction, Game, Mark, NoBoard, Plan, Scene
from screenbot.turns.game import Cells, Chances, TurnGame
from screenbot.turns.pilot import TurnPilot
from screenbot.turns.tracker import TurnEstimate, TurnProfile, TurnTracker

Solver = Callable[[Cells], str]


def on_screen(game: TurnGame) -> Game[TurnProfile, TurnEstimate]:
    game = _guarded(game)
    makers = {name: partial(game.solvers.__getitem__, name) for name in game.solvers}
    plugin = partial(plugins.load_solver, method="choose", arguments="cells")
    ladder = register(game.name, Ladder[Solver](game.name, makers, plugin))

    def adviser(name: str) -> Callable[[TurnEstimate], Plan]:
        return partial(_advise, game, name, ladder.make(name))

    def check_name(name: str) -> None:
        ladder.make(name)

    return Game(
        kind=game.name,
        profile_type=TurnProfile,
        usual_keys=game.keys,
        marks=(Mark.EMPTY,),
        learn=partial(_learn, game),
        tracker=partial(TurnTracker, game),
        pilot=lambda profile, options: TurnPilot(game, profile, adviser(options.solver)),
        adviser=lambda _, name: adviser(name),
        warm_up=check_name,
        simulate=lambda name: _simulate(game, adviser(name)),
        usual_size=game.size,
        is_turn_based=True,
        proving_score=1,  # the rules have already borne out the first board
    )


def _guarded(game: TurnGame) -> TurnGame:
    """Its author's mistakes are reported by name, and not as faults of the bot."""
    blamed = plugins.blamed(f"The game {game.name}")

    def checked(chances: Chances) -> Chances:
        possible = [(tuple(cells), chance) for cells, chance in chances if chance > 0]
        if any(len(cells) != game.size[0] * game.size[1] for cells, _ in possible):
            raise ValueError("a board must be one flat tuple, with a number for each cell")
        return possible

    with plugins.blamed(f"The game {game.name}"):
        starts = checked(game.starts())
    return replace(
        game,
        keys=key_map(game.keys.items(), game.keys),
        moves=blamed(game.moves),
        score=blamed(game.score),
        is_won=blamed(game.is_won),
        starts=lambda: starts,
        successors=blamed(lambda cells, move: checked(game.successors(cells, move))),
        solvers={name: blamed(solver) for name, solver in game.solvers.items()},
    )


def _advise(game: TurnGame, name: str, solver: Solver, seen: TurnEstimate) -> Plan:
    if not (legal := game.moves(seen.cells)):
        return Plan()
    if (move := solver(seen.cells)) not in legal or move not in game.keys:
        keyed = ", ".join(each for each in legal if each in game.keys)
        raise BadInput(f"The solver {name} answered {move!r}. Return a legal move: {keyed}.")
    return Plan(move, move, sign=move.upper())


def _learn(
    game: TurnGame, frames: Sequence[Frame], profile: TurnProfile, _: Sequence[Correction]
) -> TurnProfile:
    grid, (cols, rows) = profile.grid, game.size
    if (grid.cols, grid.rows) != game.size:
        raise Unsure(f"{game.name} is played on {cols}x{rows} cells, not on {grid}. Give --region.")
    tracker = TurnTracker(game, profile)
    if all(isinstance(seen, NoBoard) for seen in [tracker.read(frame) for frame in frames]):
        raise Unsure(
            f"The board does not show the start of a game of {game.name}. Begin a new one, "
            "or give a profile that has learnt how its cells look."
        )
    return tracker.taught(profile)


def _simulate(game: TurnGame, advise: Callable[[TurnEstimate], Plan]) -> Iterator[Scene]:
    dice, cols = random.Random(0), game.size[0]
    chances = list(game.starts())
    while chances:
        boards, weights = zip(*chances, strict=True)
        seen = TurnEstimate(cols, dice.choices(boards, weights)[0], Confidence())
        looks = {(n % cols, n // cols): cell for n, cell in enumerate(seen.cells) if cell}
        yield Scene(looks, seen.picture())
        move = advise(seen).move
        chances = list(game.successors(seen.cells, move)) if move else []
