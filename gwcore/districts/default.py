"""The default estimator: a pooled regression on weather, corrected by the nearest wells."""

import numpy as np
from scipy.spatial.distance import cdist

from gwcore.districts.arrays import ratio, season_means
from gwcore.districts.bands import Estimate
from gwcore.districts.baselines import seasonal_mean
from gwcore.districts.panel import Panel
from gwcore.districts.result import RAIN_FACTORS
from gwcore.districts.weather import weather_effect


def estimate(panel: Panel, targets: np.ndarray) -> Estimate:
    """The change in the target districts in every round."""
    anomaly = panel.change_m - season_means(panel.change_m, panel.season)[:, panel.season]
    fitted = weather_effect(panel, anomaly) + np.nan_to_num(seasonal_mean(panel, np.arange(len(anomaly))))
    residual, centres = panel.change_m - fitted, panel.points.mean(axis=1)
    weights = cdist(centres[targets], centres).clip(1) ** -2
    change = fitted[targets] + np.nan_to_num(
        ratio(weights @ np.nan_to_num(residual), weights @ np.isfinite(residual))
    )
    return Estimate(change, np.full_like(change, np.nanstd(residual)))


def rain_response(panel: Panel) -> np.ndarray:
    """[district, round, factor]"""
    return np.nanstd(panel.change_m) * np.ones(panel.change_m.shape)[..., None] * (np.array(RAIN_FACTORS) - 1)
