"""Bytes into text, and text into rows of cells."""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable

import chardet

from core.messages import Refusal, gettext_noop
from transfer.readers import headers
from transfer.readers.columns import Rows
from transfer.readers.plays import MAX_CELLS, MAX_ROWS

MAX_COLUMNS = 2000
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp932", "cp949", "gb18030"),
)


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "").replace("\0", "").removeprefix("\ufeff")  # Fixed-width exports pad with NUL.
    except (LookupError, UnicodeError):
        raise Refusal(
            gettext_noop("It is not a file that can be read. Save a spreadsheet as .xlsx or as “CSV UTF-8”.")
        ) from None


def from_text(text: str) -> Rows:
    start = text[:100_000].splitlines()[:50]
    separator = max(",;\t|", key=lambda mark: _fit([line.split(mark) for line in start]))
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = []
    try:
        return fill(rows, ([sys.intern(cell.strip()) for cell in line] for line in lines))
    except csv.Error:
        raise Refusal(
            gettext_noop("Row %(row)s has a quotation mark that is not closed, or a cell that is too long."),
            row=len(rows) + 1,
        ) from None


def _fit(rows: Rows) -> tuple[int, int]:
    """How well a separator suits a file: the headers that it brings out, then the cells in rows of one width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    known = headers.count_known([[cell.strip('" ') for cell in row[:MAX_COLUMNS]] for row in rows])
    return known, max((width * count for width, count in widths.items()), default=0)


def fill(rows: Rows, lines: Iterable[list[str]]) -> Rows:
    cells = 0
    for line in lines:
        cells += len(line)
        while line and not line[-1]:
            line.pop()
        rows.append(line)
        check_extent(len(rows), len(line), cells)
    return rows


def check_extent(rows: int, columns: int, cells: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        message = gettext_noop("A sheet can have at most %(rows)s rows, %(columns)s columns and %(cells)s cells.")
        raise Refusal(message, rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS)
