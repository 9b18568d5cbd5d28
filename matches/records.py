"""The one form in which a result travels, whether it came from a page, the API or a file.

The fields declared here are also what the form, the API, the export, the import and the history go by.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from math import isclose
from typing import Annotated, Any, get_type_hints

from core.messages import gettext_noop
from core.moments import EPOCH
from core.names import MAX_NAME
from matches.fields import SCORE, Breakdown, Choice, Field, Flag, Joined, Name, Names, Number, Parts, Text, Whole, total

COMPETITIVE, COOPERATIVE, SOLO = "competitive", "cooperative", "solo"
HIGHEST, LOWEST, PLACES, OUTCOME = "highest", "lowest", "places", "outcome"
FINISHED, UNFINISHED, VOID = "finished", "unfinished", "void"
WIN, DRAW, LOSS = "win", "draw", "loss"
PLAYER, GUEST, BOT = "player", "guest", "bot"

KINDS = {
    COMPETITIVE: gettext_noop("Competitive"),
    COOPERATIVE: gettext_noop("Cooperative"),
    SOLO: gettext_noop("Solo"),
}
SCORINGS = {
    HIGHEST: gettext_noop("Highest score wins"),
    LOWEST: gettext_noop("Lowest score wins"),
    PLACES: gettext_noop("Places"),
    OUTCOME: gettext_noop("Win, draw or loss"),
}
STATUSES = {FINISHED: gettext_noop("Finished"), UNFINISHED: gettext_noop("Unfinished"), VOID: gettext_noop("Void")}
OUTCOMES = {WIN: gettext_noop("Win"), DRAW: gettext_noop("Draw"), LOSS: gettext_noop("Loss")}
ROLES = {PLAYER: gettext_noop("Player"), GUEST: gettext_noop("Guest"), BOT: gettext_noop("Bot")}

MAX_SEATS = 100
MAX_TEAM = 40
MAX_LOCATION = 200
MAX_NOTES = 10_000
MAX_MINUTES = 100_000
MAX_LABEL = 80
MAX_PARTS = 100
MAX_EXPANSIONS = 50
MIN_WEIGHT, MAX_WEIGHT = 0.25, 4


Values = Mapping[str, Any]


@dataclass(slots=True)
class Seat:
    """One place at the table. `player` is an id for the role `player`, and None for a guest or a bot."""

    player: int | None
    role: Annotated[str, Choice(gettext_noop("Who sits here"), ROLES)] = PLAYER
    score: Annotated[float | None, SCORE] = None
    place: Annotated[int | None, Whole(gettext_noop("Place"), 1, MAX_SEATS)] = None
    outcome: Annotated[str, Choice(gettext_noop("Result"), OUTCOMES)] = ""
    team: Annotated[str, Name(gettext_noop("Team"), MAX_TEAM)] = ""
    tiebreak: Annotated[bool, Flag(gettext_noop("Won the tie-break"))] = False
    walked_out: Annotated[bool, Flag(gettext_noop("Walked out"))] = False
    played_as: Annotated[str, Joined(gettext_noop("Played as"), MAX_NAME)] = ""
    first: Annotated[bool, Flag(gettext_noop("Went first"))] = False
    parts: Annotated[Breakdown, Parts(gettext_noop("Score pad"), MAX_LABEL, MAX_PARTS)] = ()

    @property
    def parts_total(self) -> float:
        return total(points for _, points in self.parts)

    @property
    def adds_up(self) -> bool:
        """With room for a caller's rounding, as in 0.1 + 0.2."""
        return not self.parts or (
            self.score is not None and isclose(self.score, self.parts_total, rel_tol=1e-14, abs_tol=1e-9)
        )

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("player", *SEAT_FIELDS)}


@dataclass(slots=True)
class Record:
    """A session. An empty `kind` or `scoring` follows the game."""

    game: int
    played_at: datetime
    seats: list[Seat]
    kind: Annotated[str, Choice(gettext_noop("Kind"), KINDS)] = ""
    scoring: Annotated[str, Choice(gettext_noop("Scoring"), SCORINGS)] = ""
    status: Annotated[str, Choice(gettext_noop("Status"), STATUSES)] = FINISHED
    friendly: Annotated[bool, Flag(gettext_noop("Friendly"))] = False
    weight: Annotated[float, Number(gettext_noop("Weight"), MIN_WEIGHT, MAX_WEIGHT)] = 1.0
    location: Annotated[str, Text(gettext_noop("Location"), MAX_LOCATION)] = ""
    duration: Annotated[int | None, Whole(gettext_noop("Minutes"), 0, MAX_MINUTES)] = None
    notes: Annotated[str, Text(gettext_noop("Notes"), MAX_NOTES)] = ""
    variant: Annotated[str, Joined(gettext_noop("Variant"), MAX_NAME)] = ""
    expansions: Annotated[tuple[str, ...], Names(gettext_noop("Expansions"), MAX_NAME, MAX_EXPANSIONS)] = ()

    def __eq__(self, other: object) -> bool:
        """In UTC, since a time in the hour that clocks repeat equals no time of another zone."""
        return isinstance(other, Record) and self.to_json() == other.to_json()

    @property
    def players(self) -> list[int]:
        return [seat.player for seat in self.seats if seat.player is not None]

    def renumber(self, games: Mapping[int, int], players: Mapping[Any, int]) -> "Record":
        """Replace these ids, in place."""
        self.game = games.get(self.game, self.game)
        for seat in self.seats:
            seat.player = players.get(seat.player, seat.player)
        return self

    def copy(self) -> "Record":
        return replace(self, seats=[replace(seat) for seat in self.seats])

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in SESSION_FIELDS},
            "game": self.game,
            "played_at": self.played_at.astimezone(UTC).isoformat(),
            "seats": [seat.to_json() for seat in self.seats],
        }

    @classmethod
    def from_json(cls, data: Values) -> "Record":
        """A field that did not exist when it was written has its default."""
        seats = [Seat(seat["player"], **_only(SEAT_FIELDS, seat)) for seat in data["seats"]]
        return cls(data["game"], datetime.fromisoformat(data["played_at"]), seats, **_only(SESSION_FIELDS, data))


def _declared(part: type) -> dict[str, Field]:
    hints = get_type_hints(part, include_extras=True)
    return {name: field for name, hint in hints.items() for field in getattr(hint, "__metadata__", ())}


SEAT_FIELDS, SESSION_FIELDS = _declared(Seat), _declared(Record)
FIELDS = SEAT_FIELDS | SESSION_FIELDS
TEXTS = {name: field for name, field in FIELDS.items() if isinstance(field, Text)}
DETAILS = ("played_as", "first", "parts", "variant", "expansions")
"""The fields that no rating depends on, and that an import may add to a stored session."""

TERM_FIELDS = ("played_as", "variant", "expansions", "parts")
"""The fields whose names recur in a game's sessions. See `matches.terms`."""

DEFAULTS = asdict(Seat(None)) | asdict(Record(0, EPOCH, []))


def stated(part: Seat | Record) -> dict[str, Any]:
    """The values of a seat, or of a session's details, that are not their defaults."""
    names = SEAT_FIELDS if isinstance(part, Seat) else SESSION_FIELDS
    return {name: value for name in names if (value := getattr(part, name)) != DEFAULTS[name]}


def labels_of(seats: Iterable[Seat]) -> list[str]:
    """Of all their parts, in the pad's order as far as they show it: a seat lacks those that it left empty."""
    found: list[str] = []
    for seat in seats:
        position = len(found)
        for label, _ in reversed(seat.parts):
            if label in found:
                position = found.index(label)
            else:
                found.insert(position, label)
    return found


def holders(record: Record, name: str) -> Sequence[Seat | Record]:
    """What in a record has this field."""
    return record.seats if name in SEAT_FIELDS else [record]


def reword(record: Record, name: str, change: Callable[[str], str]) -> None:
    """Change each text in a field, in place."""
    for holder in holders(record, name):
        if value := getattr(holder, name):
            setattr(holder, name, TEXTS[name].reworded(value, change))


def build(values: Values, base: Record | None = None) -> Record:
    """A record from the values that a caller knows. The others stay as in `base`, the record that it is editing."""
    earlier = {now: base.seats[was] for now, was in counterparts(values["seats"], base.seats).items()} if base else {}
    seats = [build_seat(seat, earlier.get(number)) for number, seat in enumerate(values["seats"])]
    played_at = values.get("played_at") or (base.played_at if base else datetime.now(UTC))
    return Record(values["game"], played_at, seats, **_laid_over(base, _only(SESSION_FIELDS, values)))


def build_seat(values: Values, base: Seat | None = None) -> Seat:
    """With no score, the parts' sum is it. An edit of the score alone drops the parts."""
    seat = Seat(values["player"], **_laid_over(base, _only(SEAT_FIELDS, values)))
    if values.get("parts") and values.get("score") is None:
        seat.score = seat.parts_total
    elif base and seat.parts == base.parts and not seat.adds_up:
        seat.parts = ()
    return seat


def counterparts(seats: Sequence[Values], earlier: list[Seat]) -> dict[int, int]:
    """For each position, that of the earlier seat of the same player, or of the most alike guest or bot."""
    candidates = sorted(
        (sum(value != getattr(old, name) for name, value in _only(SEAT_FIELDS, seat).items()), abs(now - was), now, was)
        for now, seat in enumerate(seats)
        for was, old in enumerate(earlier)
        if (seat["player"], seat.get("role", PLAYER)) == (old.player, old.role)
    )
    found: dict[int, int] = {}
    for *_, now, was in candidates:
        if was not in found.values():
            found.setdefault(now, was)
    return found


def _only(names: Collection[str], values: Values) -> dict[str, Any]:
    return {name: _frozen(value) if type(value) is list else value for name, value in values.items() if name in names}


def _frozen(items: list) -> tuple:
    """JSON has no tuples."""
    return tuple(tuple(item) if type(item) is list else item for item in items)


def _laid_over(base: Seat | Record | None, values: Values) -> dict[str, Any]:
    """What is stored already stays exactly as it is, so that sending it back is no edit."""
    found = stated(base) if base else {}
    for name, value in values.items():
        if value != found.get(name, DEFAULTS[name]):
            found[name] = value and FIELDS[name].clean(value)
    return found
