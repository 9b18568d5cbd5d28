"""Sessions, ready to be shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.translation import number
from matches import records as r
from matches.fields import Choice, Field
from matches.models import Game, each_record
from matches.results import UNRATED, GameRules, Side, judge
from players.models import Player
from ratings.odds import upsets
from ratings.stats import overall_changes


@dataclass(slots=True)
class Row:
    name: str
    seat: r.Seat
    side: Side
    change: float | None  # On the overall ladder.
    outcome: str  # In words, where the result is no score or place.

    @property
    def won(self) -> bool:
        return self.side.outcome == r.WIN

    @property
    def heading(self) -> str:
        """Over its parts, which are its whole team's if no team-mate has any."""
        return (
            self.seat.team if self.seat.team and sum(bool(seat.parts) for seat in self.side.seats) == 1 else self.name
        )

    @property
    def remarks(self) -> list[str]:
        return remarks(self.seat, "role", "score", "place", "outcome", "parts")


class PadTable(NamedTuple):
    columns: list[Row]
    lines: list[tuple[str, list[float | None]]]


@dataclass(slots=True)
class Telling:
    """One side's result in brief, the same on a card and in text: “2. Ann & Bo 50 (team Red)”."""

    place: str
    won: bool
    names: str
    score: str
    remarks: list[str]
    changes: list[float]  # Its named players', or one if they are all the same.

    def __str__(self) -> str:
        return _joined([self.place, "🏆" * self.won, self.names, self.score], self.remarks)


@dataclass
class Card:
    pk: int
    record: r.Record
    game: str
    rules: GameRules
    names: dict[int, str]
    changes: dict[int, float]
    upset: bool | None  # None until the forecast has caught up.

    def __post_init__(self) -> None:
        self.verdict = judge(self.record, self.rules)

    @cached_property
    def sides(self) -> list[Side]:
        """Best first."""
        return sorted(self.verdict.sides, key=lambda side: side.place or r.MAX_SEATS + 1)

    @cached_property
    def rows(self) -> list[Row]:
        """The seats, best first."""
        worded = self.verdict.scoring == r.OUTCOME or self.verdict.kind != r.COMPETITIVE
        rows = []
        for side in self.sides:
            outcome = _(r.OUTCOMES[side.outcome]) if worded and side.outcome else ""
            for seat in side.seats:
                rows.append(Row(seat_name(seat, self.names), seat, side, self.changes.get(seat.player or 0), outcome))
        return rows

    @property
    def pad(self) -> PadTable | None:
        rows = [row for row in self.rows if row.seat.parts]
        parts = [dict(row.seat.parts) for row in rows]
        lines = [(label, [each.get(label) for each in parts]) for label in r.labels_of(row.seat for row in rows)]
        return PadTable(rows, lines) if rows else None

    @property
    def scoring(self) -> str:
        return _(r.SCORINGS[self.verdict.scoring])

    @property
    def unrated(self) -> str:
        return _(UNRATED[self.verdict.unrated]) if self.verdict.unrated else ""

    @property
    def tags(self) -> list[str]:
        """What sets it apart from a plain rated session."""
        unrated, tags = self.verdict.unrated, []
        if unrated:
            tags.append(_((r.KINDS | r.STATUSES)[unrated]) if unrated in r.KINDS | r.STATUSES else _("Unrated"))
        if self._shared_outcome:
            tags.append(_(r.OUTCOMES[self._shared_outcome]))
        return tags

    @property
    def tellings(self) -> list[Telling]:
        return list(map(self._tell, self.sides))

    @property
    def text(self) -> str:
        """The card as a line for a chat."""
        return f"{_joined([self.game], self.tags)}: {', '.join(map(str, self.tellings))}"

    @cached_property
    def _shared_outcome(self) -> str:
        outcomes = {side.outcome for side in self.sides}
        return outcomes.pop() if len(outcomes) == 1 else ""

    def _tell(self, side: Side) -> Telling:
        """What a team's members have in common is said once, and the rest beside each name."""
        scores = {number(seat.score) for seat in side.seats} - {""}
        score = scores.pop() if len(scores) == 1 else ""
        walked_out, names = _(r.FIELDS["walked_out"].label), []
        for seat in side.seats:
            own = [seat_name(seat, self.names), "" if score else number(seat.score)]
            names.append(_joined(own, [walked_out.lower()] if seat.walked_out and not side.walked_out else []))
        tiebreak = any(seat.tiebreak for seat in side.seats)
        whole = r.Seat(None, team=side.seats[0].team, tiebreak=tiebreak, walked_out=side.walked_out)
        whole.outcome = "" if self._goes_without_saying(side.outcome) else side.outcome
        place = side.place or next((seat.place for seat in side.seats if seat.place), None)
        changes = [round(change, 1) for pk in side.players if (change := self.changes.get(pk)) is not None]
        return Telling(
            place=f"{place}." if place and self.verdict.scoring == r.PLACES else "",
            won=side.outcome == r.WIN,
            names=" & ".join(names),
            score=score,
            remarks=remarks(whole),
            changes=changes if len(set(changes)) > 1 else changes[:1],
        )

    def _goes_without_saying(self, outcome: str) -> bool:
        """A tag tells what the whole table shares, and where rivals have a winner, the others have lost."""
        decided = self.verdict.kind == r.COMPETITIVE and self.sides[0].outcome == r.WIN
        return bool(self._shared_outcome) or (decided and outcome != r.DRAW)


def _joined(words: Iterable[str], asides: list[str]) -> str:
    return " ".join(filter(None, [*words, f"({', '.join(asides)})" if asides else ""]))


def seat_name(seat: r.Seat, names: Mapping[int, str]) -> str:
    return _(r.ROLES[seat.role]) if seat.player is None else names.get(seat.player, "?")


def remarks(seat: r.Seat, *shown: str) -> list[str]:
    """What a seat states, less the fields that are shown otherwise: “team Red”, “walked out”."""
    found = []
    for name, value in r.stated(seat).items():
        if name not in shown:
            field = r.FIELDS[name]
            label, text = _(field.label).lower(), value_text(value, field)
            found.append(text.lower() if name == "outcome" else label if value is True else f"{label} {text}")
    return found


def value_text(value: Any, field: Field | None = None) -> str:
    if isinstance(field, Choice):
        return _(field.options.get(value, value))
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return (
        number(value) if value is None or isinstance(value, float) else field.describe(value) if field else str(value)
    )


def load_cards(ids: Sequence[int]) -> list[Card]:
    """The sessions with these ids that exist, in the order given."""
    records = {pk: record for pk, record in each_record(ids) if record.seats}
    games = Game.objects.in_bulk({record.game for record in records.values()})
    names = Player.names({player for record in records.values() for player in record.players})
    changes, marks = overall_changes(records), upsets(records)
    return [
        Card(pk, record, games[record.game].name, games[record.game].rules, names, changes[pk], marks.get(pk))
        for pk, record in records.items()
        if record.game in games
    ]


def load_card(pk: int) -> Card | None:
    return next(iter(load_cards([pk])), None)
