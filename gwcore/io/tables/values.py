"""From sorted cells to readings: numbers in our units and sign, one datum a site, with remarks."""

import numpy as np
import pandas as pd

from gwcore.io.flags import FLAGS
from gwcore.io.table import Ambiguous
from gwcore.io.tables.cells import Cells
from gwcore.io.tables.context import Context
from gwcore.io.tables.measures import EXTREMES, LEVEL_KINDS, Measure
from gwcore.io.tables.numbers import read_numbers, units_beside
from gwcore.io.tables.sheet import matches
from gwcore.io.tables.sites import grouped
from gwcore.io.tables.units import FACTORS, convert
from gwcore.io.tables.vocabulary import WORDS, either, remark_in, unit_in

SENTINELS = (-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999, -32768, 99999, 999999)
SMALL_SENTINELS = (-99, -99.9, -99.99, -777, -888, 9999, 9999.9, 9999.99)
"""These are missing values too, except in units so small that they could be real."""
FIRST_READINGS = 9
ARTESIAN_M = 1.0
SHORTEST_MONTH = np.timedelta64(28, "D")


def read_values(context: Context, cells: Cells, measures: list[Measure]) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's value in our units, NaN for those left out; and which cells were no number at all."""
    sheet = context.block.sheet
    kept = np.array([bool(measure.kind) for measure in measures])[cells.measure]
    values = np.full(len(kept), np.nan)
    values[kept] = read_numbers(sheet, cells.codes[kept], context.choices.decimal)
    worded = kept & np.isnan(values)
    beside = units_beside(sheet, cells.codes)
    ways = [(m.unit_kind, m.unit, -m.sign if m.main and context.choices.negate else m.sign) for m in measures]
    for kind, unit, sign in set(ways) if kept.any() else ():
        mine = np.array([way == (kind, unit, sign) for way in ways])[cells.measure]
        raw = values[mine]
        real = (
            kind not in FACTORS
            or kind == "pumping"
            or unit in ("cm", "0.1 C", "0.1 mm")
            or (kind, unit) == ("head", "ft")
        )
        raw[np.isin(raw, SENTINELS if real else SENTINELS + SMALL_SENTINELS) & (not context.is_own)] = np.nan
        if kind == "rain":
            traces = np.flatnonzero(mine & worded)
            traces = traces[matches(sheet.words.take(cells.codes[traces]), either(WORDS["trace"]))]
            worded[traces] = False
            raw[np.searchsorted(np.flatnonzero(mine), traces)] = 0
            raw[raw == context.agency.trace] = 0
        converted = convert(raw, kind, unit) if kind in FACTORS else raw
        for written, where in beside.items():
            if (own := unit_in(written, FACTORS.get(kind, ()))) and own != unit:
                converted = np.where(where[mine], convert(raw, kind, own), converted)
        if unit == "mm/day":
            converted = converted * _days_covered(cells.dates[mine], context.notes)
        values[mine] = converted * sign + 0.0
    return values, worded


def _days_covered(dates: np.ndarray, notes: list[str]) -> np.ndarray | int:
    """A daily rate in a monthly table stands for the whole month."""
    gaps = np.diff(np.unique(dates))
    if not len(gaps) or gaps.min() < SHORTEST_MONTH:
        return 1
    notes.append("Monthly values in mm a day are multiplied by the days of each month.")
    return pd.DatetimeIndex(dates).days_in_month.to_numpy()


def turn_depths(
    context: Context, cells: Cells, measures: list[Measure], sites: np.ndarray, values: np.ndarray
) -> None:
    """Make depths positive downward. Only a site's first readings decide, so later ones can change nothing."""
    depth = np.array([m.kind == "depth" and m.sign == 1 for m in measures])[cells.measure] & ~np.isnan(values)
    if context.choices.negate is not None or context.is_own or not (values[depth] < 0).any():
        return
    series = grouped(sites[depth], cells.measure[depth])
    some = np.flatnonzero(np.isin(series, series[values[depth] < 0]))
    rows = pd.DataFrame(
        {"series": series[some], "date": cells.dates[depth][some], "value": values[depth][some]}
    )
    first = (
        rows.sort_values(["date", "value"]).groupby("series").head(FIRST_READINGS).groupby("series")["value"]
    )
    start = first.median()
    if context.agency.negative:
        turned = np.flatnonzero(depth)[
            np.isin(series, start.index[(start < 0) & ((first.size() > 2) | (len(start) > series.max()))])
        ]
        values[turned] = 0.0 - values[turned]
        if len(turned):
            context.notes.append(
                f"Depths written as negative numbers are taken as below ground, as in files from {context.agency.name}."
            )
    elif (start < -ARTESIAN_M).sum() * 2 > series.max() + 1 and "ft" not in context.agency.units:
        options = {"Below ground": True, "Above ground": False}
        raise Ambiguous("The depths are negative. Is the water below ground, or above it?", "negate", options)


def best_sources(
    cells: Cells, measures: list[Measure], sites: np.ndarray, has_value: np.ndarray
) -> np.ndarray:
    """Which cells to keep where a site has one thing twice: the best ranked that is not much the rarer."""
    families = ["level" if m.kind in LEVEL_KINDS else m.variable for m in measures]
    sources = [
        (family, m.rank, m.kind, "" if m.site else m.source)
        for family, m in zip(families, measures, strict=True)
    ]
    ranked = sorted({source for source in sources if source[0]})
    if len(ranked) == len({source[0] for source in ranked}):
        return has_value
    place = {source: number for number, source in enumerate(ranked)}
    source = np.array([place.get(source, 0) for source in sources])[cells.measure]
    counts = pd.DataFrame({"site": sites, "source": source})[has_value].value_counts().reset_index()
    counts["family"] = [ranked[number][0] for number in counts["source"]]
    enough = counts[counts["count"] * 2 >= counts.groupby(["site", "family"])["count"].transform("max")]
    best = enough.sort_values("source").drop_duplicates(["site", "family"])
    return has_value & np.isin(sites * len(ranked) + source, best["site"] * len(ranked) + best["source"])


def row_flags(context: Context, roles: list[str]) -> np.ndarray:
    """The place in FLAGS of what the remarks on each row say, with 0 for nothing."""
    block, names = context.block, list(FLAGS)
    flags = np.zeros(len(block.rows), np.int8)
    for column in (column for column, role in enumerate(roles) if role == "status"):
        places, words = block.sheet.distinct(block.codes[:, column])
        if context.is_own:
            found = [word if word in FLAGS else "suspect" for word in words.to_pylist()]
        else:
            found = [remark_in(context.agency.plain(word)) for word in words.to_pylist()]
        flags = np.where(flags, flags, np.array([names.index(flag) for flag in found], np.int8)[places])
    return flags


def with_mean_temperature(readings: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Minimum and maximum temperatures replaced by their mean, wherever no mean is given."""
    extreme = readings["variable"].isin(EXTREMES)
    if not extreme.any():
        return readings
    keys = ["site", "date"]
    both = readings[extreme].pivot_table("value", keys, "variable", observed=True)
    if both.shape[1] == 1:
        return readings.assign(
            variable=readings["variable"].cat.rename_categories({e: f"{e}_temperature" for e in EXTREMES})
        )
    mean = both.mean(axis=1, skipna=False).dropna().round(9)
    given = pd.MultiIndex.from_frame(readings.loc[readings["variable"] == "temp_c", keys])
    added = mean[~mean.index.isin(given)].rename("value").reset_index().assign(variable="temp_c", flag="")
    if len(added):
        notes.append("Where no mean temperature is given, it is halfway between the minimum and the maximum.")
    return pd.concat([readings[~extreme], added]).astype({"variable": "category", "flag": "category"})
