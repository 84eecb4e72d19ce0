"""Give each GRACE solution its month, and put products with different baselines on one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from gwcore.errors import InputError
from gwcore.steps import month_number, month_start

BASELINE = "2004–2009"
BASELINE_MONTHS = 66
"""Of the baseline's 72 months, how many give its mean."""
OVERLAP_MONTHS = 3
MOST_DAYS_MOVED = 12
"""A solution may take a neighbouring month only if its midpoint is this near to it."""
SAME_SOLUTION_DAYS = 2


@dataclass(frozen=True, eq=False)
class Product:
    """One centre's monthly series, as anomalies from its `baseline`, which is "" when not stated."""

    file: str
    values: pd.DataFrame
    baseline: str


def solution_months(midpoints: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The month of each midpoint; where two share one, the nearest free month takes one of them."""
    own = month_number(midpoints)
    months = np.unique([own - 1, own, own + 1])
    before = month_start(months).to_numpy() - midpoints.to_numpy()[:, None]
    after = midpoints.to_numpy()[:, None] - month_start(months + 1).to_numpy()
    days = np.maximum(before, after) / np.timedelta64(1, "D")
    cost = np.where(months == own[:, None], 0, np.where(days <= MOST_DAYS_MOVED, 1 + days, np.inf))
    sharing = np.full((len(own), len(own)), 3.0 * MOST_DAYS_MOVED)
    _, chosen = linear_sum_assignment(np.hstack([cost, sharing]))
    return month_start(np.where(chosen < len(months), months[chosen.clip(max=len(months) - 1)], own))


def grace_months(values: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Solutions by month, with a note for each that was moved. One that is given twice counts once."""
    values = values.sort_index()
    gaps = np.diff(values.index) / np.timedelta64(1, "D")
    if len(gaps) > 3 and 0.5 < np.median(gaps) < 12:  # a daily or weekly product
        return values.groupby(month_start(month_number(values.index))).mean(), []
    first = np.append(True, gaps > SAME_SOLUTION_DAYS)
    values = values.groupby(values.index[first][first.cumsum() - 1]).mean()
    months = solution_months(values.index)
    notes = [
        f"The solution centred on {midpoint:%d %B %Y} shares its month with another, and is {month:%B %Y}."
        for midpoint, month in zip(values.index, months, strict=True)
        if month.month != midpoint.month
    ]
    return values.groupby(months).mean(), notes


def _recentred(product: Product) -> Product:
    first, last = BASELINE.split("–")
    base = product.values.loc[first:last].dropna(how="all")
    if len(base) < BASELINE_MONTHS:
        return product
    return Product(product.file, product.values - base.mean(), BASELINE)


def one_baseline(products: Sequence[Product]) -> tuple[pd.DataFrame, str]:
    """The mean of the products as anomalies from one baseline, and a sentence that says which."""
    lead, *others = sorted(map(_recentred, products), key=lambda p: (p.baseline != BASELINE, -len(p.values)))
    aligned = [lead.values]
    for other in others:
        apart = (other.values - pd.concat(aligned).groupby(level=0).mean()).dropna(how="all")
        if other.baseline and other.baseline == lead.baseline:
            aligned.append(other.values)
        elif len(apart) >= OVERLAP_MONTHS:
            aligned.append(other.values - apart.mean().fillna(0))
        else:
            raise InputError(
                f"{other.file} and {lead.file} are anomalies from different baselines, and share too few "
                f"months to be joined. Use one product, or add files so that both cover {BASELINE}."
            )
    note = f"Storage is the anomaly from the mean of {BASELINE}."
    if lead.baseline != BASELINE:
        own = f" of {lead.baseline}" if lead.baseline else ""
        note = f"The files do not cover {BASELINE}, so storage keeps the product's own baseline{own}."
    return pd.concat(aligned).groupby(level=0).mean(), note
