"""Weather that has not happened yet: past years' in turn, with managed drivers as in recent years."""

from dataclasses import dataclass

import numpy as np

from gwcore.wells.weather import EVAPORATION, RAIN, STAGE, TEMPERATURE, Grid, Weather, group_mean

NATURAL = (RAIN, EVAPORATION, TEMPERATURE, STAGE)
"""Drivers that come with a year's weather. Every other one is taken to be managed."""
MOST_YEARS = 30
RECENT_YEARS = 3
LEAST_MONTHS = 9
"""A year with fewer measured months is not replayed."""


@dataclass(frozen=True, eq=False)
class Climate:
    """The natural drivers of some calendar `years`, as [year, month, tick of the month]."""

    weather: Weather
    years: np.ndarray
    past: dict[str, np.ndarray]

    def members(self, grid: Grid, replay: bool = False) -> dict[str, np.ndarray]:
        """Drivers as [member, tick] for the months of a grid.

        Each member starts in one of the years and goes on to the next, or with `replay` repeats it.
        Managed drivers are as in the years before the grid.
        """
        later = 0 if replay else (grid.first % 12 + grid.month) // 12
        year = (np.arange(len(self.years))[:, None] + later) % len(self.years)
        at = (year * 12 + grid.calendar_month) * 31 + np.arange(len(grid.month)) - grid.edges[grid.month]
        return {
            name: self.past[name].take(at) if name in self.past else self._recent(name, grid)
            for name in self.weather.values
        }

    def _recent(self, name: str, ahead: Grid) -> np.ndarray:
        """By calendar month, the mean of the last few years that were measured."""
        grid, ticks = self.weather.grid, self.weather.values[name]
        last = np.flatnonzero(np.isfinite(self.weather.monthly[name][: ahead.first - grid.first]))[-1:].sum()
        recent = slice(grid.edges[max(last + 1 - 12 * RECENT_YEARS, 0)], grid.edges[last + 1])
        usual = group_mean(grid.calendar_month[recent], ticks[recent], 12)
        return np.nan_to_num(usual, nan=np.nanmean(usual))[ahead.calendar_month]


def climate_of(weather: Weather, last_month: int) -> Climate:
    """The years measured up to a month of the weather's grid. What they lack is filled with their mean."""
    drivers, grid = weather.until(last_month)
    natural = [name for name in NATURAL if name in drivers]
    year = (grid.first + np.arange(grid.count)) // 12
    measured = np.isfinite(weather.monthly[natural[0]][: grid.count]) if natural else year == year[-1]
    months = np.bincount(year - year[0], measured)
    kept = np.flatnonzero(months >= min(LEAST_MONTHS, months.max()))[-MOST_YEARS:]
    past = {}
    for name in natural:
        usual = group_mean(grid.calendar_month, drivers[name], 12)
        table = np.tile(np.nan_to_num(usual, nan=np.nanmean(usual))[:, None], (len(months), 1, 31))
        day = np.arange(len(grid.month)) - grid.edges[grid.month]
        table[year[grid.month] - year[0], grid.calendar_month, day] = drivers[name]
        past[name] = table[kept]
    return Climate(weather, 1970 + year[0] + kept, past)
