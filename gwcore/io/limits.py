"""How much input is accepted, and opening a zip within those limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from gwcore.errors import InputError

MEGABYTE = 2**20
MOST_TABLE_BYTES = 500 * MEGABYTE
MOST_ROWS = 10_000_000
MOST_COLUMNS = 50_000
MOST_CELLS = 100_000_000
MOST_UNZIPPED_BYTES = 4096 * MEGABYTE
MOST_ZIPPED_FILES = 20_000

_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def check_size(name: str, size: int, most: int = MOST_TABLE_BYTES, state: str = "is") -> None:
    """Refuse a file of more than `most` bytes."""
    if size > most:
        raise InputError(
            f"{name} {state} {size / MEGABYTE:,.0f} MB, and the limit is {most // MEGABYTE:,} MB. "
            "Split it by region or by period."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells."""
    counts = {"rows": (rows, MOST_ROWS), "columns": (columns, MOST_COLUMNS)}
    for what, (count, most) in (counts | {"cells": (rows * columns, MOST_CELLS)}).items():
        if count > most:
            raise InputError(
                f"{name} has {count:,} {what}, and the limit is {most:,}. Split it by region or by period."
            )


def is_zip(data: bytes) -> bool:
    """Whether the bytes begin as a zip does. Workbooks and study files are zips too."""
    return data[:4] in (b"PK\x03\x04", b"PK\x05\x06")


def open_zip(name: str, data: bytes, most: int = MOST_UNZIPPED_BYTES) -> zipfile.ZipFile:
    """A zip whose listing is within the limits. No member is ever read past its listed size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _BROKEN_ZIP as error:
        raise InputError(f"{name} is damaged or was cut short. Download or save it again.") from error
    members = archive.infolist()
    if len(members) > MOST_ZIPPED_FILES:
        raise InputError(
            f"{name} holds {len(members):,} files, and the limit is {MOST_ZIPPED_FILES:,}. Split it."
        )
    check_size(name, sum(member.file_size for member in members), most, "unzips to")
    return archive


def unpack(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The path and bytes of each file in a zip, in order of path, without hidden files."""
    with open_zip(name, data) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            path = PurePosixPath(member.filename)
            if member.filename.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts:
                continue
            if member.flag_bits & 1:
                raise InputError(f"{name} is locked with a password. Unzip it first.")
            try:
                with archive.open(member) as file:
                    content = file.read(member.file_size)
            except _BROKEN_ZIP as error:
                raise InputError(f"{name}: {path} is damaged. Download or zip it again.") from error
            yield member.filename, content
