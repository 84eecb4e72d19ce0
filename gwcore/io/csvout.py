"""Writing CSV in which the user's text stays text, and undoing that when the file comes back."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

_SPECIAL = re.compile(r'[",\r\n]')
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.]*$))")
"""What a spreadsheet would run. Text that already looks guarded is guarded again, to stay distinct."""


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def to_csv(table: pd.DataFrame, decimals: int | None = None, header: bool = True) -> str:
    """A table as CSV, without its index: ISO dates, guarded text, and exact or rounded numbers."""
    names = [guard(str(name)) for name in table.columns]
    columns = [_written(column, decimals) for _, column in table.items()]
    texts = [text for c in columns if pa.types.is_dictionary(c.type) for text in c.dictionary.tolist()]
    options = csv.WriteOptions(
        include_header=header, quoting_style=_quoting(texts), quoting_header=_quoting(names)
    )
    csv.write_csv(pa.table(columns, names), written := io.BytesIO(), options)
    return written.getvalue().decode()


def _quoting(texts: list[str]) -> str:
    """Arrow quotes all text or none."""
    return "needed" if any(map(_SPECIAL.search, texts)) else "none"


def _written(column: pd.Series, decimals: int | None) -> pa.Array:
    if column.dtype.kind in "fiub":
        return pa.array(column if decimals is None else column.round(decimals))
    codes, distinct = pd.factorize(column)
    if column.dtype.kind == "M":
        dates = pd.DatetimeIndex(distinct)
        texts = list(np.datetime_as_string(dates.to_numpy(), "D" if dates.is_normalized else "s"))
    else:
        texts = [guard(str(value)) for value in distinct]
    return pa.DictionaryArray.from_arrays(codes, pa.array(texts, pa.string()), mask=codes < 0)
