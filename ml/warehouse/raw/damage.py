"""Signs that a table of the user's own is not whole, which DuckDB would read past."""

import gzip
import os
import re
import zlib
from pathlib import Path

from ml.errors import IcuriskError

_TAIL_BYTES = 1 << 16


def require_whole(table: Path) -> None:
    if table.suffix.lower() == ".gz":
        _require_checksum(table)
    elif table.suffix.lower() != ".parquet":
        _require_last_row(table)


def _require_checksum(table: Path) -> None:
    try:
        with gzip.open(table) as packed:
            while packed.read(1 << 20):
                pass
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise IcuriskError(f"{table.name} is truncated or damaged.") from None


def _require_last_row(table: Path) -> None:
    with table.open("rb") as file:
        file.seek(-min(_TAIL_BYTES, table.stat().st_size), os.SEEK_END)
        lines = re.split(rb"[\r\n]+", file.read())[-11:]
    *lines, unended = [re.sub(rb'"[^"]*"', b"", line) for line in lines]
    fewest = {mark: min((line.count(mark) for line in lines), default=0) for mark in b"\t;|,"}
    delimiter = max(fewest, key=fewest.__getitem__)
    if unended.strip() and unended.count(delimiter) < fewest[delimiter]:
        raise IcuriskError(
            f"{table.name} ends in the middle of a row. If it is whole, end it with a line break."
        )
