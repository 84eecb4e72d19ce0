"""The generation loop. A model from the archive hosts a brood of trees, and takes in the best of them."""

from typing import NamedTuple

import numpy as np

from gwcore.gp.native.archive import Archive, cheapest, measure, offer, pick_host
from gwcore.gp.native.breed import Genes, breed, grow
from gwcore.gp.native.chance import below, uniform
from gwcore.gp.native.jit import entry, kernel
from gwcore.gp.native.model import NONE, Model, clear, enter, strongest, toggle, try_column, weakest, worth
from gwcore.gp.native.problem import MOST_TREES, Problem
from gwcore.gp.native.terms import Scratch, is_well_formed, score_tree, written_nodes
from gwcore.gp.native.trees import copy_tree

BROOD = 40
RANDOM_SHARE = 0.3
"""Of a brood, the share that has no parent."""
OWN_SHARE = 0.7
"""Of parents, the share that are the host's own trees."""
ADDED_INPUTS = 2
"""Inputs tried beside each newcomer."""


class Search(NamedTuple):
    """All the state of one run. `child` is room for the tree being bred."""

    problem: Problem
    archive: Archive
    model: Model
    genes: Genes
    scratch: Scratch
    child: np.ndarray


@entry
def run_generation(search: Search, founders: np.ndarray, population: int) -> None:
    """Try the `founders`, which are trees of earlier runs, and then `population` new trees.

    An empty archive first gets the linear models of every size.
    """
    if not search.archive.counts[0]:
        _explore(search, len(search.problem.inputs))
    for founder in range(len(founders)):
        _load(search, cheapest(search.archive, search.archive.sizes))
        copy_tree(founders[founder], search.model.trees[MOST_TREES])
        if _add_tree(search, MOST_TREES):
            _explore(search, ADDED_INPUTS)
    for start in range(0, population, BROOD):
        cell = pick_host(search.archive, search.genes.state)
        _load(search, cell)
        if _adopt_best(search, cell, min(BROOD, population - start)):
            _explore(search, ADDED_INPUTS)


@kernel
def _load(search: Search, cell: int) -> None:
    problem, archive, model = search.problem, search.archive, search.model
    clear(model, problem)
    for term in range(len(problem.inputs)):
        if archive.inputs[cell, term]:
            toggle(model, term)
    for slot in range(cell // archive.sizes):
        copy_tree(archive.trees[cell, slot], model.trees[slot])
        _add_tree(search, slot)


@kernel
def _add_tree(search: Search, slot: int) -> bool:
    problem, model = search.problem, search.model
    term = len(problem.inputs) + slot
    if not score_tree(model.trees[slot], problem, search.scratch, problem.scores[term]):
        return False
    model.nodes[term] = written_nodes(model.trees[slot], problem, search.scratch)
    enter(model, problem, term)
    return True


@kernel
def _conceive(search: Search, cell: int) -> None:
    """A random tree, or the child of a tree of the host or of any other model."""
    archive, state = search.archive, search.genes.state
    other = archive.filled[below(state, archive.counts[0])]
    home = cell if cell >= archive.sizes and uniform(state) < OWN_SHARE else other
    if min(home, other) < archive.sizes or uniform(state) < RANDOM_SHARE:
        grow(search.child, search.genes)
    else:
        parent = archive.trees[home, below(state, home // archive.sizes)]
        donor = archive.trees[other, below(state, other // archive.sizes)]
        breed(parent, donor, search.child, search.genes)


@kernel
def _node_rate(search: Search) -> float:
    """The error that a node must remove: its price, and a random part of what the weakest term does."""
    model, prices = search.model, search.archive.prices
    term = weakest(model, search.problem, 0)
    margin = 0.0 if term == NONE else 2 * uniform(search.genes.state) * worth(model, term)
    return margin + prices.share + model.table[-1, -1] * (prices.node + prices.tree_node)


@kernel
def _adopt_best(search: Search, cell: int, brood: int) -> bool:
    """Add the best of a brood to the host, in place of any term that it makes needless."""
    problem, model, child = search.problem, search.model, search.child
    rate, best, replaced = _node_rate(search), -np.inf, NONE
    scores = problem.scores[len(problem.inputs) + MOST_TREES]
    for _ in range(brood):
        _conceive(search, cell)
        if is_well_formed(child) and score_tree(child, problem, search.scratch, scores):
            gain, needless = try_column(model, problem, scores, rate)
            gain -= rate * written_nodes(child, problem, search.scratch)
            if gain > best:
                best, replaced = gain, needless
                copy_tree(child, model.trees[MOST_TREES])
    if best == -np.inf:
        return False
    _add_tree(search, MOST_TREES)
    if replaced != NONE:
        toggle(model, replaced)
    return True


@kernel
def _explore(search: Search, additions: int) -> None:
    """Add the strongest inputs, then drop terms from the weakest up, offering each model on the way."""
    problem, archive, model = search.problem, search.archive, search.model
    inputs = len(problem.inputs)
    if measure(model, inputs)[1] > MOST_TREES:
        toggle(model, weakest(model, problem, inputs))
    for step in range(additions + len(model.active) + 1):
        offer(archive, model, problem)
        term = strongest(model, problem) if step < additions else weakest(model, problem, 0)
        if term != NONE:
            toggle(model, term)
        elif step >= additions:
            break
