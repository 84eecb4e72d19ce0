"""Writing CSV in which the user's text stays text, and undoing that when the file comes back."""

import re

import numpy as np
import pandas as pd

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
    columns = {guard(str(name)): _written(column, decimals) for name, column in table.items()}
    return pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\n")


def _written(column: pd.Series, decimals: int | None) -> np.ndarray:
    if column.dtype.kind in "fiub":
        return (column if decimals is None else column.round(decimals)).to_numpy()
    codes, distinct = pd.factorize(column)
    if column.dtype.kind == "M":
        dates = pd.DatetimeIndex(distinct)
        texts = list(np.datetime_as_string(dates.to_numpy(), "D" if dates.is_normalized else "s"))
    else:
        texts = [guard(value) if isinstance(value, str) else value for value in distinct]
    return np.array([*texts, ""], dtype=object)[codes]
