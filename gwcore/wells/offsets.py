"""How a reading's offset from the long-run level carries forward.

The offset fades toward its own running mean, which stands for whatever the weather does not explain
and does not pass: a trend, a new pump, a moved datum.
"""

from itertools import product

import numpy as np

PERSISTENCES = (0.3, 0.45, 0.6, 0.7, 0.78, 0.85, 0.9, 0.94, 0.97)
DRIFTS = (0.015, 0.03, 0.06)
FITTED_MONTHS = 12


def carry(
    offsets: np.ndarray, month: np.ndarray, persistence: np.ndarray | float, drift: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The offset at each step, with gaps bridged from the past alone, and its running mean."""
    now = lasting = np.zeros(np.shape(persistence))
    carried = np.empty((2, len(offsets), *np.shape(persistence)))
    for step, (offset, gap) in enumerate(zip(offsets, np.diff(month, prepend=month[0] - 1), strict=True)):
        now = lasting + persistence**gap * (now - lasting) if np.isnan(offset) else offset + 0 * lasting
        lasting = now + (1 - drift) ** gap * (lasting - now) if np.isfinite(offset) else lasting
        carried[0, step], carried[1, step] = now, lasting
    return carried[0], carried[1]


def faded(
    now: np.ndarray, lasting: np.ndarray, persistence: np.ndarray | float, months: np.ndarray
) -> np.ndarray:
    """What is left of an offset after some months."""
    return lasting + persistence**months * (now - lasting)


def fit_fading(offsets: np.ndarray, month: np.ndarray) -> tuple[float, float]:
    """The persistence and drift that best foretell the offsets of the next twelve months."""
    persistence, drift = np.array(list(product(PERSISTENCES, DRIFTS))).T
    now, lasting = carry(offsets, month, persistence, drift)
    misfit = np.zeros(len(drift))
    for lead in range(1, np.searchsorted(month, month[0] + FITTED_MONTHS, side="right")):
        foretold = faded(now[:-lead], lasting[:-lead], persistence, (month[lead:] - month[:-lead])[:, None])
        misfit += np.nansum((offsets[lead:, None] - foretold) ** 2, axis=0) / lead
    return float(persistence[misfit.argmin()]), float(drift[misfit.argmin()])
