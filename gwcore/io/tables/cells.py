"""Sorting a table's value cells by what they measure."""

from dataclasses import dataclass

import numpy as np

from gwcore.io.csvout import unguard
from gwcore.io.tables.context import Context
from gwcore.io.tables.measures import Measure
from gwcore.io.tables.numbers import read_numbers, unit_beside
from gwcore.io.tables.periods import Timing
from gwcore.io.tables.sheet import Cell
from gwcore.io.tables.sites import first_rows, grouped
from gwcore.io.tables.vocabulary import fold, kind_in

DESCRIBING = ("parameter", "datum", "unit")
VAGUE = ("", "value", "level")
FEWEST_TO_BE_STEADY = 3


@dataclass(frozen=True, eq=False)
class Cells:
    """The filled value cells of dated rows, each with its row, date, word and measure.

    `of_column` has the measures of each column of the table.
    """

    rows: np.ndarray
    dates: np.ndarray
    codes: np.ndarray
    measure: np.ndarray
    measures: list[Measure]
    of_column: dict[int, list[int]]


def row_parts(context: Context, roles: list[str]) -> np.ndarray:
    """A number for each combination of parameter, datum and unit that the rows have."""
    codes = context.block.codes
    return grouped(
        np.zeros(len(codes), int), *(codes[:, c] for c, role in enumerate(roles) if role in DESCRIBING)
    )


def sort_cells(
    context: Context, roles: list[str], timing: Timing, parts: np.ndarray, sites: np.ndarray
) -> Cells:
    """Every value cell, and the measures that have a number among their cells."""
    block, sheet = context.block, context.block.sheet
    grid = block.codes[:, timing.columns]
    dates = np.broadcast_to(timing.dates, grid.shape)
    filled = (sheet.word_looks[grid] > Cell.MARK) & ~np.isnat(timing.dates)
    rows, columns = np.nonzero(filled)
    codes = grid[filled]
    titles = list(dict.fromkeys(timing.titles))
    place = {title: number for number, title in enumerate(titles)}
    title_of = np.array([place[title] for title in timing.titles], np.int64)
    sorts = grouped(parts[rows] * len(titles) + title_of[columns])
    known = any(kind_in(context.agency.plain(title)) for title in titles)
    measures, of_column = [], {column: [] for column in timing.columns}
    by_title: list[list[int]] = [[] for _ in titles]
    for number, cell in enumerate(first_rows(sorts)):
        row, title = rows[cell], titles[title_of[columns[cell]]]
        described = {role: "" for role in DESCRIBING}
        wording = kind_in(context.agency.plain(title))
        for column, role in (
            enumerate(roles) if "parameter" in roles or {"datum", "unit"} & set(roles) else ()
        ):
            if role in DESCRIBING and (wording or not known):
                text = unguard(sheet.words[block.codes[row, column]].as_py())
                described[role] = f"{described[role]} {text}".strip()
        steady = (
            not timing.across
            and wording != "value"
            and _steady(context, grid[:, columns[cell]], sites, wording)
        )
        measures.append(_measure(context, title, described, sheet.words[codes[cell]].as_py(), steady))
        by_title[title_of[columns[cell]]].append(number)
    of_column = {column: by_title[title] for column, title in zip(timing.columns, title_of, strict=True)}
    return Cells(rows, dates[filled], codes, sorts, measures, of_column)


def _measure(
    context: Context, heading: str, described: dict[str, str], example: str, steady: bool
) -> Measure:
    plain = context.agency.plain
    words = plain(heading)
    parameter = described["parameter"]
    title = parameter if parameter and kind_in(words) in VAGUE else heading
    if fold(heading) == fold(context.choices.column or "?") or context.role_said(heading) == "driver":
        title = heading
    if parameter:
        words = (
            f"{words if kind_in(words) not in ('', 'value') or title == heading else ''} {plain(parameter)}"
        )
    if kind_in(words) in VAGUE or kind_in(words) == "above_datum":
        words = f"{words} {plain(described['datum'])}"
    text = " ".join(filter(None, [words.strip(), described["unit"], unit_beside(example)]))
    return Measure(title, text, steady, f"{heading} {described['datum']}")


def _steady(context: Context, codes: np.ndarray, sites: np.ndarray, wording: str) -> bool:
    """Whether a column holds one value for each site, or only numbers the rows."""
    if wording not in ("", "other", "depth", "head", "above_datum", "below_ground"):
        return False
    filled = codes > 0
    codes, sites = codes[filled], sites[filled]
    last = np.zeros(sites.max() + 1, codes.dtype)
    last[sites] = codes
    if len(codes) < FEWEST_TO_BE_STEADY * np.count_nonzero(last):
        return False
    if (last[sites] == codes).all():
        return True
    sheet = context.block.sheet
    if wording or not filled.all() or not sheet.words[codes[0]].as_py().isdecimal():
        return False
    return bool((np.diff(np.sort(read_numbers(sheet, codes, "."))) == 1).all())
