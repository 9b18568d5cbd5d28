from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from core.models import Entry
from matches.store import digest


class Import(models.Model):
    """One import, with what it takes to undo it. The lists hold the ids of what it created."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    series = models.IntegerField(default=0)  # Shared by the imports of one growing sheet.
    tally = models.JSONField(default=dict)
    players = models.JSONField(default=list)
    games = models.JSONField(default=list)
    aliases = models.JSONField(default=list)
    first_entry = models.IntegerField(default=0)  # Its corrections stand between these two in the change log.
    last_entry = models.IntegerField(default=0)
    first_revert = models.IntegerField(default=0)  # And the undoing of them between these two.
    last_revert = models.IntegerField(default=0)
    day = models.DateField(null=True)  # The one that was given to rows with no date.
    draft = models.IntegerField(null=True)  # The id that it had on its way through the pages.
    undone = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @classmethod
    def made_from(cls, draft: int) -> "Import | None":
        """Where a second tap or Back leads, once the draft is gone."""
        return (
            None if Draft.objects.filter(pk=draft).exists() else cls.objects.filter(draft=draft).order_by("pk").last()
        )


def entries_about(subject: str) -> QuerySet[Any]:
    """Each has as its `batch` the import whose correction it is, or whose undoing. A person's has None."""
    pk = OuterRef("pk")
    makers = Import.objects.filter(
        Q(first_entry__lt=pk, last_entry__gte=pk) | Q(first_revert__lt=pk, last_revert__gte=pk)
    )
    return Entry.objects.filter(subject=subject).annotate(batch=Subquery(makers.values("pk")[:1]))


class Mark(models.Model):
    """A play that has been imported. It outlives its session, so that a deleted session stays deleted."""

    ADDED, CORRECTED, DUPLICATE = "added", "corrected", "duplicate"

    key = models.CharField(max_length=80, primary_key=True)
    batch = models.ForeignKey(Import, models.CASCADE, related_name="marks")
    session = models.IntegerField()
    fate = models.CharField(max_length=10)
    content = models.TextField()


class Precedent(models.Model):
    """The choices of an import, kept for the next version of its files. What is not said to be text is a digest."""

    batch = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="precedent")
    traits = models.JSONField(default=list)  # By which the next version is recognized.
    headers = models.JSONField(default=list)
    columns = models.JSONField(default=list)  # Each role with its header.
    options = models.JSONField(default=dict)  # The others, as text.
    selection = models.JSONField(default=dict)
    matches = models.JSONField(default=dict)  # For "player" and for "game", the id that each name was matched to.


class Draft(models.Model):
    """An import on its way through the pages. Any web process can serve its next step."""

    at = models.DateTimeField(default=timezone.now)
    title = models.TextField()
    choices = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("import_step", args=[self.pk, "columns"])

    @property
    def version(self) -> str:
        return digest(self.choices)[:16]

    def contents(self) -> list[tuple[str, bytes]]:
        return [(name, bytes(data)) for name, data in self.files.order_by("pk").values_list("name", "data")]


class DraftFile(models.Model):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="files")
    name = models.TextField()
    data = models.BinaryField()
