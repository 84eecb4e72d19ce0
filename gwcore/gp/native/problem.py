"""A sample as the kernels take it: scaled float32 columns, and the cross-products of the linear model."""

from typing import NamedTuple

import numpy as np

from gwcore.gp.algebra import apply, scaled, total
from gwcore.gp.equation import Equation, constant, variable
from gwcore.gp.native.trees import ARITY, CONSTANT, INPUT, NAMES
from gwcore.gp.native.vectors import LANES
from gwcore.gp.ridge import Ridge
from gwcore.gp.sample import Sample

MOST_TREES = 6
SLOTS = MOST_TREES + 1
"""A model's trees, and a newcomer on trial."""
FAR_FROM_ZERO = 3.0
"""An input whose mean is more deviations than this from zero enters trees less that mean."""
STRETCH = 0.5
"""Trees must behave this share of an input's range beyond each end of it."""
LINEAR_NODES = 2
"""A weighted input and its plus sign."""
LEAST_PENALTY = 1e-5
"""Keeps the search's cross-products, which are float32 sums, positive definite."""


class Problem(NamedTuple):
    """Terms are numbered inputs first, then SLOTS trees; the target comes last.

    inputs, limits, leaf_nodes: each input as trees see it, its stretched range, and its size when written.
    weights, roots: the rows' weights and their square roots.
    scores: standard scores times `roots`, by term, so that a dot product is a correlation.
    gram: the correlations, with the ridge penalty and the prior folded in.
    """

    inputs: np.ndarray
    limits: np.ndarray
    leaf_nodes: np.ndarray
    weights: np.ndarray
    roots: np.ndarray
    scores: np.ndarray
    gram: np.ndarray
    signs: np.ndarray
    kept: np.ndarray
    tree_penalty: float


def leaves_of(sample: Sample) -> list[Equation]:
    """Each input as trees see it: with a deviation of 1, and near zero."""
    leaves = []
    for name, column in sample.columns.items():
        _, mean, spread = sample.standardise(column)
        origin = round(float(mean), -int(np.floor(np.log10(spread)))) * (abs(mean) > FAR_FROM_ZERO * spread)
        leaves.append(scaled(total([variable(name), constant(-origin)]), 1 / float(spread)))
    return leaves


def decode(tree: np.ndarray, leaves: list[Equation]) -> Equation:
    """A flat tree as a simplified equation in the data's own units."""
    nodes = iter(tree.tolist())

    def subtree() -> Equation:
        op, index, value = next(nodes)
        if op == INPUT:
            return scaled(leaves[index], value)
        return constant(value) if op == CONSTANT else apply(NAMES[op], *(subtree() for _ in range(ARITY[op])))

    return subtree()


def _stretched(inputs: np.ndarray) -> np.ndarray:
    """An input that has kept to one side of zero, as rain does, is taken to stay there."""
    low, high = inputs.min(axis=1), inputs.max(axis=1)
    reach = STRETCH * (high - low)
    lowest = np.where(low >= 0, np.maximum(low - reach, low * STRETCH), low - reach)
    highest = np.where(high <= 0, np.minimum(high + reach, high * STRETCH), high + reach)
    return np.column_stack([lowest, highest])


def _padded(rows: np.ndarray) -> np.ndarray:
    """In float32, with zeros up to a multiple of LANES."""
    padded = np.zeros((*rows.shape[:-1], -(-rows.shape[-1] // LANES) * LANES), np.float32)
    padded[..., : rows.shape[-1]] = rows
    return padded


def problem_of(linear: Ridge, leaves: list[Equation]) -> Problem:
    """`linear` has the inputs as its terms. Its best ridge penalty serves the whole search."""
    sample, count = linear.sample, len(leaves)
    penalty = max(linear.solve(np.arange(count))[1], LEAST_PENALTY)
    ridge, size = penalty * linear.shrinkage, count + SLOTS + 1
    known = np.append(np.arange(count), size - 1)
    gram, scores = np.zeros((size, size)), np.zeros((size, len(sample)))
    pull = np.column_stack([np.eye(count), linear.prior])
    gram[np.ix_(known, known)] = linear.gram[:-1, :-1] + pull.T @ (ridge[:, None] * pull)
    scores[known] = linear.scores[:-1] * np.sqrt(sample.weights)
    inputs = np.array([sample.values(leaf) for leaf in leaves]).reshape(count, len(sample))
    padded = _padded(inputs)
    padded[:, len(sample) :] = inputs[:, :1]
    return Problem(
        inputs=padded,
        limits=_stretched(inputs),
        leaf_nodes=np.array([leaf.nodes for leaf in leaves], np.int64),
        weights=_padded(sample.weights),
        roots=_padded(np.sqrt(sample.weights)),
        scores=_padded(scores),
        gram=gram,
        signs=np.append(linear.signs, np.zeros(SLOTS)),
        kept=np.array([name in sample.hints.keep for name in sample.columns] + [False] * SLOTS),
        tree_penalty=penalty,
    )
