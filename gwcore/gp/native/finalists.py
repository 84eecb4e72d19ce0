"""The leading models of a search, refitted in float64 with exact functions."""

from dataclasses import replace

import numpy as np

from gwcore.gp.equation import Equation
from gwcore.gp.front import Candidate
from gwcore.gp.native.archive import Archive
from gwcore.gp.native.searcher import Searcher
from gwcore.gp.ridge import Ridge


def _leading_cells(by_kind: np.ndarray) -> set[int]:
    """The cells that beat all others of their size or less."""
    by_size = by_kind.min(axis=0)
    sizes = np.flatnonzero(by_size < np.minimum.accumulate(np.append(np.inf, by_size))[:-1])
    return set((by_kind.argmin(axis=0)[sizes] * by_kind.shape[1] + sizes).tolist())


def finalists(
    searcher: Searcher, archive: Archive, emphasis: np.ndarray, guide: np.ndarray
) -> list[Candidate]:
    """The best linear model and the best of all at each size, cheapest first.

    Their weights are fitted to the `guide`. Errors and cross-validation go by the target alone.
    """
    sample, error = searcher.sample, archive.error.reshape(-1, archive.sizes)
    leaders = _leading_cells(error[:1]) | _leading_cells(error) | {int(archive.cost.argmin())}
    cells = sorted(leaders, key=lambda cell: (archive.cost[cell], cell))
    places: dict[Equation, int] = {}
    models = [[places.setdefault(t, len(places)) for t in searcher.terms(archive, cell)] for cell in cells]
    guided, plain = (Ridge(list(places), rows, emphasis) for rows in (replace(sample, target=guide), sample))
    return [
        Candidate(
            guided.equation(fit),
            sample.error(fit.fitted),
            sample.error(plain.held_out(plain.fit(fit.chosen))),
        )
        for fit in (guided.fit(np.array(model, int)) for model in models)
    ]
