"""How a district's departure from the regression carries over from one round to others."""

import numpy as np

MEMORY = ((1.0, 12.0), (0.5, 120.0))
"""The covariance in time is a sum of exponentials: (weight, range in months)."""
NOISE = 0.4
"""The variance of what lasts for one round only, on the same scale."""


def covariance_in_time(months: np.ndarray) -> np.ndarray:
    """[round, round], without the noise."""
    apart = np.abs(months[:, None] - months)
    return np.sum([weight * np.exp(-apart / reach) for weight, reach in MEMORY], axis=0)


def carry_over(values: np.ndarray, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Kriging in time from the values that are not NaN: the estimate of each round and its standard error.

    The error's scale is taken from the values themselves.
    """
    known = np.isfinite(values)
    noisy = covariance[known][:, known] + NOISE * np.eye(known.sum())
    solved = np.linalg.solve(noisy, np.column_stack([values[known], covariance[known]]))
    unexplained = covariance.diagonal() + NOISE - (covariance[known] * solved[:, 1:]).sum(axis=0)
    scale = values[known] @ solved[:, 0] / max(known.sum(), 1)
    return solved[:, 0] @ covariance[known], np.sqrt(scale * unexplained)
