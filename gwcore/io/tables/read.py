"""Reading one file into a Table."""

import io

import pandas as pd

from gwcore.errors import InputError
from gwcore.io.limits import check_size, is_zip
from gwcore.io.table import Choices, Table
from gwcore.network import SITE_COLUMNS


def read_table(name: str, data: bytes, choices: Choices = Choices()) -> Table:
    """The readings and sites of a CSV file or a workbook."""
    check_size(name, len(data))
    ids = dict.fromkeys(("well", "site", "district"), str)
    try:
        source = io.BytesIO(data)
        rows = (
            pd.read_excel(source, dtype=ids, engine="calamine")
            if is_zip(data)
            else pd.read_csv(source, dtype=ids)
        )
        rows["site"] = rows[next(column for column in ids if column in rows)]
    except (ValueError, StopIteration) as error:
        raise InputError(f"{name} has no table of readings. Start from a template.") from error
    sites = rows.groupby("site").first().reindex(columns=SITE_COLUMNS).astype({"district": "str"})
    rows["date"] = pd.to_datetime(rows["date"]) if "date" in rows else pd.NaT
    values = [column for column in rows.select_dtypes("number") if column not in SITE_COLUMNS]
    readings = rows.melt(["site", "date"], values).dropna().assign(flag="")
    kinds = {"site": "category", "variable": "category", "flag": "category", "value": float, "date": "M8[us]"}
    return Table(name, readings.astype(kinds).reset_index(drop=True), sites, choices=choices)
