"""One clear line from what dbt or DuckDB says went wrong. Raw rows are never repeated."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ml.errors import IcuriskError, explain_os_error
from ml.warehouse.connection import one_line

_OWN_MESSAGE = re.compile(r"(?:^\s*|Error: )icurisk: (.*)", re.MULTILINE)
_FILE = re.compile(
    r"""(?:file = |GZIP stream: |[Ff]ile ["']|read_text: .*? ')([^\n]+?)(?:["'](?: |:|$)|$)""",
    re.MULTILINE,
)
_CAUSES = {
    r"No space left|Disk quota|File too large": "The disk is full",
    r"Out of Memory": "The build ran out of memory. Allow more, as in ICURISK_MEMORY=8GB",
    r"(?i)gzip|magic bytes|too small to be a Parquet|TProtocolException": (
        "{file} is truncated or damaged"
    ),
    r"(?i)invalid unicode|valid UTF-8|UTF-16": "{file} is not UTF-8 text. Save it as CSV UTF-8",
    r"(?i)maximum line size": "{file} has a line of over 2 MB",
    r"Expected Number of Columns": "{file}{line} does not have as many cells as the header",
    r"Could not convert string": "{file}{line} has a cell of the wrong type",
    r"unterminated quote|state machine": "{file}{line} has a quote that is not closed",
}


def explain_failure(failure: dict[str, str]) -> str:
    if failure["status"] == "fail":
        return f"The data failed the check {failure['name']}."
    return explain_error(failure["name"], failure["message"])


def explain_error(step: str, message: str) -> str:
    if own := _OWN_MESSAGE.search(message):
        return own[1].rstrip(".") + "." * (not own[1].endswith("?"))
    file, line = _FILE.search(message), re.search(r"on Line: (\d+)", message)
    without_row = re.sub(r"Original Line:\s*.*", "", message)
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, without_row.split("\n\nLINE ")[0].split("Possible")[0]):
            return (
                cause.format(
                    file=Path(file[1]).name if file else f"A file read by {step}",
                    line=f", line {line[1]}," if line else "",
                )
                + "."
            )
    return f"{step} failed: {one_line(without_row)[:400]}"


@contextmanager
def explaining_os_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.IOException as error:
        raise IcuriskError(explain_error("Writing the warehouse", str(error))) from None
    except OSError as error:
        raise IcuriskError(explain_os_error(error)) from None
