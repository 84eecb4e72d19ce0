"""What rain and GRACE say about the water table: a ridge regression pooled over districts."""

import numpy as np
from scipy.signal import lfilter

from gwcore.districts.arrays import mean_of_known, ratio, season_means
from gwcore.districts.inputs import GRACE, RAIN
from gwcore.districts.panel import Panel

HALF_LIVES = (1, 3, 9)
PENALTY, SEASON_PENALTY = 0.03, 0.3


def _anomaly(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values - season_means(values, months % 12)[:, months % 12])


def signals(panel: Panel) -> np.ndarray:
    """[district, round, signal]"""
    months = panel.inputs.months
    rain = panel.inputs.at(RAIN, months)
    rain = _anomaly(ratio(rain, mean_of_known(rain)), months)
    found = [rain, *(lfilter([0, 1], [1, -(0.5 ** (1 / life))], rain) for life in HALF_LIVES)]
    found.append(_anomaly(panel.inputs.at(GRACE, months), months))
    stacked = np.stack(found, axis=-1)[:, panel.months - months[0]]
    return np.nan_to_num(ratio(stacked, stacked.std(axis=(0, 1))))


def weather_effect(panel: Panel, anomaly: np.ndarray) -> np.ndarray:
    """The fitted anomaly."""
    inputs, known = signals(panel), np.isfinite(anomaly)
    gram = inputs[known].T @ inputs[known] + PENALTY * known.sum() * np.eye(inputs.shape[-1])
    return inputs @ np.linalg.solve(gram, inputs[known].T @ anomaly[known])
