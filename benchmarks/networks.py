"""Made-up networks of any size, as the files that a user would bring."""

import numpy as np
import pandas as pd

from gwcore.demo import hydrology
from gwcore.demo.hydrology import MONTHS


def monthly_wells(count, seed=7):
    """CSV of wells read monthly for 30 years, each with its own rain and position."""
    rng = np.random.default_rng(seed)
    rain, temperature = hydrology.weather(rng, *rng.uniform(0, 300, (2, 20)))
    _, recharge = hydrology.soil(rain, temperature)
    wells = []
    for number in range(count):
        rise = hydrology.rise_m(recharge[number % 20], rng.uniform(2, 6))
        depth = 15 - rise + hydrology.store(rng.normal(0, 0.5, len(MONTHS)), 4)
        place = {"well": f"W{number:05}", "lat": rng.uniform(20, 24), "lon": rng.uniform(74, 79)}
        wells.append(pd.DataFrame(place | {"date": MONTHS, "depth_m": depth, "rain_mm": rain[number % 20]}))
    return pd.concat(wells).round({"lat": 4, "lon": 4, "depth_m": 2, "rain_mm": 1}).to_csv(index=False)


def national_table(count, seed=7):
    """CSV with a row a well and 92 rounds across."""
    rng = np.random.default_rng(seed)
    rounds = MONTHS[MONTHS.month.isin([1, 5, 8, 11])][-92:]
    depth = (
        rng.uniform(8, 30, (count, 1))
        + 2 * np.cos(rounds.month.to_numpy() / 2)
        + rng.normal(0, 1, (count, 92))
    )
    depth[rng.random(depth.shape) < 0.3] = np.nan
    wells = {
        "Station Name": [f"W{number:05}" for number in range(count)],
        "Agency Name": "CGWB",
        "Latitude": rng.uniform(9, 30, count).round(4),
        "Longitude": rng.uniform(72, 88, count).round(4),
    }
    return pd.DataFrame(wells | dict(zip(rounds.strftime("%b-%y"), depth.round(2).T, strict=True))).to_csv(
        index=False
    )
