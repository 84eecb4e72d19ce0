"""Weather that has not happened yet: past years' in turn, with managed drivers as in recent years."""

from dataclasses import dataclass

import numpy as np

from gwcore.wells.weather import EVAPORATION, RAIN, STAGE, TEMPERATURE, Grid, Weather, normals

NATURAL = (RAIN, EVAPORATION, TEMPERATURE, STAGE)
"""Drivers that come with a year's weather. Every other one is taken to be managed."""
MOST_MEMBERS = 30
LONGEST_MONTH = 31
RECENT_YEARS = 3
LEAST_MONTHS = 9
"""A year with fewer measured months is not replayed."""


@dataclass(frozen=True, eq=False)
class Climate:
    """The natural drivers of some calendar `years`, as [year, month, tick of the month]."""

    weather: Weather
    years: np.ndarray
    past: dict[str, np.ndarray]

    def members(self, grid: Grid) -> dict[str, np.ndarray]:
        """Drivers as [member, tick] for a grid. Each member starts in one of the latest years and goes on."""
        count = min(len(self.years), MOST_MEMBERS)
        later = (grid.first % 12 + grid.month) // 12
        return self._drivers(grid, len(self.years) - count + (np.arange(count)[:, None] + later) % count)

    def replayed(self, grid: Grid, year: int) -> dict[str, np.ndarray]:
        """Drivers by tick for a grid, with one year's weather over and over."""
        return self._drivers(grid, list(self.years).index(year))

    def _drivers(self, grid: Grid, year: np.ndarray | int) -> dict[str, np.ndarray]:
        """Natural drivers from the years at these places; managed ones as in the years before."""
        at = (year * 12 + grid.calendar_month) * LONGEST_MONTH + grid.day
        return {
            n: self.past[n].take(at) if n in self.past else self._recent(n, grid) for n in self.weather.values
        }

    def _recent(self, name: str, ahead: Grid) -> np.ndarray:
        """By calendar month, the mean of the last few years that were measured."""
        grid, ticks = self.weather.grid, self.weather.values[name]
        last = np.flatnonzero(np.isfinite(self.weather.monthly[name][: ahead.first - grid.first]))[-1:].sum()
        recent = slice(grid.edges[max(last + 1 - 12 * RECENT_YEARS, 0)], grid.edges[last + 1])
        return normals(grid.calendar_month[recent], ticks[recent])[ahead.calendar_month]


def climate_of(weather: Weather, last_month: int) -> Climate:
    """The years measured up to a month of the weather's grid. What they lack is filled with their mean."""
    drivers, grid = weather.until(last_month)
    natural = [name for name in NATURAL if name in drivers]
    year = (grid.first + np.arange(grid.count)) // 12
    measured = np.isfinite(weather.monthly[natural[0]][: grid.count]) if natural else year == year[-1]
    months = np.bincount(year - year[0], measured)
    kept = np.flatnonzero(months >= min(LEAST_MONTHS, months.max()))
    past = {}
    for name in natural:
        usual = normals(grid.calendar_month, drivers[name])
        table = np.tile(usual[:, None], (len(months), 1, LONGEST_MONTH))
        table[year[grid.month] - year[0], grid.calendar_month, grid.day] = drivers[name]
        past[name] = table[kept]
    return Climate(weather, 1970 + year[0] + kept, past)
