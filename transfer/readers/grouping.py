"""Which rows of a sheet make up one session, and on what day and game."""

import re
from collections import Counter
from datetime import date, datetime, time
from itertools import groupby, pairwise
from math import isclose
from operator import attrgetter
from typing import NamedTuple

from core.messages import Phrase, Refusal, gettext_noop
from core.names import name_key
from transfer.readers import cells, dates, headers
from transfer.readers.columns import Table
from transfer.readers.plays import UNTIL_REPEAT, Options, Reading, digest

PARALLEL_FROM = 4
"""This many rows with nothing to part them could be two tables."""

ABOVE = gettext_noop("It stands above the header.")
TOTALS = gettext_noop("It holds totals or averages.")
HEADER = gettext_noop("It repeats the header.")
OUTSIDE = gettext_noop("It has nothing in the columns that are read.")
Moments = dict[str, date | datetime | Refusal]


class Line(NamedTuple):
    """A row of results. Its session, date and game are taken from above where it leaves them empty."""

    number: int
    cells: list[str]
    session: str
    when: str
    game: str
    block: int  # How many empty rows there are above it.
    fault: Refusal | None = None  # Why its session cannot be read.


Runs = list[tuple[tuple, list[Line]]]


def lines_of(reading: Reading, table: Table, zero_is_absent: bool) -> list[Line]:
    """The rows of results. Every other row is empty, or gets its reason in `table.left_out`."""
    rows, top, width = table.rows, table.header_row, len(table.columns)
    used = [column.index for column in table.columns if column.role != "ignore"]
    results = [column.index for column in table.having("results")]
    header, heading = rows[top] if top >= 0 else None, Heading(table)
    if not table.layout:
        return []
    table.left_out |= {number: ABOVE for number, row in enumerate(rows[: max(top, 0)], 1) if any(row)}
    padded = ((number, rows[number - 1] + [""] * width) for number in range(len(rows), top + 1, -1))
    plays = (
        n for n, row in padded if not cells.is_rule(map(row.__getitem__, used)) and not heading.is_summary(row, True)
    )
    last_play = next(plays, 0)
    lines: list[Line] = []
    block, foreign, ended = 0, 0, False
    for number, given in enumerate(rows[top + 1 :], top + 2):
        row = given + [""] * (width - len(given)) if len(given) < width else given
        if zero_is_absent:
            row = ["" if index in results and cells.as_number(cell) == 0 else cell for index, cell in enumerate(row)]
        if given == header:
            table.left_out[number], block, foreign = HEADER, block + 1, 0
        elif cells.is_rule(map(row.__getitem__, used)):
            table.left_out |= {number: OUTSIDE} if not cells.is_rule(row) else {}
            block += 1
        elif heading.is_summary(row, at_the_end=number > last_play):
            table.left_out[number], block, ended = TOTALS, block + 1, True
        else:
            if not foreign and heading.is_header(row):
                foreign = number
            bare = not heading.take(number, row)
            fault = _fault(table, row, foreign, bare and ended and table.layout != "players")
            lines.append(Line(number, row, *heading.parts, block, fault))
            ended = ended and bare
    _check_the_end(table, lines, heading)
    for reason in ABOVE, TOTALS, OUTSIDE:
        if numbers := [number for number, why in table.left_out.items() if why == reason]:
            listed = ", ".join(map(str, numbers[:20])) + "…" * (len(numbers) > 20)
            text = gettext_noop("Rows left out: %(rows)s. %(reason)s")
            reading.notices.append(reading.remark(0, text, rows=listed, reason=Phrase(reason)))
    if heading.borrowing:
        text = gettext_noop("Here and below, an empty date or game is taken from the row above.")
        reading.notices.append(reading.remark(heading.borrowing[0], text))
    return lines


def _fault(table: Table, row: list[str], foreign: int, below_totals: bool) -> Refusal | None:
    if foreign:
        return Refusal(gettext_noop("Row %(row)s is another header. Import each table by itself."), row=foreign)
    if below_totals:
        return Refusal(gettext_noop("It stands below the totals, and has no date or game."))
    after = len(table.rows[table.header_row]) if table.header_row >= 0 else 0
    beside_results = 0 < after < len(row) and row[after] and table.columns[after - 1].role == "results"
    if beside_results and not any(column.chosen for column in table.columns[after : after + 1]):
        return Refusal(gettext_noop("“%(text)s” stands in a column with no header."), text=row[after][:40])
    return None


def _check_the_end(table: Table, lines: list[Line], heading: "Heading") -> None:
    """Totals may have no label. They add up, or are suspected for being the only rows without a date, and the last."""
    bare = len(heading.bare)
    if table.layout == "players" or not bare or heading.bare[-1] != lines[-1].number:
        return
    scores = [[cells.as_number(line.cells[each.index]) or 0 for line in lines] for each in table.having("results")]
    ends = range(max(3, len(lines) - min(bare, 4)), len(lines)) if any(map(any, scores)) else ()
    if end := next((end for end in ends if all(isclose(sum(each[:end]), each[end]) for each in scores)), 0):
        table.left_out |= {line.number: TOTALS for line in lines[end:]}
        del lines[end:]
    elif heading.columns and heading.bare[0] == lines[-bare].number and (bare == 1 or bare < min(5, len(lines) - 1)):
        text = gettext_noop("The last row has no date or game. Give it one, or leave it out if it holds totals.")
        lines[-bare:] = [line._replace(fault=Refusal(text)) for line in lines[-bare:]]


class Heading:
    """The session, date and game that hold for the current row, where merged or empty cells repeat those above."""

    def __init__(self, table: Table) -> None:
        roles = ("session", "table"), ("played_at",), ("time",), ("game",)
        self.session, self.day, self.time, self.game = ([each.index for each in table.having(*own)] for own in roles)
        self.columns = self.session + self.day + self.time + self.game
        self.headers = [(each.index, each.header) for each in table.having("played_at", "game") if each.header]
        labels = [each.index for each in table.columns if each.role not in ("results", "notes", "location")]
        self.labels = sorted({*labels[:8], *self.columns})
        named = [] if table.having("game_scoring") else table.having("player", "winner", "loser", "finisher", "game")
        self.names = [each.index for each in named]  # In the site's own export, Total would be somebody's name.
        self.results = [each.index for each in table.having("results")]
        self.above = dict.fromkeys(self.columns, "")
        self.parts = "", "", ""
        self.last: list[str] = []
        self.bare: list[int] = []  # The rows that state none of the three.
        self.borrowing: list[int] = []  # The rows that take their date or game from above.

    def is_summary(self, row: list[str], at_the_end: bool) -> bool:
        """It says Total for a name or game, or has a label and no date. Above the last play, High Score is a game."""
        if any(row[index].casefold() in headers.TOTALS for index in self.names):
            return True
        if any(row[index][:1].isdigit() or dates.looks_like_date(row[index]) for index in self.day):
            return False
        label = next((row[index] for index in self.labels if any(map(str.isalpha, row[index]))), "")
        is_a_name = any(label == row[index] for index in self.names if index not in self.game)
        return headers.is_summary(label) and bool(headers.meaning(label).role or (at_the_end and not is_a_name))

    def is_header(self, row: list[str]) -> bool:
        if any(row[index] == header for index, header in self.headers):
            return True
        texts = [row[index] for index in self.results if row[index][:1].isalpha()]
        names = set(filter(cells.is_name, texts)) - cells.NOTHING
        return len(names) > 1 and not any(dates.looks_like_date(row[index]) for index in self.day)

    def take(self, number: int, row: list[str]) -> bool:
        """Move on to a row. False if it states none of the three."""
        texts, above = [row[index] for index in self.columns], self.above
        if texts == self.last and any(texts):
            return True
        own = {index: text for index, text in zip(self.columns, texts) if text and text not in cells.DITTO}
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
        return bool(own) or not self.columns


def moments_of(reading: Reading, lines: list[Line], options: Options) -> Moments:
    """What each spelling of a date in the sheet means, or why it means nothing. One order holds for all."""
    first_rows = {line.when: line.number for line in reversed(lines)}
    texts = sorted(filter(None, first_rows), key=first_rows.__getitem__)
    order, *others = orders = [options.date_order] if options.date_order else dates.fitting_orders(texts)
    if others and (unclear := dates.first_ambiguous(texts, orders)):
        text = gettext_noop("In “%(text)s”, which comes first: the day, the month or the year?")
        reading.ask("date_order", first_rows[unclear], text, orders, text=unclear)
    moments: Moments = {}
    for text in texts:
        try:
            moments[text] = dates.require_date(text, order)
        except Refusal as refusal:
            moments[text] = refusal
    # Programs write a date alone as midnight.
    times = {text: moment for text, moment in moments.items() if isinstance(moment, date)}
    if all(isinstance(moment, datetime) and moment.timetz() == time() for moment in times.values()):
        moments |= {text: date(moment.year, moment.month, moment.day) for text, moment in times.items()}
    if "" in first_rows:
        if not options.date:
            reading.ask("date", first_rows[""], gettext_noop("There is no date. On what day was this played?"))
        moments[""] = dates.require_date(options.date, order) if options.date else datetime.now(options.zone).date()
    return moments


def sessions_of(
    reading: Reading, table: Table, lines: list[Line], moments: Moments, options: Options
) -> list[list[Line]]:
    if table.layout != "players":
        return [[line] for line in lines]
    names = table.having("player")[0].index
    for number, line in enumerate(lines):
        if isinstance(
            moments[line.when], Refusal
        ):  # It may belong with either neighbour, who must not count without it.
            for near in range(max(0, number - 1), min(len(lines), number + 2)):
                other = lines[near]
                if other.when != line.when and (other.block, other.session, other.game) == (
                    line.block,
                    line.session,
                    line.game,
                ):
                    lines[near] = _cut_short(other, line)
    if not table.having("session", "table"):
        blocks = groupby(lines, lambda line: (line.block, moments[line.when], digest(line.game)))
        return [each for _, run in blocks for each in _tables(reading, list(run), names, options.table_size)]
    runs = _numbered_runs(lines, moments)
    if not table.having("table"):
        return list(_joined(runs).values())
    timed = [((*key, *part), list(own)) for key, run in runs for part, own in groupby(run, attrgetter("when", "block"))]
    return _sittings(reading, timed if all(len(run) > 1 for _, run in timed) else runs, names, options.table_size)


def _numbered_runs(lines: list[Line], moments: Moments) -> Runs:
    """Each stretch of rows with one number, day and game. Numbers may start afresh each day or each game."""
    days = {text: moment.toordinal() if isinstance(moment, date) else text for text, moment in moments.items()}
    numbers = {text: re.sub(r"[.,]0+\b", "", text).casefold() for text in {line.session for line in lines}}
    keyed = groupby(lines, lambda line: (numbers[line.session], days[line.when], digest(line.game)))
    runs: Runs = [(key, list(run)) for key, run in keyed]
    sizes = {key: len(group) for key, group in _joined(runs).items()}
    for (before, earlier), (key, run) in pairwise(runs):
        if before[0] == key[0] and 1 in (sizes[before], sizes[key]):
            text = gettext_noop("Session “%(session)s” has another date or game here than in the row above.")
            run[0] = run[0]._replace(fault=Refusal(text, session=run[0].session[:40]))
            earlier[-1] = _cut_short(earlier[-1], run[0])
    return runs


def _cut_short(line: Line, bad: Line) -> Line:
    text = gettext_noop("Its session may go on in row %(row)s, which cannot be read.")
    return line._replace(fault=line.fault or Refusal(text, row=bad.number))


def _joined(runs: Runs) -> dict[tuple, list[Line]]:
    groups: dict[tuple, list[Line]] = {}
    for key, run in runs:
        groups.setdefault(key, []).extend(run)
    return groups


def _sittings(reading: Reading, runs: Runs, names: int, size: str) -> list[list[Line]]:
    """A table that returns is a new session, on an evening when joining any table's rows would seat someone twice."""
    joined = _joined(runs)
    repeats = {key[1] for key, group in joined.items() if len(_until_repeat(group, names)) > 1}
    singles, stretches = Counter(key[1] for key, run in runs if len(run) == 1), Counter(key[1] for key, _ in runs)
    scattered = {day for day in singles if 2 * singles[day] >= stretches[day]}  # In another order, such as by player.
    groups = []
    for key, run in runs:
        if key[1] in repeats - scattered:
            groups += _tables(reading, run, names, size or UNTIL_REPEAT)
        elif run[0] is (whole := joined[key])[0]:
            if len(whole) == len(run) or key[1] in scattered:
                groups.append(whole)
                continue
            if not size:
                text = gettext_noop(
                    "Table “%(table)s” returns here, in the same session or a new one. How many sat at a table?"
                )
                reading.ask("table_size", whole[len(run)].number, text, table=run[0].session[:40])
            groups += _tables(reading, whole, names, size)
    return sorted(groups, key=lambda group: group[0].number)


def _until_repeat(run: list[Line], names: int) -> list[list[Line]]:
    tables: list[list[Line]] = [[]]
    seated: set[str] = set()
    for line in run:
        if (name := digest(line.cells[names])) in seated and name_key(line.cells[names]) not in cells.STRANGERS:
            tables.append([])
            seated = set()
        tables[-1].append(line)
        seated.add(name)
    return tables


def _tables(reading: Reading, run: list[Line], names: int, size: str) -> list[list[Line]]:
    """Part rows that nothing else does. `names` is the column of the players."""
    first, last = run[0].number, run[-1].number
    if not size and len(run) >= PARALLEL_FROM:
        text = gettext_noop("Rows %(first)s to %(last)s could be one table or several. How many sat at a table?")
        reading.ask("table_size", first, text, first=first, last=last)
    if size == UNTIL_REPEAT or (not size and len(run) >= PARALLEL_FROM):
        return _until_repeat(run, names)
    if not size or len(run) <= int(size):
        return [run]
    if len(run) % int(size):
        text = gettext_noop(
            "Rows %(first)s to %(last)s do not divide into tables of %(size)s. Put an empty row between tables."
        )
        return [[run[0]._replace(fault=Refusal(text, first=first, last=last, size=size))]]
    return [run[start : start + int(size)] for start in range(0, len(run), int(size))]
