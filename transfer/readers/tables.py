"""Bytes into text, and text or a workbook into rows of cells."""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from typing import Any

import chardet

from core.phrases import Refusal, gettext_noop
from transfer.readers import columns
from transfer.readers.plays import MAX_CELLS, MAX_ROWS, MAX_UNPACKED, Reading

Rows = list[list[str]]

MAX_COLUMNS = 2000
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp932", "cp949", "gb18030"),
)
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "").replace("\0", "")  # Fixed-width exports pad with NUL.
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
        return _fill(rows, ([sys.intern(cell.strip()) for cell in line] for line in lines))
    except csv.Error:
        raise Refusal(
            gettext_noop("Row %(row)s has a quotation mark that is not closed, or a cell that is too long."),
            row=len(rows) + 1,
        ) from None


def _fit(rows: Rows) -> tuple[int, int]:
    """How well a separator suits a file: the headers that it brings out, then the cells in rows of one width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    known = columns.known_headers([[cell.strip('" ') for cell in row[:MAX_COLUMNS]] for row in rows])
    return known, max((width * count for width, count in widths.items()), default=0)


def from_workbook(reading: Reading, data: bytes, wanted: str) -> Rows:
    import openpyxl  # Slow to load, and most processes never need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise Refusal(gettext_noop("It unpacks to more than %(limit)s MB."), limit=MAX_UNPACKED // 10**6)
            # A formula that was never calculated has no value, and would pass for an empty cell.
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            calculated = not any(b"</f>" in part and _UNCALCULATED.search(part) for part in parts)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=calculated, keep_links=False)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            return _fill([], _cells(sheets[wanted if wanted in sheets else _choose(reading, sheets, wanted)]))
    except Refusal:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything in zipfile, expat or openpyxl.
        raise Refusal(gettext_noop("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx.")) from error


def _choose(reading: Reading, sheets: dict[str, Any], wanted: str) -> str:
    """The one sheet that holds results. With several, the person is asked."""
    starts = {title: list(islice(_cells(sheet), columns.HEADER_WITHIN)) for title, sheet in sheets.items()}
    filled = [title for title, rows in starts.items() if any(map(any, rows))] or list(sheets)[:1]
    likely = [title for title in filled if columns.known_headers(starts[title]) > 1] or filled
    if len(likely) > 1 or wanted:
        reading.ask("sheet", 0, gettext_noop("Which sheet of the workbook holds the results?"), filled)
    elif len(filled) > 1:
        reading.notices.append(reading.remark(0, gettext_noop("Only the sheet “%(name)s” was read."), name=likely[0]))
    return likely[0]


def _cells(sheet: Any) -> Iterable[list[str]]:
    sheet.reset_dimensions()  # Some programs state the sheet's size wrongly.
    return ([_text(value) for value in row] for row in sheet.iter_rows(values_only=True))


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        digits = format(Decimal(f"{value:.15g}"), "f")
        return digits + "0" * (digits[-4:-3] == ".")  # 1.2340, since the text 1.234 could be a thousand.
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return sys.intern(str(value).strip())


def _fill(rows: Rows, lines: Iterable[list[str]]) -> Rows:
    cells = 0
    for line in lines:
        cells += len(line)
        while line and not line[-1]:
            line.pop()
        rows.append(line)
        if len(rows) > MAX_ROWS or len(line) > MAX_COLUMNS or cells > MAX_CELLS:
            raise Refusal(
                gettext_noop("A sheet can have at most %(rows)s rows, %(columns)s columns and %(cells)s cells."),
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            )
    return rows
