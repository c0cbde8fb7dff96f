"""A multiple-hypothesis tracker: the few states that best explain all the frames so far.

Every cost is a negative log of odds. A cell's cost for a label is relative to the cell being no
part of the state, so a state pays only for the cells that it draws.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Generic, Protocol, TypeVar

from screenbot.core.geometry import Cell

StateT = TypeVar("StateT", bound=Hashable)
CostsT = TypeVar("CostsT", bound="CellCosts")
CostsIn = TypeVar("CostsIn", bound="CellCosts", contravariant=True)

Rendering = Iterable[tuple[str, Sequence[Cell]]]
"""Each label that a state shows, with its cells."""


@dataclass(frozen=True)
class CellCosts:
    """How unlike each label each cell of one frame looks."""

    labels: Mapping[str, Mapping[Cell, float]]
    blank: Mapping[str, float]
    """Each label's cost on the cells that `labels` leaves out."""
    likely: Mapping[Cell, float]
    """The cells that some state should draw, and what it costs to leave each out."""

    def of(self, label: str, cells: Iterable[Cell]) -> Iterable[float]:
        return map(self.labels[label].get, cells, repeat(self.blank[label]))


class Model(Protocol[StateT, CostsIn]):
    """What one game tells the tracker. Each state comes with its prior cost."""

    def initial(self, costs: CostsIn, now: float | None) -> Iterable[tuple[StateT, float]]:
        """States that could explain this frame, whatever came before it."""

    def successors(
        self, state: StateT, costs: CostsIn, actions: Sequence[str], now: float | None
    ) -> Iterable[tuple[StateT, float]]:
        """States that may follow, given the actions lately sent. `costs` only spares work."""

    def render(self, state: StateT) -> Rendering: ...

    def explains(self, estimate: "Estimate[StateT]", now: float | None) -> bool:
        """Whether so good a fit is the game in play, and not a menu or a wrong board."""


@dataclass(frozen=True, slots=True)
class Estimate(Generic[StateT]):
    """The best state, and how well it fits the latest frame."""

    state: StateT
    contradicted: float
    """The cost of the cells that it draws and the frame does not show."""
    omitted: float
    """The cost of the cells that the frame shows and it does not draw."""
    margin: float
    """Its lead over the next best state."""


@dataclass(frozen=True)
class BeamParameters:
    """How many hypotheses are kept, and when new ones are sought."""

    width: int = 6  # hypotheses
    margin: float = 7.0  # cost above the best at which one is dropped
    memory: float = 0.8  # share of a cost carried to the next frame, as frames err alike
    restart: float = 4.0  # misfit above which states with no history are tried too


BEAM = BeamParameters()


class BeamTracker(Generic[StateT, CostsT]):
    """Keeps the cheapest few hypotheses. A frame that none explains changes nothing."""

    def __init__(self, model: Model[StateT, CostsT]) -> None:
        self._model = model
        self._beam: list[tuple[StateT, float]] = []

    def update(
        self, costs: CostsT, actions: Sequence[str] = (), now: float | None = None
    ) -> Estimate[StateT] | None:
        """The estimate after one more frame, or None if no state explains it."""
        model = self._model
        ranked = self._ranked(
            costs,
            (
                (following, BEAM.memory * cost + prior)
                for state, cost in self._beam
                for following, prior in model.successors(state, costs, actions, now)
            ),
        )
        estimate = self._estimate(ranked, costs)
        if estimate is None or estimate.contradicted + estimate.omitted > BEAM.restart:
            ranked = self._ranked(costs, model.initial(costs, now), ranked)
            estimate = self._estimate(ranked, costs)
        if estimate is None or not model.explains(estimate, now):
            return None
        best = ranked[0][1]
        self._beam = [(s, c - best) for s, c in ranked[: BEAM.width] if c - best < BEAM.margin]
        return estimate

    def _ranked(
        self,
        costs: CostsT,
        candidates: Iterable[tuple[StateT, float]],
        scored: Iterable[tuple[StateT, float]] = (),
    ) -> list[tuple[StateT, float]]:
        """Cheapest first. Of equal states, the one with the cheapest history stays."""
        found = list(scored)
        for state, cost in candidates:
            for label, cells in self._model.render(state):
                cost += sum(costs.of(label, cells))
            found.append((state, cost))
        distinct: dict[StateT, float] = {}
        for state, cost in sorted(found, key=itemgetter(1))[: 3 * BEAM.width]:
            distinct.setdefault(state, cost)
        return list(distinct.items())

    def _estimate(
        self, ranked: Sequence[tuple[StateT, float]], costs: CostsT
    ) -> Estimate[StateT] | None:
        if not ranked:
            return None
        state, cost = ranked[0]
        contradicted, left_out = 0.0, set(costs.likely)
        for label, cells in self._model.render(state):
            contradicted += sum([each for each in costs.of(label, cells) if each > 0])
            left_out.difference_update(cells)
        margin = ranked[1][1] - cost if len(ranked) > 1 else BEAM.margin
        return Estimate(state, contradicted, sum(map(costs.likely.__getitem__, left_out)), margin)
