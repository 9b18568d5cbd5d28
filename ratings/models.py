"""The rating settings, which are part of the club's truth, and the ledger, which can be rebuilt from it."""

from typing import Any, ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.writes import LockedModel
from matches.models import Game
from players.models import Player
from ratings.systems import SYSTEMS
from ratings.systems.base import MAX_RATING, System


class Rules(LockedModel):
    """The system of one game's ladder, or with no game, of the overall ladder and every game without its own."""

    game = models.OneToOneField(Game, models.CASCADE, null=True, blank=True, related_name="+")
    system = models.CharField(max_length=20)
    parameters = models.JSONField(default=dict)

    def build(self) -> System:
        return SYSTEMS[self.system](**self.parameters)


class StartingRating(LockedModel):
    player = models.ForeignKey(Player, models.CASCADE, related_name="starting_ratings")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="+")
    system = models.CharField(_("Rating system"), max_length=20)
    rating = models.FloatField(_("Starting rating"), validators=[MinValueValidator(0), MaxValueValidator(MAX_RATING)])


class Season(LockedModel):
    name = models.CharField(_("Name"), max_length=80)
    first_day = models.DateField(_("First day"))
    last_day = models.DateField(_("Last day"))
    min_sessions = models.PositiveIntegerField(
        _("Sessions needed for a rank"), default=3, validators=[MaxValueValidator(1000)]
    )
    closed = models.BooleanField(_("Closed"), default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])


class FinalStanding(models.Model):
    """A line of a closed season's table. It holds the game's name, so that a merge of games leaves it whole."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="finals")
    game = models.IntegerField()  # 0 for the overall table.
    game_name = models.TextField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    rank = models.IntegerField(null=True)
    rating = models.FloatField()
    deviation = models.FloatField(null=True)
    sessions = models.IntegerField()
    wins = models.IntegerField()


class MomentQuerySet(models.QuerySet):
    def during(self, span: range) -> Self:
        return self.filter(at__gte=span.start, at__lt=span.stop)

    def latest_first(self) -> Self:
        return self.order_by("-at", "-session")


class Derived(models.Model):
    """A table of the ledger. It has no foreign keys: a replay needs the rows of what has been deleted."""

    objects: ClassVar[Any] = MomentQuerySet.as_manager()

    class Meta:
        abstract = True


# The indexes hold these too, so that their queries never visit the table.
_READ_BY_REPLAYS = "player", "side", "points", "weight", "outcome", "kind"
_READ_BY_CAREERS = "game", "kind", "outcome", "sides", "points", "score", "beat", "lost_to"


class Result(Derived):
    """What `judge` made of one named player's seat. Replays and statistics read these."""

    pk = models.CompositePrimaryKey("at", "session", "seat")
    session = models.IntegerField(db_index=True)
    seat = models.SmallIntegerField()
    at = models.BigIntegerField()
    game = models.IntegerField()
    player = models.IntegerField()
    side = models.SmallIntegerField()
    points = models.FloatField(null=True)  # Null if the session is unrated.
    weight = models.FloatField()
    outcome = models.CharField(max_length=4)
    kind = models.CharField(max_length=12)
    scoring = models.CharField(max_length=8)
    sides = models.SmallIntegerField()  # How many sides were placed.
    score = models.FloatField(null=True)  # Null if it cannot be compared with the game's other scores.
    beat = models.TextField()  # Player ids, each followed by a space.
    lost_to = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "at", "session", "seat"]),
            models.Index(fields=["game", "at", "session", "seat", *_READ_BY_REPLAYS], name="results_of_game"),
            models.Index(fields=["game", "score", "outcome", "at"]),
            models.Index(fields=["player", "at", "session", *_READ_BY_CAREERS], name="results_of_player"),
        ]


class Pick(Derived):
    """A side played as something, or (with an empty `name`) went first."""

    pk = models.CompositePrimaryKey("game", "name", "session", "number")
    game = models.IntegerField()
    name = models.TextField()
    session = models.IntegerField(db_index=True)
    number = models.SmallIntegerField()
    at = models.BigIntegerField()
    player = models.IntegerField(null=True)
    share = models.FloatField()  # Team-mates who picked the same are one play between them.
    won = models.BooleanField()
    chance = models.FloatField(null=True)  # Of winning by luck alone. Null where nobody competes.

    class Meta:
        indexes = [models.Index(fields=["player", "game"])]


class Category(Derived):
    """One line of one session's score pad. All its rounds are one line, with an empty `name`."""

    pk = models.CompositePrimaryKey("game", "name", "session")
    game = models.IntegerField()
    name = models.TextField()
    session = models.IntegerField(db_index=True)
    number = models.SmallIntegerField()
    at = models.BigIntegerField()
    cells = models.SmallIntegerField()
    total = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    lead = models.FloatField(null=True)  # The winners' mean less that of the others, if there were both.
    points = models.TextField()  # Each cell as `player:points`, after a space.


class State(Derived):
    """A player on a ladder, just after a session."""

    ladder = models.BigIntegerField()
    player = models.IntegerField()
    session = models.IntegerField()
    rating = models.FloatField()
    deviation = models.FloatField(null=True)
    volatility = models.FloatField(null=True)
    sessions = models.IntegerField()
    wins = models.IntegerField()
    at = models.BigIntegerField()

    class Meta:
        abstract = True


class Change(State):
    pk = models.CompositePrimaryKey("ladder", "player", "at", "session")
    prior = models.FloatField()
    fee = models.FloatField()
    earned = models.FloatField()


class Standing(State):
    """Each player's latest state."""

    pk = models.CompositePrimaryKey("ladder", "player")

    class Meta:
        indexes = [models.Index(fields=["ladder", "rating", "sessions", "player"])]


class Odds(Derived):
    """What the forecast said before a session."""

    session = models.IntegerField(primary_key=True)
    at = models.BigIntegerField(db_index=True)
    chances = models.TextField()  # Each rated side's chance of winning, separated by spaces.
    surprise = models.FloatField()  # The winners' chance over an even share: the lower, the bigger the upset.


class Checkpoint(Derived):
    """Vouches that no rated result has changed up to a position. Some hold the forecast's state there too."""

    token = models.CharField(max_length=32, primary_key=True)
    at = models.BigIntegerField()
    session = models.IntegerField()
    state = models.TextField(blank=True)
