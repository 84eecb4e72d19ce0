"""What each input does in an equation, over the calibration period."""

from dataclasses import dataclass

import numpy as np

from gwcore.network import wet_sign
from gwcore.wells.hindcast import Hindcast
from gwcore.wells.inputs import Input
from gwcore.wells.result import WellResult

CURVE_POINTS = 31
CURVE_RANGE = (0.01, 0.99)


@dataclass(frozen=True, eq=False)
class Effect:
    """`importance` is the RMS change in the forecast, in metres, when the input is held at its mean.

    `rise` is the response curve: the mean forecast with the input set to each of `values` and the
    others as they were, less that with the input at its mean. It is positive for more water.
    """

    input: Input
    importance: float
    values: np.ndarray
    rise: np.ndarray


def effects(hindcast: Hindcast, result: WellResult) -> list[Effect]:
    """The inputs in use, most important first. Merely carrying the last level forward does not count."""
    equation = result.split.equation
    rows = hindcast.inputs.iloc[: hindcast.record.split].dropna(subset=list(equation.inputs))
    columns = {name: rows[name].to_numpy() for name in equation.inputs}
    found = []
    for item in hindcast.chosen:
        if item.name in columns:
            seen = columns[item.name]
            values = np.linspace(*np.quantile(seen, CURVE_RANGE), CURVE_POINTS)
            held = equation.evaluate(columns | {item.name: np.full_like(seen, seen.mean())})
            varied = equation.evaluate(columns | {item.name: values[:, None]})
            importance = float(np.sqrt(np.mean((equation.evaluate(columns) - held) ** 2)))
            rise = wet_sign(result.level) * (varied - held).mean(axis=1)
            found.append(Effect(item, importance, values, rise))
    return sorted(found, key=lambda effect: -effect.importance)
