"""The one form in which a result travels, whether it came from a page, the API or a file."""

from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from core.messages import gettext_noop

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
MIN_WEIGHT, MAX_WEIGHT = 0.25, 4


@dataclass(slots=True)
class Seat:
    """One place at the table. `player` is an id for the role `player`, and None for a guest or a bot."""

    player: int | None
    role: str = PLAYER
    score: float | None = None
    place: int | None = None
    outcome: str = ""
    team: str = ""
    tiebreak: bool = False
    walked_out: bool = False


@dataclass(slots=True)
class Record:
    """A session. An empty `kind` or `scoring` follows the game; `duration` is in minutes."""

    game: int
    played_at: datetime
    seats: list[Seat]
    kind: str = ""
    scoring: str = ""
    status: str = FINISHED
    friendly: bool = False
    weight: float = 1.0
    location: str = ""
    duration: int | None = None
    notes: str = ""

    @property
    def players(self) -> list[int]:
        return [seat.player for seat in self.seats if seat.player is not None]

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in DETAILS},
            "game": self.game,
            "played_at": self.played_at.astimezone(UTC).isoformat(),
            "seats": [{name: getattr(seat, name) for name in SEAT_FIELDS} for seat in self.seats],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Record":
        seats = [Seat(**seat) for seat in data["seats"]]
        return cls(data["game"], datetime.fromisoformat(data["played_at"]), seats, *(data[name] for name in DETAILS))


SEAT_FIELDS = tuple(field.name for field in fields(Seat))
DETAILS = tuple(field.name for field in fields(Record) if field.name not in ("game", "played_at", "seats"))
