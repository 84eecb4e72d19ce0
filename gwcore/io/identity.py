"""Telling when two files mean the same site, and when they only share its name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gwcore.io.table import Table
from gwcore.network import LEVELS, SITE_COLUMNS, name_of

APART_DEGREES = 0.05
"""Namesakes further apart than this, about 5 km, are different sites."""
COLUMNS = [*SITE_COLUMNS, "name"]


@dataclass(frozen=True)
class _Site:
    label: str
    name: str
    lat: float
    lon: float
    district: str
    level: str

    def distance(self, other: "_Site") -> float:
        """In degrees; NaN if either has no position."""
        return float(np.hypot(self.lat - other.lat, self.lon - other.lon))

    def elsewhere(self, other: "_Site") -> bool:
        """Whether the two are known to be in different places."""
        distance = self.distance(other)
        if not np.isnan(distance):
            return distance > APART_DEGREES
        return (
            bool(self.district and other.district)
            and self.district[:3].casefold() != other.district[:3].casefold()
        )


def _sites_of(table: Table) -> pd.DataFrame:
    named = table.readings["site"].astype("category").cat.categories
    sites = table.sites.reindex(index=table.sites.index.union(named, sort=False), columns=COLUMNS)
    sites = sites.astype(dict.fromkeys(SITE_COLUMNS, float) | {"district": "str", "name": "str"})
    return sites.assign(name=sites["name"].fillna(sites.index.to_series())).rename_axis("site")


def _described(table: Table, sites: pd.DataFrame) -> list[_Site]:
    readings = table.readings
    levels = {
        site: level
        for level in LEVELS[::-1]
        for site in readings["site"][readings["variable"] == level].unique()
    }
    rows = sites.fillna({"district": ""})[["name", "lat", "lon", "district"]].itertuples(name=None)
    return [_Site(*row, levels.get(row[0], "")) for row in rows]


def identify(tables: Sequence[Table]) -> tuple[pd.DataFrame, list[dict[str, str]]]:
    """The sites of all tables, and for each table the sites that go by another name among them.

    What a list of sites says about a site overrides what the readings' files do.
    """
    frames = [_sites_of(table) for table in tables]
    renames: list[dict[str, str]] = [{} for _ in tables]
    if len(tables) == 1:
        return frames[0].sort_index(), renames
    order = sorted(range(len(tables)), key=lambda place: tables[place].readings.empty)
    known: dict[str, _Site] = {}
    namesakes: dict[str, list[str]] = {}
    for place in order:
        sites = _described(tables[place], frames[place])
        taken = {site.label for site in sites}
        labels = [_label(site, known, namesakes, taken, tables[place].readings.empty) for site in sites]
        for site, label in zip(sites, labels, strict=True):
            renames[place] |= {site.label: label} if label != site.label else {}
            if label not in known or (site.level and not known[label].level):
                known[label] = site
                for key in {site.label.casefold(), site.name.casefold()}:
                    namesakes.setdefault(key, []).append(label)
    first_wins = sorted(order, key=lambda place: not tables[place].readings.empty)
    renamed = [frames[place].rename(index=renames[place]) for place in first_wins]
    return pd.concat(renamed).groupby("site").first(), renames


def _label(
    site: _Site, known: dict[str, _Site], namesakes: dict[str, list[str]], taken: set[str], listed: bool
) -> str:
    """The known site that this one is, or else a label that no known site has."""
    same = known.get(site.label)
    if same is None:
        keys = {site.label.casefold(), site.name.casefold()}
        others = {label for key in keys for label in namesakes.get(key, ()) if label not in taken}
        by_id = site.label != site.name and not site.label.startswith(f"{site.name} (")
        near = [
            label
            for label in others
            if not site.elsewhere(known[label])
            and not (
                by_id
                and not label.startswith(known[label].name)
                and label.casefold() != site.label.casefold()
            )
        ]
        exact = [label for label in near if site.distance(known[label]) == 0]
        shared = site.label != site.name and not by_id and not np.isnan(site.lat)
        found = exact or ([] if shared else near)
        if len(found) != 1:
            return site.label
        label, same = found[0], known[found[0]]
    else:
        label = site.label
    if not listed and site.elsewhere(same):
        place = site.district if site.district not in ("", same.district) else f"{site.lat}, {site.lon}"
        return f"{site.label} ({'district' if site.district == site.label else place})"
    if site.level and same.level and site.level != same.level:
        return f"{label} ({name_of(site.level)})"
    return label
