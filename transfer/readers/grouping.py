"""Which rows of a sheet make up one session, and on what day and game."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from core.messages import Refusal, gettext_noop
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
    used = itemgetter(0, *(index for index, role in enumerate(table.roles) if role != "ignore"))
    width, header = len(table.headers), rows[table.header_row]
    ends_with_results = table.roles[len(header) - 1] == "results"
    heading = Heading(reading, table)
    lines: list[Line] = []
    block = 0
    for number, given in enumerate(rows[table.header_row + 1 :], table.header_row + 2):
        row = given + [""] * (width - len(given)) if len(given) < width else given
        if given == header or not any(used(row)[1:]):
            block += 1
        elif heading.take(number, row):
            lines.append(Line(number, row, *heading.parts, block))
            if ends_with_results and len(given) > len(header) and (stray := row[len(header)]):
                reading.refuse(
                    number, Refusal(gettext_noop("“%(text)s” stands in a column with no header."), text=stray[:40])
                )
    if heading.columns and table.layout != "players" and lines and heading.bare == [lines[-1].number]:
        text = gettext_noop("The last row has no date or game. If it holds totals, write Total in its first cell.")
        reading.refuse(lines[-1].number, Refusal(text))
    if heading.borrowing:
        text = gettext_noop("Here and below, an empty date or game is taken from the row above.")
        reading.notices.append(reading.remark(heading.borrowing[0], text))
    return lines


class Heading:
    """The session, date and game that hold for the current row, where merged or empty cells repeat those above."""

    def __init__(self, reading: Reading, table: columns.Table) -> None:
        self.reading = reading
        self.session, self.day, self.time, self.game = map(table.having, ("session", "played_at", "time", "game"))
        self.columns = self.session + self.day + self.time + self.game
        self.above = dict.fromkeys(self.columns, "")
        self.parts = "", "", ""
        self.last: list[str] = []
        self.bare: list[int] = []  # The rows that state none of the three.
        self.borrowing: list[int] = []  # The rows that take their date or game from above.

    def take(self, number: int, row: list[str]) -> bool:
        """Move on to a row. False if it holds totals."""
        texts, above = [row[index] for index in self.columns], self.above
        if texts == self.last and any(texts):
            return True
        own = {index: text for index, text in zip(self.columns, texts) if text}
        if len(own) < 2 and columns.is_total(next(iter(own.values()), row[0])):
            self.reading.notices.append(self.reading.remark(number, gettext_noop("This row of totals was left out.")))
            return False
        if not own:
            self.bare.append(number)
        if any(above[index] and index not in own for index in self.day + self.game):
            self.borrowing.append(number)
        if self.day and self.time and own.get(self.day[0], above[self.day[0]]) != above[self.day[0]]:
            above[self.time[0]] = ""  # A time does not carry over to another day.
        above.update(own)
        session, when, game = (
            " ".join([above[index] for index in part]).strip()
            for part in (self.session, self.day + self.time, self.game)
        )
        self.last, self.parts = texts, (session, when, cells.plain(game))
        return True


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
