"""A simulated well in a snowy climate, with daily readings and weather."""

from functools import cache

import numpy as np
import pandas as pd

from gwcore.network import Well

DAYS = pd.date_range("2000-01-01", "2013-12-31", name="date")


@cache
def well():
    rng = np.random.default_rng(11)
    summer = -np.cos(2 * np.pi * DAYS.day_of_year.to_numpy() / 365.25)
    rain = pd.Series(rng.exponential(8, len(DAYS)) * (rng.random(len(DAYS)) < 0.35), DAYS)
    temperature = pd.Series(7 + 10 * summer + rng.normal(0, 3, len(DAYS)), DAYS)
    recharge = rain * (0.6 - 0.3 * summer)
    unexplained = pd.Series(rng.normal(0, 0.6, len(DAYS)), DAYS).ewm(halflife=40).mean()
    head = 1700 + recharge.ewm(halflife=45).mean() + unexplained
    return Well("Alp", "head_m", head["2001":], {"rain_mm": rain, "temp_c": temperature})
