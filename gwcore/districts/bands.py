"""90% bands: an estimate's own guess at its error, stretched to fit errors that were held out."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from gwcore.districts.arrays import group_sums, ratio
from gwcore.districts.panel import Panel
from gwcore.metrics import BAND

NORMAL_WIDTH = NormalDist().inv_cdf((1 + BAND) / 2)
FEWEST_ERRORS = 20
BORROWED_READINGS = 20
"""A district's scatter between wells leans on the region's as if by this many readings."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """Change, and the standard error that the method itself expects of it: [district, round]."""

    change_m: np.ndarray
    error_m: np.ndarray


def stretch(misses: np.ndarray, weights: np.ndarray | float = 1.0) -> float:
    """The multiple of the expected error that held 90% of `misses`, which are in those units."""
    known = np.isfinite(misses)
    if known.sum() < FEWEST_ERRORS:
        return NORMAL_WIDTH
    share, weights = BAND * (1 + 1 / known.sum()), np.broadcast_to(weights, misses.shape)[known]
    return float(np.quantile(np.abs(misses[known]), share, weights=weights, method="inverted_cdf"))


def sampling_error(panel: Panel) -> np.ndarray:
    """The standard error of the mean of the wells read: how much other wells might have differed."""
    wells = panel.wells
    departures = wells.change_m - panel.change_m[wells.district]
    squares = group_sums(departures**2, wells.district, len(panel.districts)).sum(axis=1)
    freedom = np.maximum(panel.counts - 1, 0).sum(axis=1)
    size = ratio(
        group_sums(wells.change_m**2, wells.district, len(panel.districts)).sum(axis=1),
        panel.counts.sum(axis=1),
    )
    usual_share = np.nan_to_num(ratio(squares.sum(), np.nansum(freedom * size)), nan=1)
    variance = (squares + BORROWED_READINGS * usual_share * size) / (freedom + BORROWED_READINGS)
    return np.sqrt(ratio(variance[:, None], panel.counts))
