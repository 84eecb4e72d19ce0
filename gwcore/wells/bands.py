"""Bands that cover what they claim, from the out-of-sample errors seen by each issue date."""

import numpy as np
import pandas as pd

from gwcore.metrics import BAND
from gwcore.wells.record import Record
from gwcore.wells.weather import group_mean

SEASON_PRIOR = 15
"""A season's own errors count against this many of the all-year size."""
RECENT_MONTHS, RECENT_SHARE = 18, 0.4
"""The half-life of the memory of recent errors, and their share in the band's scale."""
SMALL_SAMPLE = 3.0
TINY = 1e-9


def _seasonal_size(record: Record, errors: np.ndarray) -> np.ndarray:
    """The mean size of the calibration errors in each season, shrunk toward that of the whole year."""
    season, sizes = record.season[: record.split], np.abs(errors[: record.split])
    counts = np.bincount(season, np.isfinite(sizes), record.per_year)
    sums = np.nan_to_num(group_mean(season, sizes, record.per_year)) * counts
    overall = sums.sum() / max(counts.sum(), 1) + TINY
    if record.per_year == 12:
        counts, sums = (v + (np.roll(v, 1) + np.roll(v, -1)) / 2 for v in (counts, sums))
    return (sums + SEASON_PRIOR * overall) / (counts + SEASON_PRIOR)


def band_offsets(record: Record, errors: np.ndarray, lead: int) -> np.ndarray:
    """What to add to forecasts for their lower and upper bounds, as [2, target step].

    `errors` are observed less forecast, by target step. The result runs `lead` steps past the record.
    """
    steps = len(errors)
    size = _seasonal_size(record, errors)[(record.season[0] + np.arange(steps + lead)) % record.per_year]
    relative = pd.Series(errors / size[:steps])
    recent = relative.abs().ewm(halflife=RECENT_MONTHS * record.per_year / 12, min_periods=4).mean().fillna(1)
    scale = size * np.append(np.ones(lead), 1 - RECENT_SHARE + RECENT_SHARE * recent)
    seen = pd.Series(errors / scale[:steps]).expanding()
    tail = (1 - BAND) / 2
    bounds = np.array([seen.quantile(tail), seen.quantile(1 - tail)])
    bounds = (3 * bounds - bounds[::-1]) / 4 * (1 + SMALL_SAMPLE / np.maximum(seen.count().to_numpy(), 1))
    bounds = np.array([np.minimum(bounds[0], 0), np.maximum(bounds[1], 0)])
    issued = np.maximum(np.arange(steps + lead) - lead, record.split - 1)
    return scale * bounds[:, issued]
