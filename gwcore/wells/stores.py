"""Snow, soil and linear stores, run tick by tick. `formulas.py` states the same sums for export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from gwcore.wells.inputs import RECHARGE, SNOW, SOIL
from gwcore.wells.record import Record
from gwcore.wells.result import Catchment, Store
from gwcore.wells.weather import EVAPORATION, RAIN, TEMPERATURE, Grid

DEMAND = "evaporative_demand"
SLEET_C = 4.0
"""The range of temperature over which snow gives way to rain."""
EASY_WETNESS = 0.6
"""A soil wetter than this evaporates all that the air demands."""
GROWTH_C, MM_A_DEGREE = -5.0, 0.005
"""Without measured evaporation, a day's is MM_A_DEGREE × (temperature − GROWTH_C)²."""
NO_FROST_C = 100.0

# The signals of a run: the catchment's three, its forcing, and then the stores.
_SNOW, _SOIL, _RECHARGE = range(3)
_RAIN, _TEMPERATURE, _DEMAND = range(3, 6)
_OWN = 3


@njit(nogil=True, cache=True, inline="always")
def _soak(signals: np.ndarray, catchment: tuple[float, float, float, float]) -> None:
    """One tick of the catchment: rain and melt wet the soil, which evaporates and drains."""
    capacity, bypass, freeze, melt_rate = catchment
    warmth, wetness = signals[_TEMPERATURE] - freeze, signals[_SOIL]
    snowfall = signals[_RAIN] * min(max(0.5 - warmth / SLEET_C, 0.0), 1.0)
    melt = min(signals[_SNOW] + snowfall, melt_rate * max(warmth, 0.0))
    water = signals[_RAIN] - snowfall + melt
    drained = water * (bypass + (1 - bypass) * wetness * wetness)
    held = wetness + (water - drained) * (1 / capacity)
    held = max(held - signals[_DEMAND] * (1 / capacity) * min(held * (1 / EASY_WETNESS), 1.0), 0.0)
    signals[_SNOW] += snowfall - melt
    signals[_SOIL] = min(held, 1.0)
    signals[_RECHARGE] = drained + capacity * max(held - 1, 0.0)


@njit(nogil=True, cache=True, fastmath={"contract"})
def _run(
    forcing: np.ndarray,
    edges: np.ndarray,
    catchment: tuple[float, float, float, float],
    sources: np.ndarray,
    rates: np.ndarray,
    start: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Every signal's mean over each month and its value at the month's end, by run."""
    drivers, runs, _ = forcing.shape
    means, ends = np.zeros((2, runs, len(edges) - 1, len(start)))
    first_store = _OWN + drivers
    gain = 1 - np.exp(-rates)
    mean_gain = 1 - gain / rates
    for run in range(runs):
        signals, state = start.copy(), start.copy()
        for month in range(len(edges) - 1):
            sums = means[run, month]
            for tick in range(edges[month], edges[month + 1]):
                for driver in range(drivers):
                    signals[_OWN + driver] = forcing[driver, run, tick]
                _soak(signals, catchment)
                for store in range(len(sources)):
                    at = first_store + store
                    gap = signals[sources[store]] - state[at]
                    signals[at] = state[at] + mean_gain[store] * gap
                    state[at] += gain[store] * gap
                for at in range(len(signals)):
                    sums[at] += signals[at]
            sums /= edges[month + 1] - edges[month]
            state[:first_store] = signals[:first_store]
            ends[run, month] = state
    return means, ends


def demand_of(catchment: Catchment, drivers: Mapping[str, np.ndarray], grid: Grid) -> np.ndarray:
    """The evaporation, in mm a tick, of a soil that never dries."""
    if EVAPORATION in drivers:
        return catchment.demand * np.maximum(drivers[EVAPORATION], 0)
    scale = catchment.demand * grid.tick_days
    if TEMPERATURE in drivers:
        return scale * MM_A_DEGREE * np.maximum(drivers[TEMPERATURE] - GROWTH_C, 0) ** 2
    angle = np.arange(1, 13) * np.pi / 6
    by_month = np.maximum(1 + np.dot(catchment.cycle, [np.cos(angle), np.sin(angle)]), 0)
    return scale * by_month[grid.calendar_month]


def _forcing(catchment: Catchment, drivers: Mapping[str, np.ndarray], grid: Grid) -> dict[str, np.ndarray]:
    """The catchment's rain, temperature and demand, and then the other drivers."""
    absent = {RAIN: np.zeros(1), TEMPERATURE: np.full(1, NO_FROST_C)}
    return absent | {DEMAND: demand_of(catchment, drivers, grid)} | dict(drivers)


@dataclass(frozen=True, eq=False)
class Run:
    """Each signal's mean over a month, and its value at the month's end, as [run, month, signal]."""

    names: list[str]
    means: np.ndarray
    ends: np.ndarray

    def columns(self, signals: np.ndarray) -> dict[str, np.ndarray]:
        """`means` or `ends`, or a part of either, by name."""
        return dict(zip(self.names, np.moveaxis(signals, -1, 0), strict=True))


def run_stores(
    catchment: Catchment,
    stores: Sequence[Store],
    drivers: Mapping[str, np.ndarray],
    grid: Grid,
    start: np.ndarray | None = None,
) -> Run:
    """Run drivers given as [tick] or [run, tick] from the signals `start`, or from empty stores.

    A store may be fed by the catchment, a driver or an earlier store.
    """
    forcing = _forcing(catchment, drivers, grid)
    names = [SNOW, SOIL, RECHARGE, *forcing, *(store.name for store in stores)]
    runs = max(len(np.atleast_2d(ticks)) for ticks in forcing.values())
    stacked = np.empty((len(forcing), runs, grid.edges[-1]))
    for row, ticks in zip(stacked, forcing.values(), strict=True):
        row[:] = ticks
    means, ends = _run(
        stacked,
        grid.edges,
        (catchment.capacity_mm, catchment.bypass, catchment.freeze_c, catchment.melt_mm * grid.tick_days),
        np.array([names.index(store.source) for store in stores], np.int64),
        np.array([np.log(2) * grid.tick_days / store.half_life_days for store in stores], float),
        EASY_WETNESS * (np.arange(len(names)) == _SOIL) if start is None else start,
    )
    return Run(names, means, ends)


def usual_start(catchment: Catchment, stores: Sequence[Store], record: Record) -> np.ndarray:
    """Signals to start a run with: no snow, and each store at its source's mean over calibration."""
    run = run_stores(catchment, (), *record.weather.until(record.month[record.split - 1]))
    usual = dict(zip(run.names, run.means[0].mean(axis=0), strict=True))
    for store in stores:
        usual[store.name] = usual[store.source]
    return np.array(list((usual | {SNOW: 0.0}).values()))


def driving(stores: Sequence[Store], drivers: Sequence[str]) -> tuple[str, ...]:
    """The drivers that reach any of these stores."""
    sources = {store.source for store in stores}
    if sources & {SOIL, RECHARGE}:
        sources |= {RAIN, TEMPERATURE, DEMAND}
    if DEMAND in sources:
        sources.add(EVAPORATION if EVAPORATION in drivers else TEMPERATURE)
    return tuple(driver for driver in drivers if driver in sources)
