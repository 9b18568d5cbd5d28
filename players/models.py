import hashlib
import secrets
from datetime import timedelta
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.messages import Refusal
from core.models import Named
from core.names import name_key

FORMER = "former-"


class Player(Named):
    """Someone who plays. They need no account."""

    adult_on = models.DateField(
        _("Turns 18 on"),
        null=True,
        blank=True,
        help_text=_(
            "Optional, for juniors under classic Elo. Only organizers see the date, but under that system "
            "a player's rating changes can reveal that they are a junior."
        ),
    )
    anonymized = models.BooleanField(default=False, editable=False)

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.pk])


class MemberManager(UserManager["Member"]):
    def get_by_natural_key(self, username: str | None) -> "Member":
        """Phones capitalize what is typed, so a username matches in any letter case."""
        return self.get(key=name_key(username or ""))

    def named(self, username: str) -> "Member":
        """For commands, whose user may have forgotten the names."""
        if member := self.filter(key=name_key(username), is_active=True).first():
            return member
        others = ", ".join(self.organizers().values_list("username", flat=True)) or "none yet"
        raise Refusal("There is no account “%(name)s”. The organizers are: %(others)s.", name=username, others=others)

    def organizers(self) -> models.QuerySet["Member"]:
        return self.filter(is_superuser=True, is_active=True)

    def waiting(self) -> models.QuerySet["Member"]:
        return self.filter(approved=False, is_active=True)

    def not_anonymized(self) -> models.QuerySet["Member"]:
        """All but the accounts of anonymized players, which stay only for the change log."""
        return self.exclude(is_active=False, username__regex=f"^{FORMER}[0-9a-f]{{8}}$")


class Member(AbstractUser):
    """An account. A superuser is an organizer."""

    key = models.TextField(unique=True, editable=False)
    player = models.OneToOneField(Player, models.SET_NULL, null=True, blank=True, related_name="member")
    approved = models.BooleanField(default=True)
    claimed_name = models.TextField(blank=True)  # Who a newcomer says they are, until an organizer approves.

    objects: ClassVar[MemberManager] = MemberManager()

    def __str__(self) -> str:
        return self.player.name if self.player else self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.username)
        super().save(*args, **kwargs)

    @property
    def is_member(self) -> bool:
        return self.is_active and self.approved

    @property
    def is_organizer(self) -> bool:
        return self.is_member and self.is_superuser


class Link(models.Model):
    """A secret address. There is at most one of each kind, so issuing a new one revokes the old."""

    SETUP, JOIN, WALL = "setup", "join", "wall"

    kind = models.CharField(max_length=10, primary_key=True)
    token = models.CharField(max_length=64)
    expires_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse(self.kind, args=[self.token])

    @classmethod
    def issue(cls, kind: str, lifetime: timedelta | None = None) -> "Link":
        values = {"token": secrets.token_urlsafe(18), "expires_at": timezone.now() + lifetime if lifetime else None}
        return cls.objects.update_or_create(kind=kind, defaults=values)[0]

    @classmethod
    def current(cls, kind: str) -> "Link | None":
        return cls.objects.filter(kind=kind).exclude(expires_at__lt=timezone.now()).first()

    @classmethod
    def opens(cls, kind: str, token: str) -> bool:
        link = cls.current(kind)
        return link is not None and secrets.compare_digest(link.token.encode(), token.encode())


class Token(models.Model):
    """A member's key to the API. Only its digest is stored."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    label = models.CharField(_("What it is for"), max_length=80)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    @classmethod
    def issue(cls, member: Member, label: str) -> str:
        secret = secrets.token_urlsafe(32)
        cls.objects.create(member=member, label=label, digest=cls.digest_of(secret))
        return secret

    @classmethod
    def owner(cls, secret: str) -> Member | None:
        found = Member.objects.filter(tokens__digest=cls.digest_of(secret), is_active=True, approved=True)
        return next(iter(found), None)

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
