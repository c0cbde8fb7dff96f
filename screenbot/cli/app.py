"""The table of commands."""

import typer

from screenbot.cli import (
    bench_snake,
    bench_tetris,
    bench_versus,
    calibrate,
    coach,
    demo,
    doctor,
    explain,
    play,
    profiles,
    replay,
    serve,
    tbp,
    train_snake,
    train_tetris,
    train_versus,
    watch_snake,
    watch_tetris,
    watch_versus,
)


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

app.command()(demo.demo)
app.command()(play.play)
app.command()(coach.coach)
app.command()(calibrate.calibrate)
app.command()(replay.replay)
app.command()(explain.explain)
app.command()(profiles.profiles)
app.command()(doctor.doctor)
bench.command("snake")(bench_snake.bench_snake)
watch.command("snake")(watch_snake.watch_snake)
train.command("snake")(train_snake.train_snake)
bench.command("tetris")(bench_tetris.bench_tetris)
watch.command("tetris")(watch_tetris.watch_tetris)
bench.command("versus")(bench_versus.bench_versus)
watch.command("versus")(watch_versus.watch_versus)
train.command("versus")(train_versus.train_versus)
app.command()(serve.serve)
train.command("tetris")(train_tetris.train_tetris)
app.command()(tbp.tbp)
app.add_typer(bench, name="bench")
app.add_typer(watch, name="watch")
app.add_typer(train, name="train")
