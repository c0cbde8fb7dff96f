"""Loads a user's own code, named as `module:name`."""

import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

from screenbot.errors import BadInput


def is_plugin(name: str) -> bool:
    return ":" in name


def load(spec: str) -> Any:  # noqa: ANN401  (whatever the user wrote)
    """The object `name` in `module`, which is installed or lies in the current folder."""
    module_name, _, name = spec.partition(":")
    if not all(part.isidentifier() for part in [*module_name.split("."), name]):
        raise BadInput(f"{spec!r} is not module:name. For Mine in ./mine.py, write mine:Mine.")
    module = _import(module_name)
    if not hasattr(module, name):
        place = getattr(module, "__file__", None) or module_name
        raise BadInput(f"{place} defines no {name!r}. Check the name after the colon in {spec!r}.")
    return getattr(module, name)


def _import(module_name: str) -> object:
    # Last on the path, so that a stray file in the folder cannot replace a library.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):  # stdout may be promised to JSON
            return import_module(module_name)
    except Exception as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{module_name}.".startswith(f"{missing}."):
            raise BadInput(
                f"There is no module {module_name!r}, installed or in {folder}. "
                "Run from the folder that holds it, and leave out the .py."
            ) from None
        raise BadInput(
            f"Importing {module_name!r} failed with {type(error).__name__}: {error}. "
            f"See where with: python -c 'import {module_name}'"
        ) from error
