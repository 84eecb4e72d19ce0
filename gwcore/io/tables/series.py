"""From values to readings: one source for each site and variable, with the file's own remarks."""

import numpy as np
import pandas as pd

from gwcore.io.flags import FLAGS
from gwcore.io.tables.cells import Cells
from gwcore.io.tables.context import Context
from gwcore.io.tables.measures import EXTREMES, LEVEL_KINDS, Measure
from gwcore.io.tables.units import DECIMALS
from gwcore.io.tables.vocabulary import remark_in


def best_sources(cells: Cells, measures: list[Measure], has_value: np.ndarray) -> np.ndarray:
    """Which cells to keep where a site has one thing twice: the best ranked that is not much the rarer.

    So a visit listed against three datums gives one reading, and a site never mixes datums.
    """
    sources = [
        (
            "level" if m.kind in LEVEL_KINDS else m.variable,
            m.rank,
            m.kind,
            "" if m.site else m.heading,
            m.datum,
        )
        for m in measures
    ]
    ranked = {source: place for place, source in enumerate(sorted(set(sources)))}
    families = [source[0] for source in ranked]
    if len(set(families) - {""}) == sum(map(bool, families)):
        return has_value
    source = np.array([ranked[source] for source in sources])[cells.measure]
    counts = pd.DataFrame({"site": cells.sites, "source": source})[has_value].value_counts().reset_index()
    counts["family"] = np.array(families)[counts["source"]]
    enough = counts[counts["count"] * 2 >= counts.groupby(["site", "family"])["count"].transform("max")]
    best = enough.sort_values("source").drop_duplicates(["site", "family"])
    width = np.int64(len(ranked))
    return has_value & np.isin(cells.sites * width + source, best["site"].to_numpy() * width + best["source"])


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


def as_readings(
    context: Context,
    cells: Cells,
    measures: list[Measure],
    values: np.ndarray,
    flags: np.ndarray,
    sites: pd.Index,
) -> pd.DataFrame:
    """The cells that have a value. A row's remark is about its main values."""
    has_value = ~np.isnan(values)
    kept = slice(None) if has_value.all() else has_value
    remarked = cells.where([measure.main or context.is_own for measure in measures])
    flag = flags[cells.rows[kept]] * remarked[kept] if flags.any() else np.zeros_like(remarked[kept], np.int8)
    variables = pd.Categorical([measure.variable for measure in measures])
    columns = {
        "site": pd.Categorical.from_codes(cells.sites[kept], sites.rename(None), validate=False),
        "date": cells.dates[kept],
        "variable": pd.Categorical.from_codes(variables.codes[cells.measure[kept]], dtype=variables.dtype),
        "value": values[kept],
        "flag": pd.Categorical.from_codes(flag, list(FLAGS)),
    }
    readings = pd.DataFrame(columns, copy=False)
    has_extremes = any(measure.kind in EXTREMES for measure in measures)
    return _with_mean_temperature(readings, context.notes) if has_extremes else readings


def _with_mean_temperature(readings: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Minimum and maximum temperatures replaced by their mean, wherever no mean is given."""
    extreme, keys = readings["variable"].isin(EXTREMES), ["site", "date"]
    both = readings[extreme].pivot_table("value", keys, "variable", observed=True)
    if both.shape[1] < len(EXTREMES):
        names = {kind: f"{kind}_temperature" for kind in EXTREMES}
        return readings.assign(variable=readings["variable"].map(lambda name: names.get(name, name)))
    mean = both.mean(axis=1, skipna=False).dropna().round(DECIMALS)
    given = pd.MultiIndex.from_frame(readings.loc[readings["variable"] == "temp_c", keys])
    added = mean[~mean.index.isin(given)].rename("value").reset_index().assign(variable="temp_c", flag="")
    if len(added):
        notes.append("Where no mean temperature is given, it is halfway between the minimum and the maximum.")
    return pd.concat([readings[~extreme], added]).astype({"variable": "category", "flag": "category"})
