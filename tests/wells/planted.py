"""A simulated, pumped well, modelled once, and results into which a known equation is planted."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from gwcore.demo import hydrology
from gwcore.gp.algebra import total
from gwcore.gp.equation import constant, variable
from gwcore.network import Well
from gwcore.wells.job import model_well

DATES = hydrology.MONTHS


@cache
def well():
    rng = np.random.default_rng(3)
    rain, temperature = hydrology.weather(rng, np.zeros(1), np.zeros(1))
    pumping = hydrology.pumping(rng)
    depth = 12 - hydrology.rise_m(hydrology.soil(rain, temperature)[1][0], 3) + hydrology.drawdown_m(pumping)
    levels = pd.Series(depth + rng.normal(0, 0.1, len(DATES)), DATES)
    drivers = {"pumping_m3": pumping, "rain_mm": rain[0], "temp_c": temperature[0]}
    return Well("W", "depth_m", levels, {name: pd.Series(values, DATES) for name, values in drivers.items()})


def as_head(datum, ground_known=False):
    """The same well, with ground level at `datum`."""
    return replace(
        well(), level="head_m", levels=datum - well().levels, ground_m=datum if ground_known else None
    )


@cache
def result():
    return model_well(well())


def planted(level="depth_m", offset=0.0, base=None, **weights):
    """The result with a weighted sum of inputs as its scored equation."""
    equation = total([*(variable(name, weight) for name, weight in weights.items()), constant(offset)])
    inputs = tuple(dict.fromkeys([*weights, *filter(None, [base])]))
    return replace(
        result(), level=level, inputs=inputs, base=base, split=replace(result().split, equation=equation)
    )
