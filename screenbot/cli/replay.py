"""`screenbot replay`."""

import json as json_text
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from screenbot.cli import options
from screenbot.cli.output import say
from screenbot.core import plugins
from screenbot.core.errors import BadInput, ScreenbotError

if TYPE_CHECKING:
    from screenbot.playback.replay import Reading


def replay(
    source: Annotated[
        Path, Argument(metavar="DIR", help="A recording, screenshots, one picture or a video.")
    ],
    profile: options.ProfileName = None,
    game: options.GameKind = None,
    region: options.Region = None,
    grid: options.GridSize = None,
    solver: Annotated[
        str | None,
        Option(metavar="NAME", help="Plan anew with this one. Default: as recorded, or else best."),
    ] = None,
    review: Annotated[bool, Option("--review", help="Show the player's costliest moves.")] = False,
    reviews: options.Reviews = None,
    video: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the readings into an MP4, WebM or GIF.")
    ] = None,
    force: options.Force = False,
    check: Annotated[
        bool, Option("--check", help="Compare with the saved readings; the first run saves them.")
    ] = False,
    update: Annotated[bool, Option("--update", help="Save the readings anew.")] = False,
    json: options.Json = False,
) -> None:
    """Read saved frames, and show what the bot sees and would do."""
    from screenbot.loop.starting_point import base_profile, parse_hints
    from screenbot.playback.calibration import calibrated_on
    from screenbot.playback.replay import readings
    from screenbot.playback.sources import existing
    from screenbot.storage.recording import PROFILE_NAME, is_recording
    from screenbot.storage.video import check_video_path

    source = existing(source)
    if video is not None:
        check_video_path(video, overwrite=force)
    if review and (video or check or update):
        raise BadInput("--review cannot go with --video, --check or --update. Run them apart.")
    hints, is_told = parse_hints(region, grid), bool(region or grid)
    if game and plugins.is_plugin(game) and profile is None and is_recording(source):
        profile = str(source / PROFILE_NAME)  # --game is there only to load the game
    chosen = base_profile(game, profile) if game or profile or is_told else None
    if chosen is not None and (chosen.board is None or is_told):
        chosen = calibrated_on(source, chosen, say, hints)
    if review:
        stream = _with_warnings(readings(source, chosen, with_plans=False))
        _review(stream, solver or "best", reviews, as_json=json)
        return
    checking = check or update
    plans_wanted = json or video is not None or not checking
    stream = _with_warnings(readings(source, chosen, solver, with_plans=plans_wanted))
    if video is not None:
        stream = _filmed(stream, video)
    if json or not (checking or video):
        stream = _printed(stream, as_json=json)
    if checking:
        _check(stream, source, update=update)
    else:
        for _ in stream:
            pass


def _with_warnings(stream: Iterator["Reading"]) -> Iterator["Reading"]:
    from screenbot.core.stages import NoBoard

    size = made_for = None
    board_seen = False
    for reading in stream:
        if reading.frame is not None:
            size, made_for = reading.frame.image.shape[1::-1], reading.profile.screen
            board_seen = board_seen or not isinstance(reading.seen, NoBoard)
        else:
            say(f"Skipped {reading.name}: {reading.as_json()['unreadable']}.")
        yield reading
    if size is None:
        raise BadInput("No frame could be opened. Check the files, or record again.")
    if not board_seen:
        say("No frame shows the profile's board. If they do show the game, calibrate on them.")
        if made_for and made_for != size:
            say(
                "The profile is for a {}x{} screen, and the frames are {}x{}.".format(
                    *made_for, *size
                )
            )


def _printed(stream: Iterator["Reading"], *, as_json: bool) -> Iterator["Reading"]:
    from screenbot.core.stages import NoBoard
    from screenbot.show.panel import picture_with_plan

    for reading in stream:
        if as_json:
            print(json_text.dumps(reading.as_json()))
        elif isinstance(reading.seen, NoBoard):
            print(f"{reading.name}  no board: {reading.seen.reason}\n")
        else:
            rows = picture_with_plan(reading.seen, reading.plan)
            print(f"{reading.name}  {reading.plan.text}", *rows, "", sep="\n")
        yield reading


def _filmed(stream: Iterator["Reading"], path: Path) -> Iterator["Reading"]:
    from screenbot.playback.replay import SECONDS_A_SCREENSHOT
    from screenbot.show.overlay import annotated
    from screenbot.storage.video import VideoWriter

    with VideoWriter(path) as writer:
        for index, reading in enumerate(stream):
            if (frame := reading.frame) is not None:
                time = index * SECONDS_A_SCREENSHOT if frame.time is None else frame.time
                writer.add(annotated(frame, reading.profile, reading.seen, reading.plan), time)
            yield reading
    say(f"The video is in {path}")


def _review(
    stream: Iterator["Reading"], solver: str, folder: Path | None, *, as_json: bool
) -> None:
    from screenbot.coaching.review import reviews_folder
    from screenbot.playback.review import reviewed

    games = reviewed(stream, solver, reviews_folder(folder), say if as_json else print)
    if as_json:
        print(json_text.dumps({"reviews": games}))


def _check(stream: Iterator["Reading"], source: Path, *, update: bool) -> None:
    from screenbot.playback.check import mismatch, readings_path, save_readings

    path = readings_path(source)
    if update or not path.exists():
        save_readings(stream, path)
        say(f"Saved the readings in {path}. From now on, --check compares with them.")
    elif fault := mismatch(stream, path):
        raise ScreenbotError(f"{fault}\n\nIf the new readings are right, save them with --update.")
    else:
        say(f"Every frame is read as {path} says.")
