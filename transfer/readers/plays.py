"""What every reader makes of a file: plays with their names, and what is wrong or unclear."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import Any, NamedTuple

from core.messages import Phrase, Refusal, gettext_noop
from core.names import name_key, tidy
from matches import records as r
from matches.results import GameRules, clear_rival_starters
from transfer.readers.columns import Table

MAX_BYTES = 100_000_000
MAX_UNPACKED = 500_000_000
MAX_ROWS = 1_048_576
MAX_CELLS = 30_000_000
MAX_PLAYS = 200_000
MAX_PROBLEMS = 10_000

NOON = time(12)
NO_HEADER = "none"
UNTIL_REPEAT = "until-repeat"


@dataclass(frozen=True)
class Options:
    """What the person says about the files. Each is also an option of `import_plays`; empty means not said."""

    zone: tzinfo = UTC
    game: str = ""
    scoring: str = ""
    date: str = ""
    date_order: str = ""
    table_size: str = ""
    decimal_mark: str = ""
    sheet: Sequence[str] = ()
    column: Iterable[tuple[str, str]] = ()  # (role, header), where `#3` stands for the third column's header.
    comments: bool = False
    header: str = ""  # A row's number, or NO_HEADER.
    only_named_columns: bool = False
    sessions_in: str = ""
    names_in_a_cell: str = ""
    guest: Sequence[str] = ()
    zero: str = ""
    trust: str = ""
    encoding: str = ""
    skip_bad_rows: bool = False
    fixes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # By a row's key, new texts by column number.


class Remark(NamedTuple):
    """Something said about a row of a sheet, about the nth play of another file, or (row 0) about a whole file."""

    file: str
    row: int
    phrase: Phrase


class Question(NamedTuple):
    """Something that a wrong guess would get wrong. Setting `option` answers it, to one of `choices` if it has any."""

    option: str
    remark: Remark
    choices: tuple[str, ...] = ()


class Name(NamedTuple):
    """A person or a game as the files know them."""

    key: str
    name: str
    handle: str = ""  # What the source knows a person by, whatever their name becomes.
    rules: GameRules | None = None  # A game's, where a file or an option states them.


@dataclass(slots=True)
class Play:
    """A session whose game and players are positions in its reading's `titles` and `people`."""

    file: str
    row: int
    record: r.Record
    keys: tuple[str, ...] = ()  # The same in every file that holds this play.
    content: str = ""  # For a play known by its content: a word for its date, its game, and each name and result.
    source: str = ""  # Identical plays from one source are rematches.
    columns: Collection[str] = ()  # A sheet's, by role.
    settled: bool = False  # The site's own export says how it was scored; other plays go through `scoring.settle`.


@dataclass
class Reading:
    plays: list[Play] = field(default_factory=list)
    people: list[Name] = field(default_factory=list)
    titles: list[Name] = field(default_factory=list)
    facts: dict[int, dict[str, Any]] = field(default_factory=dict)  # By a title's position: its FACTS and `brought_by`.
    problems: list[Remark] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)  # One for each play that cannot be a session.
    notices: list[Remark] = field(default_factory=list)
    sheets: list[Table] = field(default_factory=list)
    tabs: list[str] = field(default_factory=list)  # The names of the sheets that a workbook offers.
    tabs_read: list[str] = field(default_factory=list)
    file: str = ""  # The one being read.
    skips_bad_rows: bool = False
    _people: dict[str, int] = field(default_factory=dict)
    _titles: dict[str, int] = field(default_factory=dict)

    def person(self, name: str, handle: str = "") -> int:
        number = self._people.setdefault(key := digest(handle or name), len(self.people))
        if number == len(self.people):
            self.people.append(Name(key, tidy(name), handle))
        return number

    def title(self, name: str, rules: GameRules | None = None) -> int:
        number = self._titles.setdefault(key := digest(name), len(self.titles))
        if number == len(self.titles):
            self.titles.append(Name(key, tidy(name), rules=rules))
        return number

    def remark(self, row: int, text: str, /, **values: object) -> Remark:
        return Remark(self.file, row, Phrase(text, values))

    def note_rows(self, text: str, rows: list[int]) -> None:
        """One notice for all these plays, with their `count` and the first few `rows`."""
        listed = ", ".join(map(str, rows[:10])) + "…" * (len(rows) > 10)
        self.notices.append(self.remark(0, text, count=len(rows), rows=listed))

    def refuse(self, row: int, refusal: Refusal) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(Remark(self.file, row, refusal.phrase))

    def reject(self, row: int, refusal: Refusal) -> None:
        """A play cannot be read. It is left out if the person has said so, and otherwise stops the import."""
        if self.skips_bad_rows:
            self.skipped.append(Remark(self.file, row, refusal.phrase))
        else:
            self.refuse(row, refusal)

    def ask(self, option: str, row: int, text: str, choices: Iterable[str] = (), /, **values: object) -> None:
        """Each option is asked once, but for that of columns, which is answered for each."""
        remark = self.remark(row, text, **values)
        asked = [each.remark.phrase for each in self.questions if each.option == option]
        if not asked or (option == "column" and remark.phrase not in asked):
            self.questions.append(Question(option, remark, tuple(choices)))

    def add(self, plays: list[Play], newest_first: bool = False, seen: Counter[str] | None = None) -> None:
        """Take one source's plays, oldest first. `newest_first` settles the order where the dates do not.

        `seen` counts identical plays across the sheets of one workbook.
        """
        check_count(len(self.plays) + len(plays))
        if rows := [play.row for play in plays if clear_rival_starters(play.record)]:
            self.note_rows(
                gettext_noop(
                    "Plays in which several sides went first, so that none is kept: %(count)s (row %(rows)s)."
                ),
                rows,
            )
        times = [play.record.played_at for play in plays]
        back = sum((before > after) - (before < after) for before, after in pairwise(times))
        seen = Counter() if seen is None else seen
        for play in reversed(plays) if back > 0 or (back == 0 and newest_first) else plays:
            if not play.keys:
                play.content = play.content or self.content_of(play.record, play.record.played_at.isoformat())
                seen[play.content] += 1
                play.keys = (f"{blake2b(play.content.encode(), digest_size=12).hexdigest()}:{seen[play.content]}",)
            if any(seat.player is not None for seat in play.record.seats):
                self.plays.append(play)
            else:
                self.skipped.append(Remark(play.file, play.row, Phrase(gettext_noop("It names no players."))))

    def content_of(self, record: r.Record, when: str) -> str:
        """Names are digested, so that what is remembered of a play holds none."""
        seats = sorted(
            f"{seat.role if seat.player is None else digest(self.people[seat.player].name)} "
            f"{_number(seat.score)}{_number(seat.place, seat.score is not None)}{seat.outcome[:1]}="
            for seat in record.seats
        )
        return " ".join([when or "-", digest(self.titles[record.game].name), *seats])


def _number(value: float | None, second: bool = False) -> str:
    return "" if value is None else f"{'/' * second}{value:.15g}"


@lru_cache(maxsize=20_000)
def digest(name: str) -> str:
    """Equal for two spellings of one name."""
    return blake2b(name_key(name).encode(errors="replace"), digest_size=8).hexdigest()


def in_zone(moment: date | datetime, zone: tzinfo) -> datetime:
    """A time without a zone is club time, and a date alone is noon."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, NOON, zone)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def told_apart(names: Iterable[str]) -> list[str]:
    """The names of different people, with a number after each repeat of one."""
    names = list(names)
    taken = {name_key(name) for name in names}
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        key = name_key(name)
        seen[key] += 1
        if seen[key] > 1:
            while name_key(f"{name} ({seen[key]})") in taken:
                seen[key] += 1
            names[index] = f"{tidy(name)} ({seen[key]})"
    return names


def check_count(plays: int) -> None:
    if plays > MAX_PLAYS:
        raise Refusal(gettext_noop("One import takes at most %(limit)s sessions. Split the file."), limit=MAX_PLAYS)


def check_seats(seats: int) -> None:
    if seats > r.MAX_SEATS:
        raise Refusal(gettext_noop("A session can have at most %(limit)s players."), limit=r.MAX_SEATS)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(gettext_noop("One import takes at most %(limit)s MB of files."), limit=MAX_BYTES // 10**6)
