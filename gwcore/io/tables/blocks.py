"""Finding the tables in a sheet, among its titles, metadata and footers."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gwcore.io.tables.dates import COMPACT_DATE, EARLIEST, LATEST, month_in, names_a_period
from gwcore.io.tables.headings import MOST_HEADER_ROWS, SITE_ROLES, numbers_columns, read_headings
from gwcore.io.tables.sheet import Cell, Sheet, matches
from gwcore.io.tables.vocabulary import WORDS, either, is_total, kind_in, role_of

SEARCHED_ROWS = 80
"""The first header is among this many rows of two cells or more. A later one shares a word with it."""
ROWS_BELOW = 10
LABEL_COLUMNS = 3
MOST_NOTE_ROWS = 300
NOTE_ROWS_BETWEEN = 12


@dataclass(frozen=True, eq=False)
class Block:
    """One table: a heading for each column, the rows under them, and the notes above, nearest last."""

    sheet: Sheet
    header: int | None
    headings: list[str]
    rows: np.ndarray
    notes: list[list[str]]

    @cached_property
    def names(self) -> list[str]:
        """The headings, with a number for a column that has none or shares one."""
        names, seen = [], {""}
        for number, heading in enumerate(self.headings, 1):
            names.append(
                f"{heading} ({number})" if heading and heading in seen else heading or f"column {number}"
            )
            seen.add(heading)
        return names

    @cached_property
    def codes(self) -> np.ndarray:
        """The cells under the headings."""
        return self._under(self.sheet.codes)

    def _under(self, grid: np.ndarray) -> np.ndarray:
        first, last = self.rows[[0, -1]]
        return grid[first : last + 1] if last - first < len(self.rows) else grid.T.take(self.rows, axis=1).T

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells of each column are each kind of Cell."""
        columns = self._under(self.sheet.looks).T
        return np.array(
            [[np.count_nonzero(column == look) for column in columns] for look in range(len(Cell))]
        )

    def holds(self, column: int, look: Cell) -> bool:
        """Whether most of what a column holds looks so."""
        return bool(self.counts[look, column] * 2 > self.counts[Cell.TEXT :, column].sum())

    def example(self, column: int) -> str:
        """The first cell of a column that is not blank."""
        codes = self.codes[:, column]
        return self.sheet.word(codes[0] or codes[(codes > 0).argmax()])


def note_rows(sheet: Sheet, rows: np.ndarray) -> list[list[str]]:
    """Those of the rows that are not blank, as text."""
    return [sheet.row(row) for row in rows[sheet.codes[rows].any(axis=1)][-MOST_NOTE_ROWS:]]


def find_blocks(sheet: Sheet) -> list[Block]:
    """Every table of a sheet, from the top."""
    filled = np.count_nonzero(sheet.codes, axis=1)
    ones = np.flatnonzero(matches(sheet.words.take(sheet.codes[:, 0]), r"\(?1[.)]?"))[:MOST_NOTE_ROWS]
    filled[[row for row in ones if numbers_columns(sheet.row(row))]] = 0
    figures = np.flatnonzero((sheet.looks >= Cell.NUMBER).any(axis=1) & (filled > 1))
    scores = _header_scores(sheet, filled, figures)
    data = np.setdiff1d(figures, list(scores), assume_unique=True)
    best: dict[int, int] = {}  # the best header above each row that starts a run of data
    for row in sorted(scores, key=lambda row: (scores[row], filled[row], row)):
        if (following := np.searchsorted(data, row)) < len(data):
            best[data[following]] = row
    if not best:
        return _headerless(sheet, filled)
    starts = _past_metadata(sheet, best)
    top = note_rows(sheet, np.arange(best[starts[0]]))
    texts = np.flatnonzero(sheet.word_looks == Cell.TEXT)
    totals = texts[matches(sheet.words.take(texts), either(WORDS["totals"]) + ":?")]
    totals = totals[np.array([is_total(label) for label in sheet.texts(totals)], bool)]
    blocks: list[Block] = []
    previous = None
    for start, end in zip(starts, [*(best[start] for start in starts[1:]), len(filled)], strict=True):
        header, notes = best[start], top
        if previous is not None:
            between = np.arange(max(previous, header - NOTE_ROWS_BETWEEN), header)
            notes = top + note_rows(sheet, between[(sheet.looks[between] != Cell.DATE).all(axis=1)])
        headings, previous = read_headings(sheet, header, start)
        rows = _without_totals(sheet, previous + np.flatnonzero(filled[previous:end]), totals)
        blocks += _sections(Block(sheet, header, headings, rows, notes), filled) if len(rows) else []
    return blocks


def _sections(block: Block, filled: np.ndarray) -> list[Block]:
    """A table with no column of sites may name each site on a row of its own, above its readings."""
    sheet, rows, roles = block.sheet, block.rows, set(map(role_of, block.headings))
    if filled[rows[0]] > 1 or roles & {*SITE_ROLES, "place"} or not roles & {"date", "year"}:
        return [block]
    lone = (filled[rows] == 1) & (sheet.looks[rows].max(axis=1) == Cell.TEXT)
    starts = np.flatnonzero(lone[:-1] & ~lone[1:])
    labels = sheet.texts(sheet.codes[rows[starts]].max(axis=1))
    if len(starts) < 2 or not lone[: starts[0] + 1].all() or all(map(names_a_period, labels)):
        return [block]
    return [
        replace(block, rows=under[1:], notes=[*block.notes, ["Site id", label.rpartition(":")[2].strip()]])
        for label, under in zip(labels, np.split(rows, starts)[1:], strict=True)
    ]


def _without_totals(sheet: Sheet, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rows that are labelled as totals near their start and have no date, unless most rows are."""
    if not len(labels):
        return rows
    labelled = np.flatnonzero(np.isin(sheet.codes[rows, :LABEL_COLUMNS], labels).any(axis=1))
    totals = labelled[(sheet.looks[rows[labelled]] != Cell.DATE).all(axis=1)]
    return np.delete(rows, totals) if len(totals) * 2 <= len(rows) else rows


def _past_metadata(sheet: Sheet, headers: dict[int, int]) -> list[int]:
    """Where each table starts. Small ones above the first dated one are metadata, unless they list sites."""
    starts = sorted(headers)
    for place, start in enumerate(starts[:MOST_NOTE_ROWS]):
        roles = {role_of(word) for word in sheet.row(headers[start])}
        lists_sites = SITE_ROLES & roles and {"lat", "ground"} & roles
        is_long = place + 1 < len(starts) and starts[place + 1] - start > NOTE_ROWS_BETWEEN
        if {"date", "year", "time"} & roles or lists_sites or is_long:
            return starts[place:]
    return starts


def _header_scores(sheet: Sheet, filled: np.ndarray, figures: np.ndarray) -> dict[int, int]:
    scores: dict[int, int] = {}
    lone = np.flatnonzero((filled == 1) & (sheet.codes[:, 0] == 0))[:1]  # a heading beside a blank corner

    def consider(rows: np.ndarray) -> None:
        looks = sheet.looks[rows]
        for row in rows[~((looks == Cell.DATE).any(axis=1) & (looks == Cell.NUMBER).any(axis=1))]:
            below = figures[np.searchsorted(figures, row, "right") :][:ROWS_BELOW]
            later = bool(scores) and np.searchsorted(figures, row) > np.searchsorted(
                figures, min(scores), "right"
            )
            if len(below) and (score := _score(sheet, row, below, later)):
                scores[row] = score

    searched = np.union1d(np.flatnonzero(filled > 1)[:SEARCHED_ROWS], lone)
    consider(searched)
    if scores:
        first = max(scores, key=scores.__getitem__)
        worded = np.flatnonzero(sheet.looks[first] == Cell.TEXT)[:MOST_HEADER_ROWS]
        alike = np.flatnonzero(
            (sheet.codes[:, worded] == sheet.codes[first, worded]).any(axis=1) & (filled > 1)
        )
        consider(alike[alike > searched[-1]])
    return scores


def _counts_time(sheet: Sheet, row: int) -> bool:
    """Whether a row's numbers are years or dates, or count the months or the days."""
    texts = sheet.texts(sheet.codes[row, sheet.looks[row] == Cell.NUMBER])
    if len(texts) < 2 or not all(text.isdecimal() and len(text) <= 8 for text in texts):
        return False
    numbers = [int(text) for text in texts]
    years = min(numbers) >= EARLIEST and max(numbers) <= LATEST and len(set(numbers)) > 1
    if all(re.fullmatch(COMPACT_DATE, text) for text in texts):
        years = any(role_of(word) in SITE_ROLES for word in sheet.row(row)[:LABEL_COLUMNS])
    cycle = list(dict.fromkeys(numbers))  # the same years may come under each season
    repeats = numbers == cycle * (len(numbers) // len(cycle))
    ordered = sorted(numbers) in (numbers, numbers[::-1]) or (repeats and cycle == sorted(cycle))
    return (years and ordered) or (len(numbers) >= 12 and numbers == list(range(1, len(numbers) + 1)))


def _score(sheet: Sheet, row: int, below: np.ndarray, later: bool) -> int:
    """How many of a row's cells are known headings; 0 if it cannot head the rows below it."""
    own, under = sheet.looks[row], sheet.looks[below]
    dated = (under == Cell.DATE).mean(axis=0) > 0.5
    dated |= under[0] == Cell.DATE if (own < Cell.NUMBER).all() else False
    numbers, dates = own == Cell.NUMBER, own == Cell.DATE
    if (dates & dated).any():
        return 0
    words = sheet.texts(sheet.codes[row, own == Cell.TEXT])
    if words and words[0].endswith(":"):
        return 0
    if numbers.any() and not _counts_time(sheet, row):
        over = sheet.texts(sheet.codes[row, dated | (under[0] == Cell.NUMBER) & (own == Cell.TEXT)])
        corner = row == 0 and dated[0] and own[0] <= Cell.TEXT
        return int(corner or any(word and role_of(word) == "date" for word in over[:MOST_HEADER_ROWS]))
    roles = [role_of(word) for word in words]
    periods = int(dates.sum() + numbers.sum()) + sum(month_in(word)[0] > 0 for word in words)
    known = sum(bool(role or kind_in(word)) for role, word in zip(roles, words, strict=True))
    if dates.any() and periods < 2 and (later or not SITE_ROLES & set(roles) or len(own[own > 0]) < 3):
        return 0
    if (
        {"date", "year"} & set(roles)
        or ("time" in roles and dated.any())
        or periods > 1
        or (roles[:1] == ["day"] and known > 1)
        or (roles[:1] == ["month"] and any(month_in(word)[0] > 0 for word in sheet.row(below[0])))
        or (SITE_ROLES & set(roles) and known + periods > 1)
    ):
        return known + periods
    covered = (own[under[0] == Cell.NUMBER] > Cell.BLANK).sum() * 2 > (under[0] == Cell.NUMBER).sum()
    return 1 + known if dated.any() and covered and not later and below[0] - row <= MOST_HEADER_ROWS else 0


def _headerless(sheet: Sheet, filled: np.ndarray) -> list[Block]:
    """The longest run of dated rows, which one stray row does not break."""
    rows = np.flatnonzero(filled)
    looks = sheet.looks[rows]
    dated = looks[:, (looks == Cell.DATE).sum(axis=0).argmax()] == Cell.DATE
    places = np.flatnonzero(dated & ((looks == Cell.NUMBER) | (looks == Cell.MARK)).any(axis=1))
    if not (looks[places] == Cell.NUMBER).any():
        return []
    runs = np.cumsum(np.append(0, np.diff(np.cumsum(~dated)[places]) > 1))
    start = rows[places[runs == np.bincount(runs).argmax()][0]]
    return [
        Block(sheet, None, [""] * looks.shape[1], rows[rows >= start], note_rows(sheet, np.arange(start)))
    ]
