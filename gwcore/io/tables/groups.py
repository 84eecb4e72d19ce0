"""Grouping rows by their codes, without leaving NumPy."""

import numpy as np
import pandas as pd


def grouped(*keys: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct combination of whole numbers, in order of first appearance."""
    groups = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        if len(key) and key.min() < key.max():
            places, distinct = pd.factorize(key)
            groups = pd.factorize(groups * len(distinct) + places)[0] if groups.any() else places
    return groups


def first_rows(groups: np.ndarray) -> np.ndarray:
    """The first row of each group that `grouped` made."""
    count = groups.max(initial=-1) + 1
    return (
        np.searchsorted(np.maximum.accumulate(groups), np.arange(count))
        if count > 1
        else np.zeros(count, int)
    )


def fill_down(codes: np.ndarray) -> np.ndarray:
    """Merged cells: a blank repeats the cell above it."""
    return codes if codes.all() else codes[np.maximum.accumulate(np.where(codes, np.arange(len(codes)), 0))]
