"""The steps of `calibrate`: get frames, fit a profile, and let a person correct it."""

from contextlib import closing
from pathlib import Path

from screenbot.calibrate.fit import Hints, best_guess, check_region
from screenbot.calibrate.watching import collect, watch_and_fit
from screenbot.calibration_window.editor import Editor
from screenbot.calibration_window.window import correct_in_window
from screenbot.cli.output import say
from screenbot.core.devices import Frame
from screenbot.core.errors import ScreenbotError, Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Profile
from screenbot.desktop.platforms import open_windows
from screenbot.desktop.screen import RealScreen
from screenbot.games import game_of
from screenbot.live.devices import real_devices
from screenbot.loop.session import sparingly
from screenbot.playback.calibration import calibrated_on, screen_size
from screenbot.playback.sources import calibration_clips

LAST_LOOK_SECONDS = 2.0


def calibrated(
    base: Profile, hints: Hints, source: Path | None, seconds: float, *, window: bool
) -> Profile:
    if window:
        return _corrected(base, hints, source, seconds)
    if source is not None:
        return calibrated_on(source, base, say, hints)
    frames, profile = _watch(base, hints, seconds, must_fit=True)
    assert profile is not None
    return profile.changed(screen=screen_size(source, frames))


def _corrected(base: Profile, hints: Hints, source: Path | None, seconds: float) -> Profile:
    game, monitor = game_of(base.game), _monitor_in_use()

    def capture() -> tuple[list[Frame], Grid | None]:
        if source is None:
            frames, fitted = _watch(base, hints, seconds, must_fit=False)
        else:
            frames, fitted = _saved_frames(source, hints), None
        return frames, fitted.grid if fitted else best_guess(game, frames, hints)

    frames, guess = capture()
    editor = Editor(game, frames, base, guess)
    del frames  # they are large, and capturing again replaces them
    profile = correct_in_window(editor, monitor, capture if source is None else None)
    if profile is None:
        raise ScreenbotError("Calibration was cancelled, and nothing was saved.")
    if editor.lacks_looks:
        say("No game could be read on this board, so it is unchecked. Play will learn its looks.")
    return profile.changed(screen=screen_size(source, editor.frames))


def _saved_frames(source: Path, hints: Hints) -> list[Frame]:
    frames = next(calibration_clips(source, say))
    check_region(hints, frames[0].box, "the picture")
    return frames


def _monitor_in_use() -> Box:
    """The one that the pointer is on."""
    try:
        with closing(open_windows()) as windows, closing(RealScreen()) as screen:
            pointer = Box(*windows.pointer(), 1, 1)
            return next((m for m in screen.monitors if m.contains(pointer)), screen.monitors[0])
    except ScreenbotError as error:
        raise ScreenbotError(
            f"{error} With --from and --yes, calibrate needs no display."
        ) from None


def _watch(
    base: Profile, hints: Hints, seconds: float, *, must_fit: bool
) -> tuple[list[Frame], Profile | None]:
    """Frames of the whole screen, though watching may keep only the game's part."""
    with real_devices(dry_run=True) as devices:
        screen, clock = devices.screen, devices.clock
        profile: Profile | None
        check_region(hints, screen.bounds, "the screen")
        say(f"Watching the screen for up to {seconds:g} s. Show the game, and play a little.")
        try:
            profile, frames = watch_and_fit(
                game_of(base.game),
                screen,
                clock,
                base,
                hints,
                until=clock.now() + seconds,
                report=sparingly(say, clock),
                tell=say,
                stopped=devices.guard.stop_requested,
            )
        except Unsure:
            if must_fit:
                raise
            frames, profile = collect(screen, clock, LAST_LOOK_SECONDS), None
        whole = screen.grab(screen.bounds)
    return ([whole] if must_fit else [frame.pasted_on(whole) for frame in frames]), profile
