"""What modelling a well leaves behind. These types are stored in the study file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gwcore.gp.equation import Equation
from gwcore.gp.front import Front
from gwcore.wells.settings import Settings

LEADS = (1, 3, 6, 12)
"""The leads, in steps, whose forecasts are kept."""


@dataclass(frozen=True)
class Catchment:
    """The snow and soil that turn rain into recharge.

    The soil holds `capacity_mm`, and even when dry lets through the share `bypass`. Snow falls and
    melts around `freeze_c`, at `melt_mm` a degree and day. Evaporative demand is `demand` times the
    measured or estimated evaporation; with neither, it is `demand` mm a day, varied over the year by
    the cosine and sine in `cycle`.
    """

    capacity_mm: float
    bypass: float
    demand: float
    freeze_c: float = 0.0
    melt_mm: float = 0.0
    cycle: tuple[float, ...] = ()


@dataclass(frozen=True)
class Store:
    """A running mean of `source` that forgets half in `half_life_days`."""

    name: str
    source: str
    half_life_days: float


@dataclass(frozen=True)
class LongRun:
    """The level from weather alone: `storage` weighs the stores, and `level` turns that into metres.

    Where the well has a steady trend, `level` also takes the `year`. A month leaves the share
    `persistence` of a reading's offset from this level.
    """

    catchment: Catchment
    stores: tuple[Store, ...]
    storage: Equation
    level: Equation
    persistence: float = 0.0


@dataclass(frozen=True)
class Model:
    """The one-step equation, and the long-run model that takes over with lead."""

    equation: Equation
    long_run: LongRun


@dataclass(frozen=True, eq=False)
class WellResult:
    """A modelled well. Levels are in the well's own terms, depth or head, and bands hold 90%.

    `split` is fitted up to `calibrated_until` and is the one scored; `whole` is refitted on the whole
    record and gives the outlook. Their equation is candidate `chosen` of the `front`, evolved from
    `inputs`. It gives the change from the input `base` or, where that is None, the level itself.

    fit: date, period, observed, predicted, lower, upper, persistence, seasonal_mean, seasonal_linear,
        scored. Every step, forecast one step earlier.
    validation: date, lead, observed, predicted, lower, upper. Every step after calibration.
    scores: period, model, n, cc, nse, rmse, mbe, skill. One step ahead.
    leads: lead, n, skill, skill_normal, coverage, width. Skill is against persistence and the seasonal mean.
    outlook: date, predicted, lower, upper, normal, normal_low, normal_high.
    equations: role, nodes, formula.
    widths: the band's width at each lead, for a forecast issued at the last reading.
    skill: in validation, one step ahead, against persistence.
    """

    well: str
    level: str
    fingerprint: str
    settings: Settings
    calibrated_until: str
    inputs: tuple[str, ...]
    base: str | None
    front: Front
    chosen: int
    split: Model
    whole: Model
    fit: pd.DataFrame
    validation: pd.DataFrame
    scores: pd.DataFrame
    leads: pd.DataFrame
    outlook: pd.DataFrame
    equations: pd.DataFrame
    widths: np.ndarray
    skill: float | None


@dataclass(frozen=True)
class Failure:
    """Why a well, with the data that `fingerprint` names, could not be modelled."""

    well: str
    fingerprint: str
    reason: str
