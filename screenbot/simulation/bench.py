"""Seeded games on all cores, and how their results are summed up. It knows no particular game."""

import math
import multiprocessing
import os
import signal
import statistics
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from screenbot.core.errors import BadInput, ScreenbotError

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_WINDOWS_WORKERS = 61  # a process pool refuses more there
BATCHES_PER_JOB = 100  # enough for a smooth bar, and few enough that sending them costs nothing


def play_all(
    play: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    label: str = "Playing",
) -> list[Result]:
    """`play(task)` for each task, in the order given, with a progress bar on stderr.

    A task is usually a seed. `play` must pickle: a module's function, or a `partial` of one.
    `jobs` is the number of processes, by default one a core; with 1, games run in this process.
    Compile kernels before the call, so that the workers find them cached. Ctrl-C ends the workers.
    """
    if jobs is not None and jobs < 1:
        raise BadInput(f"--jobs {jobs} is too few. Give 1 or more, or leave it out for all cores.")
    queue = list(tasks)
    jobs = min(jobs or _cores(), len(queue))
    if sys.platform == "win32":
        jobs = min(jobs, MOST_WINDOWS_WORKERS)
    with progress_bar(label, len(queue)) as advance:
        if jobs > 1:
            return _play_in_workers(play, queue, jobs, advance)
        results = []
        for task in queue:
            results += _play_batch(play, [task])
            advance(1)
        return results


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that advances a bar on stderr. Without a terminal, nothing is drawn."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _play_batch(play: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    with redirect_stdout(sys.stderr):  # a user's solver may print, and stdout may hold JSON
        return [play(task) for task in tasks]


def _play_in_workers(
    play: Callable[[Task], Result], tasks: list[Task], jobs: int, advance: Callable[[int], None]
) -> list[Result]:
    size = math.ceil(len(tasks) / (jobs * BATCHES_PER_JOB))
    batches = [tasks[start : start + size] for start in range(0, len(tasks), size)]
    strangers = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, initializer=_become_worker) as pool:
        try:
            with _deaf_to_ctrl_c():
                futures = [pool.submit(_play_batch, play, batch) for batch in batches]
            for future in as_completed(futures):
                advance(len(future.result()))
        except BaseException as error:
            for worker in set(multiprocessing.active_children()) - strangers:
                worker.terminate()
            if isinstance(error, BrokenProcessPool):
                raise ScreenbotError(
                    "A worker process died, perhaps for lack of memory. Try again with --jobs 1."
                ) from None
            raise
    return [result for future in futures for result in future.result()]


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit the deafness, so none prints a traceback as it loads."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@dataclass(frozen=True, slots=True)
class Mean:
    """A mean with its standard error. The mean needs one value, and the error two."""

    value: float | None
    error: float | None

    @classmethod
    def of(cls, values: Iterable[float]) -> "Mean":
        sample = [float(value) for value in values]
        value = statistics.fmean(sample) if sample else None
        error = statistics.stdev(sample) / math.sqrt(len(sample)) if len(sample) > 1 else None
        return cls(value, error)

    def text(self, decimals: int = 1) -> str:
        parts = [f"{part:,.{decimals}f}" for part in (self.value, self.error) if part is not None]
        return " ± ".join(parts) or "-"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """To stdout, never cut to the terminal's width. All columns but the first align right."""
    lines = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(title)
    for name, *figures in lines:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")
