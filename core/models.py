import hashlib
from collections.abc import Iterable
from typing import Any, ClassVar, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.names import MAX_NAME, is_storable, name_key, search_key, tidy
from core.writes import LockedModel, LockedQuerySet


class ClubQuerySet(LockedQuerySet["Club"]):
    def load(self) -> "Club":
        return self.first() or self.get_or_create(pk=1)[0]


class Club(LockedModel):
    """The one row of settings."""

    name = models.CharField(_("Club name"), max_length=80, default="Clubsite")
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC")
    language = models.CharField(_("Default language"), max_length=10, default="en")
    address = models.CharField(
        _("Public address"),
        max_length=200,
        blank=True,
        help_text=_("Where members reach the site, such as https://club.example.org. Links and QR codes use it."),
    )
    public = models.BooleanField(
        _("Show names and results to visitors"),
        default=False,
        help_text=_("Notes, locations and the history of changes stay for members only."),
    )
    min_sessions = models.PositiveIntegerField(
        _("Sessions needed for a rank"),
        default=3,
        validators=[MaxValueValidator(1000)],
        help_text=_("Players with fewer rated sessions are listed as provisional."),
    )
    inactive_days = models.PositiveIntegerField(
        _("Days until inactive"),
        default=180,
        validators=[MinValueValidator(1), MaxValueValidator(36_500)],
        help_text=_("Players who played nothing this long before the latest session are hidden until asked for."),
    )
    copied_at = models.DateTimeField(null=True, editable=False)  # When a backup last left this machine.

    objects: ClassVar[Any] = ClubQuerySet.as_manager()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def public_address(self) -> str:
        return settings.CLUB_URL or self.address

    @property
    def public_host(self) -> str | None:
        return urlsplit(self.public_address).hostname


class Named(LockedModel):
    """Something that people refer to by name: a player or a game."""

    name = models.CharField(_("Name"), max_length=MAX_NAME)
    key = models.TextField(unique=True, editable=False)
    search = models.TextField(editable=False)
    archived = models.BooleanField(
        _("Archived"), default=False, help_text=_("Not offered when logging a session. Past results stay.")
    )

    class Meta(LockedModel.Meta):
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name, self.key, self.search = tidy(self.name), name_key(self.name), search_key(self.name)
        if "name" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "key", "search"}
        super().save(*args, **kwargs)

    @classmethod
    def names(cls, ids: Iterable[int]) -> dict[int, str]:
        return dict(cls.objects.filter(pk__in=ids).values_list("pk", "name"))

    @classmethod
    def matching(cls, text: str) -> models.QuerySet[Self]:
        return cls.objects.filter(search__contains=search_key(text))

    @classmethod
    def find(cls, name: str) -> Self | None:
        """The one with this name, or else the one that used to have it."""
        return cls.find_all([name]).get(name)

    @classmethod
    def find_all(cls, names: list[str]) -> dict[str, Self]:
        names = [name for name in names if is_storable(name)]
        by_key = cls.objects.in_bulk([name_key(name) for name in names], field_name="key")
        found = {name: by_key[key] for name in names if (key := name_key(name)) in by_key}
        if rest := {Alias.digest_of(name): name for name in names if name not in found}:
            aliases = Alias.of(cls).filter(digest__in=rest, imports_only=False).values_list("digest", "target")
            by_id = cls.objects.in_bulk([target for _, target in aliases])
            found |= {rest[digest]: by_id[target] for digest, target in aliases if target in by_id}
        return found

    @classmethod
    def in_use(cls) -> Q:
        """Holds for those that a row of any app refers to."""
        relations = [
            each for each in cls._meta.get_fields(include_hidden=True) if isinstance(each, models.ManyToOneRel)
        ]
        rows = (each.related_model._base_manager.filter(**{each.field.name: OuterRef("pk")}) for each in relations)
        return Q(*map(Exists, rows), _connector=Q.OR)

    def add_alias(self, name: str) -> None:
        key: dict[str, Any] = {"model": self._meta.model_name, "digest": Alias.digest_of(name)}
        Alias.objects.update_or_create({"target": self.pk, "imports_only": False}, **key)


class Alias(models.Model):
    """Another name for a player or game. Only its digest is kept, so an anonymized name is not stored."""

    model = models.CharField(max_length=20)
    digest = models.CharField(max_length=64)
    target = models.IntegerField(db_index=True)
    imports_only = models.BooleanField(default=False)  # An anonymized name, which a newcomer may have too.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "digest"], name="one_meaning_per_alias")]

    @classmethod
    def of(cls, model: type[Named]) -> models.QuerySet["Alias"]:
        return cls.objects.filter(model=model._meta.model_name)

    @staticmethod
    def digest_of(name: str) -> str:
        return hashlib.sha256(name_key(name).encode()).hexdigest()


class EntryQuerySet(models.QuerySet["Entry"]):
    def newest_first(self) -> "EntryQuerySet":
        return self.select_related("actor__player").order_by("-pk")

    def last_id(self) -> int:
        return self.aggregate(last=models.Max("pk", default=0))["last"]

    def about(self, subject: str, subject_id: int) -> "EntryQuerySet":
        return self.filter(subject=subject, subject_id=subject_id).newest_first()


class Entry(models.Model):
    """One line of the change log. `before` and `after` hold the subject's values, and are null where it was not."""

    ENDINGS = ("deleted", "merged", "anonymized", "undone")
    """The actions after which a page can be gone."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    subject = models.CharField(max_length=20)
    subject_id = models.IntegerField(null=True)
    action = models.CharField(max_length=20)
    before: Any = models.JSONField(null=True)
    after: Any = models.JSONField(null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["subject", "subject_id"]), models.Index(fields=["action"])]

    def parts(self) -> list[dict[str, Any]]:
        return [part for state in (self.before, self.after) if state for part in parts_of(state)]

    def has_name(self, name: str) -> bool:
        """Whether its subject was called so, before or after."""
        return any(name_key(part.get("name", "")) == name_key(name) for part in self.parts())

    def refers_to(self, row: "Named") -> bool:
        return any(part.get(str(row._meta.model_name)) == row.pk for part in self.parts())


def parts_of(state: dict[str, Any]) -> list[dict[str, Any]]:
    """What in an entry's state can hold the id of a player or game."""
    return [state, *state.get("seats", ()), *state.get("champions", ())]
