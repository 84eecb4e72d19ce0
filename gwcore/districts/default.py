"""The default estimator.

A well's change is its amplitude times a shape, and a shape is the usual seasonal swing, plus the
effect of the weather, plus a residual. Swing and weather come from regressions pooled over districts.
Log amplitude, and what the regressions miss, are kriged from the wells' own positions.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gwcore.districts.arrays import centred, group_means, less_season, rms, season_means
from gwcore.districts.bands import Estimate
from gwcore.districts.kriging import Block, Clusters, Field, clusters_of, fit_field
from gwcore.districts.panel import Panel
from gwcore.districts.persistence import carry_over, covariance_in_time, drift_line, drifting, free_seasons
from gwcore.districts.regression import WeatherEffect, fit_weather, usual_swing
from gwcore.districts.result import RAIN_FACTORS
from gwcore.districts.signals import Signals

OUTLIER_DEVIATIONS = 3
AMPLITUDE_POWER = 0.75
"""Amplitude is a well's deviation to this power, so that wells that move more still count for more."""
AMPLITUDE_CAUTION = 3
"""Multiplies the nugget of log amplitude: too large a swing is a worse error than too small a one."""
AMPLITUDE_DOUBT = 0.25
"""The variance of the region's log amplitude when one district is all that is known of it."""
STILLEST_M = 0.01


@dataclass(frozen=True, eq=False)
class Fit:
    """The estimator fitted to a panel. Shapes and their parts have no unit."""

    panel: Panel
    signals: Signals
    clusters: Clusters
    typical_amplitude_m: float
    swing: np.ndarray
    departure: np.ndarray
    weather: WeatherEffect
    expected: np.ndarray
    log_amplitude: Field
    swing_residual: Field
    residual: Field

    @cached_property
    def _in_time(self) -> np.ndarray:
        return covariance_in_time(self.panel.months)

    @cached_property
    def _drifting(self) -> np.ndarray:
        return drifting(self.departure - self.expected, self.panel.months, self.panel.season)

    def _carried(
        self, district: int, values: np.ndarray, more: np.ndarray | float = 0.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """`carry_over` with the district's drift, if it has one, and any further covariance."""
        drift = self._drifting[district] * drift_line(self.panel.months, np.isfinite(values))
        return carry_over(values, self._in_time + np.outer(drift, drift) + more)

    def estimate(self, targets: np.ndarray) -> Estimate:
        """The change in the target districts in every round."""
        rows = [self._modelled(one) if one in self.panel.donors else self._inferred(one) for one in targets]
        return Estimate(*np.swapaxes(rows, 0, 1))

    def rain_response(self) -> np.ndarray:
        """[district, round, factor]: the move when the year's rain is scaled, never against the rain."""
        shifts = np.dstack(
            [self.weather.of(self.signals.anomalies(factor)) - self.expected for factor in RAIN_FACTORS]
        )
        direction = np.sign(np.array(RAIN_FACTORS) - 1)
        metres = [
            self._own_scale(district)
            if district in self.panel.donors
            else self._amplitude(self._block(district))[0]
            for district in range(len(shifts))
        ]
        return np.reshape(metres, (-1, 1, 1)) * direction * np.maximum(direction * shifts, 0)

    def _block(self, district: int) -> Block:
        return Block(self.clusters, district, self.panel.points[district])

    def _amplitude(self, block: Block) -> tuple[float, float]:
        """A district's amplitude in metres, and the variance of its log."""
        kriged = block.krige(self.log_amplitude)
        doubt = kriged.variance[0] + AMPLITUDE_DOUBT / len(self.panel.donors)
        return self.typical_amplitude_m * np.exp(kriged.mean[0]), doubt

    def _inferred(self, district: int) -> np.ndarray:
        """Without wells. In rounds when the neighbours were not read, their residual is carried over."""
        block, season = self._block(district), self.panel.season
        swing, residual = block.krige(self.swing_residual), block.krige(self.residual)
        unread = residual.coverage < 0.5
        carried = self._carried(district, np.where(unread, np.nan, residual.mean))[0]
        shape = (self.swing[district] + swing.mean)[season] + self.expected[district] + residual.mean
        shape += unread * (1 - residual.coverage) * carried
        amplitude, doubt = self._amplitude(block)
        variance = residual.variance + swing.variance[season] + doubt * shape**2
        return amplitude * np.array(
            [shape, np.sqrt(variance), np.full_like(shape, self.residual.nugget**0.5)]
        )

    def _own_scale(self, district: int) -> float:
        """Metres for each unit of a district's own departure."""
        metres = rms(less_season(self.panel.change_m[[district]], self.panel.season)).item()
        return metres / max(rms(self.departure[district]).item(), STILLEST_M)

    def _modelled(self, district: int) -> np.ndarray:
        """With wells: their own seasonal means, response and latest residuals, and the neighbours' news."""
        season, change, scale = self.panel.season, self.panel.change_m[district], self._own_scale(district)
        own_swing = season_means(change[None], season)[0]
        prior = (
            np.where(np.isfinite(own_swing), own_swing, scale * self.swing[district])[season]
            + scale * self.expected[district]
        )
        response = self.expected[district] / max(rms(self.departure[district]).item(), STILLEST_M)
        carried, error = self._carried(
            district, change - prior, np.outer(response, response) + free_seasons(season)
        )
        return np.array(
            [
                prior + carried + scale * self._news(district),
                np.maximum(error, STILLEST_M),
                np.zeros_like(error),
            ]
        )

    def _news(self, district: int) -> np.ndarray | float:
        """The neighbours' residual, less what the rounds read in this district already implied of it."""
        unread = self.panel.counts[district] == 0
        if not self.panel.counts[:, unread].any():
            return 0.0
        residual = self._block(district).krige(self.residual)
        implied = self._carried(district, np.where(unread, np.nan, residual.mean))[0]
        return residual.mean - residual.coverage * implied


def fit(panel: Panel, signals: Signals) -> Fit:
    """Fit the regressions and the three covariances to the panel's wells."""
    wells, districts = panel.wells, len(panel.districts)
    limit = OUTLIER_DEVIATIONS * rms(wells.change_m)
    change = centred(np.clip(wells.change_m, -limit, limit))
    log_amplitude = AMPLITUDE_POWER * np.log(np.maximum(rms(change), STILLEST_M))
    shape = change / np.exp(log_amplitude)
    well_swing = season_means(shape, panel.season)
    well_departure = shape - well_swing[:, panel.season]

    swing = usual_swing(panel, signals, group_means(well_swing, wells.district, districts))
    departure, anomalies = group_means(well_departure, wells.district, districts), signals.anomalies()
    weather = fit_weather(panel, anomalies, departure)
    expected = weather.of(anomalies)

    clusters = clusters_of(wells.place, wells.district)
    amplitudes = fit_field(log_amplitude - log_amplitude.mean(), clusters)
    within_district = log_amplitude - group_means(log_amplitude, wells.district, districts)[wells.district]
    return Fit(
        panel,
        signals,
        clusters,
        typical_amplitude_m=float(np.exp(log_amplitude.mean() + within_district).mean()),
        swing=swing,
        departure=departure,
        weather=weather,
        expected=expected,
        log_amplitude=replace(amplitudes, nugget=AMPLITUDE_CAUTION * amplitudes.nugget),
        swing_residual=fit_field(well_swing - swing[wells.district], clusters),
        residual=fit_field(well_departure - expected[wells.district], clusters),
    )
