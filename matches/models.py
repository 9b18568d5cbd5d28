from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Entry, Named
from core.names import MAX_NAME
from core.queries import chunks
from core.translation import choices
from core.writes import LockedModel
from matches import records as r
from matches.checks import check_time
from matches.fields import MAX_SCORE, Several
from matches.results import GameRules
from players.models import Member, Player


class Game(Named):
    kind = models.CharField(_("Kind"), max_length=12, choices=choices(r.KINDS), default=r.COMPETITIVE)
    scoring = models.CharField(_("Scoring"), max_length=8, choices=choices(r.SCORINGS), default=r.HIGHEST)
    rated = models.BooleanField(
        _("Rated"), default=True, help_text=_("Turn it off for games of mostly luck, or with no objective score.")
    )
    weight = models.FloatField(_("Weight"), default=1.0)  # On the overall ladder.
    min_players = models.PositiveSmallIntegerField(_("Fewest players"), null=True, blank=True)
    max_players = models.PositiveSmallIntegerField(_("Most players"), null=True, blank=True)
    minutes = models.PositiveIntegerField(_("Usual minutes"), null=True, blank=True)
    bgg_id = models.PositiveIntegerField(_("Number on BoardGameGeek"), null=True, blank=True)
    owned = models.BooleanField(_("The club owns it"), default=False)
    brought_by = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("Brought by")
    )
    pad = models.TextField(_("Score pad categories"), blank=True, default="")  # See `matches.pads`.
    pad_rounds = models.BooleanField(_("The score pad has rounds"), default=False)

    class Meta(Named.Meta):
        constraints = [
            models.CheckConstraint(condition=Q(weight__range=(0, r.MAX_WEIGHT)), name="game_weight_in_range")
        ]

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    @property
    def rules(self) -> GameRules:
        return GameRules(self.kind, self.scoring, self.rated)

    @property
    def has_pad(self) -> bool:
        return bool(self.pad or self.pad_rounds)

    @property
    def sizes(self) -> range:
        """The numbers of players that it takes, as far as is known."""
        return range(self.min_players or 1, (self.max_players or r.MAX_SEATS) + 1)

    @property
    def range_text(self) -> str:
        """As on a box: 2–4, 2 or 3+."""
        low, high = self.sizes[0], self.max_players
        return f"{low}+" if not high else f"{low}" if low == high else f"{low}–{high}"


class Term(models.Model):
    """A faction, variant, expansion or category that a game's sessions use, as the club spells it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="terms")
    field = models.CharField(max_length=20, choices=choices({name: r.FIELDS[name].label for name in r.TERM_FIELDS}))
    name = models.CharField(_("Name"), max_length=MAX_NAME)
    digest = models.CharField(max_length=64)  # Of the name that it first had, by which imports find it after a rename.


class Session(LockedModel):
    """One play of a game. Sessions count in the order of `played_at`, then of `id`."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="sessions", db_index=False)
    played_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=12, choices=choices(r.KINDS), blank=True)
    scoring = models.CharField(max_length=8, choices=choices(r.SCORINGS), blank=True)
    status = models.CharField(max_length=10, choices=choices(r.STATUSES), default=r.FINISHED)
    friendly = models.BooleanField(default=False)
    weight = models.FloatField(default=1.0)
    location = models.CharField(max_length=r.MAX_LOCATION, blank=True)
    duration = models.PositiveIntegerField(null=True, blank=True)
    notes = models.TextField(blank=True)
    variant = models.TextField(blank=True, default="")
    expansions = models.TextField(blank=True, default="")
    logged_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    entered_at = models.DateTimeField(default=timezone.now)
    locked = models.BooleanField(default=False)

    class Meta(LockedModel.Meta):
        indexes = [models.Index(fields=["played_at"]), models.Index(fields=["game", "played_at"])]
        constraints = [
            models.CheckConstraint(condition=Q(weight__range=(r.MIN_WEIGHT, r.MAX_WEIGHT)), name="weight_in_range")
        ]

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    def save(self, *args: Any, **kwargs: Any) -> None:
        check_time(models.DateTimeField().get_prep_value(self.played_at))  # As the database will get it.
        super().save(*args, **kwargs)

    def record(self) -> r.Record:
        """The session as it is stored now."""
        return records_of([self.pk])[self.pk]


class Score(LockedModel):
    """One seat of a session. Seats are in the order of their ids."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="scores", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="scores")
    role = models.CharField(max_length=6, choices=choices(r.ROLES), default=r.PLAYER)
    score = models.FloatField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    outcome = models.CharField(max_length=4, choices=choices(r.OUTCOMES), blank=True)
    team = models.CharField(max_length=r.MAX_TEAM, blank=True)
    tiebreak = models.BooleanField(default=False)
    walked_out = models.BooleanField(default=False)
    played_as = models.TextField(blank=True, default="")
    first = models.BooleanField(default=False)
    parts = models.TextField(blank=True, default="")

    class Meta(LockedModel.Meta):
        constraints = [
            models.UniqueConstraint(fields=["session", "player"], name="one_seat_per_player"),
            models.CheckConstraint(condition=Q(score__range=(-MAX_SCORE, MAX_SCORE)), name="score_is_finite"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        r.FIELDS["score"].check(float(self.score or 0), "score")  # SQLite would store NaN as NULL.
        super().save(*args, **kwargs)


class Receipt(models.Model):
    """Proof that a form or API request was stored. It outlives its session, so a resend does not undo an undo."""

    key = models.CharField(max_length=64, primary_key=True)
    content = models.CharField(max_length=64)
    session = models.IntegerField()


class Notice(models.Model):
    """Tells a member that someone else changed one of their sessions, until they dismiss it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")


def _packed(names: Iterable[str]) -> list[tuple[int, Several]]:
    """The positions of those fields that are tuples in a record, and text in their columns."""
    return [
        (position, field) for position, name in enumerate(names) if isinstance(field := r.FIELDS.get(name), Several)
    ]


def column_values(names: Sequence[str]) -> Callable[[r.Record | r.Seat], list[Any]]:
    """A function that gives these fields of a record or a seat as their columns hold them."""
    values_of, packed = attrgetter(*names), _packed(names)

    def columns(part: r.Record | r.Seat) -> list[Any]:
        values = list(values_of(part))
        for position, field in packed:
            values[position] = field.format(values[position]) if values[position] else ""
        return values

    return columns


def _unpacked(values: list[Any], packed: list[tuple[int, Several]]) -> list[Any]:
    for position, field in packed:
        values[position] = field.load(values[position]) if values[position] else ()
    return values


def records_of(ids: Iterable[int]) -> dict[int, r.Record]:
    """The stored sessions with these ids, by id. One query, so no edit can land between a session and its seats."""
    own = "pk", "game", "played_at", *r.SESSION_FIELDS
    seat = [f"scores__{name}" for name in ("pk", "player", *r.SEAT_FIELDS)]
    rows = Session.objects.filter(pk__in=ids).order_by("pk", "scores__pk").values_list(*own, *seat)
    found, of_session, of_seat = {}, _packed(r.SESSION_FIELDS), _packed(("player", *r.SEAT_FIELDS))
    for (pk, game, played_at, *details), joined in groupby(rows, itemgetter(slice(len(own)))):
        seats = [r.Seat(*_unpacked(values, of_seat)) for score, *values in (row[len(own) :] for row in joined) if score]
        found[pk] = r.Record(game, played_at, seats, *_unpacked(details, of_session))
    return found


def each_record(ids: Iterable[int]) -> Iterator[tuple[int, r.Record]]:
    """Any number of stored sessions in the order given, read a few thousand at a time."""
    for chunk in chunks(ids, 2000):
        records = records_of(chunk)
        yield from ((pk, records[pk]) for pk in chunk if pk in records)


def columns_of(name: str, game: int | None = None) -> QuerySet[Any, tuple[int, Any]]:
    """Each session's id with its column of this field, or with each of its seats'."""
    if name in r.SEAT_FIELDS:
        return Score.objects.filter(Q(session__game=game) if game else Q()).values_list("session", name)
    return Session.objects.filter(Q(game=game) if game else Q()).values_list("pk", name)


def shared_sessions(old: Any, kept: Any) -> QuerySet[Session]:
    """The sessions that both players sat in, which prove that they are two people."""
    if not isinstance(old, Player) or old == kept:
        return Session.objects.none()
    return Session.objects.filter(scores__player=old).filter(scores__player=kept).order_by("-played_at")
