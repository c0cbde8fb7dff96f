"""TOML text, as a person may have edited it, to a checked profile."""

import re
import tomllib
from typing import Any

from pydantic import ValidationError

from screenbot.core.errors import BadInput, suggestion
from screenbot.core.keynames import field_name, key_map, key_name
from screenbot.core.profile import FORMAT_VERSION, REPEATED_FIELD, UNKNOWN_FIELD, Profile, Restart
from screenbot.games import game_names, game_of

FAULTS_SHOWN = 3
TOML_HINT = 'Mend that line: text needs straight quotes, as in left = "a", and decimals a point.'


def parse_profile(text: str) -> Profile:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        where = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else ""
        shown = f" in {line[:60]!a}" if line else ""  # escapes show up a curly quote or odd space
        raise BadInput(f"it is not valid TOML: {error}{shown}. {TOML_HINT}") from None
    top = {field_name(name): value for name, value in data.items()}
    _check_version(top.get("format", FORMAT_VERSION))
    game = game_of(_kind(top))
    try:
        profile: Profile = game.profile_type.model_validate(data)
    except ValidationError as error:
        raise BadInput(_describe(error)) from None
    panels = {field_name(name): area for name, area in profile.panels.items()}
    for name in sorted(panels.keys() - set(game.panels)):
        cure = suggestion(name, game.panels) if game.panels else "Remove it."
        raise BadInput(f"{game.kind} has no panel called {name!r}. {cure}")
    restart = profile.restart
    return profile.changed(
        game=game.kind,
        keys=key_map(profile.keys.items(), game.actions),
        panels=panels,
        restart=Restart(click=restart.click, keys=tuple(map(key_name, restart.keys))),
    )


def _check_version(version: object) -> None:
    if not str(version).removesuffix(".0").isdecimal() or float(str(version)) < 1:
        raise BadInput(f"format = {version!r} is no version. Write format = {FORMAT_VERSION}.")
    if float(str(version)) > FORMAT_VERSION:
        raise BadInput(
            f"it has format {version}, and this screenbot reads up to {FORMAT_VERSION}. "
            "Upgrade screenbot, or calibrate again."
        )


def _kind(top: dict[str, Any]) -> str:
    if "game" in top:
        return str(top["game"]).strip().lower()
    for name in top:
        if suggestion(name, ["game"], otherwise="none") != "none":
            raise BadInput(f"there is no field called {name!r}. Did you mean 'game'?")
    kinds = " or ".join(f'game = "{kind}"' for kind in game_names())
    raise BadInput(f"it names no game. Put {kinds} at the top.")


def _describe(error: ValidationError) -> str:
    faults = []
    for fault in error.errors()[:FAULTS_SHOWN]:
        field = ".".join(map(str, fault["loc"])) or "the profile"
        if fault["type"] in (UNKNOWN_FIELD, REPEATED_FIELD):
            field = ".".join(map(str, (*fault["loc"], fault["ctx"]["name"])))
            if fault["type"] == REPEATED_FIELD:
                return f"{field!r} is given twice. Keep one."
            return f"there is no field called {field!r}. {fault['ctx']['cure']}"
        if fault["type"] == "missing":
            faults.append(f"{field} is missing")
        else:
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            faults.append(f"{field} is {fault['input']!r:.40}, but {reason.rstrip('.')}")
    return f"{'; '.join(faults)}. Mend it, or calibrate again."
