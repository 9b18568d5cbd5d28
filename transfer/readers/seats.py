"""One row of a sheet into seats, by the sheet's plan."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from core.messages import Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from transfer.readers import cells, headers
from transfer.readers.columns import Column, Table
from transfer.readers.plays import Options, Reading, digest
from transfer.readers.questions import NO_GUESTS

_SAME = gettext_noop("These columns seem to hold the same thing: %(headers)s. Which one counts?")
_WHOSE = gettext_noop("Whose results are in these columns: %(headers)s?")
_X_IS_A_DRAW = dict.fromkeys("xX", "draw")
_NAME_AND_SCORE = re.compile(r"(.*?[^\s:(=])[\s:(=]+(-?[0-9][0-9.]*)\)?")


class Unclear(Refusal):
    """The roles do not say whose results are where."""

    def __init__(self, text: str, among: list[Column]) -> None:
        super().__init__(
            text, headers=", ".join(column.label for column in among if column.header or column.texts)[:500]
        )


@dataclass
class Chair:
    """The columns in which a row keeps one side: its names, and its results by role."""

    names: list[Column]
    results: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        first = self.names[0]
        self.role, self.seat, self.owner = first.role, first.seat, first.owner or first.header
        letter = name_key(first.header)[-2:].removeprefix(" ") if first.header[-2:-1] == " " else ""  # Player A.
        self.labels = {name_key(first.header), headers.meaning(first.header).side, letter} - {""}


class Side(NamedTuple):
    names: list[str]  # As typed, so that a guest can be named as the winner too.
    seats: list[r.Seat]
    chair: Chair


def chairs_of(table: Table) -> list[Chair]:
    """Pair each column of names with its columns of results."""
    if not table.layout:
        raise Unclear(
            gettext_noop("Which columns hold the players and their results? There are: %(headers)s."), table.columns
        )
    for role in "played_at", "time", "game":
        if len(table.having(role)) > 1:
            raise Unclear(_SAME, table.having(role))
    if table.layout == "columns":
        chairs = [Chair([column], {"score": column.index}) for column in table.having("results")]
        for chair in chairs:
            own = (each for each in table.having("place", "outcome") if digest(each.owner) == digest(chair.owner))
            chair.results |= {column.role: column.index for column in own}
        for column in table.having(*r.SEAT_FIELDS.keys() & r.DETAILS):
            if not (named := [chair for chair in chairs if headers.begins_with(column.header, chair.owner)]):
                raise Unclear(_WHOSE, [column])
            max(named, key=lambda chair: len(chair.owner)).results[column.role] = column.index
        return chairs
    chairs = _sides(table)
    by_seat = {chair.seat: chair for chair in chairs}
    for role in r.SEAT_FIELDS:
        found = table.having(role)
        seats = {column.seat: column for column in found}
        # Two scores beside four players are more likely two teams' than the first two players'.
        by_number = len(seats) == len(found) and seats.keys() <= by_seat.keys()
        if len(found) == len(chairs):
            pairs = list(zip(chairs, found))
        elif not found or (by_number and (role != "score" or not table.having("player"))):
            pairs = [(by_seat[seat], column) for seat, column in seats.items()]
        elif table.layout == "duels" and len(found) == 1:
            pairs = []  # One result for the match, such as 3-1. It counts only if it says that it was a draw.
        else:
            raise Unclear(_SAME if len(chairs) == 1 else _WHOSE, found)
        for chair, column in pairs:
            chair.results[role] = column.index
    if table.having("result") and table.having("player") and len(chairs) != 2:
        raise Unclear(_WHOSE, table.having("result"))
    if table.having("player") and not (
        table.lists or table.having("score", "place", "outcome", "winner", "result", "parts")
    ):
        raise Unclear(gettext_noop("Which column holds the scores or places? There are: %(headers)s."), table.columns)
    return chairs


def _sides(table: Table) -> list[Chair]:
    names = table.having("player") or table.having("winner", "finisher", "loser")
    if table.having("player") and all(column.seat for column in names):
        return [Chair(list(team)) for _, team in groupby(names, attrgetter("seat"))]
    teams = [table.having(role) for role in ("winner", "loser")]
    if table.layout == "duels" and min(map(len, teams)) > 1 and len(table.having("score")) < len(names):
        return list(map(Chair, teams))
    return [Chair([column]) for column in names]


class Seating:
    """Reads the sides in a session's rows, and then what its other columns say of who won."""

    def __init__(self, reading: Reading, table: Table, chairs: list[Chair], options: Options) -> None:
        self.reading, self.table, self.chairs, self.options = reading, table, chairs, options
        self.at = {column.role: column.index for column in reversed(table.columns)}
        self.own, self.duels = "game_scoring" in self.at, table.layout == "duels"
        self.guests = set(map(digest, options.guest)) - {digest(NO_GUESTS)}
        self.splits = options.names_in_a_cell not in ("", "one")
        self.mark = options.decimal_mark
        self.results: dict[tuple[str, str], dict[str, Any]] = {}
        results = table.having("result") if table.having("player") else []
        self.sets = [column.index for column in results]  # Several such columns are sets.
        # Beside B or B+3.5, W is White and no win. H and A are Home and Away.
        initials = {label[0]: label for chair in chairs for label in sorted(chair.labels)}
        marks = {text.casefold().partition("+")[0] for column in results for text in column.texts}
        self.initials = initials if len(initials) == 2 and marks & initials.keys() - cells.OUTCOME_WORDS.keys() else {}
        pairs = [pair for column in table.having("result") for text in column.texts if (pair := cells.pair(text))]
        self.pairs_are_outcomes = len(self.sets) == 1 and all(sum(pair) == 1 for pair in pairs)  # 1-0, ½-½
        self.winner_first = "winner" in self.at and all(first >= second for first, second in pairs)

    def sides(self, row: list[str], before: int, scoring: str) -> list[Side]:
        """`before` sides are in this session already. `scoring` says what a score cell holds, if not a score."""
        sides: list[Side] = []
        for chair in self.chairs:
            given = self.given(row, chair.results)
            names = self._names(chair, row, given)
            together = len(chair.names) > 1 or self.options.names_in_a_cell == "team"
            rank = self._rank(chair, before + len(sides) + 1, row)
            for team, own in [(names, given)] if together and names else self._apart(chair, names, given):
                number = before + len(sides) + 1
                seat = rank | ({"team": str(number)} if len(team) > 1 else {})
                seats = [self._seat(name, seat, {} if index else own, scoring) for index, name in enumerate(team)]
                sides.append(Side(team, seats, chair))
        return sides

    def given(self, row: list[str], columns: dict[str, int]) -> dict[str, str]:
        """The cells that say something, by role. In a club's own sheet, a dash is no faction or map."""
        return {
            role: text
            for role, index in columns.items()
            if (text := row[index]) and (self.own or text not in cells.NOTHING or role not in r.DETAILS)
        }

    def _names(self, chair: Chair, row: list[str], given: dict[str, str]) -> list[str]:
        if given.get("role", r.PLAYER).casefold() != r.PLAYER:
            return [""]
        texts = [row[column.index] for column in chair.names]
        texts = [text for text in texts if text and (self.own or text not in cells.NOTHING)]
        if chair.role == "results":
            return [chair.owner] * len(texts)
        results = (text for role, text in given.items() if role not in r.DETAILS and text != r.PLAYER)
        if not texts and (result := next((text for text in results if not cells.says_no(text)), "")):
            raise Refusal(gettext_noop("The result “%(text)s” has no player's name."), text=result[:40])
        if len(texts) == 2 and digest(texts[0]) == digest(texts[1]) not in self.guests:
            return texts[:1]  # One player in both seats of a side.
        return [name for text in texts for name in cells.names_in(text)] if self.splits else texts

    def _apart(self, chair: Chair, names: list[str], given: dict[str, str]) -> list[tuple[list[str], dict[str, str]]]:
        """Each name with its own results, which may stand in a list of the same length, or after the name."""
        if len(names) < 2 and not self.table.lists:
            return [([name], given) for name in names]
        owns = [dict(given) for _ in names]
        if "score" in given and chair.role == "player":
            if len(scores := re.split(r" ?[,;/] ?", given["score"])) != len(names):
                raise Refusal(gettext_noop("“%(text)s” is not one score for each name."), text=given["score"][:40])
            owns = [given | {"score": score} for score in scores]
        elif not given and (scored := list(filter(None, map(_NAME_AND_SCORE.fullmatch, names)))):
            if len(scored) < len(names):
                raise Refusal(gettext_noop("“%(text)s” is not one score for each name."), text=", ".join(names)[:40])
            names, owns = [each[1] for each in scored], [{"score": each[2]} for each in scored]
        if self.options.names_in_a_cell == "ranked" and chair.role == "player":
            owns = [own | {"place": str(place)} for place, own in enumerate(owns, 1)]
        return [([name], own) for name, own in zip(names, owns)]

    def _seat(self, name: str, seat: dict[str, Any], given: dict[str, str], scoring: str) -> r.Seat:
        if not name or (self.guests and digest(name) in self.guests):
            seat = seat | {"player": None, "role": r.GUEST}
        else:
            seat = seat | {"player": self.reading.person(cells.plain(name))}
        if "score" in given:
            given = dict(given)
            seat = self._result(given.pop("score"), scoring) | seat
        return r.build_seat(seat | cells.values(given) if given else seat)

    def _result(self, text: str, scoring: str) -> dict[str, Any]:
        """The score, place or outcome in a score cell."""
        if (text, scoring) not in self.results:
            if scoring == r.PLACES:
                self.results[text, scoring] = {"place": cells.place(text)}
            elif scoring == r.OUTCOME or cells.is_outcome_word(text):
                self.results[text, scoring] = {"outcome": cells.outcome(text)}
            else:
                self.results[text, scoring] = {"score": cells.score(text, self.mark)}
        return self.results[text, scoring]

    def _rank(self, chair: Chair, position: int, row: list[str]) -> dict[str, Any]:
        """The result that a side's column stands for."""
        if chair.role in ("player", "results"):
            return {}
        if not self.duels:
            return {"place": max(position, self.chairs.index(chair) + 1)}
        said = [row[self.at[role]] for role in ("draw", "score", "outcome", "result") if role in self.at]
        drawn = any(map(cells.is_draw, said)) or ("draw" in self.at and cells.flag(row[self.at["draw"]]))
        return {"outcome": r.DRAW if drawn else r.WIN if chair.role == "winner" else r.LOSS}

    def decide(self, sides: list[Side], rows: list[list[str]]) -> None:
        """Read the columns beside the players: the winner, the result, and the winner's and loser's scores."""
        if self.chairs[0].role not in ("player", "results"):
            if drawn := next(
                (name for side in sides for name in side.names if name.casefold() in ("draw", "tie", "ничья")), ""
            ):
                raise Refusal(
                    gettext_noop("“%(text)s” stands where a name should. A draw needs both players."), text=drawn
                )
            if self.duels and len(sides) == 1 and sides[0].chair.role == "loser":
                raise Refusal(gettext_noop("It has a loser, and no winner."))
            return
        for index, row in enumerate(rows if "winner" in self.at else ()):
            self._mark_winner(sides, row[self.at["winner"]], sides[index] if len(rows) == len(sides) else None)
        places = [side.seats[0].place or 0 for side in sides]
        if (
            all(places)
            and any(side.seats[0].outcome == r.WIN and place > min(places) for side, place in zip(sides, places))
            and "winner" in self.at
        ):
            raise Refusal(gettext_noop("Its winner is not in first place."))
        if "draw" in self.at and (cells.is_draw(text := rows[0][self.at["draw"]]) or text.casefold() in cells.YES):
            _give(sides, r.DRAW)
        decided = [rows[0][index] for index in self.sets if rows[0][index] not in cells.NOTHING]
        if decided and len(sides) != 2:
            raise Refusal(gettext_noop("The result “%(text)s” needs two sides."), text=decided[0][:40])
        if len(sides) == 2:
            ranked = sorted(sides, key=lambda side: side.seats[0].outcome != r.WIN)
            if decided:
                self._mark_result(ranked if self.winner_first else sides, " ".join(decided))
            for side, role in zip(ranked, ("winner_score", "loser_score")):
                if role in self.at:
                    side.seats[0].score = cells.score(rows[0][self.at[role]], self.mark)
                    if side.seats[0].score is not None and not ranked[0].seats[0].outcome:
                        raise Refusal(gettext_noop("It has a winner's or loser's score, and no winner."))

    def _named(self, sides: list[Side], text: str) -> list[Side]:
        """The sides that a cell names: by a player, by their column, or by their number. Empty if it names none."""
        label = re.sub(r" (?:wins?|won)$", "", name_key(text))
        by_name = {digest(name): side for side in reversed(sides) for name in side.names}
        if digest(label) in by_name:
            return [by_name[digest(label)]]
        if own := [side for side in sides if label in side.chair.labels and side.chair.role == "player"]:
            return own if len(self.chairs) > 1 else []
        names = list(map(digest, cells.names_in(text)))
        return [by_name[name] for name in names] if by_name.keys() >= set(names) else []

    def _mark_winner(self, sides: list[Side], text: str, own: Side | None) -> None:
        """`own` is the side of the cell's row, where each has a row, and so may have a mark instead of a name."""
        word, seated = text.casefold().removesuffix(".0"), self.table.layout == "seats"
        numbered = [side for side in sides if seated and word == str(self.chairs.index(side.chair) + 1)]
        if named := self._named(sides, text) or numbered:
            _give(named, r.WIN)
        elif cells.is_draw(text) or (seated and word == "x"):
            _give(sides, r.DRAW)
        elif own and (word in cells.YES or cells.is_outcome_word(word)):
            _give([own], cells.outcome(text))
        elif not (text in cells.NOTHING if seated else cells.says_no(text)):
            raise Refusal(gettext_noop("The winner “%(text)s” is not among the players."), text=text[:40])

    def _mark_result(self, sides: list[Side], text: str) -> None:
        """The first side's result, or the name of the side that won."""
        pair = cells.pair(text)
        if pair and not self.pairs_are_outcomes:
            for side, score in zip(sides, pair):
                side.seats[0].score = score
            return
        if named := self._named(sides, self.initials.get(text.casefold().partition("+")[0], text)):
            outcome = r.WIN if named[0] is sides[0] else r.LOSS
        else:
            outcome = cells.OUTCOME_NUMBERS.get(pair[0], "") if pair else cells.outcome(_X_IS_A_DRAW.get(text, text))
        outcomes = outcome, {r.WIN: r.LOSS, r.LOSS: r.WIN}.get(outcome, outcome)
        if any(side.seats[0].outcome not in ("", own) for side, own in zip(sides, outcomes)):
            raise Refusal(gettext_noop("The result “%(text)s” does not agree with the winner."), text=text[:40])
        for side, own in zip(sides, outcomes):
            _give([side], own)


def _give(sides: list[Side], outcome: str) -> None:
    for side in sides:
        for seat in side.seats:
            seat.outcome = outcome
