"""`screenbot train snake`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from screenbot.cli.options import Json
from screenbot.cli.output import say
from screenbot.core.errors import BadInput
from screenbot.core.quoting import quoted

SHIPPED_STEPS = 150_000
STAGES = 10  # lines of progress


def train_snake(
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where the policy goes.")] = Path(
        "snake-policy.json"
    ),
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds the games and the exploring.")] = 0,
    steps: Annotated[int, typer.Option(metavar="N", help="Moves to learn from.")] = SHIPPED_STEPS,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Learn to play Snake by Q-learning. The defaults give the policy that `learned` ships with."""
    from screenbot.simulation.bench import Mean, progress_bar
    from screenbot.snake.solvers.learned import SHIPPED, policy_text
    from screenbot.snake.training import Learner
    from screenbot.storage.files import check_writable, write_atomically

    if steps < 1:
        raise BadInput(f"--steps {steps} leaves nothing to learn from. Give 1 or more.")
    check_writable(output, overwrite=force)
    learner, scores, stage = Learner(seed, steps), [], 1
    with progress_bar("Learning", steps) as advance:
        for game in learner.games():
            advance(game.steps)
            scores.append(game.score)
            if learner.done * STAGES >= stage * steps:
                meals = Mean.of(scores).text()
                say(f"{learner.done:,} of {steps:,} steps: {meals} meals a game")
                scores, stage = [], learner.done * STAGES // steps + 1
    policy = policy_text(learner.values, seed, steps)
    write_atomically(output, [policy.encode()])
    is_shipped = policy == SHIPPED.read_text()
    if as_json:
        summary = {"output": str(output), "seed": seed, "steps": steps, "is_shipped": is_shipped}
        print(json.dumps(summary))
    else:
        same = ", the same as the shipped policy" if is_shipped else ""
        solver = quoted(f"learned={output}")
        print(f"Wrote {output}{same}. Try: screenbot bench snake --solver {solver}")
