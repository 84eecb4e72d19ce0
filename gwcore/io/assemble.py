"""Joining the tables of several files into one network."""

from collections.abc import Sequence

import pandas as pd

from gwcore.io.table import Table
from gwcore.network import LEVELS, READING_COLUMNS, SITE_COLUMNS, Network


def assemble(tables: Sequence[Table], overruled: pd.DataFrame | None = None) -> Network:
    """All readings together, flagged, with each well paired to the gauges that it needs."""
    readings = pd.concat([t.readings for t in tables]) if tables else pd.DataFrame(columns=READING_COLUMNS)
    kinds = {"site": "category", "variable": "category", "flag": "category", "value": float, "date": "M8[us]"}
    readings = readings.astype(kinds).sort_values(["site", "variable", "date"], ignore_index=True)
    readings["used"] = ~readings.duplicated(["site", "variable", "date"], keep="last")
    sites = pd.concat([t.sites for t in tables]) if tables else pd.DataFrame(columns=SITE_COLUMNS)
    sites = sites.groupby(level=0).last().rename_axis("site")
    series = readings[["site", "variable"]].drop_duplicates().astype(str)
    wells = series.loc[series["variable"].isin(LEVELS), ["site"]].rename(columns={"site": "well"})
    wells["site"] = wells["well"].map(sites["district"]).astype("str")
    gauges = wells.merge(series[~series["variable"].isin(LEVELS)]).assign(km=float("nan"))
    return Network(readings, sites, gauges[["well", "variable", "site", "km"]])
