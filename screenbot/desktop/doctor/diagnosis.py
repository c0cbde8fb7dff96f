"""The doctor's checks, in order. Each imports what it tries, since the import may be the fault."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module

from screenbot.core.errors import ScreenbotError
from screenbot.desktop.programs.installed_browser import find_browser


class Verdict(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    verdict: Verdict
    detail: str
    """What was found; for a failure, its cause and cure."""


def diagnose() -> Iterator[Finding]:
    with ExitStack() as stack:
        probes = []

        def window() -> str:
            from screenbot.desktop.doctor.probe import open_probe

            probes.append(stack.enter_context(open_probe()))
            return "a test window opened"

        yield from _chain(
            {"libraries": _libraries},
            {"display": _display},
            {"window": window},
            {"capture": lambda: probes[0].capture()},
            {"pointer": lambda: probes[0].pointer(), "keys": lambda: probes[0].keys()},
        )
    yield _attempt("browser", find_browser)
    yield _attempt("kernels", _kernels)


def _chain(*stages: dict[str, Callable[[], str]]) -> Iterator[Finding]:
    """Each stage needs all the checks of the stages before it to have passed."""
    failed = None
    for stage in stages:
        blocker = failed
        for name, check in stage.items():
            if blocker:
                yield Finding(name, Verdict.SKIPPED, f"mend {blocker} first")
                continue
            finding = _attempt(name, check)
            failed = name if finding.verdict is Verdict.FAILED else failed
            yield finding


def _attempt(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, Verdict.OK, check())
    except ScreenbotError as failure:
        return Finding(name, Verdict.FAILED, str(failure))


def _libraries() -> str:
    try:
        return f"OpenCV {import_module('cv2').__version__} loads"
    except ImportError as failure:
        raise ScreenbotError(
            f"OpenCV does not load: {failure}. On Debian or Ubuntu, run "
            "`sudo apt install libgl1 libglib2.0-0`."
        ) from failure


def _display() -> str:
    from screenbot.desktop.checks import quick_checks, shows_anything
    from screenbot.desktop.session import open_desktop

    with open_desktop(dry_run=False) as desktop:
        quick_checks(desktop)
        size = f"{desktop.screen.bounds.width}x{desktop.screen.bounds.height} pixels"
        # An empty display is black too, so only the test window can tell whether it is a fault.
        return size if shows_anything(desktop) else f"{size}, all black before the test window"


def _kernels() -> str:
    try:
        from screenbot.desktop.doctor.probe_kernel import check_kernels

        return check_kernels()
    except (ImportError, OSError, RuntimeError) as failure:
        raise ScreenbotError(
            f"numba does not work: {failure}. Set NUMBA_CACHE_DIR to a folder that you can write "
            "to, or run `pip install --force-reinstall numba`."
        ) from failure
