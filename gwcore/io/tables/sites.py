"""Which site each row belongs to, and what the table says about each site."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gwcore.io.csvout import unguard
from gwcore.io.tables.context import Context
from gwcore.io.tables.numbers import read_degrees, read_numbers
from gwcore.io.tables.periods import fill_down
from gwcore.io.tables.sheet import Cell, looks, matches
from gwcore.io.tables.units import METRES
from gwcore.io.tables.vocabulary import kind_in, unit_in

APART_DEGREES = 0.05
"""Namesakes further apart than this, about 5 km, are different wells."""
CLASHING_SHARE = 0.2
DETAILS = {"lat": "lat", "lon": "lon", "ground": "ground_m", "well_depth": "well_depth_m"}
_RUINED = r"\d(?:[.,]\d+)?e\+\d\d"


@dataclass(frozen=True, eq=False)
class Sites:
    """`of_row` has each row's place in `table`, which has SITE_COLUMNS and the plain `name`.

    `columns` are those that name the sites; there are none in a file of one site.
    """

    of_row: np.ndarray
    table: pd.DataFrame
    columns: list[int]


def grouped(*keys: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct combination of the keys."""
    groups = pd.factorize(keys[0], use_na_sentinel=False)[0]
    for key in keys[1:]:
        places, distinct = pd.factorize(key, use_na_sentinel=False)
        groups = pd.factorize(groups * len(distinct) + places)[0]
    return groups


def first_rows(groups: np.ndarray) -> np.ndarray:
    """The first row of each group."""
    first = np.zeros(groups.max(initial=-1) + 1, np.int64)
    first[groups[::-1]] = np.arange(len(groups))[::-1]
    return first


def read_sites(context: Context, roles: list[str], stamps: np.ndarray, parts: np.ndarray, only: str) -> Sites:
    """The sites of a table. No two rows of a site should share a stamp and a part; `only` names a lone site."""
    block = context.block
    dated = ~np.isnat(stamps)
    stamps = stamps.astype(np.int64)
    key = _key_column(context, roles, dated)
    columns = [] if key is None else [key, *(c for c, role in enumerate(roles) if role == "tube")]
    details = {role: roles.index(role) for role in (*DETAILS, "district", "place", "region") if role in roles}
    codes = {column: fill_down(block.codes[:, column]) for column in columns}
    places = [
        block.codes[:, column] for role, column in details.items() if role not in ("ground", "well_depth")
    ]
    if (
        extra := _telling_column(context, roles, [stamps, parts, *codes.values(), *places], dated)
    ) is not None:
        columns.append(extra)
        codes[extra] = block.codes[:, extra]
    if key is not None and (codes[key] != block.codes[:, key])[dated].any():
        context.notes.append(f"A blank under '{block.headings[key]}' is taken to repeat the cell above it.")
    alias = [c for c, role in enumerate(roles) if role == "name" and key is not None and roles[key] == "site"]
    kinds = grouped(np.zeros(len(stamps)), *codes.values(), *(block.codes[:, c] for c in details.values()))
    first = first_rows(kinds)
    spots = _details(context, details, first)
    spots["name"] = _names(context, [codes[column][first] for column in columns], only)
    if "district" in details and key == details["district"]:
        spots["district"] = spots["name"]
    spots["since"] = pd.Series(np.where(dated, stamps, np.iinfo(np.int64).max)).groupby(kinds).min()
    named = key is not None and roles[key] in ("site", "parameter")
    spots["site"] = _labels(spots, kinds[dated], stamps[dated], named, context.notes)
    if alias:
        spots["name"] = _names(context, [block.codes[first, alias[0]]], "")
    elif not columns and not context.choices.site and "name" in context.details:
        spots["name"] = context.details["name"][1]
    kept = ["site", "name", "district", *DETAILS.values()]
    table = spots.sort_values(["since", "lat", "lon"], kind="stable")[kept].groupby("site").first()
    return Sites(table.index.get_indexer(spots["site"])[kinds], table, columns)


def _key_column(context: Context, roles: list[str], dated: np.ndarray) -> int | None:
    """The column that names the sites: an intact id, else a name, else the smallest kind of place."""
    block, sheet = context.block, context.block.sheet
    if context.agency.site and "parameter" in roles and not {"site", "name"} & set(roles):
        return roles.index("parameter")
    one_each = not dated.any() or "date" not in roles
    for wanted in (("site", "name"), ("id",), ("district",), ("place",), ("region",), ("text",)):
        merits = {}
        for column in (column for column, role in enumerate(roles) if role in wanted):
            words = sheet.distinct(block.codes[dated if dated.any() else slice(None), column])[1]
            repeats = one_each or len(words) * 2 <= len(block.rows)
            if roles[column] == "site" and "name" in roles and matches(words, _RUINED).any():
                context.notes.append(
                    f"A spreadsheet has rounded the ids in '{block.headings[column]}'; names are used."
                )
            elif roles[column] not in ("id", "text") or (repeats and _may_name(context, roles, column)):
                filled = 1 - block.counts[: Cell.TEXT, column].sum() / len(block.rows)
                merits[column] = len(words) * filled * (1.25 if roles[column] == "site" else 1)
        if merits:
            return max(merits, key=merits.__getitem__)
    return None


def _may_name(context: Context, roles: list[str], column: int) -> bool:
    """An unknown column names the sites only from the left of the table, and when the metadata do not."""
    if roles[column] == "id":
        return True
    leftmost = all(role in ("ignore", "date", "year") for role in roles[:column])
    block = context.block
    return (
        leftmost
        and block.header is not None
        and not block.counts[Cell.BLANK, column]
        and not (
            {"site", "name"} & set(context.details) or block.holds(column, Cell.DATE) or context.agency.name
        )
    )


def _telling_column(
    context: Context, roles: list[str], keys: list[np.ndarray], dated: np.ndarray
) -> int | None:
    """Where many rows clash on site and date, the column that tells them apart."""
    block = context.block
    unknown = [
        column
        for column, role in enumerate(roles)
        if role in ("text", "id", "name", "site")
        or (role == "value" and not kind_in(block.headings[column]) and block.example(column).isdecimal())
    ]
    if not unknown or not dated.any():
        return None
    visits = grouped(*(key[dated] for key in keys))
    clashes = len(visits) - visits.max() - 1
    for column in unknown if clashes > CLASHING_SHARE * len(visits) else ():
        cells = block.codes[dated, column]
        left = len(visits) - grouped(visits, cells).max() - 1
        repeats = "date" not in roles or len(np.unique(cells)) * 2 <= len(cells)
        if left <= clashes / 10 and repeats and (roles[column] != "value" or roles.count("value") > 1):
            context.notes.append(f"Rows of one date differ in '{block.headings[column]}', so it names sites.")
            return column
    return None


def _names(context: Context, columns: list[np.ndarray], only: str) -> list[str] | str:
    if not columns:
        return only
    pattern = context.agency.site
    parts = [[unguard(text) for text in context.block.sheet.texts(codes)] for codes in columns]
    if pattern:
        parts[0] = [found[1] if (found := re.search(pattern, text)) else text for text in parts[0]]
    names = ["-".join(filter(None, texts)) or only for texts in zip(*parts, strict=True)]
    said = context.choices.site
    return said if said and len(set(names)) == 1 else names


def _details(context: Context, columns: dict[str, int], rows: np.ndarray) -> pd.DataFrame:
    """Position, heights and places, from the columns or else the metadata, for some of the rows."""
    block, sheet = context.block, context.block.sheet
    found: dict[str, object] = {}
    for role in ("district", "place", "region"):
        texts = sheet.words.take(block.codes[rows, columns[role]]) if role in columns else None
        if texts is None:
            found[role] = context.details.get(role, ("", None))[1]
        else:
            found[role] = texts.to_pandas().where(looks(texts) > Cell.MARK).map(unguard, na_action="ignore")
    for role, name in DETAILS.items():
        if role in columns:
            label, codes = block.headings[columns[role]], block.codes[rows, columns[role]]
            values = read_numbers(sheet, codes, _mark_of(sheet.texts(codes[:1]), context, role))
            worded = np.flatnonzero(np.isnan(values) & (sheet.word_looks[codes] > Cell.MARK))
            if role in ("lat", "lon"):
                values[worded] = [read_degrees(text) for text in sheet.texts(codes[worded])]
        else:
            label, text = context.details.get(role, ("", ""))
            label += text
            values = np.full(
                len(rows), read_degrees(text if role in ("lat", "lon") else text.partition(" ")[0])
            )
        found[name] = _sensible(role, values, label, context)
    return pd.DataFrame(found, range(len(rows))).astype(dict.fromkeys(("district", "place", "region"), "str"))


def _mark_of(first: list[str], context: Context, role: str) -> str:
    """A position is never in thousands, so its decimal mark is whichever it has."""
    comma = "," in first[0] and (role in ("lat", "lon") or context.block.sheet.separator != ",")
    return "," if comma else "."


def _sensible(role: str, values: np.ndarray, label: str, context: Context) -> np.ndarray:
    if role == "lat":
        return np.where((abs(values) <= 90) & (values != 0), values, np.nan)
    if role == "lon":
        return np.where(
            abs(values) <= 180, values, np.where((values > 180) & (values <= 360), values - 360, np.nan)
        )
    in_feet = "ft" in context.agency.units or any(unit_in(text, ("ft",)) for text in context.block.headings)
    metres = values * METRES[unit_in(label, METRES) or ("ft" if in_feet else "m")]
    return np.where(metres > (0 if role == "well_depth" else -500), metres, np.nan)


def _labels(
    spots: pd.DataFrame, kinds: np.ndarray, stamps: np.ndarray, by_id: bool, notes: list[str]
) -> pd.Series:
    """Each name, with its district or its position where several sites share it."""
    shared = spots[spots["name"].duplicated(keep=False)]
    if shared.empty:
        return spots["name"]
    located = ["lat", "lon", "district", "place", "region"]
    shared = shared.assign(**shared.groupby("name")[located].ffill())
    position = shared["lat"].astype("str") + ", " + shared["lon"].astype("str")
    address = (
        shared["place"].fillna("") + ", " + shared["district"].fillna("") + ", " + shared["region"].fillna("")
    )
    shared["spot"] = position.fillna(
        address.str.replace(r"^(, )+|(, )+$", "", regex=True).str.replace(", ,", ",")
    )
    shared = shared[shared["spot"] != ""]
    groups = shared.groupby("name")
    extent = (groups[["lat", "lon"]].max() - groups[["lat", "lon"]].min()).max(axis=1)
    apart = (extent > APART_DEGREES) | (extent.isna() & (groups["district"].nunique() > 1))
    name, spot = (np.full(len(spots), -1) for _ in range(2))
    name[shared.index], spot[shared.index] = pd.factorize(shared["name"])[0], pd.factorize(shared["spot"])[0]
    rows = np.flatnonzero(name[kinds] >= 0)
    visits = grouped(name[kinds[rows]], stamps[rows])
    clashing = spot[kinds[rows]] != spot[kinds[rows]][first_rows(visits)][visits]
    split = {*spots["name"].iloc[np.unique(kinds[rows[clashing]])], *(() if by_id else apart.index[apart])}
    if not len(kinds):  # a list of sites has one row for each
        split = set(groups["spot"].nunique().loc[lambda count: count > 1].index)
    shared = shared[shared["name"].isin(split)]
    district = shared.groupby(["name", "spot"])["district"].transform("min")
    alone = shared.groupby(["name", district], dropna=False)["spot"].transform("nunique") == 1
    labels = shared["name"] + " (" + district.where(alone).fillna(shared["spot"]) + ")"
    if split:
        notes.append(f"Sites that share a name are kept apart by their place, as in '{labels.min()}'.")
    return labels.reindex(spots.index).fillna(spots["name"])
