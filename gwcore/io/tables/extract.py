"""The readings and sites of one block, with the account of its columns and rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gwcore.errors import InputError
from gwcore.io.flags import FLAGS
from gwcore.io.table import KEPT, ColumnUse, NoTable
from gwcore.io.tables import values as reading
from gwcore.io.tables.cells import Cells, row_parts, sort_cells
from gwcore.io.tables.context import Context
from gwcore.io.tables.dates import NO_DATE
from gwcore.io.tables.measures import EXTREMES, Measure, settle
from gwcore.io.tables.periods import Timing, read_timing
from gwcore.io.tables.roles import assign_roles, column_names
from gwcore.io.tables.sheet import Cell
from gwcore.io.tables.sites import DETAILS, Sites, first_rows, read_sites
from gwcore.io.tables.units import with_units
from gwcore.io.tables.vocabulary import remark_in

MOST_UNREADABLE_SHARE = 0.5
FATES = (
    "titles, headings and notes",
    "no value",
    "another datum or parameter",
    "the well was dry",
    "the value is no number",
    "no readable date",
    KEPT,
)
NOTE, EMPTY, OTHER, DRY, WORDED, UNDATED, USED = range(len(FATES))


@dataclass(frozen=True, eq=False)
class Extract:
    """What one block holds. A list of sites has no `readings`."""

    readings: pd.DataFrame | None
    sites: pd.DataFrame
    layout: str
    columns: list[ColumnUse]
    rows: Counter[str]


def extract(context: Context, only_site: str) -> Extract:
    """Read a block. `only_site` names its site if nothing in the block does."""
    block = context.block
    names = column_names(context)
    roles = assign_roles(context, names)
    timing = read_timing(context, names, roles)
    parts = row_parts(context, roles)
    if timing is None or (not timing.columns and "lat" in roles):
        return _list_of_sites(context, names, roles, parts)
    stamps = np.broadcast_to(np.fmax.reduce(timing.dates, axis=1), len(block.rows))
    sites = read_sites(context, roles, stamps, parts, only_site)
    if taken := set(sites.columns) & set(timing.columns):
        roles = ["site" if column in taken else role for column, role in enumerate(roles)]
        timing = read_timing(context, names, roles) or timing
    cells = sort_cells(context, roles, timing, parts, sites.of_row)
    if not (block.sheet.word_looks[cells.codes] == Cell.NUMBER).any():
        raise _no_readings(context, names, roles, stamps)
    has_sites = bool(sites.columns) and (len(sites.table) > 1 or roles[sites.columns[0]] in ("site", "name"))
    measures = with_units(settle(cells.measures, context, has_sites or timing.across), context)
    table, site = _sites_of_cells(sites, cells, measures)
    values, worded = reading.read_values(context, cells, measures)
    reading.turn_depths(context, cells, measures, site, values)
    has_value = ~np.isnan(values)
    kept = has_value if context.is_own else reading.best_sources(cells, measures, site, has_value)
    if not kept.any():
        raise _no_readings(context, names, roles, stamps)
    flags = reading.row_flags(context, roles)
    remarked = np.array([measure.main or context.is_own for measure in measures])[cells.measure[kept]]
    variables = pd.Categorical([measure.variable for measure in measures])
    readings = pd.DataFrame(
        {
            "site": pd.Categorical.from_codes(site[kept], table.index),
            "date": cells.dates[kept].astype("M8[us]"),
            "variable": variables.take(cells.measure[kept]),
            "value": values[kept],
            "flag": pd.Categorical.from_codes(flags[cells.rows[kept]] * remarked, list(FLAGS)),
        },
        copy=False,
    )
    if any(measure.kind in EXTREMES for measure in measures):
        readings = reading.with_mean_temperature(readings, context.notes)
    used = np.bincount(cells.measure[kept], minlength=len(measures)) > 0
    if (
        not sites.columns
        and not context.choices.site
        and only_site in context.names
        and (site[kept] == 0).any()
    ):
        context.notes.append(f"Nothing names the site, so it is called '{only_site}'.")
    context.notes.extend(m.note for m, is_used in zip(measures, used, strict=True) if is_used and m.note)
    return Extract(
        readings,
        table[np.bincount(site[kept], minlength=len(table)) > 0],
        "A column for each site" if any(measure.site for measure in measures) else timing.layout,
        _column_uses(context, names, roles, sites, timing, cells, measures, used),
        _fates(context, timing, cells, stamps, flags, worded, kept),
    )


def _list_of_sites(context: Context, names: list[str], roles: list[str], parts: np.ndarray) -> Extract:
    block = context.block
    if {"lat", "ground", "well_depth", "district"} & set(roles):
        sites = read_sites(context, roles, np.full(len(block.rows), NO_DATE), parts, "")
        known = sites.table[[*DETAILS.values(), "district"]].notna().any(axis=1)
        named = sites.columns and (roles[sites.columns[0]] != "district" or "lat" in roles)
        if named and known.any() and len(block.rows) <= len(sites.table) * len(FATES):
            shown = [
                "site" if c in sites.columns else r if r in (*DETAILS, "district") else "ignore"
                for c, r in enumerate(roles)
            ]
            columns = [
                ColumnUse(names[c], role, "", block.example(c))
                for c, role in enumerate(shown)
                if block.example(c)
            ]
            count = int(known.to_numpy()[sites.of_row].sum())
            rows = Counter({"details of a site": count, FATES[NOTE]: len(block.rows) - count})
            return Extract(None, sites.table[known], "A list of sites", columns, rows)
    raise NoTable(
        f"There are no readings, as no column holds dates. The columns are: {_listed(names)}. "
        "Add a column named date, or head the columns with dates."
    )


def _listed(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + ("…" if len(names) > most else "")


def _no_readings(context: Context, names: list[str], roles: list[str], stamps: np.ndarray) -> InputError:
    block = context.block
    if np.isnat(stamps).all():
        column = next(column for column, role in enumerate(roles) if role in ("date", "year", "month", "day"))
        return InputError(
            f"There are no readings, as the dates under '{names[column]}' cannot be read, such as "
            f"'{block.example(column)}' on {block.sheet.place(block.rows[0])}. Write them like 2020-01-31."
        )
    return InputError(
        f"There are no readings in the {len(block.rows):,} rows from {block.sheet.place(block.rows[0])} on: no column "
        f"of values holds a number. The columns are: {_listed(names)}. Check the period and the stations that "
        "were asked for, or name the column of values with --column."
    )


def _sites_of_cells(sites: Sites, cells: Cells, measures: list[Measure]) -> tuple[pd.DataFrame, np.ndarray]:
    """The table of sites, with any that headings name, and each cell's place in it."""
    of_cell = sites.of_row[cells.rows]
    headed = [measure.site for measure in measures]
    if not any(headed):
        return sites.table, of_cell
    table = sites.table.reindex(list(dict.fromkeys([*sites.table.index, *filter(None, headed)])))
    table["district"] = table["district"].fillna(sites.table["district"].iloc[0])
    own = table.index.get_indexer(headed)[cells.measure]
    return table.assign(name=table.index), np.where(own < 0, of_cell, own)


def _column_uses(
    context: Context,
    names: list[str],
    roles: list[str],
    sites: Sites,
    timing: Timing,
    cells: Cells,
    measures: list[Measure],
    used: np.ndarray,
) -> list[ColumnUse]:
    """Each column's role. Dated columns, and the parameters of a long table, are listed by what they hold."""
    block, uses = context.block, []
    for column, (name, role) in enumerate(zip(names, roles, strict=True)):
        if column in sites.columns and role not in ("district", "parameter", "tube"):
            role = "site"
        elif role in ("value", "text", "id", "site", "name", "place", "region"):
            role = "ignore"
        if not cells.of_column.get(column) and block.counts[Cell.BLANK, column] < len(block.rows):
            uses += [ColumnUse(name, role, "", block.example(column))] * (
                column not in timing.columns or not timing.across
            )
    examples = block.sheet.texts(cells.codes[first_rows(cells.measure)])
    for measure, example, is_used in zip(measures, examples, used, strict=True):
        uses.append(
            ColumnUse(
                measure.title,
                measure.unit_kind if is_used else "ignore",
                measure.unit * bool(is_used),
                example,
            )
        )
    order = {name: place for place, name in enumerate(names)}
    by_name = {use.name: use for use in sorted(uses, key=lambda use: use.role != "ignore")}
    return sorted(by_name.values(), key=lambda use: order.get(use.name, len(names)))


def _fates(
    context: Context,
    timing: Timing,
    cells: Cells,
    stamps: np.ndarray,
    flags: np.ndarray,
    worded: np.ndarray,
    kept: np.ndarray,
) -> Counter[str]:
    """What became of each row. Dates and values that could not be read are noted, or if many refused."""
    block, sheet = context.block, context.block.sheet
    fates = np.where(flags == list(FLAGS).index("dry"), DRY, EMPTY)
    undated = np.flatnonzero(np.isnat(stamps))
    numbers = (sheet.looks[np.ix_(block.rows[undated], timing.columns)] == Cell.NUMBER).any(axis=1)
    fates[undated] = np.where(numbers, UNDATED, NOTE)
    places, words = sheet.distinct(cells.codes[worded])
    dry = np.array([remark_in(word) == "dry" for word in words.to_pylist()], bool)[places]
    strange = np.flatnonzero(worded)[~dry]
    for fate, rows in (
        (OTHER, cells.rows[fates[cells.rows] == EMPTY]),
        (DRY, cells.rows[worded][dry]),
        (WORDED, cells.rows[strange]),
        (USED, cells.rows[kept]),
    ):
        fates[rows] = fate
    lost = np.flatnonzero(fates == UNDATED)
    if len(lost):
        example = ", ".join(filter(None, sheet.row(block.rows[lost[0]])))[:60]
        _report(
            context, len(lost), int((fates == USED).sum()), "rows with no readable date", lost[0], example
        )
    if len(strange):
        example = sheet.words[cells.codes[strange[0]]].as_py()[:60]
        _report(
            context,
            len(strange),
            int(kept.sum()),
            "values that are no number",
            cells.rows[strange[0]],
            example,
        )
    return Counter(dict(zip(FATES, np.bincount(fates, minlength=len(FATES)).tolist(), strict=True)))


def _report(context: Context, count: int, kept: int, what: str, row: int, example: str) -> None:
    place = context.block.sheet.place(context.block.rows[row])
    if count > max(MOST_UNREADABLE_SHARE * (count + kept), len(FATES)):
        raise InputError(
            f"There are {count:,} {what}, the first on {place}: '{example}'. Correct or remove them."
        )
    context.notes.append(f"Skipped {what}: {count:,}, the first on {place} ('{example}').")
