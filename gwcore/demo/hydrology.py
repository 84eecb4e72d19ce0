"""A small simulator: monsoon weather, a soil store, an aquifer and a pump, by month."""

import numpy as np
import pandas as pd

MONTHS = pd.date_range("1996-12-01", "2026-11-01", freq="MS", name="date")
SEASON = MONTHS.month.to_numpy() - 1
YEAR = MONTHS.year.to_numpy() - MONTHS.year.min()

RAIN_MM = np.array([40, 48, 40, 28, 55, 160, 380, 370, 190, 35, 7, 17])
TEMPERATURE_C = np.array([13, 16, 21, 26, 30, 31, 29, 28, 27, 24, 19, 14])
PUMPING_M3 = np.array([9, 10, 14, 17, 18, 13, 5, 4, 6, 10, 11, 9]) * 1000
SOIL_MM = 140
DRAWDOWN_M_PER_M3 = 3e-4
"""Pumping 10,000 m³ a month for good lowers the water by 3 m."""
DRAWDOWN_MONTHS = 6


def store(inflow: np.ndarray, months: float) -> np.ndarray:
    """A linear reservoir that starts at the mean inflow: s ← a s + (1 − a) inflow, a = exp(−1 / months)."""
    started = pd.Series([inflow.mean(), *inflow])
    return started.ewm(alpha=1 - np.exp(-1 / months), adjust=False).mean().to_numpy()[1:]


def drawdown_m(pumping_m3: np.ndarray) -> np.ndarray:
    """The known response to monthly pumping."""
    return DRAWDOWN_M_PER_M3 * store(pumping_m3, DRAWDOWN_MONTHS)


def weather(
    rng: np.random.Generator, east_km: np.ndarray, north_km: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rain and temperature by place and month. Near places share their wet and dry spells."""
    apart_km = np.hypot(east_km[:, None] - east_km, north_km[:, None] - north_km)
    mixing = np.linalg.cholesky(np.exp(-apart_km / 350))
    years = (mixing @ rng.normal(0, 0.2, (len(mixing), YEAR.max() + 1)))[:, YEAR]
    spells = mixing @ rng.normal(0, 1, (len(mixing), len(MONTHS)))
    spread = np.where(RAIN_MM > 100, 0.28, 0.7)[SEASON]
    uphill = (north_km + 0.6 * east_km - (north_km + 0.6 * east_km).min())[:, None]
    rain = RAIN_MM[SEASON] * np.exp(years + spread * spells - spread**2 / 2) * (0.85 + uphill / 600)
    return rain, TEMPERATURE_C[SEASON] - uphill / 14 - 0.5 * spells + rng.normal(0, 0.5, len(MONTHS))


def soil(rain_mm: np.ndarray, temp_c: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The water in the soil, and what overflows it, in mm. A drier soil evaporates less."""
    held, overflow = np.empty_like(rain_mm), np.empty_like(rain_mm)
    water = np.full(len(rain_mm), SOIL_MM / 2)
    for month in range(len(MONTHS)):
        water = water * np.exp(-4.5 * np.maximum(temp_c[:, month], 0) / SOIL_MM) + rain_mm[:, month]
        overflow[:, month] = np.maximum(water - SOIL_MM, 0) + 0.05 * np.minimum(water, SOIL_MM)
        held[:, month] = water = water - overflow[:, month]
    return held, overflow


def rise_m(recharge_mm: np.ndarray, quick_months: float) -> np.ndarray:
    """The level about its mean, in an aquifer with a quick part and a slow one."""
    rise = 0.016 * store(recharge_mm, quick_months) + 0.06 * store(recharge_mm, 26)
    return rise - rise.mean()


def pumping(rng: np.random.Generator) -> np.ndarray:
    """Irrigation that peaks before the monsoon, grows over the years and changes with the crop."""
    crops = rng.lognormal(0, 0.25, YEAR.max() + 1)[YEAR]
    return (
        PUMPING_M3[SEASON] * crops * rng.lognormal(0, 0.2, len(MONTHS)) * np.linspace(0.7, 1.4, len(MONTHS))
    )
