"""The table of commands."""

import typer

from screenbot.cli import calibrate, coach, doctor, explain, play, profiles, replay
from screenbot.cli.demo.command import demo
from screenbot.cli.snake.bench import bench_snake
from screenbot.cli.snake.train import train_snake
from screenbot.cli.snake.watch import watch_snake
from screenbot.cli.tetris.bench import bench_tetris
from screenbot.cli.tetris.tbp import tbp
from screenbot.cli.tetris.train import train_tetris
from screenbot.cli.tetris.watch import watch_tetris
from screenbot.cli.versus.bench import bench_versus
from screenbot.cli.versus.serve import serve
from screenbot.cli.versus.train import train_versus
from screenbot.cli.versus.watch import watch_versus


def group(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # Rich's help takes longer to import than all the rest
        pretty_exceptions_enable=False,
    )


app = group("Plays Snake and Tetris by looking at the screen and pressing keys.")
bench = group("Play seeded games without a screen, and compare solvers.")
watch = group("Show a simulated game in the terminal.")
train = group("Learn a policy.")

app.command()(demo)
app.command()(play.play)
app.command()(coach.coach)
app.command()(calibrate.calibrate)
app.command()(replay.replay)
app.command()(explain.explain)
app.command()(profiles.profiles)
app.command()(doctor.doctor)
bench.command("snake")(bench_snake)
watch.command("snake")(watch_snake)
train.command("snake")(train_snake)
bench.command("tetris")(bench_tetris)
watch.command("tetris")(watch_tetris)
bench.command("versus")(bench_versus)
watch.command("versus")(watch_versus)
train.command("versus")(train_versus)
app.command()(serve)
train.command("tetris")(train_tetris)
app.command()(tbp)
app.add_typer(bench, name="bench")
app.add_typer(watch, name="watch")
app.add_typer(train, name="train")
