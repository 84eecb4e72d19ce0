"""A sample as the kernels take it: scaled float32 columns, and the cross-products of the linear model."""

from typing import NamedTuple

import numpy as np

from gwcore.gp.algebra import apply, factored, scaled, total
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
    tree_penalty: float


class Leaves(NamedTuple):
    """Each input as trees see it, with a deviation of 1 and near zero: see Problem for the arrays."""

    equations: list[Equation]
    inputs: np.ndarray
    limits: np.ndarray
    nodes: np.ndarray


def leaves_of(sample: Sample) -> Leaves:
    equations = []
    for name, column in sample.columns.items():
        _, mean, spread = sample.standardise(column)
        origin = round(float(mean), -int(np.floor(np.log10(spread)))) * (abs(mean) > FAR_FROM_ZERO * spread)
        equations.append(scaled(total([variable(name), constant(-origin)]), 1 / float(spread)))
    inputs = np.array([sample.values(leaf) for leaf in equations]).reshape(len(equations), len(sample))
    padded = _padded(inputs)
    padded[:, len(sample) :] = inputs[:, :1]
    return Leaves(equations, padded, _stretched(inputs), np.array([leaf.nodes for leaf in equations], int))


def decode(tree: np.ndarray, leaves: Leaves) -> Equation:
    """A flat tree as a simplified term in the data's own units, less any leading weight."""
    nodes = iter(tree.tolist())

    def subtree() -> Equation:
        op, index, value = next(nodes)
        if op == INPUT:
            return scaled(leaves.equations[index], value)
        return constant(value) if op == CONSTANT else apply(NAMES[op], *(subtree() for _ in range(ARITY[op])))

    term = subtree()
    return apply("div", factored(term.args[0])[1], term.args[1]) if term.op == "div" else factored(term)[1]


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


def problem_of(linear: Ridge, leaves: Leaves, penalty: float, guide: np.ndarray | None) -> Problem:
    """`linear` has the inputs as its terms. Its row weights serve the whole search.

    A `guide` takes the target's place, and what it leaves of the target counts as noise.
    """
    sample, count = linear.weighted, len(linear.terms)
    penalty = max(penalty, LEAST_PENALTY)
    roots, size = np.sqrt(sample.weights), count + SLOTS + 1
    scores = np.zeros((size, len(sample)))
    target = sample.target if guide is None else guide
    scores[:count], scores[-1] = (
        linear.scores[:count],
        (target - target @ sample.weights) / linear.spreads[-1],
    )
    scores *= roots
    pull = np.column_stack([np.eye(count, size - 1), linear.prior])
    gram = scores @ scores.T + penalty * (pull.T * linear.shrinkage) @ pull
    gram[-1, -1] += (sample.error(target) / linear.spreads[-1]) ** 2
    return Problem(
        inputs=leaves.inputs,
        limits=leaves.limits,
        leaf_nodes=leaves.nodes,
        weights=_padded(sample.weights),
        roots=_padded(roots),
        scores=_padded(scores),
        gram=gram,
        signs=np.append(linear.signs, np.zeros(SLOTS)),
        tree_penalty=penalty,
    )
