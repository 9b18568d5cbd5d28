"""Which columns of numbers are players'. One that does not look like the others is asked about."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean

from core.messages import gettext_noop
from core.names import name_key
from transfer.readers import cells, headers
from transfer.readers.columns import Column, Rows

ROWS, MOST_COMPARED = 200, 60
NEARLY_ALL = 0.9
ANOTHER_SCALE = 4
"""A column is on another scale if it stays this many times below or above everyone else in its row."""

_WORD = gettext_noop("Is the column “%(header)s” a player? Its header looks like no name.")
_AGAIN = gettext_noop("Is the column “%(header)s” a player? Another column has that name.")
_UNLIKE = gettext_noop("Is the column “%(header)s” a player? It does not look like the other players' columns.")
_DERIVED = gettext_noop("Is the column “%(header)s” a player? It seems to be worked out from the others.")
_COUNTS = gettext_noop("Is the column “%(header)s” a player? It only counts up.")
_RUNNING = gettext_noop("Does the column “%(header)s” hold results? It seems to be a running total, which is none.")
_SCALE = gettext_noop("Is the column “%(header)s” a player? Its numbers are on another scale than the others.")
_WORDS = gettext_noop(
    "What does the column “%(header)s” hold? If it is players' names, the other columns are no players."
)

_FORMULAS: list[Callable[[list[float]], float]] = [
    *(max, min, sum, len, fmean),
    lambda row: max(row) - min(row),
    lambda row: max(row) - sorted(row)[-2],
    lambda row: row[0] - row[1],
    lambda row: row[1] - row[0],
]


def propose(columns: list[Column], body: Rows) -> None:
    roles = {column.role for column in columns}
    if {"player", "finisher", "loser"} & roles or ("score" in roles and "winner" not in roles):
        return
    unknown = [column for column in columns if not column.role]
    if len(extremes := [each for each in unknown if each.header.casefold() in ("min", "max")]) > 1:
        unknown = [column for column in unknown if column not in extremes]  # Without Min, Max is a player.
    found = [each for each in unknown if each.header and (not each.texts or any(map(cells.is_result, each.texts)))]
    found = _without_parts(found, [column for column in columns if column.role == "results"])
    chosen = [column for column in columns if column.role == "results"]
    if len(found) + len(chosen) < 2 or (body and not any(column.texts for column in found + chosen)):
        return
    everyone = sorted(found + chosen, key=lambda column: column.index)
    names = Counter(name_key(column.owner or column.header) for column in everyone)
    suffixed = 2 * sum(bool(column.owner) for column in everyone) > len(everyone)
    for column in found:
        name = column.owner or column.header
        if headers.is_common(name) and name.casefold() != "max":
            column.question(_WORD)
        elif names[name_key(name)] > 1:
            column.question(_AGAIN)
        elif bool(column.owner) != suffixed or not cells.mostly_results(column.texts):
            column.question(_UNLIKE)
    numbers = {each.index: [cells.as_number(row[each.index]) for row in body[:ROWS]] for each in everyone}
    series = [[number for number in each if number is not None] for each in numbers.values()]
    if all(len(own) > 5 and len(set(own)) > 2 and own == sorted(own) for own in series):
        for column in found:
            column.question(_RUNNING)
    for column in reversed(found[-MOST_COMPARED:]):
        others = [each for each in everyone if each is not column and not each.doubt][:MOST_COMPARED]
        if not column.doubt and (reason := _oddity(column, others, numbers)):
            column.question(reason)
    for column in found:
        column.role = "ignore" if column.doubt else "results"
        column.doubt = column.doubt if column.texts else None
    _ask_about_words([column for column in unknown if not column.role], everyone, len(body))


def _without_parts(found: list[Column], chosen: list[Column]) -> list[Column]:
    """Beside “Ann Score”, “Ann Place” is her place and “Ann Coins” no player."""
    scored = [each for each in found + chosen if each.chosen or headers.owned(each.header)[1] in ("", "score")]
    names = {name_key(column.owner or column.header) for column in scored}
    owners = tuple(f"{name_key(column.owner)} " for column in scored if column.owner)
    for column in found:
        if column not in scored and name_key(column.owner) in names:
            column.role = headers.owned(column.header)[1]
        elif not column.owner and name_key(headers.spaced(column.header)).startswith(owners):
            column.role = "ignore"
    return [column for column in found if not column.role]


def _oddity(column: Column, others: list[Column], numbers: dict[int, list[float | None]]) -> str:
    def beside(some: list[Column]) -> list[tuple[float, list[float]]]:
        rows = zip(numbers[column.index], *(numbers[each.index] for each in some))
        return [(own, rest) for own, *row in rows if own is not None and (rest := [n for n in row if n is not None])]

    rows = beside(others)
    # Among numbers as small as places, much holds by chance for a few rows.
    enough = 2 if any(max(rest) > len(numbers) + 2 for _, rest in rows) else 6
    own = [number for number in numbers[column.index] if number is not None]
    steps = {later - earlier for earlier, later in pairwise(own)}
    if (len(own) > enough and steps in ({1}, {-1})) or (len(set(own)) > 7 and min(steps) * max(steps) >= 0):
        return _COUNTS
    if len(own) > 3 and steps == {0} and len({tuple(rest) for _, rest in rows}) > 3:
        return _UNLIKE
    to_the_left = [each for each in others if each.index < column.index]
    if any(_is_derived([row for row in beside(some) if len(row[1]) > 1], enough) for some in (others, to_the_left)):
        return _DERIVED
    small = sum(0 <= value * ANOTHER_SCALE < min(rest) for value, rest in rows)
    large = sum(0 < max(rest) * ANOTHER_SCALE < value for value, rest in rows)
    return _SCALE if len(rows) > (1 if len(others) > 1 else 3) and max(small, large) >= 0.8 * len(rows) else ""


def _is_derived(rows: list[tuple[float, list[float]]], enough: int) -> bool:
    def fits(formula: Callable[[list[float]], float]) -> bool:
        slack = 0.51 if formula is fmean else 1e-6  # A mean is often rounded.
        return sum(abs(formula(rest) - value) < slack for value, rest in rows) >= NEARLY_ALL * len(rows)

    return len({(value, *rest) for value, rest in rows}) >= enough and any(map(fits, _FORMULAS))


def _ask_about_words(rest: list[Column], players: list[Column], rows: int) -> None:
    """A row per player under unknown headers has columns of numbers too. Only people who sat out tell the two apart."""
    if sum(0 < len(column.texts) < rows for column in players if not column.doubt) > 1:
        return
    names = {name_key(column.owner or column.header) for column in players}
    for column in rest:
        theirs = name_key(headers.spaced(column.header)).startswith(tuple(f"{name} " for name in names))
        known = theirs or headers.is_common(column.header) or names.intersection(map(name_key, column.texts))
        if 2 * len(column.texts) > rows and not known and not cells.mostly_results(column.texts):
            column.question(_WORDS)
