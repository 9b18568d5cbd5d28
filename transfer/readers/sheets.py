"""Spreadsheets in their four layouts, the site's own export among them."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from core.messages import Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from matches.results import GameRules
from transfer.readers import cells, columns, grouping
from transfer.readers.grouping import Line
from transfer.readers.plays import Options, Play, Preview, Reading, check_count, check_seats, digest, in_zone
from transfer.readers.scoring import reads_like_places

NEARLY_ALL = 0.8
PREVIEW_ROWS = 3


@dataclass
class Chair:
    """The columns in which a row keeps one seat."""

    name: int
    role: str
    parts: dict[str, int] = field(default_factory=dict)


def read(reading: Reading, rows: list[list[str]], options: Options) -> None:
    table = columns.detect(rows, options.column)
    first = [row for row in rows[table.header_row + 1 : table.header_row + 50] if row][:PREVIEW_ROWS]
    reading.previews.append(Preview(table.layout, table.headers, table.roles, first))
    if not (chairs := _chairs(reading, table)):
        return
    if unused := [header for header, role in zip(table.headers, table.roles) if header and role == "ignore"]:
        text = gettext_noop("Columns left out: %(headers)s.")
        reading.notices.append(reading.remark(0, text, headers=", ".join(unused)[:500]))
    lines = grouping.lines_of(reading, rows, table)
    if not options.game and (nameless := next((line for line in lines if not line.game), None)):
        reading.ask("game", nameless.number, gettext_noop("No game is named. Which game was this?"))
    moments = grouping.moments_of(reading, lines, options)
    if table.layout != "players":
        groups = [[line] for line in lines]
    elif table.having("session"):
        groups = grouping.by_number(reading, lines, moments)
    else:
        groups = list(grouping.by_table(reading, lines, moments, chairs[0].name, options.table_size))
    check_count(len(groups))

    sheet = Sheet(reading, table, chairs, options)
    sheet.settle_numbers(groups)
    if not reading.questions:
        plays = (sheet.play(group, moments[group[0].when]) for group in groups if group[0].when in moments)
        reading.add([play for play in plays if play])


def check_assigned(reading: Reading, options: Options) -> None:
    """A header that is given a role must be in one of the sheets."""
    headers = {name_key(header): header for preview in reading.previews for header in preview.headers if header}
    for _, header in options.column if headers else ():
        if name_key(header) not in headers and not re.fullmatch(r"#[0-9]+", header):
            text = gettext_noop("There is no column “%(name)s”. The headers are: %(headers)s.")
            raise Refusal(text, name=header, headers=", ".join(headers.values())[:500])


def _chairs(reading: Reading, table: columns.Table) -> list[Chair]:
    """Pair each column of names with its columns of results. Empty, with a question asked, if that is unclear."""

    def unclear(text: str, among: list[int]) -> list[Chair]:
        headers = ", ".join(filter(None, (table.headers[index] for index in among)))[:500]
        reading.ask("column", table.header_row + 1, text, headers=headers)
        return []

    everything = list(range(len(table.headers)))
    if not table.layout:
        return unclear(
            gettext_noop("Which columns hold the players and their results? There are: %(headers)s."), everything
        )
    rivals = gettext_noop("These columns seem to hold the same thing: %(headers)s. Which one counts?")
    for role in ("played_at", "time", "game"):
        if len(table.having(role)) > 1:
            return unclear(rivals, table.having(role))
    if table.layout == "columns":
        return [Chair(index, "results", {"score": index}) for index in table.having("results")]
    names = table.having("player") or table.having("winner", "finisher", "loser")
    chairs = [Chair(index, table.roles[index]) for index in names]
    by_seat = {table.seat_number(chair.name): chair for chair in chairs}
    for role in r.SEAT_FIELDS:
        found = table.having(role)
        seats = {table.seat_number(index): index for index in found}
        if len(found) == len(chairs):
            pairs = list(zip(chairs, found))
        elif len(seats) == len(found) and seats.keys() <= by_seat.keys():
            pairs = [(by_seat[seat], index) for seat, index in seats.items()]
        elif table.layout == "duels" and len(found) == 1:
            pairs = []  # One result for the match, such as 3-1. It counts only if it says that it was a draw.
        elif len(chairs) == 1:
            return unclear(rivals, found)
        else:
            return unclear(gettext_noop("Whose results are in these columns: %(headers)s?"), found)
        for chair, index in pairs:
            chair.parts[role] = index
    if table.having("player") and not table.having("score", "place", "outcome", "winner"):
        return unclear(gettext_noop("Which column holds the scores or places? There are: %(headers)s."), everything)
    return chairs


class Sheet:
    """Turns groups of rows into plays."""

    def __init__(self, reading: Reading, table: columns.Table, chairs: list[Chair], options: Options) -> None:
        self.reading, self.table, self.chairs, self.options = reading, table, chairs, options
        self.at = {role: index for index, role in reversed(list(enumerate(table.roles)))}
        self.own = "game_scoring" in self.at
        self.mark = options.decimal_mark
        # With nothing else to tell who won, the score cells may hold places or outcomes.
        self.scores_only = not table.having("place", "outcome", "winner", "finisher")
        self.teams = [role for role in ("winner", "loser") if table.layout == "duels" and len(table.having(role)) > 1]
        self.results: dict[str, dict[str, Any]] = {}
        self.source = f"sheet {len(reading.previews)}"

    def settle_numbers(self, groups: list[list[Line]]) -> None:
        """Find the decimal mark, and ask about it or about scores that read like places."""
        where = [chair.parts["score"] for chair in self.chairs if "score" in chair.parts]
        rows = {line.cells[index]: line.number for group in groups[::-1] for line in group[::-1] for index in where}
        as_exported = self.own and not any("," in text for text in rows)  # A spreadsheet may have saved it anew.
        self.mark = "point" if as_exported else self.mark or cells.shown_mark(rows)
        if not self.mark and (unclear := min(filter(cells.has_unclear_mark, rows), key=rows.__getitem__, default="")):
            text = gettext_noop("“%(text)s” could have thousands or decimals. What is the decimal mark in this file?")
            self.reading.ask("decimal_mark", rows[unclear], text, cells.MARKS, text=unclear[:40])
        if self.options.scoring or not self.scores_only:
            return
        places = {text: cells.as_place(text) for text in rows if text not in cells.NOTHING}
        results = [[line.cells[i] for line in group for i in where if line.cells[i] in places] for group in groups]
        tables = [(group, texts) for group, texts in zip(groups, results) if len(texts) > 1]
        alike = [(group, texts) for group, texts in tables if reads_like_places([places[text] for text in texts])]
        if alike and len(alike) >= NEARLY_ALL * len(tables):
            group, texts = alike[0]
            text = gettext_noop("Nearly all results read like “%(text)s”. Are they places or scores?")
            choices = (r.PLACES, r.HIGHEST, r.LOWEST)
            self.reading.ask("scoring", group[0].number, text, choices, text=", ".join(texts)[:40])

    def play(self, group: list[Line], moment: date | datetime) -> Play | None:
        """The play in these rows, or None with its problem listed."""
        line = group[0]
        try:
            record = self._record(line, moment)
            seated: set[int] = set()
            for line in group:
                for seat in self._seats(line.cells):
                    if seat.player in seated:
                        name = self.reading.people[seat.player].name
                        raise Refusal(gettext_noop("%(name)s is in this session twice."), name=name)
                    if seat.player is not None:
                        seated.add(seat.player)
                    record.seats.append(seat)
                check_seats(len(record.seats))
            if "winner" in self.at and self.chairs[0].role in ("player", "results"):
                self._mark_winners(record.seats, [line.cells[self.at["winner"]] for line in group])
        except Refusal as refusal:
            self.reading.refuse(line.number, refusal)
            return None
        if "notes" in self.at and (self.own or self.options.comments):
            notes = dict.fromkeys(cells.plain(line.cells[self.at["notes"]]) for line in group)
            record.notes = "\n".join(filter(None, notes))
        content = self.reading.content_of(record, moment.isoformat() if line.when else "")
        return Play(self.reading.file, group[0].number, record, (), content, self.source, self.at, self.own)

    def _record(self, line: Line, moment: date | datetime) -> r.Record:
        def cell(role: str) -> str:
            return line.cells[self.at[role]] if role in self.at else ""

        rules = None
        if self.own:
            rules = GameRules(
                cells.choice(cell("game_kind"), r.KINDS, r.COMPETITIVE),
                cells.choice(cell("game_scoring"), r.SCORINGS, r.HIGHEST),
                cells.flag(cell("game_rated") or "yes"),
            )
        elif self.options.scoring:
            rules = GameRules(scoring=self.options.scoring)
        details = {name: cell(name) for name in r.DETAILS if name in self.at and name != "notes"}
        game = self.reading.title(line.game or self.options.game, rules)
        return r.build(
            cells.values(details) | {"game": game, "played_at": in_zone(moment, self.options.zone), "seats": []}
        )

    def _seats(self, row: list[str]) -> list[r.Seat]:
        seats = []
        for position, chair in enumerate(self.chairs, 1):
            name = row[chair.name]
            given = {role: row[index] for role, index in chair.parts.items() if row[index]}
            seat: dict[str, Any] = {"player": None}
            if given.get("role", r.PLAYER).casefold() == r.PLAYER:
                if name in cells.NOTHING and not (self.own and name):
                    if result := next(
                        (text for text in given.values() if text not in cells.NO and text != r.PLAYER), ""
                    ):
                        raise Refusal(gettext_noop("The result “%(text)s” has no player's name."), text=result[:40])
                    continue
                name = self.table.headers[chair.name] if chair.role == "results" else name
                seat["player"] = self.reading.person(cells.plain(name))
            if "score" in given:
                seat |= self._result(given.pop("score"))
            if chair.role not in ("player", "results"):
                seat |= self._rank(chair, position, row)
            seats.append(r.build_seat(seat | cells.values(given) if given else seat))
        return seats

    def _result(self, text: str) -> dict[str, Any]:
        """The score, place or outcome in a score cell."""
        if text not in self.results:
            scoring = self.options.scoring if self.scores_only else ""
            if scoring == r.PLACES:
                self.results[text] = {"place": cells.place(text)}
            elif scoring == r.OUTCOME or text.casefold() in cells.OUTCOME_WORDS:
                self.results[text] = {"outcome": cells.outcome(text)}
            else:
                self.results[text] = {"score": cells.score(text, self.mark)}
        return self.results[text]

    def _rank(self, chair: Chair, position: int, row: list[str]) -> dict[str, Any]:
        """The result that a seat's column stands for."""
        if self.table.layout != "duels":
            return {"place": position}
        drawn = any(cells.is_draw(row[self.at[role]]) for role in ("draw", "score", "outcome") if role in self.at) or (
            "draw" in self.at and cells.flag(row[self.at["draw"]])
        )
        outcome = r.DRAW if drawn else r.WIN if chair.role == "winner" else r.LOSS
        return {"outcome": outcome, "team": str(self.teams.index(chair.role) + 1) if len(self.teams) == 2 else ""}

    def _mark_winners(self, seats: list[r.Seat], texts: list[str]) -> None:
        """Read a Winner column that stands beside the players: it has names, or a mark in each winner's row."""
        by_name = {digest(self.reading.people[seat.player].name): seat for seat in seats if seat.player is not None}
        for index, text in enumerate(texts):
            word = text.casefold()
            if digest(text) in by_name:
                by_name[digest(text)].outcome = r.WIN
            elif cells.is_draw(text):
                for seat in seats:
                    seat.outcome = r.DRAW
            elif len(texts) == len(seats) and (word in cells.YES or word in cells.OUTCOME_WORDS):
                seats[index].outcome = cells.outcome(text)
            elif word not in cells.NO:
                for name in re.split(r"[,;&/+]| and | и ", text):
                    if digest(name) not in by_name:
                        raise Refusal(gettext_noop("The winner “%(text)s” is not among the players."), text=text[:40])
                    by_name[digest(name)].outcome = r.WIN
