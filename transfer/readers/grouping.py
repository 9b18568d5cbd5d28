"""Which rows of a sheet make up one session, and on what day and game."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import groupby, pairwise
from typing import NamedTuple

from core.phrases import Refusal, gettext_noop
from transfer.readers import cells, columns, dates
from transfer.readers.plays import UNTIL_REPEAT, Options, Reading, digest

PARALLEL_FROM = 4
"""This many rows with nothing to part them could be two tables."""


class Line(NamedTuple):
    """A row of results. Its session, date and game are taken from above where it leaves them empty."""

    number: int
    cells: list[str]
    session: str
    when: str
    game: str
    block: int  # How many empty rows there are above it.


def lines_of(reading: Reading, rows: list[list[str]], table: columns.Table) -> list[Line]:
    used = [index for index, role in enumerate(table.roles) if role != "ignore"]
    parts = [table.having("session"), table.having("played_at") + table.having("time"), table.having("game")]
    leading = [index for part in parts for index in part]
    labels = {0, *leading}
    width, header = len(table.headers), rows[table.header_row]
    above = dict.fromkeys(leading, "")
    lines: list[Line] = []
    bare: list[int] = []
    borrowing: list[int] = []
    totals: dict[str, bool] = {}
    block = 0
    for number, row in enumerate(rows[table.header_row + 1 :], table.header_row + 2):
        repeats_header = row == header
        row = row + [""] * (width - len(row)) if len(row) < width else row
        if repeats_header or not any([row[index] for index in used]):  # noqa: C419
            block += 1
            continue
        if len(row) > len(header) and table.layout == "columns" and len(header) - 1 in used and row[len(header)]:
            text = gettext_noop("“%(text)s” stands in a column with no header.")
            reading.refuse(number, Refusal(text, text=row[len(header)][:40]))
        for index in labels:
            if row[index] not in totals:
                totals[row[index]] = columns.is_total(row[index])
            if totals[row[index]] and not any(row[other] for other in leading if other != index):
                reading.notices.append(reading.remark(number, gettext_noop("This row of totals was left out.")))
                break
        else:
            own = {index: row[index] for index in leading if row[index]}
            if not own:
                bare.append(number)
            elif len(parts[1]) > 1 and own.get(parts[1][0], above[parts[1][0]]) != above[parts[1][0]]:
                above[parts[1][1]] = ""  # A time does not carry over to another day.
            if any(above[index] and index not in own for index in parts[1][:1] + parts[2]):
                borrowing.append(number)
            above.update(own)
            session, when, game = (" ".join([above[index] for index in part]).strip() for part in parts)
            lines.append(Line(number, row, session, when, cells.plain(game), block))
    if leading and table.layout != "players" and lines and bare == [lines[-1].number]:
        text = gettext_noop("The last row has no date or game. If it holds totals, write Total in its first cell.")
        reading.refuse(bare[0], Refusal(text))
    if borrowing:
        text = gettext_noop("Here and below, an empty date or game is taken from the row above.")
        reading.notices.append(reading.remark(borrowing[0], text))
    return lines


def moments_of(reading: Reading, lines: list[Line], options: Options) -> dict[str, date | datetime]:
    """What each spelling of a date in the sheet means. One order of day and month holds for all."""
    first_rows = {line.when: line.number for line in reversed(lines)}
    texts = sorted(filter(None, first_rows), key=first_rows.__getitem__)
    unusual = [text for text in texts if not text[:4].isdigit()]
    order = options.date_order or dates.shown_order(unusual)
    if not order and (unclear := next(filter(dates.is_ambiguous, unusual), "")):
        text = gettext_noop("In “%(text)s”, does the day or the month come first?")
        reading.ask("date_order", first_rows[unclear], text, dates.ORDERS, text=unclear)
    moments = {}
    for text in texts:
        try:
            moments[text] = dates.require_date(text, order or "dmy")
        except Refusal as refusal:
            reading.refuse(first_rows[text], refusal)
    # Programs write a date alone as midnight.
    if all(isinstance(moment, datetime) and moment.timetz() == time() for moment in moments.values()):
        moments = {text: date(moment.year, moment.month, moment.day) for text, moment in moments.items()}
    if "" in first_rows:
        if options.date:
            moments[""] = dates.require_date(options.date, options.date_order or "dmy")
        else:
            reading.ask("date", first_rows[""], gettext_noop("There is no date. On what day was this played?"))
    return moments


def by_number(reading: Reading, lines: list[Line], moments: dict[str, date | datetime]) -> list[list[Line]]:
    """Group by session number. Numbers may start afresh each day or each game."""
    days = {text: moment.toordinal() for text, moment in moments.items()}
    numbers = {text: re.sub(r"[.,]0+\b", "", text).casefold() for text in {line.session for line in lines}}
    keys = [(numbers[line.session], days.get(line.when), digest(line.game)) for line in lines]
    groups: dict[object, list[Line]] = {}
    for key, line in zip(keys, lines):
        groups.setdefault(key, []).append(line)
    for (before, _), (key, line) in pairwise(zip(keys, lines)):
        if before[0] == key[0] and before != key and 1 in (len(groups[before]), len(groups[key])):
            text = gettext_noop("Session “%(session)s” has another date or game here than in the row above.")
            reading.refuse(line.number, Refusal(text, session=line.session[:40]))
    return list(groups.values())


def by_table(
    reading: Reading, lines: list[Line], moments: dict[str, date | datetime], names: int, size: str
) -> Iterator[list[Line]]:
    """Group rows that have no session number. `names` is the column of the players."""
    for _, together in groupby(lines, lambda line: (line.block, moments.get(line.when), digest(line.game))):
        run = list(together)
        if not size and len(run) >= PARALLEL_FROM:
            text = gettext_noop("Rows %(first)s to %(last)s could be one table or several. How many sat at a table?")
            reading.ask("table_size", run[0].number, text, first=run[0].number, last=run[-1].number)
        elif size == UNTIL_REPEAT:
            seated: Counter[str] = Counter()
            start = 0
            for index, line in enumerate(run):
                if seated[name := digest(line.cells[names])]:
                    yield run[start:index]
                    seated, start = Counter(), index
                seated[name] += 1
            yield run[start:]
        elif not size or len(run) <= int(size):
            yield run
        elif len(run) % int(size):
            text = gettext_noop(
                "Rows %(first)s to %(last)s do not divide into tables of %(size)s. Put an empty row between tables."
            )
            reading.refuse(run[0].number, Refusal(text, first=run[0].number, last=run[-1].number, size=size))
        else:
            yield from (run[start : start + int(size)] for start in range(0, len(run), int(size)))
