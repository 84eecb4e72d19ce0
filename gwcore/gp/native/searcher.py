"""The Python side of the kernels: it starts searches of one sample, and reads their models back."""

import numpy as np

from gwcore.gp.equation import Equation, variable
from gwcore.gp.native.archive import Archive, Prices, new_archive
from gwcore.gp.native.breed import Genes
from gwcore.gp.native.chance import new_state
from gwcore.gp.native.model import new_model
from gwcore.gp.native.problem import decode, leaves_of, problem_of
from gwcore.gp.native.search import Search
from gwcore.gp.native.terms import new_scratch
from gwcore.gp.native.trees import MOST_NODES, NAMES, NODE
from gwcore.gp.ridge import Ridge
from gwcore.gp.sample import Sample
from gwcore.gp.settings import Evolution

NO_TREES = np.zeros((0, MOST_NODES), NODE)


def trees_in(archive: Archive, cell: int) -> np.ndarray:
    return archive.trees[cell, : cell // archive.sizes]


class Searcher:
    def __init__(self, sample: Sample, settings: Evolution, seed: int) -> None:
        self.sample, self.settings = sample, settings
        self.inputs, self.leaves = [variable(name) for name in sample.columns], leaves_of(sample)
        operators = np.array([NAMES.index(name) for name in settings.operator_names])
        free = np.flatnonzero([name not in sample.hints.linear for name in sample.columns])
        self.genes = Genes(new_state(seed), operators, free)
        self.population = settings.population if len(free) else 0

    def start(
        self,
        emphasis: np.ndarray,
        penalty: float,
        prices: Prices,
        max_nodes: int,
        guide: np.ndarray | None = None,
    ) -> Search:
        """A search with an empty archive. Prices on the log of the error are divided among the rows."""
        problem = problem_of(Ridge(self.inputs, self.sample, emphasis), self.leaves, penalty, guide)
        node, tree, tree_node, share = (price * self.settings.parsimony for price in prices)
        rows = len(self.sample)
        archive = new_archive(
            len(self.inputs), max_nodes, Prices(node / rows, tree / rows, tree_node / rows, share)
        )
        child = np.zeros(2 * MOST_NODES, NODE)
        return Search(problem, archive, new_model(problem), self.genes, new_scratch(problem), child)

    def terms(self, archive: Archive, cell: int) -> list[Equation]:
        inputs = [self.inputs[i] for i in np.flatnonzero(archive.inputs[cell])]
        return inputs + [decode(tree, self.leaves) for tree in trees_in(archive, cell)]
