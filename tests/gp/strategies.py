"""Random equations, and columns to try them on."""

import numpy as np
from hypothesis import strategies as st

from gwcore.gp.equation import Equation, constant, variable
from gwcore.gp.operators import OPERATORS

COLUMNS = dict(zip("abc", np.random.default_rng(0).uniform(-2, 2, (3, 32)).round(2), strict=True))
COLUMNS["a"][:2] = 0, 0.0004  # inside the guard of division and log


def random_equation(random, operators):
    """With this many operators, as built and not simplified."""
    if not operators:
        number = random.choice([1, -1, random.normal(), random.normal()])
        return (
            constant(number) if random.random() < 0.2 else variable(str(random.choice(list(COLUMNS))), number)
        )
    op = str(random.choice(list(OPERATORS)))
    left = random.integers(operators)
    shares = (left, operators - 1 - left) if OPERATORS[op].arity == 2 else (operators - 1,)
    return Equation(op, tuple(random_equation(random, share) for share in shares))


def _batch(seed):
    random = np.random.default_rng(seed)
    return [random_equation(random, operators) for operators in (1, 2, 3, 4, 5, 6) * 4]


batches = st.integers(0, 10**6).map(_batch)


def is_well_conditioned(equation, step, tolerance):
    """Rows on which a relative change of `step` in any one node moves the result by less than `tolerance`."""

    def nudged(node, chosen):
        values = (
            node.evaluate(COLUMNS)
            if not node.args
            else OPERATORS[node.op].function(*(nudged(a, chosen) for a in node.args))
        )
        return values + step * (1 + abs(values)) if node is chosen else values

    exact = equation.evaluate(COLUMNS)
    moves = [abs(nudged(equation, node) - exact) for node in equation.walk()]
    return np.max(moves, axis=0) < tolerance * (1 + abs(exact))
