"""Failures that a person can act on. Each message names the cause, then the cure."""


class ScreenbotError(Exception):
    """Shown as one message with no traceback. The command exits with 1."""

    exit_code = 1


class BadInput(ScreenbotError, ValueError):
    """A wrong call, or a file that cannot be used. The command exits with 2."""

    exit_code = 2


class Unsure(ScreenbotError):
    """Calibration cannot vouch for a result, so it gives none."""
