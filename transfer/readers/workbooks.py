"""A workbook's sheet into rows of cells."""

import io
import re
import sys
import zipfile
from collections.abc import Iterable
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from core.messages import Refusal, gettext_noop
from transfer.readers import columns
from transfer.readers.plays import MAX_UNPACKED, Reading
from transfer.readers.tables import Rows, check_extent, fill

_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")(r="\w+")[^<>]*><f[^<>]*>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_FAR_RIGHT = re.compile(rb'<c r="([A-Z]{2,3})[^<>/]*>')
_ROW = re.compile(rb'<row r="([0-9]{1,9})')


def rows_of(reading: Reading, data: bytes, wanted: str) -> Rows:
    try:
        book = CalamineWorkbook.from_filelike(_prepared(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
        return fill([], _cells(sheets[wanted if wanted in sheets else _choose(reading, sheets, wanted)]))
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Damage can raise nearly anything, even a Rust panic, which is no Exception.
        raise Refusal(gettext_noop("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx.")) from error


def _prepared(data: bytes) -> io.BytesIO:
    """The workbook within the limits. A formula that was never calculated becomes its text, instead of nothing."""
    prepared = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(prepared, "w") as copy:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise Refusal(gettext_noop("It unpacks to more than %(limit)s MB."), limit=MAX_UNPACKED // 10**6)
        for name in archive.namelist():
            part = archive.read(name)
            if "worksheets/" in name:
                _check_corner(part)
                part = _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', part) if b"</f>" in part else part
            copy.writestr(name, part)
    prepared.seek(0)
    return prepared


def _check_corner(sheet: bytes) -> None:
    """The library makes room for every cell up to the farthest that has a value."""
    last = _ROW.match(sheet, max(0, sheet.rfind(b"<row ", 0, max(0, sheet.rfind(b"</c>")))))
    height = int(last[1]) if last else 0
    letters = max(_FAR_RIGHT.findall(sheet), key=lambda name: (len(name), name), default=b"Z")
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
    check_extent(height, width, height * width)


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
    return (list(map(_text, row)) for row in (sheet.iter_rows(preserve_errors=True) if sheet.height else ()))


def _text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer():
            return sys.intern(f"{value:.0f}")
        digits = format(Decimal(f"{value:.15g}"), "f")
        return digits + "0" * (digits[-4:-3] == ".")  # 1.2340, since the text 1.234 could be a thousand.
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return sys.intern(str(value).strip())
