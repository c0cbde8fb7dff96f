"""Fits a session out to coach: the overlay, a screen that does not show it, and the review."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from rich.console import Console

from screenbot.coaching.advice import DrawnAdvice, WrittenAdvice
from screenbot.coaching.marks import COLOUR, UnmarkedScreen
from screenbot.coaching.review import Review
from screenbot.core.stages import Observer
from screenbot.desktop.overlay import open_overlay
from screenbot.live.playing import Equipment
from screenbot.loop.player import Devices

NO_OVERLAY = "This desktop cannot show a window over the game, so the advice will be given here."


@contextmanager
def coaching(
    devices: Devices, review: Review | None, say: Callable[[str], None], *, in_terminal: bool
) -> Iterator[Equipment]:
    with ExitStack() as stack:
        observers: list[Observer] = []
        if overlay := None if in_terminal else open_overlay(devices.screen.bounds, COLOUR):
            observers.append(DrawnAdvice(stack.enter_context(closing(overlay))))
            devices = replace(devices, screen=UnmarkedScreen(devices.screen))
        elif not in_terminal:
            say(NO_OVERLAY)
        if not (overlay or Console(stderr=True).is_interactive):  # else the panel has the advice
            observers.append(WrittenAdvice(say))
        if review:
            observers.append(stack.enter_context(closing(review)))
        yield devices, observers
