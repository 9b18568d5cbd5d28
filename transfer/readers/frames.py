"""Where in a sheet its table stands: which rows are its header, and which way round it is."""

import re
from collections import Counter
from itertools import zip_longest

from core.messages import Refusal, gettext_noop
from core.names import name_key
from transfer.readers import cells, headers
from transfer.readers.columns import Rows
from transfer.readers.dates import looks_like_date
from transfer.readers.plays import NO_HEADER, Options

SESSIONS_IN = {
    "rows": gettext_noop("The rows"),
    "columns": gettext_noop("The columns: each row is one player's results"),
}
NUMBERED = re.compile(r"(?:g|r|game|match|round|week|night|session|игра|партия|тур) ?[#№]? ?[0-9]{1,4}", re.IGNORECASE)


def find_header(rows: Rows, options: Options) -> tuple[int, list[str]]:
    """The index of the last header row, or -1, and each column's header."""
    if not any(map(any, rows)):
        raise Refusal(gettext_noop("It is empty."))
    if options.header == NO_HEADER:
        return -1, []
    if options.header and int(options.header) > len(rows):
        raise Refusal(gettext_noop("It has no row %(row)s to be its header."), row=options.header)
    top = int(options.header) - 1 if options.header else _likeliest(rows, options)
    for lower in top, top + 1:
        if top >= 0 and 0 < lower < len(rows) and (joined := _joined(rows[lower - 1], rows[lower])):
            return lower, joined
    return top, rows[top] if top >= 0 else []


def _is_data(cell: str) -> bool:
    return cell[-1:].isdigit() and (cells.is_result(cell) or looks_like_date(cell) or bool(cells.pair(cell)))


def _likeliest(rows: Rows, options: Options) -> int:
    given = {name_key(header) for _, header in options.column}

    def known(index: int) -> int:
        row = [
            cell for cell in rows[index] if cell.casefold() not in cells.OUTCOME_WORDS or cell.casefold() == "winner"
        ]
        return len({each for each in map(headers.meaning, row) if each.role} | given.intersection(map(name_key, row)))

    def likeness(index: int) -> tuple[bool, int, int]:
        filled = set(filter(None, rows[index]))
        return len(filled) > 1, known(index) - 2 * sum(map(_is_data, rows[index])), len(filled)

    top = max(range(min(len(rows), headers.WITHIN)), key=likeness)
    others = {cell for row in rows[top + 1 : top + 50] if row != rows[top] for cell in row if cell}
    like_the_rest = any(map(_is_data, rows[top])) or others.issuperset(filter(None, rows[top]))
    return -1 if like_the_rest and known(top) < 2 else top


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """One header from names that each stand above a group such as “Score, Faction”. Empty if these rows are not so."""
    repeated = {cell for cell, count in Counter(filter(None, lower)).items() if count > 1}
    if any(map(_is_data, lower)) or "score" not in {headers.meaning(cell).role for cell in repeated}:
        return []
    spread: list[str] = []  # A name holds for the columns up to the next one.
    for cell in upper + [""] * (len(lower) - len(upper)):
        spread.append(cell or "".join(spread[-1:]))
    groups = [(name, cell) for name, cell in zip(spread, lower) if cell in repeated]
    has_names = "player" in {headers.meaning(cell).role for cell in repeated}
    if has_names or len(set(groups)) < len(groups) or not all(name for name, _ in groups):
        return []
    three = zip_longest(upper, spread, lower, fillvalue="")
    return [f"{name} {cell}" if cell in repeated else cell or own for own, name, cell in three]


def _first_table(rows: Rows) -> tuple[Rows, int]:
    """The rows from the first of three cells or more, and the first column that holds a different name in each."""
    start = next((index for index, row in enumerate(rows[: headers.WITHIN]) if len(row) > 2), len(rows))
    body = [row for row in rows[start + 1 : start + 200] if len(row) > 1]
    for index in range(2):
        names = [row[index] for row in body if row[index]]
        if len(set(names)) == len(names) > 1 and all(map(cells.is_name, names)):
            return rows[start:], index
    return [], 0


def check_no_crosstable(rows: Rows) -> None:
    table, first = _first_table(rows)
    body = [row + [""] * len(table[0]) for row in table[1:200] if len(row) > 1]
    across = {name_key(cell): index for index, cell in enumerate(table[0])} if table else {}
    own = [across.get(name_key(row[first]), across.get(str(number))) for number, row in enumerate(body, 1)]
    # Nobody meets themselves, so a player's own column is empty or crossed out in their row.
    blanks = sum(index is not None and not row[index].strip("0xX*×\\/-–— ") for row, index in zip(body, own))
    if blanks > 1 and blanks >= 0.75 * len(body):
        raise Refusal(
            gettext_noop(
                "It is a crosstable, which does not say in what order the games were played. List them in rows."
            )
        )


def turned(rows: Rows, surely: bool) -> Rows:
    """With rows for columns, if it `surely` has, or seems to have, a row per player and a column per session."""
    table, first = _first_table(rows)
    labels = [cell for cell in table[0][first + 1 :] if cell and not headers.is_summary(cell)] if table else []
    counted = labels == [str(number) for number in range(1, len(labels) + 1)]
    sessions = sum(counted or looks_like_date(cell) or bool(NUMBERED.fullmatch(cell)) for cell in labels)
    if not table or not (surely or sessions > max(1, len(labels) / 2)):
        return []
    columns = [list(column) for column in zip_longest(*(row[first:] for row in table), fillvalue="")]
    columns[0][0] = "Session" if not any(map(looks_like_date, labels)) else "Date"
    return columns
