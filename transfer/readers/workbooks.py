"""A workbook's sheets into rows of cells."""

import io
import re
import sys
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from core.messages import Refusal, gettext_noop
from transfer.readers import headers
from transfer.readers.columns import Rows
from transfer.readers.plays import MAX_UNPACKED, Reading
from transfer.readers.tables import check_extent, fill

_FORMULA = re.compile(rb'<c (?![^<>]*t="str")(r="\w+")[^<>]*><f[^<>]*>([^<]*)</f>(?:<v ?/>|<v>(0)?</v>)?</c>')
_FAR_RIGHT = re.compile(rb'<c r="([A-Z]{2,3})[^<>/]*>')
_LEFT_OUT = gettext_noop("Sheets left out: %(names)s.")
_HIDDEN = gettext_noop("Hidden sheets left out: %(names)s.")
SPARSE = 2_000_000
"""How many empty cells a sheet may span, whatever it holds."""
_ROW = re.compile(rb'<row r="([0-9]{1,9})')


def sheets_of(reading: Reading, data: bytes, wanted: Sequence[str]) -> dict[str, Rows]:
    """The rows of the wanted sheets, by their names. With none wanted, of those that seem to hold results."""
    try:
        book = CalamineWorkbook.from_filelike(_prepared(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
        titles = [sheet.name for sheet in sheets if sheet.name in wanted or sheet.name not in hidden]
        loaded = {title: book.get_sheet_by_name(title) for title in titles}
        chosen = _choose(reading, loaded, wanted)
        reading.tabs_read += chosen
        for names, text in (
            ([title for title in titles if title not in chosen and loaded[title].height], _LEFT_OUT),
            ([title for title in hidden if title not in chosen], _HIDDEN),
        ):
            reading.notices += [reading.remark(0, text, names=", ".join(names)[:500])] * bool(names)
        return {title: _unmerged(fill([], _cells(loaded[title])), loaded[title]) for title in chosen}
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Damage can raise nearly anything, even a Rust panic, which is no Exception.
        raise Refusal(gettext_noop("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx.")) from error


def _unmerged(rows: Rows, sheet: Any) -> Rows:
    """Each cell of a merged range holds its value, as far as the sheet has any."""
    left = sheet.start[1] if sheet.start else 0  # The library leaves out empty columns before the first value.
    spent = 0
    for (top, first), (bottom, last) in sheet.merged_cell_ranges or ():
        first, last = first - left, min(last - left, sheet.width - 1)
        if top < len(rows) and 0 <= first < len(rows[top]) and (text := rows[top][first]):
            for row in rows[top : bottom + 1]:
                row += [""] * (last + 1 - len(row))
                row[first : last + 1] = [text] * (last + 1 - first)
                check_extent(0, 0, spent := spent + last + 1 - first)
    return rows


def _prepared(data: bytes) -> io.BytesIO:
    """The workbook within the limits. A formula that was never calculated becomes its text, instead of nothing or 0."""
    prepared, room = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(prepared, "w") as copy:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise Refusal(gettext_noop("It unpacks to more than %(limit)s MB."), limit=MAX_UNPACKED // 10**6)
        books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        stale = any(b"fullCalcOnLoad" in book for book in books)  # Its writer left the calculating to the next program.
        for name in archive.namelist():
            part = archive.read(name)
            if "worksheets/" in name:
                check_extent(0, 0, room := room + _room_for(part))
                part = _FORMULA.sub(partial(_as_text, stale), part) if b"</f>" in part else part
            copy.writestr(name, part)
    prepared.seek(0)
    return prepared


def _as_text(stale: bool, cell: re.Match[bytes]) -> bytes:
    address, formula, zero = cell.groups()
    calculated = zero and not stale and re.search(b"[A-Za-z]", formula)
    return cell[0] if calculated else b'<c %s t="str"><v>=%s</v></c>' % (address, formula)


def _room_for(sheet: bytes) -> int:
    """The library makes room for every cell up to the farthest that has a value."""
    last = _ROW.match(sheet, max(0, sheet.rfind(b"<row ", 0, max(0, sheet.rfind(b"</c>")))))
    height = int(last[1]) if last else 0
    letters = max(_FAR_RIGHT.findall(sheet), key=lambda name: (len(name), name), default=b"Z")
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
    check_extent(height, width, height * width)
    if height * width > SPARSE + 100 * sheet.count(b"<c "):
        raise Refusal(gettext_noop("A sheet has a stray cell as far down as row %(row)s. Delete it."), row=height)
    return height * width


def _choose(reading: Reading, sheets: dict[str, Any], wanted: Sequence[str]) -> list[str]:
    """With several that may hold results, the person is asked."""
    starts = {title: list(islice(_cells(sheet), headers.WITHIN)) for title, sheet in sheets.items()}
    filled = [title for title, rows in starts.items() if any(map(any, rows))] or list(sheets)[:1]
    reading.tabs += filled
    if (chosen := [title for title in sheets if title in wanted]) and len(chosen) == len(set(wanted)):
        return chosen
    tables = [title for title in filled if sum(sum(map(bool, row)) > 1 for row in starts[title]) > 1]
    if len(tables) > 1 or wanted:
        reading.ask("sheet", 0, gettext_noop("Which sheets of the workbook hold the results?"), filled)
    return chosen or [title for title in tables if headers.count_known(starts[title])] or tables or filled[:1]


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
