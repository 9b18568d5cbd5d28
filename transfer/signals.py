"""What merging and anonymizing mean for imports."""

from typing import Any

from django.dispatch import receiver

from core.messages import gettext_noop
from core.models import Named
from core.redaction import Redaction
from core.signals import anonymized, merged, redacting
from players.models import Player
from transfer import precedents
from transfer.models import Draft, Import


@receiver(redacting)
def revise_titles(redaction: Redaction, **_: Any) -> None:
    redaction.revise_column(gettext_noop("Name of an imported file"), Import.objects.all(), "title")


@receiver(anonymized)
def discard_drafts(**_: Any) -> None:
    """The files of an unfinished import may hold the name."""
    Draft.objects.all().delete()


@receiver(anonymized)
def forget_precedents(player: Player, **_: Any) -> None:
    precedents.forget_mentions(player)


@receiver(merged)
def move_matches(old: Named, kept: Named, **_: Any) -> None:
    precedents.follow_merge(str(old._meta.model_name), old.pk, kept.pk)
