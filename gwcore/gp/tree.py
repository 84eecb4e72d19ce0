"""An equation laid out as a tree, for drawing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from gwcore.gp.equation import Equation
from gwcore.gp.operators import OPERATORS
from gwcore.gp.render import rounded


@dataclass(frozen=True)
class Node:
    """`parent` is an index into the layout. Leaves are one apart in `x`, and the root has depth 0."""

    label: str
    op: str
    x: float
    depth: int
    parent: int | None


def _label(equation: Equation, labels: Mapping[str, str]) -> str:
    if equation.op == "input":
        name = labels.get(equation.name, equation.name)
        return name if equation.value == 1 else f"{rounded(equation.value)} × {name}"
    return rounded(equation.value) if equation.op == "constant" else OPERATORS[equation.op].label


def layout(equation: Equation, labels: Mapping[str, str]) -> tuple[Node, ...]:
    """Each node before its arguments, and midway between the first and last of them."""
    nodes: list[Node] = []
    leaves = count()

    def place(part: Equation, depth: int, parent: int | None) -> float:
        index = len(nodes)
        nodes.append(Node(_label(part, labels), part.op, 0, depth, parent))
        below = [place(arg, depth + 1, index) for arg in part.args] or [next(leaves)]
        nodes[index] = replace(nodes[index], x=(below[0] + below[-1]) / 2)
        return nodes[index].x

    place(equation, 0, None)
    return tuple(nodes)
