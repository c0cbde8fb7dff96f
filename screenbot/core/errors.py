"""Failures that a person can act on. Each message names the cause, then the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class ScreenbotError(Exception):
    """Shown as one message with no traceback. The command exits with 1."""

    exit_code = 1


class BadInput(ScreenbotError, ValueError):
    """A wrong call, or a file that cannot be used. The command exits with 2."""

    exit_code = 2


class Unsure(ScreenbotError):
    """Calibration cannot vouch for a result, so it gives none."""


def suggestion(word: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """The cure for a misspelt word: the nearest right one, or else the whole list."""
    choices = list(known)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return otherwise or f"Choose from: {', '.join(choices)}."
