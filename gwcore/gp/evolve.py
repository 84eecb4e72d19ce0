"""Evolve equations for a target from named columns, with either engine."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from gwcore.gp.equation import Equation
from gwcore.gp.front import Candidate, Front, Progress, Watch
from gwcore.gp.sample import complete_rows
from gwcore.gp.settings import NO_HINTS, Evolution, Hints

ENGINES = {"native": "gwcore.gp.native.engine", "gplearn": "gwcore.gp.classic"}
"""Imported on use: each brings a library that is slow to load."""


def evolve(
    columns: Mapping[str, ArrayLike],
    target: ArrayLike,
    settings: Evolution,
    seed: int,
    *,
    hints: Hints = NO_HINTS,
    accept: Callable[[Equation], bool] | None = None,
    watch: Watch | None = None,
) -> Front:
    """The front of accuracy against size. Rows are in time order; incomplete ones are left out.

    Only equations that `accept` passes are offered. If it passes none, the smallest is offered alone.
    """
    history = []

    def record(progress: Progress) -> bool:
        history.append(progress.error)
        return bool(watch and watch(progress))

    def is_allowed(candidate: Candidate) -> bool:
        return candidate.nodes <= settings.max_nodes and (accept is None or accept(candidate.equation))

    sample = complete_rows(columns, target, hints)
    ranked = import_module(ENGINES[settings.engine]).run(sample, settings, seed % 2**32, record)
    by_size = sorted(ranked, key=lambda candidate: (candidate.nodes, candidate.cv_error))
    pick = next(filter(is_allowed, ranked), by_size[0])
    simpler = [c for c in by_size if c.nodes < pick.nodes and c.cv_error > pick.cv_error]
    before = tuple(_improving(simpler, np.inf, is_allowed))
    after = _improving([c for c in by_size if c.nodes > pick.nodes], pick.cv_error, is_allowed)
    return Front((*before, pick, *after), len(before), tuple(history))


def _improving(
    by_size: list[Candidate], error: float, is_allowed: Callable[[Candidate], bool]
) -> Iterator[Candidate]:
    for candidate in by_size:
        if candidate.cv_error < error and is_allowed(candidate):
            error = candidate.cv_error
            yield candidate


def warm_up() -> None:
    """Compile the native engine, or load it from the cache."""
    x = np.linspace(1, 2, 20)
    evolve({"x": x}, x**2, Evolution(population=50, generations=1), 0)
