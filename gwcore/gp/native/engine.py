"""Run the search, and refit its best models exactly."""

import numpy as np

from gwcore.gp.equation import Equation, variable
from gwcore.gp.front import Candidate, Progress, Watch
from gwcore.gp.native.archive import Archive, Prices, new_archive
from gwcore.gp.native.breed import Genes
from gwcore.gp.native.chance import new_state
from gwcore.gp.native.model import new_model
from gwcore.gp.native.problem import decode, leaves_of, problem_of
from gwcore.gp.native.search import Search, run_generation
from gwcore.gp.native.terms import new_scratch
from gwcore.gp.native.trees import MOST_NODES, NAMES, NODE
from gwcore.gp.ridge import Ridge
from gwcore.gp.sample import Sample
from gwcore.gp.settings import Evolution

PRICES = Prices(node=0.25, tree=8.0, tree_node=1.5)
"""Times 1 / rows. A tree is picked from thousands, so it must gain more than the best would by luck."""


def run(sample: Sample, settings: Evolution, seed: int, watch: Watch) -> list[Candidate]:
    """The finalists, in order of merit."""
    linear, leaves = Ridge([variable(name) for name in sample.columns], sample), leaves_of(sample)
    search = _new_search(linear, leaves, settings, seed)
    archive = search.archive
    for generation in range(1, settings.generations + 1):
        run_generation(search, settings.population if len(search.genes.inputs) else 0)
        cell = int(archive.error.argmin())
        error = float(np.sqrt(archive.error[cell]) * linear.spreads[-1])
        if watch(Progress(generation, settings.generations, error, cell % archive.sizes)):
            break
    return _finalists(archive, sample, leaves)


def _new_search(linear: Ridge, leaves: list[Equation], settings: Evolution, seed: int) -> Search:
    sample, problem = linear.sample, problem_of(linear, leaves)
    prices = Prices(*(price * settings.parsimony / len(sample) for price in PRICES))
    operators = np.array([NAMES.index(name) for name in settings.operator_names])
    free = np.flatnonzero([name not in sample.hints.linear for name in sample.columns])
    return Search(
        problem,
        new_archive(len(leaves), settings.max_nodes, prices),
        new_model(problem),
        Genes(new_state(seed), operators, free),
        new_scratch(problem),
        np.zeros(2 * MOST_NODES, NODE),
    )


def _leading_cells(by_kind: np.ndarray) -> set[int]:
    """The cells that beat all others of their size or less."""
    by_size = by_kind.min(axis=0)
    sizes = np.flatnonzero(by_size < np.minimum.accumulate(np.append(np.inf, by_size))[:-1])
    return set((by_kind.argmin(axis=0)[sizes] * by_kind.shape[1] + sizes).tolist())


def _finalists(archive: Archive, sample: Sample, leaves: list[Equation]) -> list[Candidate]:
    """The best linear, cheapest and closest models of each size, by cross-validated error plus price."""
    cost, error = archive.cost.reshape(-1, archive.sizes), archive.error.reshape(-1, archive.sizes)
    cells = sorted(_leading_cells(error[:1]) | _leading_cells(cost) | _leading_cells(error))
    index = {variable(name): i for i, name in enumerate(sample.columns)}
    models = []
    for cell in cells:
        trees = [decode(tree, leaves) for tree in archive.trees[cell, : cell // archive.sizes]]
        places = [index.setdefault(tree, len(index)) for tree in trees]
        models.append(np.array([*np.flatnonzero(archive.inputs[cell]), *places], int))
    ridge = Ridge(list(index), sample)
    candidates = [
        Candidate(ridge.equation(fit), sample.error(fit.fitted), sample.error(fit.held_out))
        for fit in map(ridge.fit, models)
    ]
    prices = archive.cost[cells] - np.log(archive.error[cells])
    merits = np.array([candidate.cv_error for candidate in candidates]) ** 2 * np.exp(prices)
    return [candidates[i] for i in np.argsort(merits, kind="stable")]
