"""Every game's solvers, by name. A name is `NAME`, `NAME=FILE` or `module:name`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from screenbot.core import plugins
from screenbot.core.errors import BadInput, suggestion

SolverT = TypeVar("SolverT")


@dataclass(frozen=True)
class Ladder(Generic[SolverT]):
    """One game's entry. Its makers all take the same options."""

    title: str
    makers: Mapping[str, Callable[..., SolverT]]
    plugin: Callable[[str], SolverT]
    """Wraps a user's own solver, given as `module:name`."""
    from_file: Mapping[str, Callable[..., SolverT]] = field(default_factory=dict)
    """For the solvers that can take other weights. These are given the file first."""

    def parse(self, name: str) -> tuple[str, Path | None]:
        """The built-in solver that `NAME` or `NAME=FILE` means, and the file."""
        kind, has_file, file = name.partition("=")
        if kind not in self.makers:
            choices = f"Choose from: {', '.join(self.makers)}, or module:name."
            cure = suggestion(kind, self.makers, choices)
            raise BadInput(f"There is no {self.title} solver called {kind!r}. {cure}")
        if has_file and kind not in self.from_file:
            others = f", or name one of: {', '.join(self.from_file)}" * bool(self.from_file)
            raise BadInput(f"{kind} has no weights to read. Leave out the file{others}.")
        return kind, Path(file) if has_file else None

    def make(self, name: str, *options: object) -> SolverT:
        if "=" not in name and plugins.is_plugin(name):
            return self.plugin(name)
        kind, file = self.parse(name)
        return self.makers[kind](*options) if file is None else self.from_file[kind](file, *options)


_LADDERS: dict[str, Ladder[Any]] = {}


def register(game: str, ladder: Ladder[SolverT]) -> Ladder[SolverT]:
    _LADDERS[game] = ladder
    return ladder


def solver_names(game: str) -> tuple[str, ...]:
    """Of a game that has been loaded."""
    return tuple(_LADDERS[game].makers)
