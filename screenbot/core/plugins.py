"""Loads a user's own code, named as `module:name`."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

from screenbot.core.errors import BadInput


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


def load_solver(spec: str, method: str, arguments: str) -> Callable[..., Any]:
    """A user's function, or that method of their class. Its mistakes are reported as bad input."""
    found = load(spec)
    with blamed(spec):
        made = found() if isinstance(found, type) else found
    function: object = getattr(made, method, made)
    if not callable(function):
        raise BadInput(
            f"{spec} is no solver. Give a function ({arguments}), "
            f"or a class with a method {method}({arguments})."
        )
    return blamed(spec)(function)


@contextmanager
def blamed(spec: str) -> Iterator[None]:
    """Reports a mistake in a user's code as bad input. It also serves as a decorator."""
    try:
        with redirect_stdout(sys.stderr):  # stdout may be promised to JSON
            yield
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise BadInput(
            f"{spec} raised {type(error).__name__}: {error}. "
            f"Look at line {place.lineno} of {place.filename}."
        ) from error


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
