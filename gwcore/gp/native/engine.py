"""The course of a native run.

The best of thousands of trees fits some noise. So each generation works on its own resample of the
rows, the generations' winners are averaged, which cancels most of that noise, and a last search
finds small equations that follow the average.
"""

import numpy as np

from gwcore.gp.front import Candidate, Progress, Watch
from gwcore.gp.native.archive import Prices
from gwcore.gp.native.finalists import finalists
from gwcore.gp.native.search import run_generation
from gwcore.gp.native.searcher import NO_TREES, Searcher, trees_in
from gwcore.gp.ridge import Fit, Ridge, fit_terms
from gwcore.gp.sample import Sample
from gwcore.gp.settings import Evolution

RESAMPLE_PRICES = Prices(node=-0.3, tree=4.0, tree_node=0.8, share=0.0)
"""Inputs are paid to stay: shrinking a weak one predicts better than dropping it."""
FINAL_PRICES = Prices(node=0.03, tree=0.5, tree_node=0.2, share=1.2e-4)
"""Low, since an average has little noise to fit."""
SPARE_NODES = 20
"""How much larger than the final equation a generation's winner may be."""
RESAMPLE_BLOCK = 6
LEAST_EMPHASIS = 0.1
ANCHOR_SHARE = 0.25
"""The share of the average that goes to its anchor: the linear model, until a winner is far better."""
BEYOND_LUCK = 60.0
"""A winner that beats the average by this much, in the unit of the prices, becomes the anchor.

Its trees then found each later generation, so that a true formula is built up step by step.
"""
FINAL_EFFORT = 1.0
"""Trees bred in the last search, for each one bred before it."""
MOST_FINAL_TREES = 100_000


def run(sample: Sample, settings: Evolution, seed: int, watch: Watch) -> list[Candidate]:
    """The finalists, in order of merit."""
    searcher = Searcher(sample, settings, seed)
    linear = fit_terms(searcher.inputs, sample)[1]
    if settings.parsimony:
        return _follow_average(searcher, linear, seed, watch)
    return _fit_closely(searcher, sample.trust(linear.fitted), watch)


def _fit_closely(searcher: Searcher, trust: np.ndarray, watch: Watch) -> list[Candidate]:
    """One search for the least error on the rows as they are."""
    sample, settings = searcher.sample, searcher.settings
    search = searcher.start(trust, 0.0, FINAL_PRICES, settings.max_nodes)
    spread = sample.reweighted(trust).standardise(sample.target)[2]
    for generation in range(1, settings.generations + 1):
        run_generation(search, NO_TREES, searcher.population)
        error = float(search.archive.error.min() ** 0.5 * spread)
        if watch(Progress(generation, settings.generations, error)):
            break
    return finalists(searcher, search.archive, trust, sample.target)


def _follow_average(searcher: Searcher, linear: Fit, seed: int, watch: Watch) -> list[Candidate]:
    sample = searcher.sample
    average, trust, found = _average_winners(searcher, linear, np.random.default_rng(seed), watch)
    noise = (sample.error(average) / sample.standardise(sample.target)[2]) ** 2
    search = searcher.start(trust, noise / len(sample), FINAL_PRICES, searcher.settings.max_nodes, average)
    effort = min(int(FINAL_EFFORT * searcher.population * len(found)), MOST_FINAL_TREES)
    run_generation(search, np.concatenate(found), effort)
    return finalists(searcher, search.archive, trust, average)


def _average_winners(
    searcher: Searcher, anchor: Fit, random: np.random.Generator, watch: Watch
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Run the generations. Returns the average, the rows' Huber weights, and each winner's trees."""
    sample, generations = searcher.sample, searcher.settings.generations
    block = np.arange(len(sample)) // RESAMPLE_BLOCK
    average, founders, found, fits = anchor.fitted, NO_TREES, [], list[np.ndarray]()
    for generation in range(1, generations + 1):
        resample = random.exponential(size=block[-1] + 1)[block] + LEAST_EMPHASIS
        fit, trees = _winner(searcher, sample.trust(anchor.fitted) * resample, anchor.penalty, founders)
        if sample.error(fit.fitted) < sample.error(average) * np.exp(-BEYOND_LUCK / 2 / len(sample)):
            anchor, founders, fits = fit, trees, []
        found.append(trees)
        fits.append(fit.fitted)
        average = ANCHOR_SHARE * anchor.fitted + (1 - ANCHOR_SHARE) * np.mean(fits, axis=0)
        if watch(Progress(generation, generations, sample.error(average))):
            break
    return average, sample.trust(anchor.fitted), found


def _winner(
    searcher: Searcher, emphasis: np.ndarray, penalty: float, founders: np.ndarray
) -> tuple[Fit, np.ndarray]:
    """One generation's best model, and its trees."""
    search = searcher.start(emphasis, penalty, RESAMPLE_PRICES, searcher.settings.max_nodes + SPARE_NODES)
    run_generation(search, founders, searcher.population)
    cell = int(search.archive.cost.argmin())
    terms = searcher.terms(search.archive, cell)
    return Ridge(terms, searcher.sample, emphasis).fit(np.arange(len(terms))), trees_in(search.archive, cell)
