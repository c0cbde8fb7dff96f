"""The observers that save a session to disk."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from screenbot.core.errors import ScreenbotError
from screenbot.core.profile import Profile
from screenbot.core.stages import Observer
from screenbot.storage.background import Background
from screenbot.storage.last_seconds import LastSeconds
from screenbot.storage.recording import RecordingWriter


@contextmanager
def recorders(
    profile: Profile,
    record: Path | None,
    losses: Path | None,
    say: Callable[[str], None],
    failures: list[ScreenbotError],
) -> Iterator[list[Observer]]:
    """A recording that could not be finished adds to `failures`."""
    with ExitStack() as stack:
        observers: list[Observer] = []
        if losses is not None:
            observers.append(stack.enter_context(closing(LastSeconds(losses, say))))
        if record is not None:
            observers.append(stack.enter_context(_recording(profile, record, say, failures)))
        yield observers


@contextmanager
def _recording(
    profile: Profile, folder: Path, say: Callable[[str], None], failures: list[ScreenbotError]
) -> Iterator[Observer]:
    with (
        closing(RecordingWriter(folder, profile)) as writer,
        closing(Background(writer.add, say)) as background,
    ):
        yield background
    failures += filter(None, [background.failure])
    left_out = background.dropped_frames
    gaps = f", less {left_out} frames that the disk was too slow for" if left_out else ""
    say(f"The recording is in {folder}{gaps}.")
