"""What a sheet's cells leave open. A guess could change a result, so each is asked."""

from collections import Counter, defaultdict

from core.messages import gettext_noop
from core.names import name_key
from matches import records as r
from transfer.readers import cells, headers
from transfer.readers.columns import Table
from transfer.readers.grouping import Line
from transfer.readers.plays import Options, Play, Reading, digest
from transfer.readers.scoring import DIRECTIONS, agreeing, reads_like_places

NEARLY_ALL = 0.8
NAMES_IN_A_CELL = {
    "team": gettext_noop("One side, who play together"),
    "apart": gettext_noop("Separate players"),
    "ranked": gettext_noop("Separate players, in finishing order"),
    "one": gettext_noop("One name"),
}
NO_GUESTS = "none"
"""Among the guests, it says that there are no others."""
ZEROS = {"score": gettext_noop("A score of 0"), "absent": gettext_noop("They did not play")}
TRUSTED = {"winner": gettext_noop("The winner or the places"), "scores": gettext_noop("The scores")}


def ask_about_names(reading: Reading, table: Table, lines: list[Line], options: Options) -> None:
    """Several names in a cell, and names that may stand for anybody."""
    columns = table.having("player") or table.having("results") or table.having("winner", "finisher", "loser")
    if table.layout == "columns":
        rows = {column.owner or column.header: table.header_row + 1 for column in columns if column.texts}
    else:
        rows = {line.cells[column.index]: line.number for line in reversed(lines) for column in columns}
    lists = {text: names for text in rows if len(names := cells.names_in(text)) > 1 and text not in cells.NOTHING}
    if lists and not options.names_in_a_cell and table.layout != "columns":
        # “Stone, Eve” is one name, unless its parts turn up in other company.
        uses = Counter(name_key(name) for text in rows for name in lists.get(text, [text]))
        plural = any(
            headers.meaning(each.header).role in ("players", "team") or each.header.endswith("s") for each in columns
        )
        several = (
            text
            for text, names in lists.items()
            if plural or len(names) > 2 or "," not in text or any(uses[name_key(name)] > 1 for name in names)
        )
        if first := min(several, key=rows.__getitem__, default=""):
            text = gettext_noop("“%(text)s” may be several names. What are the names in one cell?")
            reading.ask("names_in_a_cell", rows[first], text, NAMES_IN_A_CELL, text=first[:40])
    answered = set(map(name_key, options.guest))
    strangers = set() if NO_GUESTS in answered else cells.STRANGERS - answered
    found = {name: row for text, row in rows.items() for name in lists.get(text, [text]) if name_key(name) in strangers}
    if found:
        text = gettext_noop("“%(text)s” may be a different person each time. Which names are unnamed guests?")
        reading.ask("guest", min(found.values()), text, sorted(found), text=", ".join(sorted(found)))


def ask_about_zeros(reading: Reading, table: Table, lines: list[Line]) -> None:
    """A sheet with no gaps, and many zeros far below its other scores, may have them for those who did not play."""
    columns = table.having("results")
    numbers = [cells.as_number(line.cells[column.index]) for line in lines[:2000] for column in columns]
    scores = [number for number in numbers if number]
    if (
        len(columns) > 2
        and None not in numbers
        and scores
        and min(scores) >= 3
        and numbers.count(0) > max(1, len(numbers) / 5)
    ):
        row = lines[numbers.index(0) // len(columns)].number
        reading.ask("zero", row, gettext_noop("Many results are 0, and none is empty. What does a 0 mean?"), ZEROS)


def decimal_mark(reading: Reading, rows: dict[str, int]) -> str:
    """`rows` has the first row of each text among the scores."""
    mark = cells.shown_mark(rows)
    if not mark and (unclear := min(filter(cells.has_unclear_mark, rows), key=rows.__getitem__, default="")):
        text = gettext_noop("“%(text)s” could have thousands or decimals. What is the decimal mark in this file?")
        reading.ask("decimal_mark", rows[unclear], text, cells.MARKS, text=unclear[:40])
    return mark


def games_of_scores(reading: Reading, groups: list[list[Line]], where: list[int], options: Options) -> set[str]:
    """Ask about games whose results read like places. Returns the others beside them, which never do."""
    places = {
        text: cells.as_place(text) for text in {line.cells[i] for group in groups for line in group for i in where}
    }
    places = {text: place for text, place in places.items() if text not in cells.NOTHING}
    tables: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for group in groups:
        if len(texts := [line.cells[i] for line in group for i in where if line.cells[i] in places]) > 1:
            tables[digest(group[0].game)].append((group[0].number, texts))
    alike = {game: [each for each in own if _like_places(each[1], places)] for game, own in tables.items()}
    whole = sum(map(len, alike.values())) >= NEARLY_ALL * sum(map(len, tables.values()))
    placed = [
        own[0] for game, own in alike.items() if own and (whole or len(own) >= max(2, NEARLY_ALL * len(tables[game])))
    ]
    if placed and not options.scoring:
        row, texts = min(placed)
        text = gettext_noop("Nearly all results read like “%(text)s”. Are they places or scores?")
        reading.ask("scoring", row, text, (r.PLACES, *DIRECTIONS), text=", ".join(texts)[:40])
    return {game for game, own in alike.items() if placed and not own}


def _like_places(texts: list[str], places: dict[str, int | None]) -> bool:
    """Shared places may be written as their average, so that a row such as 2, 2, 2, 4 has no first."""
    numbers = [places[text] for text in texts]
    if None in numbers:
        return False
    return reads_like_places(numbers) or sum(cells.as_number(text) or 0 for text in texts) == sum(range(len(texts) + 1))


def cross_check(reading: Reading, plays: list[Play], options: Options) -> None:
    """Where there are both scores and a winner or places, one direction of scoring must suit all a game's plays."""
    by_game = defaultdict(list)
    for play in plays:
        if (ways := agreeing(play.record)) is not None:
            by_game[play.record.game].append((play, ways))
    for own in by_game.values():
        votes = Counter(way for _, ways in own for way in ways)
        usual = options.scoring if options.scoring in DIRECTIONS else max(DIRECTIONS, key=votes.__getitem__)
        odd = [play for play, ways in own if usual not in ways]
        if odd and not (options.trust or options.scoring):
            text = gettext_noop(
                "Here the winner or the places do not agree with the scores. Such sessions: %(odd)s of %(all)s. "
                "Check the columns. Which is right?"
            )
            reading.ask("trust", odd[0].row, text, TRUSTED, odd=len(odd), all=len(own))
        for play in odd if options.trust == "scores" else ():
            for seat in play.record.seats:
                seat.place, seat.outcome = None, ""
