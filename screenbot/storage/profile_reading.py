"""TOML text, as a person may have edited it, to a checked profile."""

import re
import tomllib
from collections.abc import Iterator
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError

from screenbot.errors import BadInput, suggestion
from screenbot.games import game_names, game_of
from screenbot.keynames import field_name, key_map, key_name
from screenbot.profile import FORMAT_VERSION, Profile, Restart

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
        profile: Profile = game.profile_type.model_validate(
            _respelt(data, game.profile_type, "") | {"game": game.kind}
        )
    except ValidationError as error:
        raise BadInput(_describe(error)) from None
    panels = {field_name(name): area for name, area in profile.panels.items()}
    for name in sorted(panels.keys() - set(game.panels)):
        cure = suggestion(name, game.panels) if game.panels else "Remove it."
        raise BadInput(f"{game.kind} has no panel called {name!r}. {cure}")
    restart = profile.restart
    return profile.changed(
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


def _respelt(table: dict[str, Any], model: type[BaseModel], where: str) -> dict[str, Any]:
    """`table` with the model's spelling of each field. Stops at a field that the model lacks."""
    fields = model.model_fields
    result = {}
    for written, value in table.items():
        name = written if written in fields else field_name(written)
        if name not in fields:
            cure = suggestion(name, fields)
            raise BadInput(f"there is no field called {where + written!r}. {cure}")
        if name in result:
            raise BadInput(f"{where + name!r} is given twice. Keep one.")
        result[name] = _respelt_value(value, fields[name].annotation, f"{where}{name}.")
    return result


def _respelt_value(value: object, annotation: object, where: str) -> object:
    for option in _options(annotation):
        origin, arguments = get_origin(option), get_args(option)
        if isinstance(value, dict) and origin is dict:
            return {k: _respelt_value(v, arguments[1], f"{where}{k}.") for k, v in value.items()}
        if isinstance(value, list) and origin in (list, tuple):
            return [_respelt_value(item, arguments[0], where) for item in value]
        if isinstance(value, dict) and isinstance(option, type) and issubclass(option, BaseModel):
            return _respelt(value, option, where)
        if isinstance(value, str):
            for word in _words(option):
                if word.lower() == value.strip().lower():
                    return word
    return value


def _options(annotation: object) -> Iterator[object]:
    """The types in a union, or behind `Annotated`."""
    if get_origin(annotation) in (None, dict, list, tuple, Literal):
        yield annotation
    else:
        for argument in get_args(annotation):
            yield from _options(argument)


def _words(option: object) -> list[str]:
    """The only texts that a field of this type may hold."""
    if isinstance(option, type) and issubclass(option, Enum):
        return [member.value for member in option if isinstance(member.value, str)]
    if get_origin(option) is Literal:
        return [word for word in get_args(option) if isinstance(word, str)]
    return []


def _describe(error: ValidationError) -> str:
    faults = []
    for fault in error.errors()[:FAULTS_SHOWN]:
        field = ".".join(map(str, fault["loc"])) or "the profile"
        if fault["type"] == "missing":
            faults.append(f"{field} is missing")
        else:
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            faults.append(f"{field} is {fault['input']!r:.40}, but {reason.rstrip('.')}")
    return f"{'; '.join(faults)}. Mend it, or calibrate again."
