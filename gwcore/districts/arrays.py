"""Means of arrays with gaps. Where nothing is known they give NaN, without a warning."""

import numpy as np
from numpy.typing import ArrayLike


def ratio(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """top / bottom, and NaN where the bottom is not positive."""
    return np.divide(top, np.where(np.greater(bottom, 0), bottom, np.nan))


def mean_of_known(values: np.ndarray, axis: int = -1) -> np.ndarray:
    """The mean along an axis, which is kept, with length 1."""
    return ratio(np.nansum(values, axis, keepdims=True), np.isfinite(values).sum(axis, keepdims=True))


def centred(values: np.ndarray) -> np.ndarray:
    """Each row less its mean."""
    return values - mean_of_known(values)


def rms(values: np.ndarray, axis: int = -1) -> np.ndarray:
    """The root mean square along an axis, which is kept, with length 1."""
    return np.sqrt(mean_of_known(values**2, axis))


def weighted_means(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`weights @ values`, with each row of weights scaled to sum to 1 over the values that are known."""
    return ratio(weights @ np.nan_to_num(values), weights @ np.isfinite(values))


def group_sums(values: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """`values[row, column]` summed over the rows of each group: [group, column]."""
    columns = values.shape[1]
    cell = group[:, None] * columns + np.arange(columns)
    return np.bincount(cell.ravel(), np.nan_to_num(values).ravel(), groups * columns).reshape(groups, columns)


def group_means(values: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """`values[row, column]` averaged over the rows of each group: [group, column]."""
    return ratio(group_sums(values, group, groups), group_sums(np.isfinite(values), group, groups))


def season_means(values: np.ndarray, season: np.ndarray) -> np.ndarray:
    """`values[row, round]` averaged over the rounds of each season: [row, season]."""
    member = (season[:, None] == np.arange(season.max() + 1)).astype(float)
    return ratio(np.nan_to_num(values) @ member, np.isfinite(values) @ member)


def less_season(values: np.ndarray, season: np.ndarray) -> np.ndarray:
    """`values[row, round]` less each row's mean for the season."""
    return values - season_means(values, season)[..., season]
