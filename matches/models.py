from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Entry, Named
from core.queries import chunks, id_list, query
from core.translation import choices
from core.writes import LockedModel
from matches import records as r
from matches.checks import check_score, check_time
from matches.results import GameRules
from matches.sums import MAX_SCORE
from players.models import Member, Player

SEAT_COLUMNS = ("player_id", *r.SEAT_FIELDS[1:])


class Game(Named):
    kind = models.CharField(_("Kind"), max_length=12, choices=choices(r.KINDS), default=r.COMPETITIVE)
    scoring = models.CharField(_("Scoring"), max_length=8, choices=choices(r.SCORINGS), default=r.HIGHEST)
    rated = models.BooleanField(
        _("Rated"), default=True, help_text=_("Turn it off for games of mostly luck, or with no objective score.")
    )

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    @property
    def rules(self) -> GameRules:
        return GameRules(self.kind, self.scoring, self.rated)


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

    class Meta(LockedModel.Meta):
        constraints = [
            models.UniqueConstraint(fields=["session", "player"], name="one_seat_per_player"),
            models.CheckConstraint(condition=Q(score__range=(-MAX_SCORE, MAX_SCORE)), name="score_is_finite"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        check_score(None if self.score is None else float(self.score))  # SQLite would store NaN as NULL.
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


def records_of(ids: Iterable[int]) -> dict[int, r.Record]:
    """The stored sessions with these ids, by id. One query, so no edit can land between a session and its seats."""
    found: dict[int, r.Record] = {}
    rows = query(
        f"""SELECT s.id, s.game_id, s.played_at, {", ".join(f"s.{name}" for name in r.DETAILS)},
                   {", ".join(f"c.{name}" for name in SEAT_COLUMNS)}
            FROM matches_session s LEFT JOIN matches_score c ON c.session_id = s.id
            WHERE s.id IN {id_list(ids)} ORDER BY s.id, c.id"""
    )
    split = 3 + len(r.DETAILS)
    for row in rows:
        if row[0] not in found:
            played_at = row[2] if row[2].tzinfo else row[2].replace(tzinfo=UTC)
            found[row[0]] = r.Record(row[1], played_at, [], *row[3:split])
        if row[split + 1] is not None:
            found[row[0]].seats.append(r.Seat(*row[split:]))
    return found


def each_record(ids: Iterable[int]) -> Iterator[tuple[int, r.Record]]:
    """Any number of stored sessions in the order given, read a few thousand at a time."""
    for chunk in chunks(ids, 2000):
        records = records_of(chunk)
        yield from ((pk, records[pk]) for pk in chunk if pk in records)


def games_of(ids: Iterable[int]) -> dict[int, Game]:
    return {game.pk: game for game in Game.objects.raw(f"SELECT * FROM matches_game WHERE id IN {id_list(set(ids))}")}
