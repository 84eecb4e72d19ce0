import math

import numpy as np
import pytest
from hypothesis import given
from matplotlib.mathtext import MathTextParser

from gwcore.gp.algebra import apply, total
from gwcore.gp.equation import constant, variable
from gwcore.gp.render import PYTHON_OPERATORS, python
from gwcore.gp.typeset import latex
from tests.gp.strategies import COLUMNS, batches, is_well_conditioned, random_equation

NAMES = {name: name for name in COLUMNS}


def lines_of(block):
    return [line.removesuffix(r" \\").replace("&", "") for line in block.splitlines()[1:-1]]


@given(batches)
def test_python_gives_the_same_numbers(equations):
    scope = {"math": math}
    exec("\n".join(PYTHON_OPERATORS.values()), scope)
    for equation in equations:
        function = eval(f"lambda a, b, c: {python(equation, NAMES)}", scope)
        rows = is_well_conditioned(equation, 1e-14, 1e-9)
        values = np.array(list(map(function, *COLUMNS.values())))
        assert values[rows] == pytest.approx(equation.evaluate(COLUMNS)[rows], rel=1e-7, abs=1e-7)


def test_latex_of_a_case_worked_by_hand():
    ratio = apply("div", variable("rain", 2.5e-5), total([variable("head"), constant(-3)]))
    block = latex(total([variable("head", -0.5), ratio]), {"head": "h_{t-1}", "rain": "P"}, left="h_t")
    assert block.splitlines() == [
        r"\begin{aligned}",
        r"h_t ={} & -0.5\,h_{t-1} + \frac{2.5{\times}10^{-5}\,P}{h_{t-1} - 3}",
        r"\end{aligned}",
    ]


def test_the_weight_of_a_high_head_keeps_its_centimetres():
    equation = total([variable("h", 0.43123456), constant(966.91234)])
    assert r"0.43123\,h + 966.91" in latex(equation, {}, sizes={"h": 1700})


def test_long_sums_and_deep_trees_are_broken_into_lines_that_fit():
    random = np.random.default_rng(3)
    equation = total([random_equation(random, 25), *(variable(f"x_{{{i}}}", -0.123) for i in range(15))])
    lines = lines_of(latex(equation, {}, width=50))
    points = [MathTextParser("path").parse(f"${line}$", dpi=72).width for line in lines]
    assert max(points) < 50 * 7  # a character of 10-point type is under 7 points wide
    defined = [line.split()[0] for line in lines if line.startswith(r"\Phi")]
    assert defined
    assert all("".join(lines).count(letter) >= 2 for letter in defined)
