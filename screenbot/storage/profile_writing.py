"""A profile to TOML text, keeping the comments and layout of the text that it came from."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Item

from screenbot.core.keynames import field_name
from screenbot.core.profile import Profile

LONGEST_LINE = 100
HEADING = "# A screenbot profile. You can edit it: docs/formats.md explains each field.\n"


def profile_text(profile: Profile, earlier: str = "") -> str:
    try:
        document = tomlkit.parse(earlier or HEADING)
    except TOMLKitError:
        document = tomlkit.parse(HEADING)
    _merge(document, profile.model_dump(mode="json", exclude_none=True), profile)
    return document.as_string()


def _merge(table: MutableMapping[str, Any], wanted: dict[str, Any], source: object) -> None:
    """Change only what differs. `source` is the model or dict that `wanted` was dumped from."""
    is_new = not table  # a new table lists its defaults, and an old one is spared them
    spelling = {name: name for name in table} | {
        field_name(name): name for name in table if name not in wanted
    }
    for stale in set(table) - {spelling.get(name) for name in wanted}:
        del table[stale]
    for name, value in sorted(wanted.items(), key=lambda pair: isinstance(pair[1], dict)):
        written = spelling.get(name)
        inner = source.get(name) if isinstance(source, dict) else getattr(source, name, None)
        if written is None:
            if not _is_default(source, name) or (is_new and value not in ("", {})):
                table[name] = _new_item(value, inner, _description(source, name))
        elif isinstance(value, dict) and isinstance(table[written], MutableMapping):
            _merge(table[written], value, inner)
        elif table[written] != value:
            table[written] = _new_item(value, inner, None)


def _new_item(value: object, source: object, comment: str | None) -> Item:
    item: Item
    if isinstance(value, dict):
        item = table = tomlkit.table()
        _merge(table, value, source)
    else:
        whole = isinstance(value, float) and value.is_integer()
        item = tomlkit.item(int(value) if isinstance(value, float) and whole else value)
        if isinstance(item, tomlkit.items.Array) and len(item.as_string()) > LONGEST_LINE:
            item.multiline(any(isinstance(part, list | str) for part in item))
    return item.comment(comment) if comment else item


def _is_default(source: object, name: str) -> bool:
    if not isinstance(source, BaseModel) or name == "format":  # its default changes with time
        return False
    default = type(source).model_fields[name].get_default(call_default_factory=True)
    return bool(getattr(source, name) == default)


def _description(source: object, name: str) -> str | None:
    return type(source).model_fields[name].description if isinstance(source, BaseModel) else None
