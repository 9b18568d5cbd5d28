"""Sessions, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from matches import records as r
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
    def rows(self) -> list[Row]:
        """The seats, best first."""
        sides = sorted(self.verdict.sides, key=lambda side: side.place or r.MAX_SEATS + 1)
        worded = self.verdict.scoring == r.OUTCOME or self.verdict.kind != r.COMPETITIVE
        return [
            Row(
                seat_name(seat, self.names),
                seat,
                side,
                self.changes.get(seat.player or 0),
                _(r.OUTCOMES[side.outcome]) if worded and side.outcome else "",
            )
            for side in sides
            for seat in side.seats
        ]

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
        if self.verdict.kind != r.COMPETITIVE and (outcome := self.verdict.sides[0].outcome):
            tags.append(_(r.OUTCOMES[outcome]))
        return tags

    @property
    def play_again_url(self) -> str:
        return f"/sessions/new/?again={self.pk}"


def seat_name(seat: r.Seat, names: dict[int, str]) -> str:
    return _(r.ROLES[seat.role]) if seat.player is None else names.get(seat.player, "?")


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
