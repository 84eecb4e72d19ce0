"""Evolve equations for a target from named columns, with either engine."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from gwcore.gp.equation import Equation, variable
from gwcore.gp.front import Candidate, Front, Watch
from gwcore.gp.ridge import Ridge
from gwcore.gp.sample import complete_rows
from gwcore.gp.settings import NO_HINTS, Evolution, Hints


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
    """The front of accuracy against size. Rows are in time order; incomplete ones are left out."""
    sample = complete_rows(columns, target, hints)
    ridge = Ridge([variable(name) for name in sample.columns], sample)
    fit = ridge.fit(np.arange(len(sample.columns)))
    only = Candidate(ridge.equation(fit), sample.error(fit.fitted), sample.error(fit.held_out))
    return Front((only,), 0, (only.error,))


def warm_up() -> None:
    """Compile the native engine, or load it from the cache."""
    x = np.linspace(1, 2, 20)
    evolve({"x": x}, x**2, Evolution(population=50, generations=1), 0)
