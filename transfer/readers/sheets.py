"""A spreadsheet into plays: the one interpreter of a sheet's plan, for the site's own export too."""

import re
from collections import Counter
from datetime import date, datetime

from core.messages import Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from matches.facts import FACTS, check_facts
from matches.results import GameRules
from transfer.readers import cells, frames, grouping, questions, roles
from transfer.readers.columns import FACT_ROLES, Rows, Table, row_key
from transfer.readers.grouping import Line
from transfer.readers.plays import Options, Play, Reading, check_count, check_seats, digest, in_zone
from transfer.readers.seats import Seating, Side, Unclear, chairs_of

OF_THE_PLAN = {"column", "sessions_in", "names_in_a_cell", "guest", "scoring", "decimal_mark", "table_size"}
"""While one of these is asked, a row that cannot be read may be no fault of the row's."""


def read(reading: Reading, rows: Rows, options: Options, seen: Counter[str] | None = None) -> None:
    """With questions open, the plays are as the proposal would have them, to be shown and not stored."""
    table = _plan(reading, rows, options)
    lines = grouping.lines_of(reading, table, options.zero == "absent")
    if not table.having("game_scoring"):
        questions.ask_about_names(reading, table, lines, options)
    try:
        seating = Seating(reading, table, chairs_of(table), options)
    except Unclear as unclear:
        if all(question.option != "names_in_a_cell" for question in reading.questions):  # Its answer may settle this.
            reading.ask("column", table.header_row + 1, unclear.phrase.text, **unclear.phrase.values)
        return
    if (
        table.layout == "duels"
        and (unread := table.having("score"))
        and not any(each.results for each in seating.chairs)
    ):
        text = gettext_noop("The column “%(header)s” is read only for draws.")
        reading.notices.append(reading.remark(0, text, header=unread[0].label))
    if not options.zero:
        questions.ask_about_zeros(reading, table, lines)
    if not options.game and (nameless := next((line for line in lines if not line.game), None)):
        reading.ask("game", nameless.number, gettext_noop("No game is named. Which game was this?"))
    moments = grouping.moments_of(reading, lines, options)
    groups = grouping.sessions_of(reading, table, lines, moments, options)
    check_count(len(groups))
    sheet = Sheet(reading, table, seating, options, groups)
    plays = [play for group in groups if (play := sheet.play(group, moments[group[0].when]))]
    if not seating.own:
        questions.cross_check(reading, plays, options)
    reading.add(plays, seen=seen)


def _plan(reading: Reading, rows: Rows, options: Options) -> Table:
    frames.check_no_crosstable(rows)
    as_it_is = options.sessions_in == "rows" or (not options.sessions_in and options.column)
    if not as_it_is and (turned := frames.turned(rows, bool(options.sessions_in))):
        rows = turned
        if not options.sessions_in:
            text = gettext_noop(
                "It seems to have a row for each player and a column for each session. Which are the sessions?"
            )
            reading.ask("sessions_in", 0, text, frames.SESSIONS_IN)
    fixed = {}
    for index, row in enumerate(rows if options.fixes else ()):
        if fix := options.fixes.get(key := row_key(row)):
            width = max(len(row), *(int(column) + 1 for column in fix))
            rows[index] = [fix.get(str(n), row[n] if n < len(row) else "") for n in range(width)]
            fixed[index + 1] = key
    table = roles.propose(reading.file, rows, options)
    table.fixed = fixed
    reading.sheets.append(table)
    for column in table.columns:
        if column.doubt:
            reading.ask("column", table.header_row + 1, column.doubt.text, **column.doubt.values)
    if unused := [each.label for each in table.having("ignore") if each.header or each.texts]:
        text = gettext_noop("Columns left out: %(headers)s.")
        reading.notices.append(reading.remark(0, text, headers=", ".join(unused)[:500]))
    return table


def check_assigned(reading: Reading, options: Options) -> None:
    """A header that is given a role must be in one of the sheets."""
    headers = {name_key(header): header for table in reading.sheets for header in table.headers if header}
    for _, header in options.column if reading.sheets else ():
        if name_key(header) not in headers and not re.fullmatch(r"#[0-9]+", header):
            text = gettext_noop("There is no column “%(name)s”. The headers are: %(headers)s.")
            raise Refusal(text, name=header, headers=", ".join(headers.values())[:500])


class Sheet:
    """Turns groups of rows into plays."""

    def __init__(
        self, reading: Reading, table: Table, seating: Seating, options: Options, groups: list[list[Line]]
    ) -> None:
        self.reading, self.seating, self.options = reading, seating, options
        self.at, self.own, self.source = seating.at, seating.own, f"sheet {len(reading.sheets)}"
        where = [chair.results["score"] for chair in seating.chairs if "score" in chair.results]
        scores = where + [column.index for column in table.having("winner_score", "loser_score")]
        rows = {line.cells[index]: line.number for group in groups[::-1] for line in group[::-1] for index in scores}
        if self.own and not any("," in text for text in rows):  # Or a spreadsheet has saved it anew.
            seating.mark = "point"
        seating.mark = seating.mark or questions.decimal_mark(reading, rows)
        # With nothing else to tell who won, the score cells may hold places or outcomes.
        self.scores_only = not table.having("place", "outcome", "winner", "finisher", "result")
        self.scored = questions.games_of_scores(reading, groups, where, options) if self.scores_only else set()
        self.of_the_session = {name: self.at[name] for name in r.SESSION_FIELDS if name in self.at and name != "notes"}
        self.states_facts = self.at.keys() & {*FACT_ROLES, "brought_by"}
        self.provisional = any(question.option in OF_THE_PLAN for question in reading.questions)

    def play(self, group: list[Line], moment: date | datetime | Refusal) -> Play | None:
        """The play in these rows, or None with its problem listed."""
        line = first = group[0]
        scoring = "" if self.options.scoring == r.PLACES and digest(first.game) in self.scored else self.options.scoring
        try:
            if isinstance(moment, Refusal):
                raise moment
            record = self._record(first, moment, scoring)
            sides: list[Side] = []
            for line in group:
                if line.fault:
                    raise line.fault
                sides += (new := self.seating.sides(line.cells, len(sides), scoring if self.scores_only else ""))
                for side in new:
                    self._seat(record, side.seats)
            self.seating.decide(sides, [line.cells for line in group])
        except Refusal as refusal:
            if not self.provisional:
                self.reading.reject(line.number, refusal.with_traceback(None))
            return None
        if "notes" in self.at and (self.own or self.options.comments):
            notes = dict.fromkeys(cells.plain(line.cells[self.at["notes"]]) for line in group)
            record.notes = "\n".join(filter(None, notes))
        content = self.reading.content_of(record, moment.isoformat() if first.when else "")
        return Play(self.reading.file, first.number, record, (), content, self.source, self.at, self.own)

    def _seat(self, record: r.Record, seats: list[r.Seat]) -> None:
        for seat in seats:
            if seat.player is not None and seat.player in record.players:
                name = self.reading.people[seat.player].name
                raise Refusal(gettext_noop("%(name)s is in this session twice."), name=name)
            record.seats.append(seat)
            check_seats(len(record.seats))

    def _record(self, line: Line, moment: date | datetime, scoring: str) -> r.Record:
        def cell(role: str) -> str:
            return line.cells[self.at[role]] if role in self.at else ""

        rules = None
        if self.own:
            rules = GameRules(
                cells.choice(cell("game_kind"), r.KINDS, r.COMPETITIVE),
                cells.choice(cell("game_scoring"), r.SCORINGS, r.HIGHEST),
                cells.flag(cell("game_rated") or "yes"),
            )
        elif scoring:
            rules = GameRules(scoring=scoring)
        details = self.seating.given(line.cells, self.of_the_session)
        game = self.reading.title(line.game or self.options.game or "?", rules)
        if self.states_facts and game not in self.reading.facts:
            self._note_facts(game, {role: cell(role) for role in self.states_facts})
        return r.build(
            cells.values(details) | {"game": game, "played_at": in_zone(moment, self.options.zone), "seats": []}
        )

    def _note_facts(self, game: int, texts: dict[str, str]) -> None:
        """Those in the first row that has any."""
        facts = cells.values({name: texts.get(role, "") for role, name in FACT_ROLES.items()}, FACTS)
        check_facts(facts)
        if bringer := cells.plain(texts.get("brought_by", "")):
            facts["brought_by"] = bringer
        if facts:
            self.reading.facts[game] = facts
